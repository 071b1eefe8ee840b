"""`navigate`, through the real nodes, against an action server in a process of its own."""

import itertools
import json
import signal
import sys
import time
from pathlib import Path

import pytest
from rigs import outcome_of, stays_still

from soundrobot.bench.system.rig import Rig
from soundrobot.runtime.settings import StackSettings


class Nav2:
    def __init__(self, rig):
        self.events = []
        self._rig = rig
        self._far = itertools.count(600)
        self._ready = False
        command = [sys.executable, Path(__file__).with_name("mock_nav2.py"), rig.namespace]
        self.process = rig.spawn(command, self._on_line)

    def set_going(self):
        """Waits for the new goal itself. Between it and the one that it replaces, every goal seems cancelled."""
        x_m = next(self._far)
        self._rig.until(lambda: self._ready)
        self._rig.until_settled()
        self._rig.set(command=f"navigate {x_m} 0 0")
        self._rig.until(lambda: self._has_only(["map", x_m, 0, 0]) and self._rig.is_moving)

    def _on_line(self, line):
        self._ready |= line == "ready"
        if line[:1] in '["':
            self.events.append(line)

    def _has_only(self, goal):
        events = [json.loads(event) for event in self.events]
        return goal in events and len(events) == 2 * events.count("cancelled") + 1

    def has_cancelled_every_goal(self):
        return 0 < 2 * self.events.count('"cancelled"') == len(self.events)


@pytest.fixture
def navigating(pulseaudio, interfaces):
    with Rig(StackSettings(), interfaces) as rig:
        nav2 = Nav2(rig)
        supervisor = rig.launch()
        nav2.set_going()
        yield rig, nav2, supervisor


def test_a_goal_lasts_until_nav2_ends_it_or_something_cancels_it(navigating):
    rig, nav2, _ = navigating
    began_s = time.monotonic()
    rig.until(lambda: len(rig.since("cmd_vel", began_s)) >= 20)
    assert {tuple(velocity) for velocity in rig.since("cmd_vel", began_s)} == {(0.11, 0)}
    for fault, remedy in [
        ({"command": "stop"}, {}),
        ({"command": "turn 2"}, {}),
        ({"emergency_stop": True}, {"emergency_stop": False}),
        ({"bumper": 1}, {"bumper": 0}),
        ({"silent": ["scan"]}, {"silent": []}),
    ]:
        nav2.set_going()
        rig.set(**fault)
        rig.until(nav2.has_cancelled_every_goal)
        rig.set(**remedy)
        assert stays_still(rig)
    assert outcome_of(rig, "navigate 0.5 2.25 -90") == ("done", "")
    assert rig.within(3, lambda: json.loads(nav2.events[-1]) == ["map", 0.5, 2.25, -90])
    assert outcome_of(rig, "navigate 0.2 -1 0") == ("failed", "Nav2 gave up")
    assert outcome_of(rig, "navigate 1 200 0") == ("failed", "Nav2 rejected the goal")


def test_a_node_that_hangs_and_a_nav2_that_dies_leave_the_robot_still(navigating):
    rig, nav2, _ = navigating
    for name in ("motor_controller", "watchdog", "policy", "interpreter"):
        nav2.set_going()
        rig.nodes[name].suspend()
        try:
            rig.until(nav2.has_cancelled_every_goal)
        finally:
            rig.nodes[name].resume()
        assert stays_still(rig), name
        assert nav2.has_cancelled_every_goal(), name
    nav2.set_going()
    nav2.process.kill()
    assert stays_still(rig)


@pytest.mark.parametrize(
    ("victim", "number"), [("", signal.SIGINT), ("motor_controller", signal.SIGKILL), ("watchdog", signal.SIGKILL)]
)
def test_any_ending_cancels_the_goal(navigating, victim, number):
    rig, nav2, supervisor = navigating
    (rig.nodes[victim] if victim else supervisor).send_signal(number)
    rig.until(rig.has_ended)
    rig.until(nav2.has_cancelled_every_goal)
    assert stays_still(rig, 0.1)
