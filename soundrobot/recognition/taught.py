"""The file that `soundrobot teach` writes: a vocabulary, with all that was learnt for it."""

import base64
import hashlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from pydantic import Field

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import write_whole
from soundrobot.core.settings import Settings, validate
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.recognition.sounds.taught.outline import Outline
from soundrobot.recognition.sounds.taught.patterns import Pattern
from soundrobot.recognition.utterance import Utterance
from soundrobot.vision.objects.stored import StoredObject

FORMAT_VERSION = 2
_READABLE = (1, FORMAT_VERSION)  # The first had no objects.
SUFFIX = ".taught"


class StoredUtterance(Settings):
    """Kept so that a later release can learn again, with its own models."""

    recording: str
    lead_s: float
    duration_s: float
    flac: str  # In Base64
    take_flac: str | None = None

    @classmethod
    def of(cls, recording: str, utterance: Utterance) -> "StoredUtterance":
        return cls(
            recording=recording,
            lead_s=utterance.lead_s,
            duration_s=utterance.duration_s,
            flac=_packed(utterance.clip),
            take_flac=None if utterance.take is None else _packed(utterance.take),
        )

    def utterance(self) -> Utterance:
        take = _unpacked(self.take_flac) if self.take_flac else None
        return Utterance(_unpacked(self.flac), self.lead_s, self.duration_s, take)


class Learnt(Settings):
    """What the models of `models_id` made of one sound's recordings."""

    models_id: str
    pronunciations: tuple[str, ...]  # The best first. None for a sound that is not speech.
    vectors: tuple[tuple[float, ...], ...] = Field(min_length=1, repr=False)
    threshold: float  # Of the likeness to the vectors
    # The rest are only for a sound that is not speech.
    patterns: tuple[Pattern, ...] = Field(default=(), repr=False)  # If it has any, it is known by them alone.
    outline: Outline | None = None
    strays: tuple[str, ...] = ()  # The recordings that do not agree with the others
    weakness: str = ""  # Why it must not move the robot

    @property
    def examples(self) -> Array:
        return np.array(self.vectors, np.float32)


class Recorded(Settings):
    fingerprints: tuple[str, ...]  # Of the recordings' files, some of which may be on another machine
    utterances: tuple[StoredUtterance, ...] = Field(min_length=1, repr=False)
    learnt: Learnt


class Taught(Settings):
    vocabulary: dict[str, Any]  # As its file was when it was taught
    spellings: dict[str, str]  # The phonemes of words that the lexicon lacks
    recorded: dict[str, Recorded]
    objects: dict[str, StoredObject] = Field(default_factory=dict)

    @classmethod
    def parse(cls, values: Any, source: object) -> "Taught":
        if not isinstance(values, dict) or "format_version" not in values:
            raise SoundrobotError(f"{source} is not a taught vocabulary.")
        if (version := values["format_version"]) not in _READABLE:
            raise SoundrobotError(f"{source} has format {version}; this release reads formats 1 and {FORMAT_VERSION}.")
        if values.get("checksum") != _checksum(values.get("taught")):
            raise SoundrobotError(f"{source} is damaged, or was edited. Run `soundrobot teach` on its YAML file.")
        return validate(cls, values["taught"], source)

    @classmethod
    def read(cls, path: Path) -> "Taught":
        try:
            return cls.parse(json.loads(path.read_bytes()), path)
        except (ValueError, RecursionError) as error:
            raise SoundrobotError(f"{path} is damaged. Run `soundrobot teach` on its YAML file.") from error

    def values(self) -> dict[str, Any]:
        taught = self.model_dump(mode="json")
        return {"format_version": FORMAT_VERSION, "checksum": _checksum(taught), "taught": taught}

    def write(self, path: Path) -> None:
        write_whole(path, json.dumps(self.values()))

    def cached(self) -> Path:
        """As a file, for nodes: it is too long for their command lines."""
        path = paths.cache_folder() / f"{self.values()['checksum']}{SUFFIX}"
        self.write(path)
        return path


def fingerprint(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:16]


def _packed(samples: Array) -> str:
    file = io.BytesIO()
    soundfile.write(file, samples, SAMPLE_RATE, format="FLAC")
    return base64.b64encode(file.getvalue()).decode()


def _unpacked(flac: str) -> Array:
    samples: Array = soundfile.read(io.BytesIO(base64.b64decode(flac)), dtype="float32", always_2d=True)[0]
    return samples


def _checksum(taught: object) -> str:
    return fingerprint(json.dumps(taught, sort_keys=True).encode())
