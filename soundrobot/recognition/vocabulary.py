"""Finds a vocabulary by its name or file, with all that was taught for it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from soundrobot.audio.files import audio_files_in
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import read_named
from soundrobot.recognition.known_sounds import KnownObject, KnownSound, Vocabulary, parse_vocabulary
from soundrobot.recognition.taught import SUFFIX, Taught, fingerprint
from soundrobot.vision.photos import photos_in

MAX_RECORDINGS = 100
MAX_PHOTOS = 20


def load_vocabulary(name: str | Path) -> Vocabulary:
    contents, source = _contents(name)
    if isinstance(contents, Taught):
        return taught_vocabulary(contents, source)
    return taught_vocabulary(Taught(vocabulary=contents, spellings={}, recorded={}), source)


def read_vocabulary(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    """All that it takes to hear by this vocabulary elsewhere: its taught file's values, or else its own."""
    contents, source = _contents(name)
    return contents.values() if isinstance(contents, Taught) else contents, source


def read_written(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    return read_named(name, "vocabulary", "config/vocabularies")


def taught_vocabulary(taught: Taught, source: Path | str) -> Vocabulary:
    written = parse_vocabulary(taught.vocabulary, source)
    untaught = [
        *(
            f"'{each.label}' has recordings"
            for each in written
            if each.recordings and each.label not in taught.recorded
        ),
        *(
            f"'{name}' has photos"
            for name, each in written.objects.items()
            if each.photos and name not in taught.objects
        ),
    ]
    if untaught:
        raise SoundrobotError(f"{untaught[0]}, which are not learnt yet. Run `soundrobot teach {source}`.")
    sounds = [replace(sound, recorded=taught.recorded[sound.label] if sound.recordings else None) for sound in written]
    return replace(written, sounds=tuple(sounds), spellings=taught.spellings, photographed=taught.objects)


def recording_files(sound: KnownSound, vocabulary: Path) -> list[Path]:
    """Those that are on this machine."""
    files = _files_at(recording_places(sound, vocabulary), audio_files_in)
    if len(files) > MAX_RECORDINGS:
        raise SoundrobotError(f"'{sound.label}' has {len(files)} recordings. The limit is {MAX_RECORDINGS}.")
    return list(dict.fromkeys(files))


def recording_places(sound: KnownSound, vocabulary: Path) -> list[Path]:
    return _places(sound.recordings, vocabulary)


def photo_files(known: KnownObject, vocabulary: Path) -> list[Path]:
    """Those that are on this machine."""
    files = _files_at(photo_places(known, vocabulary), photos_in)
    if len(files) > MAX_PHOTOS:
        raise SoundrobotError(f"{', '.join(known.photos)} holds {len(files)} photographs. The limit is {MAX_PHOTOS}.")
    return list(dict.fromkeys(files))


def photo_places(known: KnownObject, vocabulary: Path) -> list[Path]:
    return _places(known.photos, vocabulary)


def folder_among(places: list[Path]) -> Path | None:
    """The first that is a folder, or would be one once it is made."""
    return next((place for place in places if place.is_dir() or not place.suffix), None)


def _files_at(places: list[Path], files_in: Callable[[Path], list[Path]]) -> list[Path]:
    files: list[Path] = []
    for path in filter(Path.exists, places):
        files += files_in(path) if path.is_dir() else [path]
    return files


def _places(names: tuple[str, ...], vocabulary: Path) -> list[Path]:
    return [vocabulary.parent / paths.user_path(name.strip().replace("\\", "/")) for name in names]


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
    for name, stored in taught.objects.items():
        known = tuple(photo.fingerprint for photo in stored.photos)
        if not set(fingerprints(photo_files(vocabulary.objects[name], path))) <= set(known):
            return f"The photographs of '{name}' have changed"
    return ""
