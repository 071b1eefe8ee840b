"""Finds objects that were taught from photographs."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np

from soundrobot.core.types import Array
from soundrobot.vision.finder import Box, Sighting
from soundrobot.vision.finder_model import FinderModel, Spots, sigmoid

_CHECKS = 2
_WORTH_CHECKING = 0.03
_NEAREST = 4
_LIKENESS_A_LOGIT = 0.06


@dataclass(frozen=True)
class LearntObject:
    direction: Array  # In the spotter's features, with a bias: about 1 on the object, and 0 elsewhere
    signatures: Array  # One row for each view
    usual: float  # The likeness of one photograph's views to the others'

    def places(self, spots: Spots) -> list[Box]:
        resemblance = np.clip(spots.features @ self.direction[:-1] + self.direction[-1], 0, 2)
        chances = resemblance * np.sqrt(sigmoid(spots.logits[:, 0]))
        return [box for _, box in spots.best(chances, _CHECKS, max(_WORTH_CHECKING, 0.2 * chances.max()))]


class ObjectFinder:
    """A thing has one name: that of the taught object which it is most like."""

    def __init__(self, model: FinderModel, objects: Mapping[str, LearntObject]) -> None:
        self._model = model
        self._objects = objects
        self.names = tuple(objects)

    def find(self, rgb: Array, names: Collection[str]) -> list[Sighting]:
        spots = self._model.spot(rgb)
        thresholds = self._model.thresholds
        sightings = []
        for name in names:
            for box in self._objects[name].places(spots):
                signature = self._model.signature(rgb, box)
                rivals = {other: float(likeness(signature, known.signatures)) for other, known in self._objects.items()}
                own = rivals.pop(name)
                margin = own - max([thresholds.object, *rivals.values()])
                beyond_doubt = own > thresholds.close_share * self._objects[name].usual
                sightings.append(
                    Sighting(name, float(sigmoid(margin / _LIKENESS_A_LOGIT)), box, margin > 0, beyond_doubt)
                )
        return sightings


def likeness(signatures: Array, known: Array) -> Array:
    """Of one signature or of each row, to the few known ones that are nearest."""
    nearest: Array = np.sort(signatures @ known.T)[..., -_NEAREST:].mean(axis=-1)
    return nearest
