"""Finds a vocabulary by its name or file, with all that was taught for it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from soundrobot.audio.files import audio_files_in
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import read_named
from soundrobot.recognition.known_sounds import KnownSound, Vocabulary, parse_vocabulary
from soundrobot.recognition.taught import SUFFIX, Taught, fingerprint

MAX_RECORDINGS = 100


def load_vocabulary(name: str | Path) -> Vocabulary:
    contents, source = _contents(name)
    if isinstance(contents, Taught):
        return taught_vocabulary(contents, source)
    vocabulary = parse_vocabulary(contents, source)
    if untaught := [sound.label for sound in vocabulary if sound.recordings]:
        raise SoundrobotError(
            f"'{untaught[0]}' has recordings, which are not learnt yet. Run `soundrobot teach {source}`."
        )
    return vocabulary


def read_vocabulary(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    """All that it takes to hear by this vocabulary elsewhere: its taught file's values, or else its own."""
    contents, source = _contents(name)
    return contents.values() if isinstance(contents, Taught) else contents, source


def read_written(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    return read_named(name, "vocabulary", "config/vocabularies")


def taught_vocabulary(taught: Taught, source: Path | str) -> Vocabulary:
    written = parse_vocabulary(taught.vocabulary, source)
    sounds = [replace(sound, recorded=taught.recorded[sound.label] if sound.recordings else None) for sound in written]
    return replace(written, sounds=tuple(sounds), spellings=taught.spellings)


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
    if change := _change_since(taught, parse_vocabulary(values, source), source):
        raise SoundrobotError(f"{change} since it was taught. Run `soundrobot teach {source}` again.")
    return taught, source


def _change_since(taught: Taught, vocabulary: Vocabulary, path: Path) -> str:
    earlier = parse_vocabulary(taught.vocabulary, path)
    if set(vocabulary) != set(earlier) or replace(vocabulary, sounds=()) != replace(earlier, sounds=()):
        return f"{path} has changed"
    for sound in vocabulary:
        # On a robot, the recordings need not be there at all.
        known = taught.recorded[sound.label].fingerprints if sound.recordings else ()
        if not set(fingerprints(recording_files(sound, path))) <= set(known):
            return f"The recordings of '{sound.label}' have changed"
    return ""
