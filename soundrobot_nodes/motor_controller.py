"""The only node that tells the wheels, the neck or the arm to move."""

import math
from dataclasses import replace
from typing import Any

from geometry_msgs.msg import Twist
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Bool, String

from soundrobot.bodies.body import TICK_S
from soundrobot.core.records import Goal
from soundrobot.graph import topics
from soundrobot.graph.decoding import scan_from, velocity_from
from soundrobot.graph.json_records import from_json
from soundrobot.safety.heartbeats import MotorState, WatchdogState
from soundrobot.safety.motor_control import IDLE_HEARTBEAT_S, MotorControl
from soundrobot_nodes.common.base import SoundrobotNode, optional_import, run
from soundrobot_nodes.common.messages import json_message
from soundrobot_nodes.common.polling import TwoSpeedTimer
from soundrobot_nodes.drivers.nav2 import nav2_client
from soundrobot_nodes.drivers.outputs import Output


class MotorController(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("motor_controller")
        wheels = self.wiring.body.is_mobile
        nav2 = nav2_client(self) if wheels else None
        self._control = MotorControl(
            self.wiring.body, self.settings.motors, self.settings.timeouts, watched=wheels, nav2=nav2
        )
        self._output, self._heartbeats = Output(self), self.advertise(topics.MOTOR_STATE)
        self._told, self._told_s, self._asked_s = MotorState(), -math.inf, -math.inf
        self.follow_robot(self._control.motors.on_odometry)
        self.listen(topics.MOTION, self._on_motion)
        self.listen(topics.GOAL, self._on_goal, needed=False)
        # A button that was pressed before the start is heard only through a latched subscription.
        for topic in (topics.EMERGENCY_STOP, replace(topics.EMERGENCY_STOP, depth=1, latched=True)):
            self.listen(topic, self._on_emergency_stop, needed=False)
        if wheels:
            self._follow_base()
        self._timer = TwoSpeedTimer(self.every_s, self._on_timer, TICK_S, IDLE_HEARTBEAT_S / 2)

    def _follow_base(self) -> None:
        interlocks = self._control.interlocks
        self.listen(topics.WATCHDOG_STATE, self._on_watchdog)
        self.listen(topics.SCAN, self._on_scan)
        self.listen(topics.BATTERY, lambda message: interlocks.on_battery(message.voltage), needed=False, polled=True)
        if optional_import("turtlebot3_msgs.msg"):
            self.listen(topics.SWITCHES, self._on_switches, needed=False, polled=True)

    def _on_scan(self, message: LaserScan) -> None:
        self.poll()
        self._control.motors.on_scan(scan_from(message), self.steady_s())
        if self._control.state.driving:
            self._step()

    def _on_switches(self, state: Any) -> None:
        self._control.interlocks.on_switches(bool(state.bumper), bool(state.button), self.steady_s())

    def _on_motion(self, message: Twist) -> None:
        self._control.on_motion(velocity_from(message), self.steady_s())
        self._asked_s = self.steady_s()
        self._step()

    def _on_goal(self, message: String) -> None:
        self._control.on_goal(from_json(Goal, message.data), self.steady_s())
        self._timer.set_quick(True)

    def _on_emergency_stop(self, message: Bool) -> None:
        self._control.interlocks.on_emergency_stop(message.data)
        self._step()

    def _on_watchdog(self, message: String) -> None:
        if self._control.on_watchdog(from_json(WatchdogState, message.data), self.steady_s()):
            self._step()

    def _on_timer(self) -> None:
        if abs(self.steady_s() - self._asked_s) > 1.5 * TICK_S:
            self._step()

    def _step(self) -> None:
        self.poll()
        now_s = self.steady_s()
        self._output.send(output := self._control.command(now_s))
        state = self._control.state
        self._timer.set_quick(state.driving or output is not None)
        if state.driving or state != self._told or abs(now_s - self._told_s) > IDLE_HEARTBEAT_S - TICK_S / 2:
            self._heartbeats.publish(json_message(state))
            self._told, self._told_s = state, now_s

    def status(self) -> tuple[str, dict[str, object]]:
        control = self._control
        held = f"held by {' and '.join(control.held_by)}" if control.held_by else ""
        return control.state.fault or control.state.refusal or held, {}

    def close(self) -> None:
        halt = self._control.halt(self.steady_s())
        self._heartbeats.publish(json_message(self._control.state))
        self._output.send_last(halt)


def main() -> int:
    return run(MotorController)
