"""The sound sets of Robot Sound Interpretation: recordings that each name one of four targets."""

import csv
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from soundrobot.audio.features import LONG_SOUNDS, MfccSettings
from soundrobot.audio.files import audio_in
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.datasets.event_sets import check_fold, fingerprint, load_event_set
from soundrobot.datasets.speech_commands import SpeechCommands

FEWEST_CLIPS = 25
# For each target, in the robot's order, the sounds that name it
SETS = {
    "wordset1": (("zero",), ("one",), ("two",), ("three",)),
    "wordset2": (("house",), ("dog",), ("bird",), ("tree",)),
    "digits": (("zero",), ("one",), ("five",), ("eight",)),
    "things": (("bed",), ("dog",), ("bird",), ("cat",)),
    "notes": (("C4",), ("D4",), ("E4",), ("F4",)),
    "urban": (("car_horn",), ("gun_shot",), ("dog_bark",), ("jackhammer",)),
    "mix": (("bed", "jackhammer"), ("dog", "dog_bark"), ("bird",), ("cat",)),
}
_PITCHES = {"C4": 60, "D4": 62, "E4": 64, "F4": 65}
_URBAN = tuple(name for (name,) in SETS["urban"])
_FOLDS_OF_NOTES = 3
# Speech Commands has one official split, which holds in every fold.
_ALWAYS_TRAINS = -1
_ALWAYS_TESTS = 0
_CREDITS = {
    "words": "Speech Commands (Warden, CC BY 4.0)",
    "notes": "NSynth (Engel et al., CC BY 4.0)",
    "urban": "UrbanSound8K (Salamon, Jacoby and Bello, CC BY-NC 3.0)",
}


@dataclass(frozen=True)
class Recording:
    path: Path
    name: str
    fold: int
    speed: float = 1.0  # Played this much faster, it is the sound named.


@dataclass(frozen=True)
class CommandSet:
    names: tuple[tuple[str, ...], ...]
    recordings: tuple[Recording, ...]
    words: frozenset[str]  # The names that are spoken
    features: MfccSettings
    credit: str

    @property
    def folds(self) -> list[int]:
        return sorted({each.fold for each in self.recordings if each.fold > _ALWAYS_TESTS}) or [1]

    @property
    def targets(self) -> dict[str, int]:
        return {name: target for target, names in enumerate(self.names) for name in names}

    @property
    def fingerprint(self) -> str:
        return fingerprint((each.path, each.name, each.fold) for each in self.recordings)

    @property
    def is_pitched(self) -> bool:
        return self.targets.keys() == _PITCHES.keys()

    def training(self, fold: int) -> list[Recording]:
        check_fold(fold, self.folds)
        kept = [each for each in self.recordings if each.fold not in (fold, _ALWAYS_TESTS)]
        for name in self.targets:
            if (count := sum(each.name == name for each in kept)) < FEWEST_CLIPS:
                raise SoundrobotError(f"'{name}' has {count} clips to train on. It takes at least {FEWEST_CLIPS}.")
        return kept

    def only(self, fold: int) -> "CommandSet":
        """What a model that left out `fold` can be tested on."""
        return replace(self, recordings=tuple(each for each in self.recordings if each.fold in (fold, _ALWAYS_TESTS)))

    def transposed(self, recordings: list[Recording]) -> list[Recording]:
        """Each note also stands for the other three, played faster or slower."""
        if not self.is_pitched:
            return recordings
        return [
            replace(each, name=name, speed=2 ** ((pitch - _PITCHES[each.name]) / 12))
            for each in recordings
            for name, pitch in _PITCHES.items()
        ]

    def unheard(self, name: str) -> list[Recording]:
        """Each with the fold whose model must be asked about it."""
        tested = [each for each in self.recordings if each.name == name and each.fold != _ALWAYS_TRAINS]
        if not tested:
            raise SoundrobotError(f"'{name}' has no clips to test on in this data folder.")
        folds = self.folds
        return [replace(each, fold=each.fold or folds[number % len(folds)]) for number, each in enumerate(tested)]


@cache
def load_command_set(name: str, data: Path) -> CommandSet:
    """`name` is one of `SETS`, or a folder with a folder for each target."""
    names = SETS.get(name.lower())
    if names is None:
        return _from_a_folder(name, data)
    sources = {each: "notes" if each in _PITCHES else "urban" if each in _URBAN else "words" for each in sum(names, ())}
    readers = {"words": _words, "notes": _notes, "urban": _urban}
    used = sorted(set(sources.values()))
    recordings = [each for source in used for each in readers[source](data, set(sources))]
    words = frozenset(each for each, source in sources.items() if source == "words")
    credit = "; ".join(_CREDITS[source] for source in used)
    return CommandSet(names, tuple(recordings), words, MfccSettings() if words else LONG_SOUNDS, credit)


def _from_a_folder(name: str, data: Path) -> CommandSet:
    if not paths.user_path(name).is_dir():
        raise SoundrobotError(f"Unknown sounds '{name}': give {', '.join(SETS)}, or a folder of four class folders.")
    sounds = load_event_set(name, data)
    if len(sounds.labels) != len(SETS["things"]):
        raise SoundrobotError(f"{name} has the classes {', '.join(sounds.labels)}. It takes four: one for each target.")
    recordings = tuple(Recording(clip.path, clip.label, clip.fold) for clip in sounds.clips)
    return CommandSet(tuple((label,) for label in sounds.labels), recordings, frozenset(), LONG_SOUNDS, sounds.credit)


def _words(data: Path, names: set[str]) -> list[Recording]:
    commands = SpeechCommands(data)
    return [
        Recording(path, word, _ALWAYS_TESTS if commands.is_listed(path) else _ALWAYS_TRAINS)
        for word in sorted(names & set(commands.words))
        for path in commands.clips[word]
    ]


def _notes(data: Path, _names: set[str]) -> list[Recording]:
    """A stem is INSTRUMENT-PITCH-VELOCITY. An instrument keeps to one fold."""
    names = {f"{pitch:03}": name for name, pitch in _PITCHES.items()}
    notes = [
        (path, parts[0], parts[1]) for path in audio_in(data / "nsynth") if len(parts := path.stem.split("-")) == 3
    ]
    instruments = sorted({instrument for _, instrument, pitch in notes if pitch in names})
    folds = {instrument: 1 + number % _FOLDS_OF_NOTES for number, instrument in enumerate(instruments)}
    return [Recording(path, names[pitch], folds[instrument]) for path, instrument, pitch in notes if pitch in names]


def _urban(data: Path, names: set[str]) -> list[Recording]:
    """Only the foreground, except of car horns, which are few."""
    clips = load_event_set("urbansound8k", data).clips
    table = (data / "urbansound8k" / "metadata" / "UrbanSound8K.csv").read_text(encoding="utf-8-sig")
    rows = csv.DictReader(table.splitlines())
    foreground = {Path(row["slice_file_name"]).stem for row in rows if row.get("salience") == "1"}
    return [
        Recording(clip.path, clip.label, clip.fold)
        for clip in clips
        if clip.label in names and (clip.path.stem in foreground or clip.label == "car_horn")
    ]
