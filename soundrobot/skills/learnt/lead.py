"""One thing that may be the target: where it is, and how far it is believed."""

import cmath
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np

from soundrobot.core.angles import wrap
from soundrobot.core.poses import Pose
from soundrobot.skills.learnt.ranging import Glimpse

_TO_CONFIRM = 3  # Pictures that show it
_TO_DOUBT = 4  # Pictures that do not, before it is confirmed
_CLOSE_M = 0.75
_WELL_SCANNED_M = 1.0
_NEVER_FARTHER_M = 0.42
_JITTER_M = 0.06
_LARGEST_LEAP = 0.7  # One stray box, round a pattern on the floor, must not bring it all the way here.
# From close up, how many more pictures must show it than not, or the other way round
_TO_VERIFY = 4
_TO_REFUTE = 7
_TO_LOSE = 40  # Pictures in a row with nothing at its place
_SAME_BEARING_RAD = 0.25  # A picture may be 0.2 s old, while the robot turns at 1 rad/s.
_IN_VIEW_RAD = 0.5
_WORTH_FOLLOWING = 0.1


class Belief(Enum):
    GLIMPSED = auto()  # The robot faces it, and does not drive.
    CONFIRMED = auto()
    VERIFIED = auto()  # From close up
    DOUBTED = auto()
    LOST = auto()
    REFUTED = auto()


class Lead:
    """Poses are the camera's. The place is kept by odometry, so a target that fills the view need not be seen."""

    def __init__(self, glimpse: Glimpse, camera: Pose) -> None:
        self.belief = Belief.GLIMPSED
        self.place = camera.to_world(np.array(glimpse.centre))
        self._radius_m = glimpse.radius_m
        self._shown = 1
        self._missed = 0
        self._unseen = 0
        self._was_large = False
        self._has_lidar = False
        self._close_tally = 0

    def seen_from(self, camera: Pose) -> tuple[float, float]:
        """Its bearing, and the distance to its surface."""
        range_m, bearing_rad = cmath.polar(complex(camera.from_world(self.place)))
        return bearing_rad, range_m - self._radius_m

    def explains(self, glimpse: Glimpse, camera: Pose) -> bool:
        """Whether that is this thing again, and not another beside or behind it."""
        bearing_rad, distance_m = self.seen_from(camera)
        aside_m = abs(wrap(glimpse.bearing_rad - bearing_rad)) * distance_m
        return aside_m < self._radius_m + 0.1 * distance_m and glimpse.distance_m < 1.6 * distance_m + 0.2

    def update(self, glimpses: Sequence[Glimpse], camera: Pose) -> None:
        bearing_rad, distance_m = self.seen_from(camera)
        near = [each for each in glimpses if abs(wrap(each.bearing_rad - bearing_rad)) < _SAME_BEARING_RAD]
        best = max(near, key=lambda each: (each.sure, each.sighting.score), default=None)
        followed = best and (best.sure or (best.sighting.score > _WORTH_FOLLOWING and self.explains(best, camera)))
        if best and followed:
            sure = (each for each in near if each.sure)
            self._move(min(sure, key=lambda each: abs(each.distance_m - distance_m), default=best), camera)
        close = self.belief == Belief.CONFIRMED and (distance_m < _CLOSE_M or self._was_large)
        shown = bool(best and best.sure and (best.sighting.beyond_doubt or not close))
        if shown or abs(bearing_rad) < _IN_VIEW_RAD or self.belief == Belief.GLIMPSED:
            self._weigh(shown, close)
        self._unseen = 0 if followed else self._unseen + 1
        if self._unseen >= _TO_LOSE:
            self.belief = Belief.LOST

    def _move(self, glimpse: Glimpse, camera: Pose) -> None:
        bearing_rad, distance_m = self.seen_from(camera)
        self._has_lidar |= (
            glimpse.by_lidar and glimpse.sighting.size_m is not None and glimpse.distance_m < _WELL_SCANNED_M
        )
        if self._has_lidar and not glimpse.by_lidar:
            return  # The lidar sees a thing of this size from here.
        read_m = max(glimpse.distance_m, _LARGEST_LEAP * distance_m, 0.05)
        if distance_m > _NEVER_FARTHER_M or (glimpse.by_lidar and glimpse.distance_m < _NEVER_FARTHER_M):
            # Errors are even in the inverse of the distance, and this mean leans to the nearer, safer one.
            distance_m = 2 / (1 / max(distance_m, 0.05) + 1 / read_m)
        elif glimpse.distance_m > distance_m + _JITTER_M:
            return  # Its foot is leaving the picture, and a box round a part of it would put it too far off.
        else:
            distance_m = min(distance_m, max(read_m, distance_m - _JITTER_M))
        # A box that the picture's side has cut would draw the place toward the middle.
        if not (self.belief == Belief.VERIFIED and glimpse.is_cut_at_one_side):
            bearing_rad += 0.8 * wrap(glimpse.bearing_rad - bearing_rad)
        self._radius_m = glimpse.radius_m
        self.place = camera.to_world(np.array(cmath.rect(distance_m + self._radius_m, bearing_rad)))
        self._was_large |= glimpse.sure and glimpse.fills_the_view

    def _weigh(self, shown: bool, close: bool) -> None:
        self._shown += shown
        self._missed += not shown
        if self.belief == Belief.GLIMPSED and self._shown >= _TO_CONFIRM:
            self.belief = Belief.CONFIRMED
        elif self.belief == Belief.GLIMPSED and self._missed >= _TO_DOUBT:
            self.belief = Belief.DOUBTED
        elif close:
            self._close_tally += 1 if shown else -1
            if not -_TO_REFUTE < self._close_tally < _TO_VERIFY:
                self.belief = Belief.VERIFIED if shown else Belief.REFUTED
