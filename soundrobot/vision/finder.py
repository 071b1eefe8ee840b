"""A finder says where a named target is in a picture."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from pydantic import Field

from soundrobot.core.settings import Settings
from soundrobot.core.types import Array


class FinderSettings(Settings):
    model: str = Field(default="finder", description="The finder's model: a shipped name, or a folder")
    search_radius_m: float = Field(
        default=0.0,
        ge=0,
        le=5,
        description="How far `go_to` may drive to look from elsewhere. The lidar sees no stairs.",
    )
    least_score: float = Field(
        default=0.5, ge=0, le=1, description="The least score of a detection from your own detector"
    )


class Box(NamedTuple):
    """As fractions of the picture, from its top left corner."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def round(cls, mask: Array) -> "Box":
        rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
        height, width = mask.shape
        return cls(columns[0] / width, rows[0] / height, (columns[-1] + 1) / width, (rows[-1] + 1) / height)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def overlap(self, others: "Box | Array") -> Array:
        """Intersection over union, with one box or with each row."""
        own = np.array(self)
        boxes = np.asarray(others)
        sides = np.minimum(own[2:], boxes[..., 2:]) - np.maximum(own[:2], boxes[..., :2])
        shared = np.maximum(sides, 0).prod(axis=-1)
        areas = self.width * self.height + (boxes[..., 2:] - boxes[..., :2]).prod(axis=-1)
        overlap: Array = shared / (areas - shared + 1e-12)
        return overlap


@dataclass(frozen=True)
class Sighting:
    name: str
    score: float  # From 0 to 1
    box: Box
    sure: bool = True  # Enough to drive to. Anything less only tells a search where to look next.
    beyond_doubt: bool = True  # Enough, from close up, to say that the robot has arrived
    size_m: float | None = None  # If the finder knows how tall it is, anything far larger is passed over.


@dataclass(frozen=True)
class Sightings:
    """What the robot would drive to, in the latest picture"""

    target: str
    sightings: tuple[Sighting, ...]


class Finder(Protocol):
    @property
    def names(self) -> Collection[str]:
        """What it can find."""

    def find(self, rgb: Array, names: Collection[str]) -> list[Sighting] | None:
        """Where any of these of its names are, in an RGB picture of any size.

        One that works more slowly than it is asked gives None until it has a new answer.
        """
