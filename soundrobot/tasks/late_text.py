"""Tells text that waited out a break in the link from text whose sender has another time of day."""

from collections import deque

_LATE_S = 1.0


class LateText:
    """A clock's offset is the same each time, and a break's delay is not."""

    def __init__(self) -> None:
        self._doubted: deque[tuple[float, float]] = deque(maxlen=20)  # Each delay, and when it was seen
        self._offsets_s: deque[float] = deque(maxlen=20)

    def doubt(self, delay_s: float, now_s: float) -> str:
        """Why text that seems to have taken this long must not move the robot, if it must not."""
        if delay_s < _LATE_S or any(abs(delay_s - offset_s) < _LATE_S / 2 for offset_s in self._offsets_s):
            return ""
        # What waited out one break arrives all at once.
        if any(abs(delay_s - seen_s) < _LATE_S / 10 and now_s - at_s > _LATE_S / 2 for seen_s, at_s in self._doubted):
            self._offsets_s.append(delay_s)
            return ""
        self._doubted.append((delay_s, now_s))
        return f"it was sent {delay_s:.1f} s ago, by its sender's clock. If that clock is only behind, send it again"
