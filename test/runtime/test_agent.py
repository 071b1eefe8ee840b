"""The whole stack in the simulator, with no ROS."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scenes import bursts, sample

from soundrobot.bench.driving.course import Course
from soundrobot.bodies.base import SHAPES
from soundrobot.core.angles import for_people
from soundrobot.core.commands import Command
from soundrobot.core.poses import Pose
from soundrobot.core.timeouts import Timeouts
from soundrobot.runtime.settings import SimSettings, StackSettings, resolve
from soundrobot.sim.episodes import run_spoken, run_typed, tick
from soundrobot.sim.scenery import layouts
from soundrobot.tasks.behavior import Behavior, BehaviorSettings
from soundrobot.vision.finder_model import FinderModel


@pytest.fixture(scope="module")
def arena():
    course = Course(StackSettings())

    def start(seed, without=None, from_deg=30):
        rng = np.random.default_rng(seed)
        return course.episode(layouts.arena(rng).without(without).with_talker(math.radians(from_deg), 1.7), rng)

    return start


def test_five_words_in_a_row_lead_to_their_objects(arena):
    scores = run_spoken(
        *arena(1), [sample(word) for word in ("house", "bird", "sphere", "tree", "cube")], SimSettings()
    )
    assert [score.reached for score in scores] == ["cube", "cone", "sphere", "cylinder", "cube"]
    assert all(score.collisions == 0 and 0 < score.reaction_s < 0.6 for score in scores)


@pytest.mark.parametrize("target", SHAPES)
def test_an_absent_object_is_reported_and_nothing_else_approached(arena, target):
    simulation, agent = arena(2, without=target)
    result, _ = run_typed(simulation, agent, Command.parse(f"go_to {target}"), 40)
    assert result.outcome == "not_found"
    assert simulation.world.layout.robot.step_to(simulation.world.pose).range_m < 0.15


def call(simulation, agent, word):
    return run_spoken(simulation, agent, [sample(word)], SimSettings())[0]


def off_the_talker_deg(simulation):
    return for_people(simulation.world.pose.step_to(simulation.world.layout.talker).bearing_rad)


def open_floor(from_deg, distance_m=2.0, **settings):
    layout = layouts.open_floor().with_talker(math.radians(from_deg), distance_m)
    return Course(StackSettings(**settings)).episode(layout, np.random.default_rng(0))


@pytest.mark.parametrize("from_deg", [-55, 3, 35])
def test_the_robot_turns_to_face_whoever_calls_it(arena, from_deg):
    simulation, agent = arena(3, from_deg=from_deg)
    call(simulation, agent, "marvin")
    assert off_the_talker_deg(simulation) == pytest.approx(0, abs=7)


def test_a_second_call_from_behind_turns_the_robot_round(arena):
    simulation, agent = arena(3, from_deg=140)
    call(simulation, agent, "marvin")
    assert abs(off_the_talker_deg(simulation)) > 60
    call(simulation, agent, "marvin")
    assert off_the_talker_deg(simulation) == pytest.approx(0, abs=10)


def test_four_microphones_come_at_the_first_call():
    assert call(*open_floor(-125, array="respeaker"), "come").reached == "talker"


@pytest.mark.parametrize("from_deg", [0, 180, -130])
def test_two_microphones_turn_at_the_first_call_and_arrive_by_the_third(from_deg):
    simulation, agent = open_floor(from_deg)
    call(simulation, agent, "come")
    assert simulation.world.pose.range_m < 0.02
    assert any(call(simulation, agent, "come").reached == "talker" for _ in range(2))


def test_come_does_not_drive_toward_a_voice_that_the_lidar_cannot_see():
    layout = replace(layouts.open_floor(), talker=Pose(1.5, 1.0))
    simulation, agent = Course(StackSettings(array="respeaker")).episode(layout, np.random.default_rng(0))
    assert call(simulation, agent, "come").command == "come"
    assert off_the_talker_deg(simulation) == pytest.approx(0, abs=5)
    assert simulation.world.pose.range_m < 0.02


@pytest.mark.parametrize(("from_deg", "yaw_deg"), [(25, 25), (-70, -40)])
def test_the_head_faces_the_talker_within_its_limits_and_then_goes_home(from_deg, yaw_deg):
    simulation, agent = open_floor(from_deg, robot="head")
    call(simulation, agent, "marvin")
    assert for_people(simulation.world.pose.yaw_rad) == pytest.approx(yaw_deg, abs=3)
    for _ in range(200):
        tick(simulation, agent)
    assert for_people(simulation.world.pose.yaw_rad) == pytest.approx(0, abs=1.1)


@pytest.mark.parametrize(("motion", "yaw_deg"), [("toward", 10), ("away", -10), ("stay", 0)])
def test_the_papers_head_answers_any_sound_once_with_its_motion(motion, yaw_deg):
    paper = resolve("paper", {"robot": "head", "pilot.orienting.motion": motion})
    simulation, agent = open_floor(23, **dict(paper))
    for _ in range(30):
        tick(simulation, agent)
    simulation.say(bursts(5))
    results = [result for _ in range(100) for result in tick(simulation, agent)[1].results]
    assert [(str(result.command), result.outcome) for result in results] == [("face_sound", "done")]
    assert for_people(simulation.world.pose.yaw_rad) == pytest.approx(yaw_deg, abs=1.1)


def test_a_lasting_sound_from_behind_is_found_in_one_task():
    simulation, agent = open_floor(172, behavior={"orient_to_any_sound": True})
    for _ in range(30):
        tick(simulation, agent)
    simulation.say(bursts(7))
    for _ in range(140):
        tick(simulation, agent)
    assert off_the_talker_deg(simulation) == pytest.approx(0, abs=12)


def test_stop_ends_a_task_and_a_new_command_replaces_one(arena):
    simulation, agent = arena(4, without="cube")
    for command, outcome in [("stop", "stopped"), ("go_to cone", "replaced")]:
        agent.on_command(Command.parse("go_to cube"))
        for _ in range(10):
            tick(simulation, agent)
        assert not simulation.world.at_rest
        agent.on_command(Command.parse(command))
        decisions = tick(simulation, agent)[1]
        assert decisions.results[0].outcome == outcome
        assert (decisions.output.turn_rad_s == 0) == (command == "stop")


@pytest.mark.parametrize("lost", ["on_audio", "on_camera", "on_odometry"])
def test_losing_a_sense_ends_the_task_for_good(arena, monkeypatch, lost):
    simulation, agent = arena(4, without="cube")
    agent.on_command(Command.parse("go_to cube"))
    for _ in range(10):
        tick(simulation, agent)
    assert not simulation.world.at_rest
    with monkeypatch.context() as patch:
        patch.setattr(agent, lost, lambda *_: [])
        for _ in range(13):
            tick(simulation, agent)
    for _ in range(20):
        assert simulation.world.at_rest
        tick(simulation, agent)


def test_hearing_that_falls_behind_stops_the_robot(body):
    behavior = Behavior(body, BehaviorSettings(), Timeouts())
    behavior.on_command(Command.parse("go_to cube"))
    verbs = []
    # The first heartbeat comes before the simulated clock has started.
    behavior.on_hearing(62, 0.0)
    for _ in range(3):
        behavior.on_hearing(60, 0.0)
    for now_s in np.arange(0, 4, 0.1):
        # The audio's clock is a minute out, and after two seconds it is interpreted at half speed.
        behavior.on_hearing(60 + min(now_s, 1 + now_s / 2), now_s)
        verbs.append(behavior.task(now_s).command.verb)
    assert (verbs[25], verbs[-1]) == ("go_to", "stop")


def test_a_policy_that_gives_nan_moves_nothing(arena, monkeypatch):
    monkeypatch.setattr(FinderModel, "control", lambda *_: (np.full(2, np.nan), None))
    simulation, agent = arena(0)
    assert run_typed(simulation, agent, Command.parse("go_to cube"), 12)[0].outcome == "failed"
    assert simulation.world.layout.robot.step_to(simulation.world.pose).range_m < 0.005


@pytest.mark.parametrize(
    ("text", "moved"),
    [("drive 0.5", (0.5, 0)), ("drive -0.3", (-0.3, 0)), ("turn 90", (0, 90)), ("turn -270", (0, -270))],
)
def test_drive_and_turn_go_as_far_as_they_are_told(text, moved):
    simulation, agent = open_floor(90)
    assert run_typed(simulation, agent, Command.parse(text), 1)[0].outcome == "done"
    pose = simulation.world.pose
    assert pose.x_m == pytest.approx(moved[0], abs=0.02)
    assert math.degrees(pose.yaw_rad) == pytest.approx(moved[1], abs=2)


def test_a_blocked_drive_gives_up_short_of_the_obstacle():
    simulation, agent = open_floor(0, distance_m=0.8)
    result, _ = run_typed(simulation, agent, Command.parse("drive 3"), 1)
    assert (result.outcome, result.reason[:13], simulation.world.collisions) == ("failed", "blocked after", 0)


def test_publish_and_an_odometry_reset_leave_a_running_task_alone():
    simulation, agent = open_floor(90)
    agent.on_command(Command.parse("drive 1"))
    for _ in range(40):
        tick(simulation, agent)
    simulation.world.place(simulation.world.pose)  # Odometry starts again from zero.
    agent.on_command(Command.parse("publish lights On"))
    results = [result for _ in range(80) for result in tick(simulation, agent)[1].results]
    assert [(str(each.command), each.outcome) for each in results] == [
        ("publish lights On", "done"),
        ("drive 1", "done"),
    ]
    assert simulation.world.pose.x_m == pytest.approx(1, abs=0.03)


def test_hearing_survives_the_robots_clock_being_set_back(body):
    behavior = Behavior(body, BehaviorSettings(), Timeouts())
    for now_s in np.arange(0, 10, 0.1):
        behavior.on_hearing(now_s + (5000 if now_s < 8 else 0), now_s)
        assert behavior.hearing.works(now_s)
