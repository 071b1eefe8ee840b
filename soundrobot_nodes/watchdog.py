"""Stops the base if `motor_controller` is killed or hangs. Nothing moves without it."""

import contextlib
import os
import signal
import time

from std_msgs.msg import String

from soundrobot.bodies.body import TICK_S
from soundrobot.core.records import STILL
from soundrobot.graph import topics
from soundrobot.graph.json_records import from_json
from soundrobot.graph.processes.lifetime import has_siblings
from soundrobot.safety.heartbeats import IDLE_HEARTBEAT_S, MotorState
from soundrobot.safety.watchdog import Watchdog
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import json_message
from soundrobot_nodes.drivers.nav2 import GoalCanceller
from soundrobot_nodes.drivers.outputs import Output

_SHORTEST_STAY_S = 0.2
_LONGEST_STAY_S = 3.0


class WatchdogNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("watchdog")
        self._watchdog = Watchdog(self.settings.timeouts, GoalCanceller(self))
        self._output = Output(self)
        self._answers = self.advertise(topics.WATCHDOG_STATE)
        self._motors_until_s = 0.0  # By the wall's clock, as a simulated one stops when the run ends
        self._leaving_s: float | None = None
        self.listen(topics.MOTOR_STATE, self._on_heartbeat)
        self._timer = self.every_s(TICK_S, self._watch)
        self.share_settings()

    def _on_heartbeat(self, message: String) -> None:
        motors = from_json(MotorState, message.data)
        self._motors_until_s = 0.0 if motors.closing else time.monotonic() + 1.5 * IDLE_HEARTBEAT_S
        if motors.driving and self._timer.is_canceled():
            self._output.follow_driver()
            self._timer.reset()
        answer = self._watchdog.on_heartbeat(motors, self.steady_s(), self._output.reaches_driver)
        self._answers.publish(json_message(answer))

    def _watch(self) -> None:
        if self._watchdog.brakes(self.steady_s()):
            self._output.send(STILL)
        if not self._watchdog.watching:
            self._timer.cancel()

    def status(self) -> tuple[str, dict[str, object]]:
        return self._watchdog.fault, {"watching": self._watchdog.watching}

    def lingers(self) -> bool:
        """It outlasts the other nodes and any goal, so that the last velocity is its zero."""
        self._leaving_s = self._leaving_s or time.monotonic()
        self._watchdog.leave(self.steady_s())
        self._watch()
        self._output.send(STILL)
        stayed_s = time.monotonic() - self._leaving_s
        busy = self._watchdog.cancelling or time.monotonic() < self._motors_until_s or has_siblings()
        return stayed_s < (_LONGEST_STAY_S if busy else _SHORTEST_STAY_S)

    def close(self) -> None:
        self._output.send_last(STILL)


def main() -> int:
    # Whatever happens to the terminal, or to the process group, must not reach this node.
    with contextlib.suppress(PermissionError):
        os.setsid()
    return run(WatchdogNode, ignoring=(signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP, signal.SIGTTOU))
