"""Finds the cube, sphere, cone and cylinder, in any colour."""

from collections.abc import Collection

import numpy as np

from soundrobot.bodies.base import SHAPE_SIZE_M, SHAPES
from soundrobot.core.types import Array
from soundrobot.vision.finder import Box, Sighting
from soundrobot.vision.finder_model import SHAPE_HEAD, FinderModel, sigmoid

_CHECKS_A_SHAPE = 2
_WORTH_CHECKING = 0.04


class ShapeFinder:
    names = SHAPES

    def __init__(self, model: FinderModel) -> None:
        self._model = model

    def find(self, rgb: Array, names: Collection[str]) -> list[Sighting]:
        model = self._model
        columns = model.columns(rgb)
        spots = model.spot(rgb, columns)
        sightings = []
        for name in names:
            number = SHAPES.index(name)
            spotted = spots.logits[:, 1 + number]
            for cell, box in spots.best(sigmoid(spotted), _CHECKS_A_SHAPE, _WORTH_CHECKING):
                checked = model.run(SHAPE_HEAD, evidence=shape_evidence(model, rgb, columns, box)[None])[0][0]
                # The policy's vision sees through camouflage, but misses real shapes, so it may only speak for one.
                opinion = max(0.0, _log_odds(_middle_column(columns, box), number))
                margin = float(spotted[cell]) + _log_odds(checked, number) + opinion - model.thresholds.shape
                sightings.append(Sighting(name, float(sigmoid(margin / 2)), box, sure=margin > 0, size_m=SHAPE_SIZE_M))
        return sightings


def shape_evidence(model: FinderModel, rgb: Array, columns: Array, box: Box) -> Array:
    """The checker's description, the box's size and shape, and the policy's opinion of its middle column."""
    logits = _middle_column(columns, box)
    opinion = np.maximum(logits - np.logaddexp.reduce(logits), -8) / 4
    width, height = np.log(np.maximum([box.width * rgb.shape[1] / rgb.shape[0], box.height], 0.01))
    return np.concatenate([model.describe(rgb, box), opinion, [height / 2, 2 * (width - height)]], dtype=np.float32)


def _middle_column(columns: Array, box: Box) -> Array:
    """Its logits: one for each shape, and one for none."""
    return columns[min(int(box.centre[0] * len(columns)), len(columns) - 1), : len(SHAPES) + 1]


def _log_odds(logits: Array, number: int) -> float:
    return float(logits[number] - np.logaddexp.reduce(np.delete(logits, number)))
