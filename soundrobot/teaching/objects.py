"""Learns a vocabulary's objects from their photographs, and tries each photograph on the others."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.types import Array
from soundrobot.recognition.known_sounds import Vocabulary
from soundrobot.recognition.taught import fingerprint
from soundrobot.recognition.vocabulary import MAX_PHOTOS, photo_files, photo_places
from soundrobot.vision.finder import Box
from soundrobot.vision.finder_model import FinderModel, load_finder_model, resized
from soundrobot.vision.objects.finding import ObjectFinder, likeness
from soundrobot.vision.objects.learning import Study, all_but, held_back_likeness, learn, signatures_of, store, study
from soundrobot.vision.objects.stored import PHOTO_PIXELS, StoredObject, StoredPhoto
from soundrobot.vision.photos import read_photo

_FEWEST_PHOTOS = 2
_CONFUSED_SHARE = 0.15  # Of an object's views
_CLEAR_MARGIN = 0.03
_TILE_PIXELS = 200
_LABEL_ROWS = 22


@dataclass(frozen=True)
class ObjectForecast:
    object: str
    tried: int
    missed: tuple[str, ...]  # Photographs in which the others did not find it
    too_like: tuple[str, ...]
    only_stored: int  # Photographs that have no file here


@dataclass(frozen=True)
class ObjectLesson:
    stored: dict[str, StoredObject] = field(default_factory=dict)
    forecasts: list[ObjectForecast] = field(default_factory=list)
    sheet: Array | None = None  # What was cut out


def teach_objects(
    vocabulary: Vocabulary, source: Path, earlier: Vocabulary | None, forget: Collection[str], model_name: str
) -> ObjectLesson:
    """Every fault is named at once. Only the objects in `forget` may lose stored photographs."""
    files = {name: photo_files(known, source) for name, known in vocabulary.objects.items() if known.photos}
    kept = _photos_to_keep(vocabulary, files, source, earlier, forget)
    if not files:
        return ObjectLesson()
    faults: list[str] = []
    photos = {name: _read(files[name], kept.get(name, []), faults) for name in files}
    for name, own in photos.items():
        if name not in kept:
            places = photo_places(vocabulary.objects[name], source)
            faults += [f"There is no file {place}." for place in places if not place.exists()]
        if not faults and not _FEWEST_PHOTOS <= len(own) <= MAX_PHOTOS:
            faults.append(f"'{name}' has {len(own)} different photographs, and needs 2 to {MAX_PHOTOS}. Five is good.")
    _refuse(faults)
    model = load_finder_model(model_name)
    studies = {name: study(model, [each.rgb() for each in photos[name]]) for name in progress(files, "Looking")}
    _refuse([fault for name in files for fault in _strangers(model, name, photos[name], studies[name], name in kept)])
    forecasts = [
        ObjectForecast(
            name,
            len(photos[name]),
            tuple(photo.name for photo, each in zip(photos[name], own, strict=True) if not _is_found(model, each, own)),
            tuple(other for other in studies if other != name and _is_confused(own, studies[other])),
            len(kept.get(name, [])),
        )
        for name, own in studies.items()
    ]
    stored = {name: store(model, photos[name], studies[name]) for name in files}
    return ObjectLesson(stored, forecasts, _sheet(photos, studies))


def _refuse(faults: list[str]) -> None:
    if faults:
        raise SoundrobotError("\n".join(faults))


def _read(files: Sequence[Path], kept: Sequence[StoredPhoto], faults: list[str]) -> list[StoredPhoto]:
    """A copy of a photograph counts once, or it would vouch for itself."""
    photos = {photo.fingerprint: photo for photo in kept}
    for file in files:
        try:
            rgb = read_photo(file, PHOTO_PIXELS)
        except SoundrobotError as error:
            faults.append(str(error))
        else:
            photo = StoredPhoto.of(file.name, fingerprint(file.read_bytes()), rgb)
            photos.setdefault(photo.fingerprint, photo)
    return list(photos.values())


def _photos_to_keep(
    vocabulary: Vocabulary,
    files: Mapping[str, list[Path]],
    source: Path,
    earlier: Vocabulary | None,
    forget: Collection[str],
) -> dict[str, list[StoredPhoto]]:
    """By their objects' present names: the stored photographs that have no file on this machine."""
    kept: dict[str, list[StoredPhoto]] = {}
    for old, stored in earlier.photographed.items() if earlier else ():
        assert earlier
        known = earlier.objects[old]
        heir = old if old in files else next((name for name in files if vocabulary.objects[name] == known), None)
        here = {fingerprint(file.read_bytes()) for file in (*photo_files(known, source), *files.get(heir or old, ()))}
        lost = [photo for photo in stored.photos if photo.fingerprint not in here]
        if not lost or old in forget or heir in forget:
            continue
        if heir is None:
            raise SoundrobotError(
                f"The taught file holds the only copy here of {len(lost)} photographs of '{old}', which the "
                f"vocabulary no longer lists. List it again, or drop them with `--forget '{old}'`."
            )
        kept.setdefault(heir, []).extend(lost)
    return kept


def _strangers(
    model: FinderModel, name: str, photos: Sequence[StoredPhoto], studies: Sequence[Study], some_stored: bool
) -> Iterator[str]:
    advice = f" If it is one that the taught file kept, add `--forget '{name}'`." * some_stored
    for photo, each, scores in zip(photos, studies, held_back_likeness(studies), strict=True):
        if each.is_blank or np.median(scores) < model.thresholds.common:
            yield (
                f"{photo.name} shows no object in common with the other photographs of '{name}'. Remove it, or take "
                f"it again with the whole object in the middle.{advice}"
            )


def _is_found(model: FinderModel, held_back: Study, studies: Sequence[Study]) -> bool:
    finder = ObjectFinder(model, {"it": learn(model, all_but(held_back, studies))})
    outline = Box.round(held_back.mask)
    return any(each.sure and each.box.overlap(outline) > 0.25 for each in finder.find(held_back.photo, ["it"]))


def _is_confused(own: Sequence[Study], other: Sequence[Study]) -> bool:
    margins = np.concatenate(held_back_likeness(own)) - likeness(signatures_of(own), signatures_of(other))
    return bool(np.mean(margins < _CLEAR_MARGIN) > _CONFUSED_SHARE)


def _sheet(photos: Mapping[str, Sequence[StoredPhoto]], studies: Mapping[str, Sequence[Study]]) -> Array:
    """A row for each object. What was cut away is dimmed."""
    row_pixels = _TILE_PIXELS + _LABEL_ROWS
    sheet = np.full((row_pixels * len(studies), _TILE_PIXELS * max(map(len, studies.values())), 3), 255, np.uint8)
    for row, name in enumerate(studies):
        for column, (photo, each) in enumerate(zip(photos[name], studies[name], strict=True)):
            shown = np.where(each.mask[..., None] > 0, each.photo, each.photo // 5 + 40)
            height, width = (max(1, side * (_TILE_PIXELS - 6) // max(each.mask.shape)) for side in each.mask.shape)
            tile = np.full((row_pixels, _TILE_PIXELS, 3), 255, np.uint8)
            tile[_LABEL_ROWS : _LABEL_ROWS + height, :width] = resized(shown, width, height)
            cv2.putText(
                tile, f"{name}: {photo.name}", (2, 16), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (0, 0, 0), 1, cv2.LINE_AA
            )
            sheet[row * row_pixels :, column * _TILE_PIXELS :][:row_pixels, :_TILE_PIXELS] = tile
    return sheet
