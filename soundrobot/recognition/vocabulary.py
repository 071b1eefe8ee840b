"""Which sounds the robot knows, and what each tells it to do."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from soundrobot.core import paths
from soundrobot.core.commands import STOP, Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import Settings, load, validate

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
    """A shipped name, a file, or what `as_text` gave.

    Every vocabulary can stop the robot: one that binds no sound to `stop` gets the word.
    """
    path: Path | str = "The recorded vocabulary"
    if str(name).startswith('{"sounds"'):
        file = validate(_VocabularyFile, json.loads(str(name)), path)
    else:
        path = paths.find(name, "vocabulary", "config/vocabularies", ".yaml")
        file = load(_VocabularyFile, path)
    sounds = [_known_sound(label, entry, path) for label, entry in file.sounds.items()]
    if any(sound.command == STOP for sound in sounds):
        return sounds
    if any("stop" in sound.phrases for sound in sounds):
        raise SoundrobotError(
            f"{path}: nothing stops the robot. Give the word 'stop', or another sound, `command: stop`."
        )
    return [*sounds, KnownSound("stop", ("stop",), STOP)]


def as_text(vocabulary: list[KnownSound]) -> str:
    entries = {
        each.label: {"words": each.phrases, "command": each.command and str(each.command)} for each in vocabulary
    }
    return json.dumps({"sounds": entries})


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
