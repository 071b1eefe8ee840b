"""Scripted teachers. They know the true geometry, but the driver must still find its target before it goes there."""

import math

import numpy as np

from soundrobot.bodies.actions import HEADING_STEP_RAD, SPEED_STEP_M_S, TIP_STEP_M
from soundrobot.bodies.actuator import clamp
from soundrobot.core.types import Array
from soundrobot.sim.environments.kuka import KukaEnv
from soundrobot.sim.environments.turtlebot import TurtleBotEnv
from soundrobot.sim.worlds.base import Placement

# From here the tail can swing round without backing off.
_STAND_OFF_M = 0.285
_CORRIDOR_M = 0.26
_WIDEST_DETOUR_RAD = 0.8
_REMEMBERS_STEPS = 16
_TIP_GAIN = 0.4  # The share of the way that is left, at each step
_AROUND_RAD = np.radians(np.arange(-90, 91, 3.0))


class ArmTeacher:
    def __init__(self, env: KukaEnv) -> None:
        self._world = env.world
        self._target = env.target

    def advise(self, in_view: bool) -> Array:
        offset = self._world.offset(self._target)
        return np.clip(np.array([offset.x_m, offset.y_m], np.float32) * -_TIP_GAIN / TIP_STEP_M, -1, 1)


class DrivingTeacher:
    def __init__(self, env: TurtleBotEnv) -> None:
        self._world = env.world
        self._target = env.target
        self._rule = env.rule
        self._remembers_steps = 0

    def advise(self, in_view: bool) -> Array:
        placement = self._world.placement(self._target)
        # A pupil that is only turning may have missed the target, and could not know to turn back.
        self._remembers_steps = (
            _REMEMBERS_STEPS if in_view and self._rule.speed_m_s > 0.04 else self._remembers_steps - 1
        )
        if placement is None or not (in_view or self._remembers_steps > 0):
            return self._action(0.0, math.pi)
        return self._approach(placement)

    def _approach(self, placement: Placement) -> Array:
        to_go_m = placement.distance_m - _STAND_OFF_M
        bearing_rad = placement.bearing_rad * (1 - self._world.body.camera.forward_m / (placement.distance_m + 0.16))
        turn_rad = bearing_rad + self._detour(bearing_rad, to_go_m)
        alignment = float(np.clip((0.65 - abs(turn_rad)) / 0.35, 0, 1))
        speed_m_s = float(np.clip(1.8 * to_go_m, -0.12, self._world.body.max_speed_m_s)) * alignment
        return self._action(speed_m_s, turn_rad)

    def _detour(self, bearing_rad: float, to_go_m: float) -> float:
        """The least turn from the straight line that leaves room for the robot on both sides."""
        ranges_m, names = self._world.cast(0.0, 0.02, bearing_rad + _AROUND_RAD)
        along_m = ranges_m * np.cos(_AROUND_RAD)
        across_m = ranges_m * np.sin(_AROUND_RAD)
        in_the_way = (names != self._target) & (along_m < min(to_go_m + 0.12, 1.0)) & (np.abs(across_m) < _CORRIDOR_M)
        berth_rad = np.arcsin(np.minimum(1, _CORRIDOR_M / ranges_m))
        rightward = np.min((_AROUND_RAD - berth_rad)[in_the_way & (across_m > 0)], initial=0.0)
        leftward = np.max((_AROUND_RAD + berth_rad)[in_the_way & (across_m <= 0)], initial=0.0)
        return clamp(float(leftward + rightward), _WIDEST_DETOUR_RAD) * float(np.clip((to_go_m - 0.03) / 0.1, 0, 1))

    def _action(self, speed_m_s: float, turn_rad: float) -> Array:
        lead_rad = self._rule.heading_rad - self._world.odometry().pose.yaw_rad
        wanted = [(speed_m_s - self._rule.speed_m_s) / SPEED_STEP_M_S, 0.55 * (turn_rad - lead_rad) / HEADING_STEP_RAD]
        return np.clip(np.array(wanted, np.float32), -1, 1)
