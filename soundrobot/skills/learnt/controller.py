"""The learnt controller, driven from a place on the floor.

It was trained on eight numbers for each column of a picture. They are written here as its own vision would have
reported them, so any finder can steer it.
"""

import math
from typing import TYPE_CHECKING

import numpy as np

from soundrobot.bodies.actions import SPEED_STEP_M_S, ActionRule
from soundrobot.bodies.base import SHAPES, Base
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import Velocity
from soundrobot.core.types import Array

if TYPE_CHECKING:
    from soundrobot.vision.finder_model import FinderModel

STAND_OFF_M = 0.285  # From the camera to the target's surface, where it was trained to stop
_COLUMNS = 16
_TARGET = 0
_NOTHING, _BEARING, _LOG_DISTANCE, _NEARNESS = range(len(SHAPES), len(SHAPES) + 4)
_SURE_LOGIT = 6.0
_TRAINED_RADIUS_M = 0.08
_TRAINED_HALF_VIEW = math.tan(math.radians(62.2 / 2))
_FARTHEST_M = 3.5
_WIDEST_DETOUR_RAD = 0.8
_WELL_IN_VIEW_RAD = 0.45


class Controller:
    def __init__(self, model: "FinderModel", body: Base, pose: Pose) -> None:
        self._model = model
        self._rule = ActionRule(body, pose.yaw_rad)
        self._memory = model.blank_memory
        self._turning = False

    def step(self, pose: Pose, target: tuple[float, float] | None, obstacles: Array) -> None:
        """Takes the target's bearing and distance, and complex points, all from the camera.

        With no target, it turns on the spot to look.
        """
        action, self._memory = self._model.control(_columns(target, obstacles), self._rule.state, self._memory)
        off_rad = abs(target[0]) if target else 0.0
        self._turning = off_rad > (_WELL_IN_VIEW_RAD if self._turning else _WIDEST_DETOUR_RAD)
        if target and self._turning:  # It was never shown a target beside or behind it, and would drive on.
            action = np.array([-self._rule.speed_m_s / SPEED_STEP_M_S, math.copysign(1, target[0])])
            self._memory[:, :-1] = 0  # All but the heading
        if not np.isfinite(action).all():
            raise SoundrobotError("the policy's action is not a number")
        self._rule.apply(action, pose.yaw_rad)

    def velocity(self, pose: Pose) -> Velocity:
        return self._rule.velocity(pose.yaw_rad)


def _columns(target: tuple[float, float] | None, obstacles: Array) -> Array:
    columns = np.zeros((_COLUMNS, _NEARNESS + 1), np.float32)
    columns[:, _NOTHING] = _SURE_LOGIT
    ranges_m = np.full(_COLUMNS, _FARTHEST_M)
    ahead = obstacles[np.abs(obstacles.imag) < _TRAINED_HALF_VIEW * obstacles.real]
    np.minimum.at(ranges_m, _column_at(np.angle(ahead)), np.abs(ahead))
    if target:
        # One that a detour has put just out of view is shown at the edge.
        bearing_rad = float(np.clip(target[0], -0.6, 0.6))
        distance_m = float(np.clip(target[1], 0.05, _FARTHEST_M))
        half_rad = math.atan(_TRAINED_RADIUS_M / (distance_m + _TRAINED_RADIUS_M))
        first, last = _column_at(bearing_rad + np.array([half_rad, -half_rad]))
        shown = np.arange(first, last + 1)
        columns[shown, _NOTHING] = 0
        columns[shown, _TARGET] = _SURE_LOGIT
        columns[shown, _BEARING] = (
            math.tan(bearing_rad) / _TRAINED_HALF_VIEW * _COLUMNS / 2 + shown - (_COLUMNS - 1) / 2
        )
        columns[shown, _LOG_DISTANCE] = math.log(distance_m)
        ranges_m[shown] = np.minimum(ranges_m[shown], distance_m)
    columns[:, _NEARNESS] = np.minimum(0.3 / ranges_m, 2.0)
    return columns


def _column_at(bearings_rad: Array) -> Array:
    places = (1 - np.tan(np.clip(bearings_rad, -1.2, 1.2)) / _TRAINED_HALF_VIEW) * _COLUMNS / 2
    numbers: Array = np.clip(places, 0, _COLUMNS - 1).astype(int)
    return numbers
