"""Whether an input is still arriving, and how late it runs."""

import math
from collections import deque

_ROUNDING_S = 1e-6
_KEPT = 600
_SETTLED = 20
_UNUSUAL_S = 0.2


class Freshness:
    """Goes by local arrival time, so the sender's clock does not matter."""

    def __init__(self, timeouts_s: dict[str, float]) -> None:
        self._timeouts_s = timeouts_s
        self._arrived_s = dict.fromkeys(timeouts_s, -math.inf)

    def arrived(self, name: str, now_s: float) -> None:
        self._arrived_s[name] = now_s

    def age_s(self, name: str, now_s: float) -> float:
        # A negative age means that the clock went backwards, and then nothing is known to be fresh.
        age_s = now_s - self._arrived_s[name]
        return age_s if age_s > -_ROUNDING_S else math.inf

    def is_fresh(self, name: str, now_s: float) -> bool:
        return self.age_s(name, now_s) <= self._timeouts_s[name]

    def stale(self, now_s: float) -> list[str]:
        return [name for name in self._timeouts_s if not self.is_fresh(name, now_s)]


class Lag:
    """Judged against the usual delay, as the sender's clock may differ from ours by any amount."""

    def __init__(self) -> None:
        self._delays_s: deque[float] = deque(maxlen=_KEPT)
        self._stamp_s = -math.inf

    def update(self, stamp_s: float, now_s: float) -> float:
        if stamp_s < self._stamp_s:
            self._delays_s.clear()  # The sender's clock was set back.
        self._stamp_s = stamp_s
        self._delays_s.append(now_s - stamp_s)
        # Not the least: one reading taken before a simulated clock had started would make all the others late.
        late_s = self._delays_s[-1] - sorted(self._delays_s)[len(self._delays_s) // 3]
        # A stream that stays late must not come to count as usual.
        if late_s > _UNUSUAL_S and len(self._delays_s) > _SETTLED:
            self._delays_s.pop()
        return late_s
