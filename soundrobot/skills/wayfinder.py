"""Stands in for Nav2 in the simulation: it finds a way round what the lidar has seen, with `odom` for a map."""

import cmath
import math

import numpy as np

from soundrobot.bodies.actuator import clamp
from soundrobot.bodies.base import Base
from soundrobot.core.angles import wrap
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import Velocity
from soundrobot.core.types import Array
from soundrobot.skills.skill import Ending, Senses
from soundrobot.skills.turn import turn_toward

_CELL_M = 0.1
_AROUND_M = 3.0
_FARTHEST_M = 15.0
_CLEARANCE_M = 0.1
_ARRIVED_M = 0.08
_LOOK_AHEAD_CELLS = 4
_PLAN_EVERY_S = 0.5
_STUCK_S = 8.0
_FASTEST_M_S = 0.5
_STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]


class Wayfinder:
    """Points are complex: x + iy."""

    def __init__(self, body: Base, start: Pose, goal: Pose) -> None:
        if start.step_to(goal).range_m > _FARTHEST_M:
            raise SoundrobotError(f"the stand-in for Nav2 goes {_FARTHEST_M:g} m at most")
        self._body = body
        self._goal = goal
        self._corner = complex(min(start.x_m, goal.x_m) - _AROUND_M, min(start.y_m, goal.y_m) - _AROUND_M)
        far = complex(max(start.x_m, goal.x_m) + _AROUND_M, max(start.y_m, goal.y_m) + _AROUND_M)
        self._seen = np.zeros(self._cell(far), bool)
        self._waypoint = start.place
        self._planned_s = -math.inf
        self._moved: tuple[Pose, float] | None = None
        self._arrived = False

    def act(self, senses: Senses) -> Velocity | Ending:
        pose = senses.pose
        if not self._moved or self._moved[0].step_to(pose).range_m > _CELL_M:
            self._moved = pose, senses.now_s
        if senses.now_s - self._moved[1] > _STUCK_S:
            return Ending("failed", "the stand-in for Nav2 is stuck")
        to_go_m = pose.step_to(self._goal).range_m
        self._arrived |= to_go_m < _ARRIVED_M
        if self._arrived:
            return turn_toward(pose.yaw_rad + wrap(self._goal.yaw_rad - pose.yaw_rad), senses) or Ending("done")
        if senses.now_s - self._planned_s >= _PLAN_EVERY_S:
            self._planned_s = senses.now_s
            self._look(senses)
            self._waypoint = self._plan(pose.place)
        off_rad = wrap(cmath.phase(self._waypoint - pose.place) - pose.yaw_rad)
        speed_m_s = min(self._body.max_speed_m_s, _FASTEST_M_S, 0.05 + to_go_m)
        return Velocity(speed_m_s * max(0.0, 1 - 1.5 * abs(off_rad)), clamp(2.5 * off_rad, 1.2))

    def _look(self, senses: Senses) -> None:
        assert senses.scan
        scan, pose = senses.scan
        for point in pose.to_world(scan.ranges_m * np.exp(1j * scan.angles_rad) + self._body.lidar.forward_m):
            if self._holds(cell := self._cell(point)):
                self._seen[cell] = True

    def _plan(self, here: complex) -> complex:
        """Spreads a wave from the goal, and gives a point a little way down it."""
        radius = math.ceil((self._body.reach_m + _CLEARANCE_M) / _CELL_M)
        near = self._seen
        for step in range(radius):
            near = _grown(near, diagonally=step % 2 == 1)
        cell = self._cell(here)
        wave = np.zeros_like(near)
        wave[self._cell(self._goal.place)] = True
        if (wave & near).any() or not self._holds(cell):
            raise SoundrobotError("something is in the way at that place")
        # It may already be nearer to something than it would choose to be.
        near[max(0, cell[0] - 2) : cell[0] + 3, max(0, cell[1] - 2) : cell[1] + 3] = False
        steps = np.where(wave, 0.0, math.inf)
        count = 0
        while not wave[cell]:
            count += 1
            front = _grown(wave, diagonally=count % 2 == 0) & ~near & ~wave
            if not front.any():
                raise SoundrobotError("there is no way to that place")
            steps[front] = count
            wave |= front
        for _ in range(_LOOK_AHEAD_CELLS):
            around = filter(self._holds, [cell, *((cell[0] + x, cell[1] + y) for x, y in _STEPS)])
            cell = min(around, key=lambda each: (steps[each], abs(self._middle(each) - self._goal.place)))
        return self._goal.place if steps[cell] == 0 else self._middle(cell)

    def _cell(self, point: complex) -> tuple[int, int]:
        offset = (point - self._corner) / _CELL_M
        return round(offset.real), round(offset.imag)

    def _middle(self, cell: tuple[int, int]) -> complex:
        return self._corner + _CELL_M * complex(*cell)

    def _holds(self, cell: tuple[int, int]) -> bool:
        return bool(0 <= cell[0] < self._seen.shape[0] and 0 <= cell[1] < self._seen.shape[1])


def _grown(cells: Array, diagonally: bool) -> Array:
    """Going diagonally every other time makes an octagon, which is near enough to a circle."""
    padded = np.pad(cells, 1)
    rows, columns = cells.shape
    shifted = [padded[1 + x : 1 + x + rows, 1 + y : 1 + y + columns] for x, y in _STEPS[: 8 if diagonally else 4]]
    grown: Array = np.logical_or.reduce([cells, *shifted])
    return grown
