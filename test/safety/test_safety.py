"""The motors, the watchdog and a Nav2 goal, on a clock that the test holds."""

import numpy as np
import pytest

from soundrobot.bodies.actuator import MotorSettings
from soundrobot.core.freshness import Lag
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Goal, Odometry, Scan, Velocity
from soundrobot.core.timeouts import Timeouts
from soundrobot.graph import topics
from soundrobot.safety.heartbeats import State
from soundrobot.safety.state_machine import SafetyStateMachine
from soundrobot.safety.stored_latch import StoredLatch
from soundrobot.safety.watchdog import Watchdog

OPEN_FLOOR = Scan(np.radians(np.arange(360.0)), np.full(360, 2.0))
FORWARD = Velocity(0.2)
KITCHEN = Goal("task", 1.0, 2.0, 0.0)


class Nav2:
    def __init__(self):
        self.ready = self.available = True
        self.goals = set()

    def send(self, goal, goal_id, progress, on_end):
        self.goals.add(goal_id)
        progress.accepted = True

    def cancel(self, goal_id, on_gone):
        self.goals.remove(goal_id) if goal_id in self.goals else on_gone()


class Base:
    def __init__(self, body):
        self.nav2 = Nav2()
        self.watchdogs_nav2 = Nav2()
        settings = Timeouts()
        self.watchdogs_nav2.goals = self.nav2.goals
        self.control = SafetyStateMachine(body, MotorSettings(), settings, watched=True, nav2=self.nav2)
        self.watchdog = Watchdog(settings, self.watchdogs_nav2)
        self.now_s = 0.0
        self.wheels = STILL

    def run(self, seconds, wish=None, controller=True, watchdog=True):
        """Returns the velocity that the driver holds at each tick."""
        held = []
        for _ in range(round(seconds / 0.05)):
            self.now_s = now_s = self.now_s + 0.05
            if controller:
                self.control.actuator.on_odometry(Odometry(Pose(), now_s), now_s)
                self.control.actuator.on_scan(OPEN_FLOOR, now_s)
                if wish:
                    (self.control.on_goal if isinstance(wish, Goal) else self.control.on_motion)(wish, now_s)
                self.wheels = self.control.step(now_s) or self.wheels
            if controller and watchdog:
                self.control.on_watchdog(self.watchdog.on_heartbeat(self.control.heartbeat, now_s, True), now_s)
            if watchdog and self.watchdog.brakes(now_s):
                self.wheels = STILL
            held.append(self.wheels)
        return held


@pytest.fixture
def base(body):
    return Base(body)


def test_nothing_moves_without_the_watchdog(base):
    assert set(base.run(1, FORWARD, watchdog=False)) == {STILL}
    assert base.control.heartbeat.fault == "held by the watchdog"


@pytest.mark.parametrize("lost", ["controller", "watchdog"])
def test_either_of_the_pair_stops_the_wheels_within_a_quarter_second_of_losing_the_other(base, lost):
    assert base.run(1, FORWARD)[-1] == FORWARD
    assert base.run(0.25, FORWARD, **{lost: False})[-1] == STILL


def test_a_controller_that_wakes_from_a_hang_does_not_take_up_its_motion(base):
    base.run(1, FORWARD)
    base.run(0.45, controller=False)
    assert set(base.run(1, FORWARD)) == {STILL}
    base.run(1)
    assert base.run(1, FORWARD)[-1] == FORWARD


def test_an_idle_controller_that_dies_leaves_the_wheels_to_teleop(base):
    base.run(1)
    base.wheels = FORWARD
    assert set(base.run(1, controller=False)) == {FORWARD}


@pytest.mark.parametrize("who", ["nav2", "watchdogs_nav2"])
def test_a_goal_that_could_not_be_cancelled_is_never_sent(base, who):
    getattr(base, who).ready = False
    for _ in range(60):
        base.run(0.05, KITCHEN)
        assert not base.nav2.goals
    assert "could not be cancelled" in base.control.heartbeat.last_goal.reason


def test_a_goal_ends_the_motion_before_it(base):
    base.run(1, FORWARD)
    assert (base.run(0.2, KITCHEN)[-1], len(base.nav2.goals)) == (STILL, 1)


def test_a_goal_that_was_out_of_reach_is_cancelled_when_the_link_returns(base):
    base.run(1, KITCHEN)
    base.nav2.ready = False
    base.wheels = FORWARD
    assert (base.run(0.45)[-1], len(base.nav2.goals)) == (STILL, 1)
    base.run(60)
    assert base.run(1, FORWARD)[-1] == FORWARD
    base.nav2.ready = True
    base.run(0.1)
    assert not base.nav2.goals


def test_the_drivers_type_wins_over_any_other_subscribers():
    plain = topics.UNSTAMPED_CMD_VEL
    stamped = topics.STAMPED_CMD_VEL
    for ours, other in ((plain, stamped), (stamped, plain)):
        assert topics.cmd_vel_for([("logger", other.type), ("turtlebot3_node", ours.type)]) == ours
        assert topics.cmd_vel_for([("rosbag2_recorder", other.type), ("gazebo", ours.type)]) == ours
    assert topics.cmd_vel_for([("recorder", plain.type)]) is None


def test_a_watchdog_that_was_itself_stalled_still_brakes(base):
    base.run(1, FORWARD)
    assert base.watchdog.brakes(base.now_s + 5)
    assert not base.watchdog.brakes(base.now_s + 8)


def test_a_stream_that_stays_late_never_counts_as_usual():
    lag = Lag()
    late_s = [lag.update(beat / 10, 500 + beat / 10 + 3 * (beat > 100)) for beat in range(3000)]
    assert (late_s[100], late_s[-1]) == pytest.approx((0, 3), abs=1e-6)


def test_the_emergency_stop_cuts_the_power_until_it_is_released_and_nobody_asks_for_motion(base):
    safety = base.control
    base.run(1, FORWARD)
    assert (safety.state, safety.cuts_power) == (State.DRIVING, False)
    safety.on_emergency_stop(True, base.now_s)
    assert set(base.run(1, FORWARD)) == {STILL}
    safety.on_emergency_stop(False, base.now_s)
    for _ in range(20):
        base.wheels = Velocity(0.15)
        safety.rivals.on_heard(base.wheels, base.now_s)
        assert (base.run(0.1)[0], safety.state, safety.cuts_power) == (STILL, State.RELEASING, True)
    base.run(0.6)
    assert (safety.state, safety.cuts_power) == (State.IDLE, False)


def test_a_persons_driving_is_a_fault_that_names_them_but_echoes_and_zeros_are_not(base):
    rivals = base.control.rivals
    rivals.names = ["teleop"]
    for _ in range(20):
        rivals.on_heard(base.run(0.05, FORWARD)[0], base.now_s)
    assert not rivals.interfere(base.now_s)
    rivals.on_heard(STILL, base.now_s)
    assert (base.run(0.05, FORWARD), rivals.interfere(base.now_s)) == ([FORWARD], True)
    rivals.on_heard(Velocity(0.1), base.now_s)
    assert (base.run(0.05, FORWARD), base.control.heartbeat.fault) == ([STILL], "teleop is driving")


def test_a_stored_latch_is_one_robots_own(monkeypatch, tmp_path):
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    StoredLatch(3, "/a/b").keep(True)
    others = [(0, "/a/b"), (3, "/"), (3, "/a"), (3, "/a_b")]
    assert [StoredLatch(*each).engaged for each in [(3, "/a/b"), *others]] == [True, *[False] * len(others)]
    StoredLatch(3, "/a/b").keep(False)
    assert not StoredLatch(3, "/a/b").engaged
