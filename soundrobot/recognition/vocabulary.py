"""Which sounds the robot knows, and what each tells it to do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from soundrobot.core.commands import STOP, Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import Settings, read_named, validate

MAX_SOUNDS = 500
_OneOrMany = Annotated[tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]


class _SoundEntry(Settings):
    words: _OneOrMany = Field(default=(), max_length=20)
    recordings: _OneOrMany = ()
    command: str | None = None


class _VocabularyFile(Settings):
    sounds: dict[str, _SoundEntry] = Field(min_length=1, max_length=MAX_SOUNDS)


@dataclass(frozen=True)
class KnownSound:
    label: str
    phrases: tuple[str, ...]
    command: Command | None


def load_vocabulary(name: str | Path) -> list[KnownSound]:
    """Every vocabulary can stop the robot: one that does not use the word "stop" gets it."""
    values, path = read_vocabulary(name)
    sounds = [
        _known_sound(label, entry, path) for label, entry in validate(_VocabularyFile, values, path).sounds.items()
    ]
    if not any("stop" in sound.phrases for sound in sounds):
        return [*sounds, KnownSound("stop", ("stop",), STOP)]
    if not any(sound.command == STOP for sound in sounds):
        raise SoundrobotError(f"{path}: nothing stops the robot. Give the word 'stop', or another, `command: stop`.")
    return sounds


def read_vocabulary(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    return read_named(name, "vocabulary", "config/vocabularies")


def _known_sound(label: str, entry: _SoundEntry, path: Path | str) -> KnownSound:
    if entry.recordings:
        raise SoundrobotError(f"{path}: '{label}' has recordings, but this release learns only typed words.")
    phrases = tuple(" ".join(words.lower().split()) for words in entry.words if words.strip())
    if not phrases:
        raise SoundrobotError(f"{path}: '{label}' has no words. Write `words: [{label}]`.")
    try:
        return KnownSound(label, phrases, Command.parse(entry.command) if entry.command else None)
    except SoundrobotError as error:
        raise SoundrobotError(f"{path}: '{label}': {error}") from error
