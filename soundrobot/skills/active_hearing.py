"""Chooses the turn that should teach the robot most about where a sound is."""

import math

import numpy as np

from soundrobot.core.angles import wrap
from soundrobot.core.records import Bearing

_AZIMUTHS_RAD = np.radians(np.arange(-180.0, 180, 3))
_BELIEF_SPREAD_RAD = math.radians(7)
# A line of microphones measures the cosine of the angle from its axis, about this well.
_COSINE_ERROR = 0.07
_READINGS = np.linspace(-1.2, 1.2, 49)
# A turn that leaves the likelier talker behind must be worth it.
_NATS_A_RADIAN = 0.4


def most_informative_turn(bearing: Bearing, least_rad: float, most_rad: float) -> float:
    """From where the robot faced when it heard the sound. Maximizes what the next hearing tells about the azimuth."""
    assert bearing.mirror_rad is not None
    candidates_rad = np.array([[bearing.azimuth_rad], [bearing.mirror_rad]])
    belief = np.exp(-0.5 * (wrap(_AZIMUTHS_RAD - candidates_rad) / _BELIEF_SPREAD_RAD) ** 2).sum(axis=0)
    turns_rad = np.clip(bearing.azimuth_rad + np.radians(np.arange(-60.0, 61, 3)), least_rad, most_rad)
    expected = np.cos(_AZIMUTHS_RAD - turns_rad[:, None] - candidates_rad.mean())
    readings = (belief[:, None] * np.exp(-0.5 * ((_READINGS - expected[..., None]) / _COSINE_ERROR) ** 2)).sum(axis=1)
    readings /= readings.sum(axis=1, keepdims=True)
    # The noise is the same for every turn, so the least predictable reading is the most informative.
    information = -(readings * np.log(readings + 1e-12)).sum(axis=1)
    return float(turns_rad[(information - _NATS_A_RADIAN * np.abs(turns_rad - bearing.azimuth_rad)).argmax()])
