"""Tells the robot's own noise from sources in the room."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from soundrobot.localization.evidence import Evidence

_SAME_PLACE_RAD = math.radians(6)
_TURN_RAD = math.radians(45)
_STAGES = 4  # It must be heard all through the turn, and not only at its ends.
_HEARD_A_STAGE = 2
_COMPARED_S = 4.0
_LINGERS_S = 0.5
_MOST_PLACES = 3


@dataclass(frozen=True)
class _Heard:
    time_s: float
    place_rad: float
    evidence: Evidence


class OwnNoise:
    """What stays at one azimuth while the robot turns is on the robot.

    Gears run only while it moves. Once they have stopped, a sound from their side is a source like any other.
    """

    def __init__(self) -> None:
        self._heard: deque[_Heard] = deque()
        self._places_rad: deque[float] = deque(maxlen=_MOST_PLACES)
        self._running_s = -math.inf

    def on_motion(self, time_s: float) -> None:
        self._running_s = time_s

    def was_at(self, place_rad: float, since_s: float) -> bool:
        """Whether the robot has made noise at that place on it, since then."""
        return self._running_s >= since_s and any(_is_near(place_rad, each) for each in self._places_rad)

    def claims(self, time_s: float, place_rad: float, evidence: Evidence) -> list[Evidence]:
        """This evidence if it is of the robot's own noise, with any before it that now turns out to be."""
        if abs(time_s - self._running_s) > _LINGERS_S:
            return []
        if self.was_at(place_rad, -math.inf):
            self._running_s = max(self._running_s, time_s)
            return [evidence]
        self._heard.append(_Heard(time_s, place_rad, evidence))
        while abs(time_s - self._heard[0].time_s) > _COMPARED_S:
            self._heard.popleft()
        alike = [each.evidence for each in self._heard if _is_near(place_rad, each.place_rad)]
        yaws_rad = [each.yaw_rad for each in alike]
        if max(yaws_rad) - min(yaws_rad) < _TURN_RAD or np.histogram(yaws_rad, _STAGES)[0].min() < _HEARD_A_STAGE:
            return []
        self._places_rad.append(place_rad)
        return alike


def _is_near(first_rad: float, second_rad: float) -> bool:
    return abs(math.remainder(first_rad - second_rad, math.tau)) <= _SAME_PLACE_RAD
