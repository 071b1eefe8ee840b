"""Others who publish to the wheels, such as teleop. The driver obeys whichever came last."""

from soundrobot.core.freshness import Freshness
from soundrobot.core.records import STILL, Velocity

_ECHO_S = 1.0  # One that has not come by then was lost.


class Rivals:
    """rclpy does not say who sent a message, so any velocity that is no echo of ours is a rival's."""

    def __init__(self) -> None:
        self.names: list[str] = []  # Of the other nodes that offer the topic
        self._sent: list[tuple[Velocity, float]] = []
        self._heard = Freshness({"motion": 0.5, "anything": 1.0})

    def on_sent(self, velocity: Velocity, now_s: float) -> None:
        self._sent = [*(each for each in self._sent if now_s - each[1] < _ECHO_S), (velocity, now_s)]

    def on_heard(self, velocity: Velocity, now_s: float) -> None:
        if echoed := next((each for each in self._sent if each[0] == velocity), None):
            self._sent.remove(echoed)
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
