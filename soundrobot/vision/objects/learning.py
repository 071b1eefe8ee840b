"""Learns an object from its photographs, with no torch: cut it out, paste it into made-up rooms, and fit."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from soundrobot.core.types import Array
from soundrobot.vision.finder import Box
from soundrobot.vision.finder_model import FinderModel, Spots, centred_cells
from soundrobot.vision.objects.cutting import cut_out, find_masks
from soundrobot.vision.objects.finding import LearntObject, likeness
from soundrobot.vision.objects.pasting import made_up_room, paste, relit
from soundrobot.vision.objects.stored import StoredArray, StoredObject, StoredPhoto

_SIZES_PIXELS = (120, 64, 36, 20)  # In a picture 320 wide
_ROOMS_A_PHOTO = 3
_OBJECT_WEIGHT = 0.05  # Against everything else's 1
_RIDGE = 0.05
_BLANK_SPREAD = 5.0


@dataclass
class Study:
    """What the networks make of one photograph."""

    photo: Array
    mask: Array
    cells: list[Array] = field(default_factory=list)  # The spotter's features, on the object
    signatures: list[Array] = field(default_factory=list)  # The first is of the photograph as it is.
    surroundings: list[Array] = field(default_factory=list)

    @property
    def is_blank(self) -> bool:
        """Such as a lens that was covered. Two blank photographs would be just like each other."""
        return bool(self.photo.std(axis=(0, 1)).max() < _BLANK_SPREAD)

    def add(self, model: FinderModel, picture: Array, boxes: Sequence[Box]) -> None:
        spots = model.spot(picture)
        for box in boxes:
            self.cells.append(spots.features[centred_cells(box, spots.grid)].mean(axis=0))
            self.signatures.append(model.signature(picture, box))
        self.surroundings.append(spots.features[_outside(boxes, spots)][::3])


def study(model: FinderModel, photos: Sequence[Array]) -> list[Study]:
    rng = np.random.default_rng(0)
    studies = [Study(*each) for each in zip(photos, find_masks(photos, model.patches), strict=True)]
    for each in studies:
        each.add(model, each.photo, [Box.round(each.mask)])
        cutout = cut_out(each.photo, each.mask)
        for number in range(_ROOMS_A_PHOTO):
            picture = made_up_room(rng)
            boxes: list[Box] = []
            for pixels in _SIZES_PIXELS:
                view = relit(cutout[:, :: -1 if number % 2 else 1], rng)
                if box := paste(picture, view, pixels * rng.uniform(0.8, 1.25), boxes, rng):
                    boxes.append(box)
            each.add(model, picture, boxes)
    return studies


def learn(model: FinderModel, studies: Sequence[Study]) -> LearntObject:
    """Least squares, against the photographs' own surroundings and all that the model was trained on."""
    cells = _with_bias(np.array([cell for each in studies for cell in each.cells]))
    surroundings = _with_bias(np.concatenate([part for each in studies for part in each.surroundings]))
    moment = model.statistics["moment"] + 0.3 * _moment(surroundings) + _OBJECT_WEIGHT * _moment(cells)
    direction = np.linalg.solve(moment + _RIDGE * np.eye(len(moment)), cells.mean(axis=0))
    direction /= (cells @ direction).mean()
    usual = float(np.median(np.concatenate(held_back_likeness(studies)))) if len(studies) > 1 else 0.0
    return LearntObject(direction.astype(np.float32), signatures_of(studies), usual)


def store(model: FinderModel, photos: Sequence[StoredPhoto], studies: Sequence[Study]) -> StoredObject:
    learnt = learn(model, studies)
    return StoredObject(
        photos=tuple(photos),
        finder_id=model.id,
        direction=StoredArray.of(learnt.direction),
        signatures=StoredArray.of(learnt.signatures),
        usual=learnt.usual,
    )


def recall(model: FinderModel, stored: StoredObject) -> LearntObject:
    """What another model learnt is learnt again, from the stored photographs."""
    if stored.finder_id != model.id:
        return learn(model, study(model, [photo.rgb() for photo in stored.photos]))
    return LearntObject(stored.direction.array(), stored.signatures.array(), stored.usual)


def held_back_likeness(studies: Sequence[Study]) -> list[Array]:
    """For each photograph, how like the other photographs' views each of its own is."""
    return [likeness(signatures_of([each]), signatures_of(all_but(each, studies))) for each in studies]


def all_but(one: Study, studies: Sequence[Study]) -> list[Study]:
    return [other for other in studies if other is not one]


def signatures_of(studies: Sequence[Study]) -> Array:
    return np.array([row for each in studies for row in each.signatures])


def _outside(boxes: Sequence[Box], spots: Spots) -> Array:
    rows, columns = ((np.arange(count) + 0.5) / count for count in spots.grid)
    inside = [
        np.outer((box.top < rows) & (rows < box.bottom), (box.left < columns) & (columns < box.right)) for box in boxes
    ]
    outside: Array = ~np.any([np.zeros(spots.grid, bool), *inside], axis=0).ravel()
    return outside


def _with_bias(features: Array) -> Array:
    return np.pad(features, ((0, 0), (0, 1)), constant_values=1)


def _moment(features: Array) -> Array:
    moment: Array = features.T @ features / len(features)
    return moment
