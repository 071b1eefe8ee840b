"""Keeps the robot's whole footprint off the obstacles, forwards, backwards and turning."""

import math

import numpy as np

from soundrobot.bodies.body import Footprint
from soundrobot.core.records import STILL, Velocity
from soundrobot.core.types import Array

_LOOK_STEP_S = 0.1
_FEWEST_STEPS = 3
_MAKE_ROOM_M_S = 0.1
_REAL_TURN_RAD_S = 0.2


class ObstacleStop:
    def __init__(self, footprint: Footprint, margin_m: float, braking_s: float) -> None:
        self._footprint = footprint
        self._margin_m = margin_m
        # Braking covers as much ground as half its time at full speed. One more step is for the reaction.
        steps = max(_FEWEST_STEPS, math.ceil(braking_s / 2 / _LOOK_STEP_S) + 1)
        self._ahead_s = _LOOK_STEP_S * np.array([0.5, *range(1, steps + 1)])[:, None]

    def reach_m(self, speed_m_s: float, scan_age_s: float) -> float:
        """From the robot's middle, how far an obstacle can matter."""
        footprint = self._footprint
        corner_m = math.hypot(max(footprint.front_m, footprint.rear_m), footprint.half_width_m)
        return corner_m + self._margin_m + speed_m_s * (float(self._ahead_s.max()) + scan_age_s)

    def allow(self, wanted: Velocity, obstacles: Array) -> Velocity:
        """As much of `wanted` as is safe. `obstacles` are complex points in the robot's frame."""
        forward = wanted.forward_m_s
        turn = wanted.turn_rad_s
        choices = [wanted, Velocity(forward / 2, turn / 2)]
        if abs(turn) > _REAL_TURN_RAD_S:
            choices += [Velocity(0.0, turn), Velocity(0.0, turn / 2)]
        if abs(forward) > _MAKE_ROOM_M_S / 2:
            choices.append(Velocity(forward / 2, 0.0))
        safe = next((choice for choice in choices if not self._endangered(choice, obstacles).any()), None)
        if safe is None and abs(turn) > _REAL_TURN_RAD_S:
            return self._make_room(turn, obstacles)
        return safe or STILL

    def _make_room(self, turn_rad_s: float, obstacles: Array) -> Velocity:
        """The tail swings wide, so a blocked turn starts by rolling away from what blocks it."""
        blocking = obstacles[self._endangered(Velocity(0.0, turn_rad_s / 2), obstacles)]
        away = Velocity(-np.sign(blocking.real.mean()) * _MAKE_ROOM_M_S)
        return STILL if self._endangered(away, obstacles).any() else away

    def _endangered(self, velocity: Velocity, obstacles: Array) -> Array:
        turned = velocity.turn_rad_s * self._ahead_s
        moved = velocity.forward_m_s * self._ahead_s * np.exp(0.5j * turned)
        later = (obstacles - moved) * np.exp(-1j * turned)
        clearance_m = self._clearance(obstacles)
        # Within the margin, the robot may still move away.
        closing = self._clearance(later).min(axis=0) < np.minimum(self._margin_m, clearance_m - 1e-4)
        # A point that is already inside the footprint has no clearance left to lose.
        centre_m = (self._footprint.front_m - self._footprint.rear_m) / 2
        pushing = (clearance_m <= 0) & (np.abs(later[0] - centre_m) < np.abs(obstacles - centre_m))
        endangered: Array = closing | pushing
        return endangered

    def _clearance(self, points: Array) -> Array:
        """Distance from the footprint, negative inside it."""
        along = np.maximum(points.real - self._footprint.front_m, -self._footprint.rear_m - points.real)
        across = np.abs(points.imag) - self._footprint.half_width_m
        clearance: Array = np.hypot(np.maximum(along, 0), np.maximum(across, 0)) + np.minimum(
            np.maximum(along, across), 0
        )
        return clearance
