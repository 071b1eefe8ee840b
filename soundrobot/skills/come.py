"""Drives toward whoever called, but only if the lidar sees them."""

import math

import numpy as np

from soundrobot.bodies.base import Base
from soundrobot.core.angles import wrap
from soundrobot.core.poses import Pose
from soundrobot.core.records import STILL, Scan, Velocity
from soundrobot.core.types import Array
from soundrobot.skills.face_sound import listening_yaw
from soundrobot.skills.skill import Ending, Senses, Skill, Start
from soundrobot.skills.turn import turn_toward

HALT_SHORT_M = 0.5
FARTHEST_DRIVE_M = 3.0
_NEAR_THE_BEARING_RAD = math.radians(20)
_SURE_ENOUGH_TO_DRIVE = 0.5
_WIDEST_M = 0.6
_GAP_M = 0.25
_STRIDE_M = 0.4
_UNSEEN_S = 1.0


class Come(Skill):
    """While the caller's bearing is in doubt, it only turns to hear the next call better."""

    verb = "come"
    needs = ("odometry", "scan")
    runs_on = Base
    limit_s = 30.0

    def __init__(self, start: Start[Base]) -> None:
        bearing = start.needed_bearing()
        pose = start.pose
        self._body = start.body
        self._start = Pose(pose.x_m, pose.y_m, pose.yaw_rad + wrap(bearing.world_rad - pose.yaw_rad))
        sure = bearing.mirror_rad is None and bearing.confidence >= _SURE_ENOUGH_TO_DRIVE
        self._listening_yaw_rad = None if sure else listening_yaw(bearing, pose.yaw_rad)
        self._talker: complex | None = None
        self._seen_s: float | None = None

    def act(self, senses: Senses) -> Velocity | Ending:
        if self._listening_yaw_rad is not None:
            return turn_toward(self._listening_yaw_rad, senses) or Ending("unsure", "call again")
        if self._seen_s is None and (turn := turn_toward(self._start.yaw_rad, senses)):
            return turn
        talker = self._look(senses)
        if talker is not None or self._seen_s is None:
            self._talker = talker
            self._seen_s = senses.now_s
        if senses.now_s - self._seen_s > _UNSEEN_S:
            return Ending("not_found", "the lidar sees nobody there")
        return STILL if self._talker is None else self._approach(self._talker, senses.pose)

    def _approach(self, talker: complex, pose: Pose) -> Velocity | Ending:
        ahead = complex(pose.from_world(np.array(talker)))
        to_go_m = abs(ahead) - self._body.footprint.front_m - HALT_SHORT_M
        if to_go_m < 0.02:
            return Ending("done")
        if self._start.step_to(pose).range_m > FARTHEST_DRIVE_M - 0.05:
            return Ending("done", f"it goes {FARTHEST_DRIVE_M:g} m at most")
        off_rad = float(np.angle(ahead))
        return Velocity(
            min(self._body.max_speed_m_s, 0.04 + 1.5 * to_go_m) * max(0.0, 1 - 2 * abs(off_rad)), 2.5 * off_rad
        )

    def _look(self, senses: Senses) -> complex | None:
        assert senses.scan is not None
        scan, pose = senses.scan
        standing = pose.then(Pose(self._body.lidar.forward_m)).to_world(standing_things(scan))
        if self._talker is None:
            misses = np.abs(np.angle(self._start.from_world(standing))) / _NEAR_THE_BEARING_RAD
        else:
            misses = np.abs(standing - self._talker) / _STRIDE_M
        return complex(standing[misses.argmin()]) if (misses < 1).any() else None


def standing_things(scan: Scan) -> Array:
    """The middle of everything that is as narrow as a person, and stands out from what lies on both sides of it."""
    order = np.argsort(wrap(scan.angles_rad))
    points = (scan.ranges_m * np.exp(1j * scan.angles_rad))[order]
    groups = np.split(points, np.flatnonzero(np.abs(np.diff(points)) > _GAP_M) + 1)
    things = [
        group.mean()
        for before, group, after in zip([groups[-1], *groups], groups, [*groups[1:], groups[0]], strict=False)
        if len(group) >= 2
        and abs(group[-1] - group[0]) < _WIDEST_M
        and _stands_out(group[0], before[-1])
        and _stands_out(group[-1], after[0])
    ]
    return np.array(things, complex)


def _stands_out(edge: complex, neighbour: complex) -> bool:
    """A wall that is seen at a slant also breaks into small pieces, but each has a nearer piece beside it."""
    return bool(abs(neighbour) > abs(edge) + _GAP_M / 2 or abs(np.angle(neighbour / edge)) > math.radians(6))
