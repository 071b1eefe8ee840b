"""Whether the lidar can see the way at all. A direction with no reading is unknown, not clear."""

import math

import numpy as np

from soundrobot.core.freshness import Freshness
from soundrobot.core.records import Scan

_NO_GAP_RAD = math.radians(20)
_WIDEST_GAP_RAD = math.radians(75)
# A wall that recedes beyond the LDS-01's 3.5 m leaves a gap too, but that one begins far away.
_WIDEST_HALL_RAD = math.radians(270)
_FAR_M = 2.8
_CLEAR_OF_THE_BLIND_ZONE_M = 0.4
_AT_ITS_REACH = 0.95
_DROP_OUT_S = 1.0
_WAYS_RAD = {"ahead": 0.0, "behind": math.pi}


class LidarCoverage:
    """A gap is excused in a direction from which the lidar has had readings before, or that its scan accounts for."""

    def __init__(self) -> None:
        self._seen = Freshness(dict.fromkeys(_WAYS_RAD, _DROP_OUT_S))
        self._ever_seen: set[str] = set()

    def update(self, scan: Scan, now_s: float) -> None:
        for way, way_rad in _WAYS_RAD.items():
            turns_rad = (scan.angles_rad - way_rad) % math.tau
            gap_rad = math.tau - float(np.ptp(turns_rad))
            if gap_rad < _NO_GAP_RAD:
                self._ever_seen.add(way)
            near_m, far_m = sorted(scan.ranges_m[[turns_rad.argmin(), turns_rad.argmax()]])
            swept = (way_rad - scan.first_rad) % math.tau <= scan.sweep_rad
            if gap_rad < _WIDEST_GAP_RAD:
                sees = way in self._ever_seen or swept
            else:
                hall = gap_rad < _WIDEST_HALL_RAD and far_m > _FAR_M and near_m > _CLEAR_OF_THE_BLIND_ZONE_M
                sees = hall and (way in self._ever_seen or (swept and far_m > _AT_ITS_REACH * scan.reach_m))
            if sees:
                self._seen.arrived(way, now_s)

    def is_blind(self, forward_m_s: float, now_s: float) -> bool:
        return forward_m_s != 0 and not self._seen.is_fresh("ahead" if forward_m_s > 0 else "behind", now_s)
