"""The emergency stop: its topic, the motors' power, and the file that outlasts a restart."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from std_msgs.msg import Bool
from std_srvs.srv import SetBool

from soundrobot.core.errors import SoundrobotError
from soundrobot.graph import topics
from soundrobot.safety.state_machine import SafetyStateMachine
from soundrobot.safety.stored_latch import StoredLatch
from soundrobot_nodes.common.base import SoundrobotNode

_ASK_AGAIN_S = 0.5


class EmergencyStop:
    def __init__(self, node: SoundrobotNode, safety: SafetyStateMachine, on_change: Callable[[], None]) -> None:
        self._node = node
        self._safety = safety
        self._on_change = on_change
        self._power = MotorPower(node)
        self._held_down = False
        # A simulation or a replay starts afresh.
        domain = node.context.get_domain_id()
        self._stored = None if node.follows_clock else StoredLatch(domain, node.get_namespace())
        if self._stored and self._stored.engaged:
            safety.on_emergency_stop(True, node.steady_s())
            print("The emergency stop is still latched. Publish `data: false` on emergency_stop.", flush=True)
        node.listen(topics.EMERGENCY_STOP, self._on_message, needed=False)
        node.listen(replace(topics.EMERGENCY_STOP, latched=True), self._on_latched_message, needed=False)

    def _on_message(self, message: Bool) -> None:
        self._safety.on_emergency_stop(message.data, self._node.steady_s())
        self._on_change()

    def _on_latched_message(self, message: Bool) -> None:
        """Hears a button that was pressed before the start. A release from before it may be older than the stop."""
        if message.data or self._held_down:
            self._on_message(message)
        self._held_down = message.data

    def follow(self) -> None:
        self._power.follow(not self._safety.cuts_power)
        try:
            if self._stored:
                self._stored.keep(self._safety.cuts_power)
        except (OSError, SoundrobotError) as error:
            self._node.get_logger().error(f"A restart will not keep the emergency stop as it is now: {error}")


class MotorPower:
    """Zeros alone cannot hold the wheels against teleop. It turns on only what it has turned off."""

    def __init__(self, node: SoundrobotNode) -> None:
        self._client = node.create_client(SetBool, topics.POWER_SERVICE)
        self._on = True
        self._answer: Any = None
        self._asked_s = -math.inf

    def follow(self, on: bool) -> None:
        answer = self._answer
        # Off is repeated, as a driver that restarts turns the power on.
        settled = on and (answer is None or (answer.done() and answer.result().success))
        due = on != self._on or (not settled and time.monotonic() - self._asked_s > _ASK_AGAIN_S)
        if not (due and self._client.service_is_ready()):
            return
        if answer is not None:
            self._client.remove_pending_request(answer)
        self._answer = self._client.call_async(SetBool.Request(data=on))
        self._on = on
        self._asked_s = time.monotonic()
