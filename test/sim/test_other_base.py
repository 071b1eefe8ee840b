"""A base unlike the TurtleBot: four times as fast, and with a turned 270° lidar on its corner."""

import math

import numpy as np
import pytest
from desk_robot import HISS, Deaf

from soundrobot import Agent, StackSettings
from soundrobot.bodies.base import load_base
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock
from soundrobot.graph.layout import robot_graph, simulation_graph
from soundrobot.sim.scenery import layouts
from soundrobot.sim.worlds.base import TICKS_A_SCAN
from soundrobot.sim.worlds.choice import build_world

BOX = layouts.Thing(layouts.CLUTTER, Pose(2.0, -0.3), (0.3, 0.3, 0.5))


def carry_out(command, *things, robot="rover"):
    """Gives the result, the world, and the highest speed."""
    layout = layouts.Layout((6.8, 6.4, 0.3), things, Pose())
    world = build_world(load_base(robot), layout, np.random.default_rng(0))
    agent = Agent(StackSettings(robot=robot, pilot={"navigator": "stand_in"}), Deaf())
    results = []
    fastest_m_s = 0.0
    while not (results and world.at_rest):
        world.tick()
        agent.on_odometry(world.odometry(), world.now_s)
        if world.ticks % TICKS_A_SCAN == 1:
            agent.on_scan(world.scan(), world.now_s)
        agent.on_camera(world.camera, world.now_s)
        agent.on_audio(AudioBlock(HISS, world.now_s), world.now_s)
        if world.ticks == 3:
            agent.on_command(command)
        decisions = agent.tick(world.now_s)
        results += decisions.results
        fastest_m_s = max(fastest_m_s, abs(world.velocity.forward_m_s))
        if decisions.output:
            world.drive(decisions.output)
    world.close()
    assert world.collisions == 0
    return results[0], world, fastest_m_s


def test_at_full_speed_it_stops_for_what_only_its_own_width_would_hit():
    result, world, fastest_m_s = carry_out("drive 3", BOX)
    assert (result.outcome, fastest_m_s) == ("failed", pytest.approx(1.0, abs=0.05))
    assert 1.85 - (world.pose.x_m + 0.22) == pytest.approx(0.07, abs=0.06)


def test_it_does_not_reverse_where_its_lidar_cannot_see():
    result, _, fastest_m_s = carry_out("drive -1")
    assert (result.outcome, fastest_m_s) == ("failed", pytest.approx(0, abs=0.02))


def test_it_goes_to_an_object():
    result, world, _ = carry_out("go_to cube", layouts.Thing("cube", Pose(1.0, 0.3)))
    assert result.outcome == "done"
    assert 0.4 < world.pose.step_to(Pose(1.0, 0.3)).range_m < 0.7


@pytest.mark.parametrize("robot", ["rover", "turtlebot"])
def test_the_stand_in_for_nav2_goes_round_what_is_in_the_way(robot):
    result, world, _ = carry_out(
        "navigate 2.6 -1 90", layouts.Thing(layouts.CLUTTER, Pose(1.3, -0.5), (0.4, 0.8, 0.5)), robot=robot
    )
    assert (result.outcome, result.reason) == ("done", "")
    assert (world.pose.x_m, world.pose.y_m, world.pose.yaw_rad) == pytest.approx((2.6, -1, math.pi / 2), abs=0.12)


def test_its_own_topic_names_hold_on_the_robot_but_never_in_a_simulation():
    settings = StackSettings(robot="rover")
    assert all("cmd_vel:=cmd_vel_voice" in words for words in robot_graph(settings).commands().values())
    simulated = simulation_graph(settings, "sim").commands()
    assert "cmd_vel_voice" not in str(simulated)
    assert 'pilot.navigator:="stand_in"' in simulated["policy"]
