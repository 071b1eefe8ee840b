"""Cuts an object out of its photographs, with no masks or boxes: it is what stands out in the middle of them all."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from soundrobot.core.types import Array

PATCH_PIXELS = 14
_PATCHES = 400  # In a photograph, whatever its shape
_ROUNDS = 3
_RIDGE = 0.02
_OUTLINE_PIXELS = 160
_LEAST_CHANCE = 0.5

# For a picture: a unit vector for each patch, and how much each stands out
Patches = Callable[[Array], tuple[Array, Array]]


@dataclass(frozen=True)
class _Grid:
    features: Array  # (rows, columns, feature)
    salience: Array

    @property
    def offset(self) -> Array:
        """0 in the middle, and 1 at the edge."""
        rows, columns = (np.abs(np.linspace(-1, 1, count)) for count in self.salience.shape)
        offset: Array = np.maximum(rows[:, None], columns)
        return offset


def find_masks(photos: Sequence[Array], patches: Patches) -> list[Array]:
    """For each photograph, 255 where the object is."""
    grids = [_grid(photo, patches) for photo in photos]
    chances = [_seeds(grid, [other for other in grids if other is not grid] or grids) for grid in grids]
    features = np.concatenate([grid.features.reshape(-1, grid.features.shape[2]) for grid in grids])
    for _ in range(_ROUNDS):
        labels = [_labels(grid, chance) for grid, chance in zip(grids, chances, strict=True)]
        direction = _fit(features, np.concatenate([label.ravel() for label in labels]))
        chances = [0.5 + (grid.features @ direction) / 2 for grid in grids]
    return [_outline(*each) for each in zip(photos, grids, chances, strict=True)]


def cut_out(photo: Array, mask: Array) -> Array:
    """RGBA, cropped to the mask."""
    left, top, width, height = cv2.boundingRect(mask)
    return np.dstack([photo, mask])[top : top + height, left : left + width]


def _grid(photo: Array, patches: Patches) -> _Grid:
    shape = np.clip(photo.shape[1] / photo.shape[0], 1 / 3, 3)
    rows = round((_PATCHES / shape) ** 0.5)
    columns = round(_PATCHES / rows)
    size = columns * PATCH_PIXELS, rows * PATCH_PIXELS
    features, salience = patches(cv2.resize(photo, size, interpolation=cv2.INTER_AREA))
    return _Grid(features.reshape(rows, columns, -1), salience.reshape(rows, columns))


def _seeds(grid: _Grid, others: Sequence[_Grid]) -> Array:
    """Patches that stand out, near the middle, and are more like the other photographs' middles than any edge."""
    inner = np.mean([_likeness(grid, other, other.offset < 0.7) for other in others], axis=0)
    outer = np.max([_likeness(grid, other, other.offset == 1) for other in (grid, *others)], axis=0)
    salience = cv2.blur(np.sqrt(grid.salience), (3, 3))
    score = salience * np.maximum(inner - outer + 0.3, 0.01) * (1.05 - grid.offset**2)
    seeds: Array = score / score.max()
    return seeds


def _likeness(grid: _Grid, other: _Grid, where: Array) -> Array:
    likeness: Array = (grid.features @ other.features[where].T).max(axis=2)
    return likeness


def _labels(grid: _Grid, chance: Array) -> Array:
    """1 for the object and -1 for what is round it. The rest is left for the fit to decide."""
    inside = _main_part(grid, chance > min(_LEAST_CHANCE, 0.9 * chance.max()))
    near = cv2.dilate(inside.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0
    return np.where(inside, 1.0, np.where(~near & ((chance < 0.12) | (grid.offset == 1)), -1.0, 0.0))


def _fit(features: Array, labels: Array) -> Array:
    weights = np.abs(labels) / np.where(labels > 0, max(1, (labels > 0).sum()), max(1, (labels < 0).sum()) / 2)
    weighted = features.T * weights.astype(np.float32)
    return np.linalg.solve(weighted @ features + _RIDGE * np.eye(features.shape[1]), weighted @ labels)


def _main_part(grid: _Grid, chosen: Array) -> Array:
    _, parts = cv2.connectedComponents(chosen.astype(np.uint8))
    worth = np.bincount(parts[chosen], (grid.salience * (1.05 - grid.offset))[chosen])
    main: Array = parts == worth.argmax()
    return main


def _outline(photo: Array, grid: _Grid, chance: Array) -> Array:
    """Patches are coarse, so GrabCut moves their border to the nearest change of colour."""
    scale = _OUTLINE_PIXELS / max(photo.shape[:2])
    size = max(8, round(photo.shape[1] * scale)), max(8, round(photo.shape[0] * scale))
    inside = _main_part(grid, chance > min(_LEAST_CHANCE, 0.9 * chance.max()))
    coarse = cv2.resize(inside.astype(np.float32), size, interpolation=cv2.INTER_LINEAR)
    core = cv2.erode(coarse, np.ones((7, 7), np.uint8))
    marks = np.select(
        [core >= max(0.5, 0.97 * core.max()), coarse > 0.5, coarse > 0.1], [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD]
    )
    marks = marks.astype(np.uint8)
    if (marks == cv2.GC_FGD).any() and (marks == cv2.GC_BGD).any():
        cv2.setRNGSeed(0)
        small = cv2.resize(photo, size, interpolation=cv2.INTER_AREA)
        cv2.grabCut(small, marks, (0, 0, 1, 1), np.zeros((1, 65)), np.zeros((1, 65)), 2, cv2.GC_INIT_WITH_MASK)
    smooth = cv2.GaussianBlur((marks & 1).astype(np.float32), (0, 0), 0.8)
    fine = cv2.resize(smooth, photo.shape[1::-1], interpolation=cv2.INTER_LINEAR)
    return np.where(fine >= fine.max() / 2, 255, 0).astype(np.uint8)
