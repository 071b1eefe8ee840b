"""The whole stack in the simulator, with no ROS."""

import math

import numpy as np
import pytest
from scenes import sample

from soundrobot.bench.driving import Course
from soundrobot.core.angles import for_people
from soundrobot.core.commands import SHAPES, Command
from soundrobot.runtime.settings import SimSettings, StackSettings
from soundrobot.sim import layouts
from soundrobot.sim.episodes import run_spoken, run_typed, tick


@pytest.fixture(scope="module")
def arena():
    course = Course(StackSettings())

    def start(seed, without=None):
        rng = np.random.default_rng(seed)
        return course.episode(layouts.arena(rng).without(without), rng)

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


@pytest.mark.parametrize("from_deg", [-60, 35])
def test_the_robot_turns_to_face_whoever_calls_it(arena, from_deg):
    simulation, agent = arena(3)
    run_spoken(simulation, agent, [sample("marvin")], SimSettings(from_deg=from_deg))
    assert for_people(simulation.world.pose.step_to(simulation.talker).bearing_rad) == pytest.approx(0, abs=5)
    assert simulation.world.pose.yaw_rad - simulation.world.layout.robot.yaw_rad == pytest.approx(
        math.radians(from_deg), abs=0.1
    )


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
        assert (decisions.velocity.turn_rad_s == 0) == (command == "stop")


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
