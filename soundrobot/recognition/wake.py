"""Whether the robot has been called, and by whom."""

import math

from soundrobot.core.records import Bearing
from soundrobot.localization.inference import apart_rad

_SAME_TALKER_RAD = math.radians(35)
_LEAST_CONFIDENCE = 0.35  # Each of a line's two mirror bearings has half.


class Wake:
    def __init__(self, lasts_s: float) -> None:
        self._lasts_s = lasts_s
        self._woken_s = -math.inf
        self._caller: Bearing | None = None

    def begin(self, time_s: float, caller: Bearing | None) -> None:
        self._woken_s = time_s
        self._caller = caller

    def end(self) -> None:
        self._woken_s = -math.inf

    def lasts_at(self, time_s: float) -> bool:
        # The edges of two sounds in one breath may overlap.
        return -0.5 <= time_s - self._woken_s <= self._lasts_s

    def may_be_the_caller(self, bearing: Bearing | None) -> bool:
        if (
            self._caller is None
            or bearing is None
            or min(self._caller.confidence, bearing.confidence) < _LEAST_CONFIDENCE
        ):
            return True
        return apart_rad(self._caller, bearing) <= _SAME_TALKER_RAD
