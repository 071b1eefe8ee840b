import math

import numpy as np
import pytest

from soundrobot.bodies.actuator import MotorSettings
from soundrobot.bodies.body import TICK_S, load_body
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Odometry, Velocity
from soundrobot.core.timeouts import Timeouts
from soundrobot.sim.worlds.head import NeckServo
from soundrobot.skills.skill import Senses
from soundrobot.skills.turn import turn_toward

HEAD = load_body("head")
SERVOS = [(0.0, 0.0), (0.03, 0.1), (0.1, 0.3), (0.15, 0.3)]


def turned(lag_s, deadband_deg, wish, seconds):
    """The yaw in degrees at each tick, and the highest speed."""
    servo = NeckServo(lag_s, math.radians(deadband_deg))
    neck = HEAD.actuator(MotorSettings(), Timeouts())
    yaws_deg = []
    speeds = []
    for now_s in np.arange(0, seconds, TICK_S):
        pose = Pose(yaw_rad=servo.yaw_rad)
        neck.on_odometry(Odometry(pose, now_s, {HEAD.yaw_joint: servo.yaw_rad}), now_s)
        neck.on_motion(wish(Senses(now_s, pose, None, None, ())) or STILL, now_s)
        if output := neck.command(now_s):
            servo.follow(output.positions_rad[HEAD.yaw_joint], output.duration_s)
        for _ in range(5):
            servo.advance(TICK_S / 5)
            speeds.append(abs(servo.speed_rad_s))
        yaws_deg.append(math.degrees(servo.yaw_rad))
    return np.array(yaws_deg), max(speeds)


@pytest.mark.parametrize("servo", SERVOS, ids=str)
@pytest.mark.parametrize("goal_deg", [2, -10, 40])
def test_the_neck_arrives_promptly_and_within_its_speed_limit(servo, goal_deg):
    yaws_deg, fastest_rad_s = turned(*servo, lambda senses: turn_toward(math.radians(goal_deg), senses), 3)
    assert np.abs(yaws_deg[round(2.2 / TICK_S) :] - goal_deg).max() < 1.2
    assert fastest_rad_s <= HEAD.max_turn_rad_s


@pytest.mark.parametrize("servo", SERVOS, ids=str)
def test_a_slow_turn_has_its_speed(servo):
    yaws_deg, _ = turned(*servo, lambda _: Velocity(0, math.radians(5)), 4)
    assert yaws_deg[-1] == pytest.approx(20, abs=2)


@pytest.mark.parametrize("servo", SERVOS, ids=str)
def test_turning_round_at_full_speed_keeps_within_the_limit(servo):
    _, fastest_rad_s = turned(*servo, lambda senses: Velocity(0, 9 if senses.now_s % 1.1 < 0.55 else -9), 5)
    assert 0.5 < fastest_rad_s <= HEAD.max_turn_rad_s
