"""Commands, one at a time or several in a sentence, and their results."""

import json
import math

import pytest
from desk_robot import DeskRobot

from soundrobot.bodies.base import load_base
from soundrobot.core.commands import STOP, Command, parse_sentence
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import STILL, Publication, Sound, Task
from soundrobot.core.timeouts import Timeouts
from soundrobot.graph.reports import describe_result, describe_sound, sound_summary
from soundrobot.runtime.equipment import load_toolkit
from soundrobot.runtime.settings import StackSettings
from soundrobot.tasks.behavior import Behavior, BehaviorSettings
from soundrobot.tasks.task_runner import TaskRunner


def test_the_commands_of_a_sentence_run_in_order_each_with_its_task_and_result():
    robot = DeskRobot()
    sentence = ("turn 90", "publish /door Open  it", "drive 0.3", "drive 0.3")
    robot.say(*sentence)
    robot.run(9)
    assert robot.results == [(text, "done") for text in sentence]
    assert [(str(each.command), each.step) for each in robot.events if isinstance(each, Task)] == [
        (text, step) for step, text in enumerate(sentence)
    ]
    assert [each for each in robot.events if isinstance(each, Publication)] == [Publication("door", "Open  it")]
    assert (robot.pose.y_m, math.degrees(robot.pose.yaw_rad)) == pytest.approx((0.6, 90), rel=0.02)


@pytest.mark.parametrize(("typed", "outcome"), [("stop", "stopped"), ("turn 5", "replaced")])
def test_stop_or_a_new_command_ends_the_rest(typed, outcome):
    robot = DeskRobot()
    robot.say("drive 1", "publish door open", "turn 90")
    robot.run(0.5)
    robot.agent.on_command(typed)
    robot.run(6)
    assert dict(robot.results) == {typed: "done", **dict.fromkeys(["drive 1", "publish door open", "turn 90"], outcome)}
    assert not any(isinstance(each, Publication) for each in robot.events)


@pytest.mark.parametrize("failing", ["go_to moon", "home", "come"])
def test_the_first_failure_ends_the_rest(failing):
    robot = DeskRobot()
    robot.say(failing, "drive 1")
    assert set(robot.run(1)) == {STILL}
    assert robot.results == [(failing, "failed"), ("drive 1", "failed")]


def test_nothing_follows_a_stop_in_its_own_sentence():
    robot = DeskRobot()
    robot.say("stop", "drive 1")
    assert set(robot.run(1)) == {STILL}
    assert robot.results == [("stop", "done"), ("drive 1", "stopped")]


def test_a_publish_leaves_a_sentence_alone():
    robot = DeskRobot()
    robot.say("turn 20", "turn -20")
    robot.run(0.2)
    robot.agent.on_command("publish lights on")
    robot.run(4)
    assert robot.results == [("publish lights on", "done"), ("turn 20", "done"), ("turn -20", "done")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("fly away", "The commands are: come, drive METRES"), ("go_to moon", "The targets are: cube, sphere, cone")],
)
def test_refused_text_gets_a_result_that_lists_what_is_known_and_every_observer_hears_it(text, cause):
    robot = DeskRobot()
    robot.agent.observe((second := []).append)
    robot.agent.on_command(text)
    robot.run(0.1)
    assert second == robot.events
    assert second[-1].outcome == "failed"
    assert cause in describe_result(second[-1], 0)


def test_reports_show_the_words_the_later_commands_and_the_reason():
    turn, drive = map(Command.parse, ("turn 90", "drive 2"))
    obeyed = Sound(1, 2, "left", 0.9, turn, text="turn left and go", slots={"degrees": 90}, then=(drive,), source=3)
    assert 'heard "turn left and go" as left (0.90) -> turn 90, then drive 2' in describe_sound(obeyed)
    summary = sound_summary(obeyed)
    assert (summary["slots"], summary["then"], summary["source"]) == ({"degrees": 90}, ["drive 2"], 3)
    assert "reason" not in summary
    missed = Sound(1, 2, None, 0.1, None, text="fly", reason="too quiet", addressed=True)
    assert describe_sound(missed).endswith('heard "fly", and did not understand: too quiet')
    assert sound_summary(missed)["reason"] == "too quiet"
    assert "then" not in sound_summary(missed)


def test_a_stop_is_obeyed_even_under_an_id_that_has_been_used():
    behavior = Behavior(load_base(), BehaviorSettings(), Timeouts())
    behavior.on_hearing(0.0, 0.0)
    behavior.on_text("drive 1", task_id="mine")
    (drive,), _ = behavior.messages(0.0)
    with pytest.raises(SoundrobotError, match="has been used"):
        behavior.on_text("turn 90", task_id="mine")
    behavior.on_text("stop", task_id="mine")
    (stop,), _ = behavior.messages(0.1)
    assert stop.command == STOP
    assert stop.id != drive.id


@pytest.mark.parametrize("text", ['["fly", "stop"]', '["Stop!", 5]', json.dumps(["turn 1"] * 6 + ["stop"])])
def test_a_list_that_holds_stop_stops_whatever_else_is_wrong_with_it(text):
    assert parse_sentence(text) == [STOP]


def test_the_pilot_obeys_a_stop_whose_id_it_saw_before_behavior_restarted():
    runner = TaskRunner(load_base(), load_toolkit(StackSettings()), Timeouts())
    for task in (Task("mine", STOP), Task("next", Command.parse("turn 90")), Task("mine", STOP)):
        runner.on_task(task, 0.0)
    assert ("next", "stopped") in [(result.task_id, result.outcome) for result in runner.tick(0.0)[1]]
