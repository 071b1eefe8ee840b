"""Whether the robot would hear `stop` in time."""

import math

from soundrobot.core.freshness import Freshness, Lag

# What was said or typed while the robot could not hear arrives just after it can again.
_BACKLOG_S = 0.6


class HearingCheck:
    def __init__(self, timeout_s: float) -> None:
        self._timeout_s = timeout_s
        self._beats = Freshness({"hearing": timeout_s})
        self._lag = Lag()
        self._caught_up_s: float | None = None
        self.heard_until_s = -math.inf  # On the audio's clock
        self.paused = False

    def update(self, heard_until_s: float, now_s: float) -> bool:
        """Returns whether this counts. Hearing that has fallen behind does not."""
        self.heard_until_s = heard_until_s
        if self._lag.update(heard_until_s, now_s) > self._timeout_s:
            return False
        if not self._beats.is_fresh("hearing", now_s):
            self._caught_up_s = now_s if self._caught_up_s is None else now_s + _BACKLOG_S
        self._beats.arrived("hearing", now_s)
        return True

    @property
    def trouble(self) -> str:
        """Why it does not work, when it does not."""
        return "listening is paused" if self.paused else "the robot cannot hear"

    def works(self, now_s: float) -> bool:
        return not self.paused and self._beats.is_fresh("hearing", now_s) and now_s >= (self._caught_up_s or 0.0)
