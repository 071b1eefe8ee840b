"""The only node that tells the wheels, the neck or the arm to move."""

import math
from typing import Any

from geometry_msgs.msg import Twist
from sensor_msgs.msg import LaserScan
from std_msgs.msg import String

from soundrobot.bodies.body import TICK_S
from soundrobot.core.records import Goal
from soundrobot.graph import topics
from soundrobot.graph.decoding import velocity_from
from soundrobot.graph.json_records import from_json
from soundrobot.safety.heartbeats import IDLE_HEARTBEAT_S, MotorState, State, WatchdogState
from soundrobot.safety.state_machine import SafetyStateMachine
from soundrobot_nodes.common.base import SoundrobotNode, optional_import, run
from soundrobot_nodes.common.messages import json_message
from soundrobot_nodes.common.polling import TwoSpeedTimer
from soundrobot_nodes.common.readiness import NOT_RECORDING, Readiness
from soundrobot_nodes.drivers.emergency_stop import EmergencyStop
from soundrobot_nodes.drivers.nav2 import nav2_client
from soundrobot_nodes.drivers.outputs import Output
from soundrobot_nodes.drivers.placements import Placements


class MotorController(SoundrobotNode):
    refuses_a_twin = True

    def __init__(self) -> None:
        super().__init__("motor_controller")
        body = self.wiring.body
        nav2 = nav2_client(self) if body.is_mobile else None
        self._safety = SafetyStateMachine(
            body, self.settings.motors, self.settings.timeouts, watched=body.is_mobile, nav2=nav2
        )
        self._output = Output(self, self._safety.rivals)
        self._heartbeats = self.advertise(topics.MOTOR_STATE)
        self._emergency_stop = EmergencyStop(self, self._safety, self._step)
        self._told = MotorState()
        self._told_s = self._asked_s = -math.inf
        self.follow_robot(self._safety.actuator.on_odometry)
        self.listen(topics.MOTION, self._on_motion)
        self.listen(topics.GOAL, self._on_goal, needed=False)
        self._placements = Placements(self)
        if body.lidar:
            self.listen(topics.SCAN, self._on_scan)
        if body.is_mobile:
            self._follow_base()
        if self.awaits_recorder:
            # `behavior` may run on a laptop, which knows of no recorder here.
            self._safety.interlocks.not_ready = NOT_RECORDING
            self._readiness = Readiness(self, (), self._on_recording, itself=False)
        self._timer = TwoSpeedTimer(self.every_s, self._on_timer, TICK_S, IDLE_HEARTBEAT_S / 2)
        self.share_settings()

    def _follow_base(self) -> None:
        interlocks = self._safety.interlocks
        self.listen(topics.WATCHDOG_STATE, self._on_watchdog)
        self.listen(topics.BATTERY, lambda message: interlocks.on_battery(message.voltage), needed=False, polled=True)
        if optional_import("turtlebot3_msgs.msg"):
            self.listen(topics.SWITCHES, self._on_switches, needed=False, polled=True)

    def _on_recording(self) -> None:
        self._safety.interlocks.not_ready = ""
        self._step()

    def _on_scan(self, message: LaserScan) -> None:
        self.poll()
        if scan := self._placements.scan(message):
            self._safety.actuator.on_scan(scan, self.steady_s())
        if self._safety.heartbeat.driving:
            self._step()

    def _on_switches(self, state: Any) -> None:
        self._safety.interlocks.on_switches(bool(state.bumper), bool(state.button), self.steady_s())

    def _on_motion(self, message: Twist) -> None:
        self._safety.on_motion(velocity_from(message), self.steady_s())
        self._asked_s = self.steady_s()
        self._step()

    def _on_goal(self, message: String) -> None:
        self._safety.on_goal(from_json(Goal, message.data), self.steady_s())
        self._timer.set_quick(True)

    def _on_watchdog(self, message: String) -> None:
        if self._safety.on_watchdog(from_json(WatchdogState, message.data), self.steady_s()):
            self._step()

    def _on_timer(self) -> None:
        if abs(self.steady_s() - self._asked_s) > 1.5 * TICK_S:
            self._step()

    def _step(self) -> None:
        self.poll()
        now_s = self.steady_s()
        self._output.send(output := self._safety.step(now_s))
        self._emergency_stop.follow()
        heartbeat = self._safety.heartbeat
        self._timer.set_quick(heartbeat.driving or heartbeat.state is not State.IDLE or output is not None)
        if heartbeat.driving or heartbeat != self._told or abs(now_s - self._told_s) > IDLE_HEARTBEAT_S - TICK_S / 2:
            self._heartbeats.publish(json_message(heartbeat))
            self._told = heartbeat
            self._told_s = now_s

    def awaited(self) -> list[str]:
        return [*super().awaited(), *["the recorder"] * bool(self._safety.interlocks.not_ready)]

    def status(self) -> tuple[str, dict[str, object]]:
        safety = self._safety
        held = f"held by {' and '.join(safety.held_by)}" if safety.held_by else ""
        interfering = safety.state is not State.NAVIGATING and safety.rivals.interfere(self.steady_s())
        rival = f"{safety.rivals} also sends on {self.wiring.output.name}" if interfering else ""
        fault = self._placements.fault or safety.heartbeat.fault or safety.heartbeat.refusal
        return fault or held or rival, {"state": safety.state.value}

    def close(self) -> None:
        halt = self._safety.halt(self.steady_s())
        self._heartbeats.publish(json_message(self._safety.heartbeat))
        self._output.send_last(halt)


def main() -> int:
    return run(MotorController)
