"""Lets `policy` stop a base whose `motor_controller` and `watchdog` have both hung or died."""

from soundrobot.bodies.body import TICK_S
from soundrobot.core.records import STILL
from soundrobot.safety.heartbeats import MotorState
from soundrobot.safety.watchdog import Watchdog
from soundrobot_nodes.common.base import SoundrobotNode
from soundrobot_nodes.drivers.nav2 import GoalCanceller
from soundrobot_nodes.drivers.outputs import Output


class Backstop:
    """A second watchdog, which waits one tick longer, and whose consent nobody needs."""

    def __init__(self, node: SoundrobotNode) -> None:
        timeouts = node.settings.timeouts
        later = timeouts.model_copy(update={"watchdog_s": timeouts.watchdog_s + TICK_S})
        self._node = node
        self._watchdog = Watchdog(later, GoalCanceller(node))
        self._output = Output(node)

    def on_heartbeat(self, motors: MotorState) -> None:
        self._watchdog.on_heartbeat(motors, self._node.steady_s(), reaches_driver=True)

    def watch(self) -> bool:
        """Returns whether it needs to be called at every tick."""
        if self._watchdog.brakes(self._node.steady_s()):
            self._output.send(STILL)
        return self._watchdog.watching

    def close(self) -> None:
        self._node.poll()
        if self._watchdog.watching:
            self._watchdog.leave(self._node.steady_s())
            self.watch()
            self._output.send_last(STILL)
