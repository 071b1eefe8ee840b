"""Evidence about a direction in the world. It adds up, and fades."""

import math
from dataclasses import dataclass

import numpy as np

from soundrobot.core.types import Array


@dataclass(frozen=True)
class Evidence:
    votes: Array  # (row, azimuth in degrees), as `Beams` describes
    strength: float
    yaw_rad: float  # Which way the microphones faced, on average

    @classmethod
    def heard(cls, votes: Array, yaw_rad: float) -> "Evidence":
        """From votes in the robot's frame."""
        return cls(rotated(votes, yaw_rad), float(votes.max() - votes.sum() / votes.size) + 1e-9, yaw_rad)

    def __add__(self, other: "Evidence") -> "Evidence":
        strength = self.strength + other.strength
        return Evidence(
            self.votes + other.votes,
            strength,
            self.yaw_rad + (other.yaw_rad - self.yaw_rad) * other.strength / strength,
        )

    def faded(self, share: float) -> "Evidence":
        return Evidence(self.votes * np.float32(share), self.strength * share, self.yaw_rad)


def rotated(values: Array, yaw_rad: float) -> Array:
    """Turns values, whose last axis is azimuth in degrees, to the left."""
    if not yaw_rad:
        return values
    whole, part = divmod(math.degrees(yaw_rad), 1)
    cut = -int(whole) % 360
    extended = np.concatenate([values[..., cut - 1 :], values[..., : cut or 360]], axis=-1)
    turned: Array = (1 - part) * extended[..., 1:] + part * extended[..., :-1]
    return turned
