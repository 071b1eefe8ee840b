"""Which sounds the robot knows, and what each tells it to do."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from soundrobot.audio.files import audio_files_in
from soundrobot.bodies.body import built_in_targets
from soundrobot.core import paths
from soundrobot.core.commands import STOP, Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import Description, read_named, validate
from soundrobot.recognition.taught import SUFFIX, Recorded, Taught, fingerprint

MAX_SOUNDS, MAX_RECORDINGS = 500, 100
_OneOrMany = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: [value] if isinstance(value, str) else value or ())
]


class _SoundEntry(Description):
    words: _OneOrMany = Field(default=(), max_length=20)
    recordings: _OneOrMany = ()
    command: str | None = None

    @field_validator("words", mode="before")
    @classmethod
    def _is_no_bare_list(cls, words: object) -> object:
        if isinstance(words, str) and set(words) & set(",;"):
            raise ValueError(f"'{words}' may be one phrase or several. Write [one, another], or drop the punctuation")
        return words


class _VocabularyFile(Description):
    sounds: dict[str, _SoundEntry] = Field(min_length=1, max_length=MAX_SOUNDS)
    wake_word: str | None = None


@dataclass(frozen=True)
class KnownSound:
    """One with neither phrases nor recordings is an everyday sound, by the name that its model gives it."""

    label: str
    phrases: tuple[str, ...]
    command: Command | None
    wakes: bool = False
    recordings: tuple[str, ...] = ()  # Files and folders, as the vocabulary gives them
    recorded: Recorded | None = field(default=None, compare=False)
    spellings: Mapping[str, str] = field(default_factory=dict, compare=False)


def load_vocabulary(name: str | Path) -> list[KnownSound]:
    contents, source = _contents(name)
    if isinstance(contents, Taught):
        return taught_sounds(contents, source)
    sounds = parse_sounds(contents, source)
    if untaught := [sound.label for sound in sounds if sound.recordings]:
        raise SoundrobotError(
            f"'{untaught[0]}' has recordings, which are not learnt yet. Run `soundrobot teach {source}`."
        )
    return sounds


def read_vocabulary(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    """All that it takes to hear by this vocabulary elsewhere: its taught file's values, or else its own."""
    contents, source = _contents(name)
    return contents.values() if isinstance(contents, Taught) else contents, source


def read_written(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    return read_named(name, "vocabulary", "config/vocabularies")


def taught_sounds(taught: Taught, source: Path | str) -> list[KnownSound]:
    return [
        replace(sound, recorded=taught.recorded[sound.label] if sound.recordings else None, spellings=taught.spellings)
        for sound in parse_sounds(taught.vocabulary, source)
    ]


def parse_sounds(values: dict[str, Any], source: Path | str) -> list[KnownSound]:
    """Every vocabulary can stop the robot: one that does not use the word "stop" gets it."""
    file = validate(_VocabularyFile, values, source)
    sounds = [_known_sound(label, entry, source) for label, entry in file.sounds.items()]
    names = [plain(sound.label) for sound in sounds]
    if twice := [sound.label for sound, name in zip(sounds, names, strict=True) if names.count(name) > 1]:
        raise SoundrobotError(f"{source}: '{twice[0]}' and '{twice[1]}' are the same name.")
    if file.wake_word:
        sounds = _with_wake_word(sounds, plain(file.wake_word), source)
    if not any("stop" in sound.phrases for sound in sounds):
        return _with_stop(sounds)
    if not any(sound.command == STOP and sound.phrases for sound in sounds):
        raise SoundrobotError(f"{source}: no word stops the robot. Give 'stop', or another word, `command: stop`.")
    return sounds


def sound_name(label: str) -> str:
    """A model's `dog_bark` may be typed as "Dog bark"."""
    return plain(label).replace(" ", "_")


def plain(text: str) -> str:
    """The same for every way in which people type one name or phrase."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split()).strip(".!? ")


def recording_files(sound: KnownSound, vocabulary: Path) -> list[Path]:
    """Those that are on this machine."""
    files: list[Path] = []
    for path in filter(Path.exists, recording_places(sound, vocabulary)):
        files += audio_files_in(path) if path.is_dir() else [path]
    if len(files) > MAX_RECORDINGS:
        raise SoundrobotError(f"'{sound.label}' has {len(files)} recordings. The limit is {MAX_RECORDINGS}.")
    return list(dict.fromkeys(files))


def recording_places(sound: KnownSound, vocabulary: Path) -> list[Path]:
    return [vocabulary.parent / paths.user_path(name.replace("\\", "/")) for name in sound.recordings]


def fingerprints(files: list[Path]) -> tuple[str, ...]:
    return tuple(sorted(fingerprint(file.read_bytes()) for file in files))


def _contents(name: str | Path) -> tuple[Taught | dict[str, Any], Path | str]:
    """A taught file is checked against the YAML file beside it, whichever of the two is named."""
    if str(name).lower().endswith(SUFFIX):
        path = paths.user_path(name)
        name = path.with_suffix(".yaml")
        if not (path.exists() and name.exists()):
            return Taught.read(path), path
    values, source = read_written(name)
    if "taught" in values:
        return Taught.parse(values, source), source
    if not (isinstance(source, Path) and source.with_suffix(SUFFIX).exists()):
        return values, source
    taught = Taught.read(source.with_suffix(SUFFIX))
    if change := _change_since(taught, parse_sounds(values, source), source):
        raise SoundrobotError(f"{change} since it was taught. Run `soundrobot teach {source}` again.")
    return taught, source


def _change_since(taught: Taught, sounds: list[KnownSound], path: Path) -> str:
    if set(sounds) != set(parse_sounds(taught.vocabulary, path)):
        return f"{path} has changed"
    for sound in sounds:
        # On a robot, the recordings need not be there at all.
        known = taught.recorded[sound.label].fingerprints if sound.recordings else ()
        if not set(fingerprints(recording_files(sound, path))) <= set(known):
            return f"The recordings of '{sound.label}' have changed"
    return ""


def _with_stop(sounds: list[KnownSound]) -> list[KnownSound]:
    named = next((sound for sound in sounds if plain(sound.label) == "stop" and sound.command == STOP), None)
    if named is None:
        return [*sounds, KnownSound("stop", ("stop",), STOP)]
    return [replace(sound, phrases=(*sound.phrases, "stop")) if sound is named else sound for sound in sounds]


def _with_wake_word(sounds: list[KnownSound], wake_word: str, source: Path | str) -> list[KnownSound]:
    waking = next((sound for sound in sounds if wake_word in (plain(sound.label), *sound.phrases)), None)
    if wake_word == "stop" or (waking and waking.command == STOP):
        raise SoundrobotError(f"{source}: a sound that stops the robot cannot be its wake word.")
    if waking is None:
        return [*sounds, KnownSound(wake_word, (wake_word,), None, wakes=True)]
    return [replace(sound, wakes=sound is waking) for sound in sounds]


def _known_sound(label: str, entry: _SoundEntry, source: Path | str) -> KnownSound:
    phrases = tuple(filter(None, map(plain, entry.words)))
    try:
        command = Command.parse(entry.command, built_in_targets()) if entry.command else None
    except SoundrobotError as error:
        raise SoundrobotError(f"{source}: '{label}': {error}") from error
    return KnownSound(
        label, phrases, command, recordings=tuple(name.strip() for name in entry.recordings if name.strip())
    )
