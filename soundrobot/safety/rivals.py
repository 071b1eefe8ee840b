"""Others who publish to the wheels, such as teleop. The driver obeys whichever came last."""

from collections import deque

from soundrobot.core.freshness import Freshness
from soundrobot.core.records import STILL, Velocity

_ECHOES_AWAITED = 100


class Rivals:
    """rclpy does not say who sent a message, so any velocity that is no echo of ours is a rival's."""

    def __init__(self) -> None:
        self.names: list[str] = []  # Of the other nodes that offer the topic
        self._sent: deque[Velocity] = deque(maxlen=_ECHOES_AWAITED)
        self._heard = Freshness({"motion": 0.5, "anything": 1.0})

    def on_sent(self, velocity: Velocity) -> None:
        self._sent.append(velocity)

    def on_heard(self, velocity: Velocity, now_s: float) -> None:
        if velocity in self._sent:
            self._sent.remove(velocity)
            return
        self._heard.arrived("anything", now_s)
        if velocity != STILL:
            self._heard.arrived("motion", now_s)

    def ask_for_motion(self, now_s: float) -> bool:
        return self._heard.is_fresh("motion", now_s)

    def interfere(self, now_s: float) -> bool:
        """An idle teleop repeats zeros. So may the watchdog, but that is not among the `names`."""
        return bool(self.names) and self._heard.is_fresh("anything", now_s)

    def __str__(self) -> str:
        return " or ".join(self.names) or "another node"
