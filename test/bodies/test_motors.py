import math
from dataclasses import astuple
from types import SimpleNamespace

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from soundrobot.bench.driving.guard import wild_driving
from soundrobot.bodies.actuator import MotorSettings
from soundrobot.core.odometer import Odometer
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Odometry, Scan, Velocity
from soundrobot.graph.decoding import odometry_from, scan_from
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.worlds.base import World

OPEN_FLOOR = Scan(np.radians(np.arange(360.0)), np.full(360, 2.0))
FORWARD = Velocity(0.2, 0.0)


def feed(motors, now_s, motion=FORWARD, scan=OPEN_FLOOR, odometry=True):
    if odometry:
        motors.on_odometry(Odometry(Pose(), now_s), now_s)
    if scan is not None:
        motors.on_scan(scan, now_s)
    if motion is not None:
        motors.on_motion(motion, now_s)
    return motors.command(now_s)


@pytest.fixture
def motors(body):
    """At a steady speed, at one second."""
    motors = body.actuator()
    assert [feed(motors, 0.05 * tick) for tick in range(21)][-1] == FORWARD
    return motors


def test_speed_and_acceleration_are_limited_but_a_stop_is_not(motors):
    sent = [feed(motors, 1.05 + 0.05 * tick, Velocity(1e6, -1e6)) for tick in range(10)]
    assert (sent[0].forward_m_s, sent[0].turn_rad_s) == pytest.approx((0.24, -0.4))
    assert sent[-1] == Velocity(0.26, -1.82)
    assert feed(motors, 1.55, STILL) == STILL


@pytest.mark.parametrize(
    "fault", [{"motion": None}, {"scan": None}, {"odometry": False}, {"scan": Scan(np.zeros(0), np.zeros(0))}], ids=str
)
def test_a_silent_input_stops_the_wheels_within_half_a_second(motors, fault):
    assert [feed(motors, 1.05 + 0.05 * tick, **fault) for tick in range(9)][-1] == STILL


def test_an_idle_stack_leaves_the_wheels_to_teleop(motors):
    assert [feed(motors, 1.05 + 0.05 * tick, motion=None) for tick in range(30)][-1] is None


def test_a_clock_that_jumps_back_stops_the_wheels(motors):
    assert motors.command(0.5) == STILL


@pytest.mark.parametrize("lds_01", [True, False])
def test_the_guard_prevents_the_collisions_of_wild_driving(body, lds_01):
    rng = np.random.default_rng(0)
    world = World(body, layouts.arena(rng), looks.plain(rng, 4))
    collisions, travelled_m = np.transpose([wild_driving(world, rng, MotorSettings(), lds_01) for _ in range(4)])
    assert (collisions.sum(), travelled_m.mean() > 1) == (0, True)
    assert sum(wild_driving(world, rng, None, lds_01)[0] for _ in range(4)) > 0


@pytest.mark.parametrize(
    ("unknown_deg", "edge_m", "drives"),
    [(120, 1.5, False), (120, 3.3, True), (40, 1.5, True), (340, 3.3, False)],
    ids=str,
)
def test_a_wide_sector_with_no_readings_is_not_clear_unless_it_is_out_of_range(motors, unknown_deg, edge_m, drives):
    angles_rad = np.radians(np.arange(unknown_deg / 2, 360 - unknown_deg / 2))
    scan = Scan(angles_rad, np.full(len(angles_rad), edge_m))
    sent = [feed(motors, 1.05 + 0.05 * tick, scan=scan) for tick in range(30)]
    assert (sent[10], sent[-1]) == (FORWARD, FORWARD if drives else STILL)
    assert feed(motors, 2.55, Velocity(-0.2), scan).forward_m_s < 0


def test_one_empty_scan_does_not_halt_the_robot(motors):
    scans = [None, None, None, Scan(np.zeros(0), np.zeros(0)), None, None, None, OPEN_FLOOR] * 5
    assert {feed(motors, 1.05 + 0.05 * tick, scan=scan) for tick, scan in enumerate(scans)} == {FORWARD}


def test_a_robot_too_near_to_turn_backs_off_first(body):
    layout = layouts.Layout((2, 2, 0.3), (layouts.Thing("cone", Pose(0.23, 0)),), Pose())
    world = World(body, layout, looks.plain(np.random.default_rng(0), 1))
    motors = body.actuator()
    for _ in range(200):
        motors.on_odometry(world.odometry(), world.now_s)
        motors.on_scan(world.scan(), world.now_s)
        motors.on_motion(Velocity(0, 1), world.now_s)
        world.drive(motors.command(world.now_s))
        world.tick()
    assert world.collisions == 0
    assert world.pose.yaw_rad > math.tau


def test_an_obstacle_that_a_real_lidar_loses_is_still_there(body, data):
    motors = body.actuator()
    speeds = {}
    bag = data / "bags" / "turtlebot3" / "real_humble_odom_scan"
    with AnyReader([bag], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
        for connection, time_ns, raw in reader.messages(
            [each for each in reader.connections if each.topic in ("/odom", "/scan")]
        ):
            message = reader.deserialize(raw, connection.msgtype)
            now_s = (time_ns - reader.end_time) * 1e-9
            if connection.topic == "/scan":
                motors.on_scan(scan_from(message), now_s)
            else:
                motors.on_odometry(odometry_from(message), now_s)
                motors.on_motion(FORWARD, now_s)
                speeds[now_s] = motors.command(now_s).forward_m_s
    assert max(speed for now_s, speed in speeds.items() if now_s > -2) == 0
    assert np.mean([speed > 0 for speed in speeds.values()]) > 0.6


def laser_scan(first_deg, ranges_m, range_max):
    step_rad = math.radians(1)
    return scan_from(
        SimpleNamespace(angle_min=first_deg * step_rad, angle_increment=step_rad, ranges=ranges_m, range_max=range_max)
    )


@pytest.mark.parametrize(
    ("scan", "backs"),
    [
        (laser_scan(-135, [3.2] * 270, 10), False),
        (laser_scan(-135, [3.45] * 270, 3.5), False),
        (laser_scan(-150, [5.0] * 300, 10), False),
        (laser_scan(-135, [3.2] * 270 + [0] * 90, 3.5), False),
        (laser_scan(-135, [6.0] * 270 + [math.inf] * 90, 12), False),
        (laser_scan(-135, [3.45] * 270 + [0] * 90, 3.5), True),
    ],
    ids=["270°", "270° at its reach", "300°", "padded with zeros", "padded with infinity", "a hall beyond its reach"],
)
def test_the_robot_does_not_back_into_a_sector_that_its_lidar_never_sees(body, scan, backs):
    for speed_m_s, moves in ((0.2, True), (-0.2, backs)):
        motors = body.actuator()
        assert any(feed(motors, 0.05 * tick, Velocity(speed_m_s), scan) != STILL for tick in range(10)) == moves


@pytest.mark.parametrize("rate_hz", [5, 10, 50])
@pytest.mark.parametrize(("speed_m_s", "turn_rad_s"), [(0.2, 0), (1, 0), (2.5, 0), (1, 5)])
def test_the_pose_is_right_at_any_speed_and_through_a_reset(rate_hz, speed_m_s, turn_rad_s):
    odometer = Odometer()
    step = Pose(speed_m_s / rate_hz, 0, turn_rad_s / rate_hz)
    true = reported = odometer.update(Odometry(Pose(), 0.0))
    for number in range(1, 4 * rate_hz):
        reset = number == 2 * rate_hz
        true = true if reset else true.then(step)
        reported = Pose(-3, 1, 2) if reset else reported.then(step)
        odometer.update(Odometry(reported, number / rate_hz))
    assert astuple(odometer.pose) == pytest.approx(astuple(true), abs=1e-6)


def test_a_fast_base_halts_in_time_for_a_wall(body):
    motors = body.model_copy(update={"max_speed_m_s": 1.0}).actuator()
    angles_rad = np.radians(np.arange(360.0))
    x_m = speed_m_s = 0.0
    for tick in range(160):
        now_s = 0.05 * tick
        if tick % 2 == 0:
            motors.on_odometry(Odometry(Pose(x_m), now_s), now_s)
        if tick % 4 == 0:
            motors.on_scan(Scan(angles_rad, (3.064 - x_m) / np.maximum(np.cos(angles_rad), 0.2)), now_s)
        motors.on_motion(Velocity(1.0), now_s)
        # It brakes no harder than it speeds up.
        speed_m_s = max(motors.command(now_s).forward_m_s, speed_m_s - 0.05 * body.max_acceleration_m_s2)
        x_m += 0.05 * speed_m_s
    assert 2.5 < x_m < 3 - body.footprint.front_m
