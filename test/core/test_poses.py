import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from soundrobot.core.angles import for_people, wrap
from soundrobot.core.odometer import Odometer
from soundrobot.core.poses import Pose
from soundrobot.core.records import Odometry

numbers = st.floats(-20, 20)
poses = st.builds(Pose, numbers, numbers, numbers)


@settings(derandomize=True, database=None)
@given(numbers)
def test_wrapping_keeps_the_direction(angle):
    assert -180 < for_people(angle) <= 180
    assert math.cos(wrap(angle) - angle) == pytest.approx(1)


@settings(derandomize=True, database=None)
@given(poses, poses)
def test_the_step_between_two_poses_leads_from_one_to_the_other(first, second):
    left = first.then(first.step_to(second)).step_to(second)
    assert (left.range_m, left.yaw_rad) == pytest.approx((0, 0), abs=1e-9)


def test_yaw_runs_on_through_a_wrap():
    odometer = Odometer()
    for step in range(100):
        pose = odometer.update(Odometry(Pose(yaw_rad=wrap(0.08 * step)), 0.05 * step))
    assert pose.yaw_rad == pytest.approx(0.08 * 99)


def test_an_odometry_reset_does_not_move_the_robot():
    odometer = Odometer()
    before = odometer.update(Odometry(Pose(2, 1, 1.5), 0.0))
    assert odometer.update(Odometry(Pose(), 0.05)) == before
    assert odometer.in_odom(1.5 + 0.2) == pytest.approx(0.2)


def test_a_joints_angle_is_believed_however_it_jumps():
    odometer = Odometer()
    odometer.update(Odometry(Pose(), 0.0, {"neck": 0.0}))
    assert odometer.update(Odometry(Pose(yaw_rad=0.5), 0.01, {"neck": 0.5})).yaw_rad == 0.5
