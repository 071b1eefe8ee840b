"""Angles follow REP 103: counter-clockwise, so left is positive."""

import math
from typing import TypeVar

from soundrobot.core.types import Array

Angle = TypeVar("Angle", float, Array)


def wrap(angle_rad: Angle) -> Angle:
    """Into (-pi, pi]."""
    return math.pi - (math.pi - angle_rad) % math.tau


def for_people(angle_rad: float) -> float:
    """Degrees in (-180, 180], to one decimal."""
    degrees = round(math.degrees(wrap(angle_rad)), 1)
    return 180.0 if degrees == -180 else degrees + 0.0
