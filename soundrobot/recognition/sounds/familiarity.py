"""Whether an event is like those of its class in training. A classifier alone names whatever is nearest."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array

FAMILIAR = "familiar.npz"
_DIRECTIONS = 256
_NARROWNESS = 6.0
_RIDGE = 0.5


@dataclass(frozen=True)
class Familiarity:
    """Kernel ridge regression: about one near a class's own events, and zero near other sounds or far from all."""

    mean: Array
    scale: Array  # Zero for a feature that is not used
    directions: Array  # (feature, direction)
    examples: Array  # (example, direction)
    weights: Array  # (example, class)

    @classmethod
    def fit(cls, features: Array, belongs: Array, used: slice) -> "Familiarity":
        """`belongs` is (example, class). Its row is all zero for a sound of no class."""
        mean = features.mean(axis=0)
        scale = np.zeros_like(mean)
        scale[used] = 1 / (features[:, used].std(axis=0) + 1e-6)
        scaled = _scaled(features, mean, scale)
        directions = np.linalg.svd(scaled, full_matrices=False)[2][:_DIRECTIONS].T
        examples = scaled @ directions
        weights = np.linalg.solve(_kernel(examples, examples) + _RIDGE * np.eye(len(examples)), belongs)
        return cls(mean, scale, directions, examples, weights)

    @classmethod
    def read(cls, folder: Path) -> "Familiarity | None":
        if not (folder / FAMILIAR).is_file():
            return None
        try:
            with np.load(folder / FAMILIAR) as stored:
                return cls(**{name: values.astype(np.float32) for name, values in stored.items()})
        except Exception as error:  # Those of NumPy, zipfile and zlib share no narrower base.
            raise SoundrobotError(f"Cannot load {folder / FAMILIAR}: {error}") from error

    def write(self, folder: Path) -> None:
        np.savez_compressed(
            folder / FAMILIAR,
            mean=self.mean,
            scale=self.scale,
            directions=self.directions.astype(np.float16),
            examples=self.examples.astype(np.float16),
            weights=self.weights.astype(np.float16),
        )

    def of(self, features: Array) -> Array:
        """For each class."""
        point = _scaled(features[None], self.mean, self.scale) @ self.directions
        scores: Array = _kernel(point, self.examples)[0] @ self.weights
        return scores


def _scaled(features: Array, mean: Array, scale: Array) -> Array:
    standard = (features - mean) * scale
    scaled: Array = standard / (np.linalg.norm(standard, axis=1, keepdims=True) + 1e-12)
    return scaled


def _kernel(points: Array, others: Array) -> Array:
    """What the kept directions leave out of a point counts as distance, so a strange sound is far from everything."""
    nearness: Array = np.exp(_NARROWNESS * (points @ others.T - 1))
    return nearness
