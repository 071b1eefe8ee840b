"""Whether the lidar can see the way at all. A direction with no reading is unknown, not clear."""

import math

import numpy as np

from soundrobot.core.freshness import Freshness
from soundrobot.core.records import Scan

_WIDEST_GAP_RAD = math.radians(75)
# A wall that recedes beyond the LDS-01's 3.5 m leaves a gap too, but that one begins far away.
_FAR_M, _CLEAR_OF_THE_BLIND_ZONE_M, _WIDEST_HALL_RAD = 2.8, 0.4, math.radians(270)
_DROP_OUT_S = 1.0
_WAYS_RAD = {"ahead": 0.0, "behind": math.pi}


class LidarCoverage:
    def __init__(self) -> None:
        self._seen = Freshness(dict.fromkeys(_WAYS_RAD, _DROP_OUT_S))

    def update(self, scan: Scan, now_s: float) -> None:
        for way, way_rad in _WAYS_RAD.items():
            turns_rad = (scan.angles_rad - way_rad) % math.tau
            near_m, far_m = sorted(scan.ranges_m[[turns_rad.argmin(), turns_rad.argmax()]])
            a_hall = far_m > _FAR_M and near_m > _CLEAR_OF_THE_BLIND_ZONE_M
            if math.tau - np.ptp(turns_rad) < (_WIDEST_HALL_RAD if a_hall else _WIDEST_GAP_RAD):
                self._seen.arrived(way, now_s)

    def is_blind(self, forward_m_s: float, now_s: float) -> bool:
        return forward_m_s != 0 and not self._seen.is_fresh("ahead" if forward_m_s > 0 else "behind", now_s)
