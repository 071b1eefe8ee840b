"""Everyday sounds, as clips with one label each, in folds: ESC-10, ESC-50, UrbanSound8K, or a folder for each class."""

import csv
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from soundrobot.audio.decoding import decode
from soundrobot.audio.files import audio_in
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError

# A clip's sound can be heard where it comes this near its peak, and through pauses this short.
AUDIBLE_DB = 25.0
LONGEST_PAUSE_S = 1.0
_FOLDS_OF_A_FOLDER = 5
# A vocabulary may have the word "dog" too.
_RENAMED = {"dog": "dog_bark"}


@dataclass(frozen=True)
class Clip:
    path: Path
    label: str
    fold: int


@dataclass(frozen=True)
class EventSet:
    clips: tuple[Clip, ...]
    credit: str

    @property
    def labels(self) -> list[str]:
        return sorted({clip.label for clip in self.clips})

    @property
    def folds(self) -> list[int]:
        return sorted({clip.fold for clip in self.clips})

    @property
    def fingerprint(self) -> str:
        return fingerprint((clip.path, clip.label, clip.fold) for clip in self.clips)

    def split(self, fold: int) -> tuple[list[Clip], list[Clip]]:
        """The clips that may train, and those of `fold`."""
        check_fold(fold, self.folds)
        training = [clip for clip in self.clips if clip.fold != fold]
        if lacking := sorted(set(self.labels) - {clip.label for clip in training}):
            raise SoundrobotError(f"'{lacking[0]}' has clips only in fold {fold}, so none is left to train on.")
        return training, [clip for clip in self.clips if clip.fold == fold]


@dataclass(frozen=True)
class _Layout:
    folder: str
    table: str
    columns: tuple[str, ...]  # The file's, the label's and the fold's, then any that must be true
    credit: str


_LAYOUTS = {
    "esc10": _Layout(
        "esc50", "meta/esc50.csv", ("filename", "category", "fold", "esc10"), "ESC-10 (Piczak, CC BY 3.0)"
    ),
    "esc50": _Layout("esc50", "meta/esc50.csv", ("filename", "category", "fold"), "ESC-50 (Piczak, CC BY-NC 3.0)"),
    "urbansound8k": _Layout(
        "urbansound8k",
        "metadata/UrbanSound8K.csv",
        ("slice_file_name", "class", "fold"),
        "UrbanSound8K (Salamon, Jacoby and Bello, CC BY-NC 3.0)",
    ),
}


def check_fold(fold: int, folds: list[int]) -> None:
    if fold not in folds:
        raise SoundrobotError(f"These sounds have no fold {fold}. Theirs are {', '.join(map(str, folds))}.")


def fingerprint(clips: Iterable[tuple[Path, str, int]]) -> str:
    """Of each clip's file, label and fold."""
    listing = [(path.name, path.stat().st_size, label, fold) for path, label, fold in clips]
    return hashlib.sha256(repr(listing).encode()).hexdigest()[:12]


def load_event_set(name: str, data: Path) -> EventSet:
    """`name` is a set in the data folder, or the path of one. Every file is opened, so that a fault shows at once."""
    layout = _LAYOUTS.get(name.lower().replace("-", ""))
    root = paths.user_path(name)
    if layout:
        sounds = _tabled(data / layout.folder, layout)
    elif root.is_dir():
        official = [each for each in _LAYOUTS.values() if (root / each.table).is_file()]
        sounds = _tabled(root, official[-1]) if official else _folder_per_class(root)
    else:
        raise SoundrobotError(f"Unknown sounds '{name}': give {', '.join(_LAYOUTS)}, or a folder of class folders.")
    if len(sounds.labels) < 2:
        raise SoundrobotError(f"'{name}' has {len(sounds.labels)} classes of sound. It takes at least two.")
    for clip in sounds.clips:
        next(decode(clip.path))
    return sounds


def listed_folds(name: str, data: Path) -> dict[str, int]:
    """The fold of each stem in a set's table, whether or not its file is there."""
    layout = _LAYOUTS[name]
    return {clip.path.stem: clip.fold for clip in _listed(data / layout.folder, layout)}


def _tabled(root: Path, layout: _Layout) -> EventSet:
    listed = _listed(root, layout)
    files = {path.stem: path for path in audio_in(root)}
    if missing := [str(clip.path) for clip in listed if clip.path.stem not in files]:
        raise SoundrobotError(f"{root} lacks {len(missing)} of the files in its table: {', '.join(missing[:3])}.")
    return EventSet(tuple(replace(clip, path=files[clip.path.stem]) for clip in listed), layout.credit)


def _listed(root: Path, layout: _Layout) -> list[Clip]:
    """Each path is only the name that the table gives."""
    table = root / layout.table
    if not table.is_file():
        raise SoundrobotError(f"There is no table {table}. Check the data folder.")
    rows = csv.DictReader(table.read_text(encoding="utf-8-sig", errors="replace").splitlines(), restval="")
    if absent := [column for column in layout.columns if column not in (rows.fieldnames or ())]:
        raise SoundrobotError(f"{table} has no column '{absent[0]}'. It must be the data set's own table, with commas.")
    clips = []
    for row in rows:
        name, label, fold, *conditions = (row[column].strip() for column in layout.columns)
        if not name or any(condition.lower() != "true" for condition in conditions):
            continue
        if not (label and fold.isdecimal()):
            raise SoundrobotError(
                f"{table}, line {rows.line_num}: '{name}' needs a label, and a fold that is a number."
            )
        clips.append(Clip(Path(name), _RENAMED.get(label, label), int(fold)))
    return clips


def _folder_per_class(root: Path) -> EventSet:
    """Each fold is a run of neighbours by name, as the pieces of one recording usually are."""
    clips = []
    for folder in sorted(path for path in root.glob("[!.]*") if path.is_dir()):
        files = audio_in(folder)
        if len(files) < _FOLDS_OF_A_FOLDER:
            raise SoundrobotError(f"{folder} has {len(files)} clips. A class needs at least {_FOLDS_OF_A_FOLDER}.")
        clips += [
            Clip(path, folder.name, 1 + number * _FOLDS_OF_A_FOLDER // len(files)) for number, path in enumerate(files)
        ]
    return EventSet(tuple(clips), f"The folder '{root.resolve().name}'")
