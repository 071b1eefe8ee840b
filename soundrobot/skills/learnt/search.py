"""Where to go next, when a whole turn has shown nothing, or something is in the way."""

import numpy as np

from soundrobot.core.poses import Pose
from soundrobot.core.types import Array
from soundrobot.skills.learnt.ranging import Glimpse

MAX_VIEWPOINTS = 4  # Besides the first
_CLEARANCE_M = 0.35  # Room to turn in
_PATH_M = 0.2  # Half the width of the way there
_NEW_VIEW_M = 0.8
_GOOD_LOOK_M = 1.0
_HINT_WORTH_M = 15.0  # What a score of 1 is worth, against distance from where the robot has looked
_STEPS = (np.arange(1, 13)[:, None] * 0.2 * np.exp(1j * np.radians(np.arange(0, 360, 10)))).ravel()


class Search:
    """Places are complex, in the frame of odometry."""

    def __init__(self, start: complex, radius_m: float) -> None:
        self._start = start
        self._radius_m = radius_m
        self.visited: list[complex] = []
        self._hints: list[tuple[float, complex]] = []

    def note(self, glimpse: Glimpse, camera: Pose) -> None:
        """Something too far off to be sure of."""
        if glimpse.distance_m > _GOOD_LOOK_M and not glimpse.too_large:
            self._hints.append((glimpse.sighting.score, complex(camera.to_world(np.array(glimpse.centre)))))

    def is_leaving(self, pose: Pose) -> bool:
        """Whether the robot is past the radius, as a detour may take it, and heads farther out"""
        back = pose.from_world(np.array(self._start))
        return bool(abs(back) > self._radius_m and back.real < 0)

    def next_viewpoint(self, here: complex, obstacles: Array) -> complex | None:
        """A place that the robot can drive straight to: near the best hint, or else far from where it has looked."""
        self.visited.append(here)
        if len(self.visited) > MAX_VIEWPOINTS or not len(obstacles):
            return None
        places = here + _STEPS
        newness_m = np.abs(places[:, None] - np.array(self.visited)).min(axis=1)
        allowed = (
            (np.abs(places - self._start) <= self._radius_m)
            & (newness_m >= min(_NEW_VIEW_M, 0.75 * self._radius_m))
            & _reachable(here, places, obstacles)
        )
        if not allowed.any():
            return None
        self._hints = [hint for hint in self._hints if abs(hint[1] - here) > 1.2 * _GOOD_LOOK_M]
        promise = [score * np.minimum(1, _GOOD_LOOK_M / (np.abs(places - at) + 0.2)) ** 2 for score, at in self._hints]
        worth = newness_m + _HINT_WORTH_M * np.max([np.zeros(len(places)), *promise], axis=0)
        return complex(places[np.where(allowed, worth, -1).argmax()])


def way_round(here: complex, goal: complex, obstacles: Array) -> complex | None:
    """The place, on the shortest way of two straight legs, where the robot turns toward its goal."""
    obstacles = obstacles[np.abs(obstacles - goal) > _CLEARANCE_M]
    places = here + _STEPS[np.abs(_STEPS) > 0.3]
    allowed = _reachable(here, places, obstacles) & (_room_m(goal, places, obstacles) > _PATH_M + 0.05)
    length_m = np.where(allowed, np.abs(places - here) + np.abs(goal - places), np.inf)
    return complex(places[length_m.argmin()]) if allowed.any() else None


def _reachable(here: complex, places: Array, obstacles: Array) -> Array:
    can_turn = np.abs(places[:, None] - obstacles).min(axis=1, initial=np.inf) > _CLEARANCE_M
    needed_m = min(_PATH_M, np.abs(obstacles - here).min(initial=np.inf) - 0.01)
    reachable: Array = can_turn & (_room_m(here, places, obstacles) > needed_m)
    return reachable


def _room_m(start: complex, ends: Array, obstacles: Array) -> Array:
    """How near each straight way comes to an obstacle"""
    ways = ends[:, None] - start + 1e-9
    along = np.clip(((obstacles - start) / ways).real, 0, 1)
    room_m: Array = np.abs(start + along * ways - obstacles).min(axis=1, initial=np.inf)
    return room_m
