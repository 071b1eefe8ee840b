"""A microphone array, as its YAML file describes it."""

import itertools
import math
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BeforeValidator, Field, NonNegativeInt, field_validator, model_validator

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import Description, read_named, validate
from soundrobot.core.types import Array

_WIDEST_M = 1.5
_CLOSEST_M = 0.005
_STRAIGHT_WITHIN_M = 0.002


class MicrophoneArray(Description):
    microphones_m: tuple[tuple[float, float, float], ...] = Field(min_length=2, max_length=8)
    baffle: Annotated[Literal["none", "sphere", "head"], BeforeValidator(lambda text: str(text).lower())] = "none"
    channels: tuple[NonNegativeInt, ...] | None = None
    yaw_deg: float = 0.0
    hrir: Path | None = None
    talker_elevation_deg: float = Field(default=0.0, ge=0, le=70, description="How far up a talker usually is")

    @field_validator("microphones_m", mode="before")
    @classmethod
    def _has_three_coordinates(cls, positions: object) -> object:
        # A ROS parameter cannot be a list of lists.
        if isinstance(positions, list) and all(isinstance(each, int | float | str) for each in positions):
            positions = [positions[first : first + 3] for first in range(0, len(positions), 3)]
        if isinstance(positions, list) and any(isinstance(each, list) and len(each) != 3 for each in positions):
            raise ValueError("each microphone needs three numbers: x, y and z, with decimal points, as in [0, 0.1, 0]")
        return positions

    @model_validator(mode="after")
    def _is_plausible(self) -> "MicrophoneArray":
        spacings_m = [math.dist(*pair) for pair in itertools.combinations(self.microphones_m, 2)]
        if max(spacings_m) > _WIDEST_M:
            raise ValueError(f"the array is {max(spacings_m):g} metres wide. Give positions in metres, not mm or cm")
        if min(spacings_m) < _CLOSEST_M:
            raise ValueError(f"two microphones are only {min(spacings_m):g} metres apart. Each needs its own position")
        if np.ptp(self.positions_m[:, :2], axis=0).max() < _CLOSEST_M:
            raise ValueError("the microphones are above one another, so they cannot tell left from right")
        if self.baffle == "head" and len(self.microphones_m) != 2:
            raise ValueError("a head has two ears. For more microphones round a ball, write `baffle: sphere`")
        if self.channels and not len(self.channels) == len(set(self.channels)) == len(self.microphones_m):
            raise ValueError(
                f"channels must name {len(self.microphones_m)} different channels, one for each microphone"
            )
        return self

    @property
    def positions_m(self) -> Array:
        """Relative to the array's own centre, along its own axes."""
        centred: Array = np.array(self.microphones_m) - np.mean(self.microphones_m, axis=0)
        return centred

    @property
    def line_rad(self) -> float | None:
        """Seen from above, the direction on the robot of the line that the microphones lie on, if they do."""
        _, spreads_m, axes = np.linalg.svd(self.positions_m[:, :2])
        return (
            math.atan2(axes[0, 1], axes[0, 0]) + math.radians(self.yaw_deg)
            if spreads_m[1] < _STRAIGHT_WITHIN_M
            else None
        )

    @property
    def device_channels(self) -> list[int]:
        return list(self.channels or range(len(self.microphones_m)))

    def pick(self, samples: Array, source: object) -> Array:
        """A device's or a file's channels, to one column for each microphone."""
        needed = max(self.device_channels) + 1
        if samples.shape[1] < needed:
            raise SoundrobotError(
                f"The array needs {needed} channels, but {source} has {samples.shape[1]}. "
                f"It uses {self.device_channels}, counting from 0: `channels:` in an array file chooses others."
            )
        return samples[:, self.device_channels]


def load_array(name: str | Path) -> MicrophoneArray:
    values, source = read_named(name, "array", "config/arrays")
    array = validate(MicrophoneArray, values, source if isinstance(source, Path) else "array")
    folder = source.parent if isinstance(source, Path) else Path.cwd()
    return array.model_copy(update={"hrir": folder / paths.user_path(array.hrir)}) if array.hrir else array
