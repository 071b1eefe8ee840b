"""What the robot would drive to, in pictures or in a bag."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from soundrobot.bags.storage import Storage, is_bag
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.graph import topics
from soundrobot.graph.decoding import AUDIO_ENCODING
from soundrobot.graph.pictures import picture_from
from soundrobot.vision.finder import Finder, Sighting
from soundrobot.vision.photos import photos_in, read_photo

_GREEN = (40, 220, 60)


@dataclass(frozen=True)
class Picture:
    file: str
    rgb: Array
    time_s: float | None = None  # In a bag, from its first picture


@dataclass(frozen=True)
class Look:
    picture: Picture
    sightings: list[Sighting]

    def summary(self) -> dict[str, Any]:
        objects = [
            {"name": each.name, "score": round(each.score, 3), "box": [round(side, 3) for side in each.box]}
            for each in self.sightings
        ]
        time = {} if self.picture.time_s is None else {"time_s": round(self.picture.time_s, 3)}
        return {"file": self.picture.file, **time, "objects": objects}

    def __str__(self) -> str:
        found = [f"{each.name} ({each.score:.2f}, {_where(each)})" for each in self.sightings]
        when = "" if self.picture.time_s is None else f" at {self.picture.time_s:.2f} s"
        return f"{self.picture.file}{when}: {', '.join(found) or 'nothing'}"

    def drawn(self) -> Array:
        rgb = self.picture.rgb.copy()
        for each in self.sightings:
            left, top, right, bottom = (np.array(each.box) * (rgb.shape[1::-1] * 2)).astype(int).tolist()
            cv2.rectangle(rgb, (left, top), (right, bottom), _GREEN, 2)
            label = f"{each.name} {each.score:.2f}"
            (width, height), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
            x = max(0, min(left, rgb.shape[1] - width - 4))
            y = max(top, height + 8)
            cv2.rectangle(rgb, (x, y - height - 8), (x + width + 4, y), _GREEN, cv2.FILLED)
            cv2.putText(rgb, label, (x + 2, y - 5), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv2.LINE_AA)
        return rgb


def look_at(picture: Picture, finders: Sequence[Finder]) -> Look:
    sightings = [each for finder in finders for each in finder.find(picture.rgb, finder.names) or () if each.sure]
    return Look(picture, sorted(sightings, key=lambda each: -each.score))


def pictures_in(source: Path, topic: str | None, faults: list[str]) -> Iterator[Picture]:
    """What cannot be read in a folder or a bag is noted in `faults`, and the rest goes on."""
    if source.exists() and is_bag(source):
        yield from _in_bag(Storage(source), topic, faults)
    elif not source.is_dir():
        yield Picture(source.name, read_photo(source))
    elif not (files := photos_in(source)):
        raise SoundrobotError(f"There are no pictures in {source}.")
    else:
        for file in files:
            try:
                yield Picture(file.relative_to(source).as_posix(), read_photo(file))
            except SoundrobotError as error:
                faults.append(str(error))


def _in_bag(storage: Storage, topic: str | None, faults: list[str]) -> Iterator[Picture]:
    first_s = None
    for stored in storage.read([_camera_topic(storage, topic)]):
        first_s = stored.time_s if first_s is None else first_s
        try:
            yield Picture(storage.path.name, picture_from(stored.message())(), stored.time_s - first_s)
        except SoundrobotError as error:
            storage.lose(f"Some pictures were left out: {error}")
    faults += [f"{storage.path}: {loss}" for loss in storage.losses]


def _camera_topic(storage: Storage, chosen: str | None) -> str:
    kinds = (topics.CAMERA.type, topics.COMPRESSED_CAMERA.type)
    names = sorted(name for name, kind in storage.types.items() if kind in kinds and _has_pictures(storage, name))
    if chosen:
        matching = [name for name in names if name.strip("/") == chosen.rpartition("=")[2].strip("/")]
    else:
        ours = ([name for name in names if name.endswith(camera.name)] for camera in reversed(topics.CAMERAS))
        matching = next(filter(None, ours), names)
    if len(matching) == 1:
        return matching[0]
    if not names:
        raise SoundrobotError(f"{storage.path} has no pictures. Its topics are: {', '.join(storage.types) or 'none'}.")
    raise SoundrobotError(f"{storage.path} has pictures on {' and '.join(names)}. Choose one with `--topic NAME`.")


def _has_pictures(storage: Storage, name: str) -> bool:
    """Audio travels as images too."""
    first = next(storage.read([name]), None)
    return first is not None and getattr(first.message(), "encoding", "") != AUDIO_ENCODING


def _where(sighting: Sighting) -> str:
    return ("on the left", "in the middle", "on the right")[min(2, int(3 * sighting.box.centre[0]))]
