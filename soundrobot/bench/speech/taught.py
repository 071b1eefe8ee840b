"""Sounds that are taught from five recordings each, and tried on other speakers or clips."""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import noise_at, rms
from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_trials import Answer, Trials, accuracy, other_words, spelt_out, wrong_words
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets.event_sets import load_event_set
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.scoring.figures import Figure, rate
from soundrobot.teaching.recordings import read_utterances

WORDS = ("down", "eight", "happy", "yes")
SOUNDS = ("siren", "church_bells", "door_wood_knock", "clapping", "coughing")
_DRAWS = 20
_RECORDINGS = 5
_TRIED = 15
Clips = dict[str, list[Path]]


def measure(run: Run) -> Iterator[Figure]:
    commands = SpeechCommands(run.data)
    words = {word: commands.held_out(word, run.part) for word in WORDS}
    others = [(word, path) for word, paths in other_words(run, WORDS, 150).items() for path in paths]
    yield from _words(run, words, others)
    yield from _sounds(run, [path for _, path in others])
    yield from _times(words["happy"], run.rng())


def _words(run: Run, words: Clips, others: list[tuple[str, Path]]) -> Iterator[Figure]:
    right: dict[str, list[Answer]] = defaultdict(list)
    wrong: dict[str, list[Answer]] = defaultdict(list)
    for draw in progress(range(run.count or _DRAWS), "Teaching words"):
        taught, rest = _draw(words, lambda path: path.stem.split("_")[0], run.rng(draw))
        trials = Trials(run, _vocabulary(taught, run))
        for word, paths in rest.items():
            right[word] += [trials.answer(read_mono(path)) for path in paths[:_TRIED]]
        for word, path in others[draw :: 2 * _DRAWS]:
            wrong[word].append(trials.answer(read_mono(path)))
    yield from accuracy("Five recordings of a word", right)
    yield from wrong_words("Five recordings of a word", wrong)


def _sounds(run: Run, words: list[Path]) -> Iterator[Figure]:
    """A clip may hold several knocks or coughs. Its answer is that of the sound with the best score."""
    clips = [clip for clip in load_event_set("esc50", run.data).clips if clip.fold == 5 or clip.label in SOUNDS]
    sounds = {label: [clip.path for clip in clips if clip.label == label] for label in SOUNDS}
    others = [clip.path for clip in clips if clip.label not in SOUNDS]
    forced = []
    shipped = []
    false_words: list[bool] = []
    false_sounds: list[bool] = []
    for draw in progress(range(run.count or _DRAWS), "Teaching sounds"):
        taught, rest = _draw(sounds, lambda path: path.stem.split("-")[1], run.rng(draw))
        trials = Trials(run, _vocabulary(taught, run), _in_a_quiet_room)
        for label, path in ((label, path) for label, paths in rest.items() for path in paths):
            heard = trials.sounds(read_mono(path))
            guesses = [(score, name) for sound in heard for name, score in sound.nearest if name in SOUNDS]
            forced.append(max(guesses, default=(0, ""))[1] == label)
            shipped.append({sound.label for sound in heard if sound.command} == {label})
        for outcomes, paths in ((false_words, words[draw :: 4 * _DRAWS]), (false_sounds, others[draw::_DRAWS])):
            outcomes += [any(sound.command for sound in trials.sounds(read_mono(path))) for path in paths]
    yield rate("Five recordings of a sound, forced choice", forced)
    yield rate("Five recordings of a sound, as shipped", shipped)
    yield rate("Five recordings of a sound, a word accepted", false_words)
    yield rate("Five recordings of a sound, a clip of another class accepted", false_sounds)


def _times(recordings: list[Path], rng: np.random.Generator) -> Iterator[Figure]:
    taught, _ = _draw({"mine": recordings}, lambda path: path.stem, rng)
    entries = {
        "five recordings": {"recordings": list(map(str, taught["mine"]))},
        "a typed word": {"words": ["kitchen"]},
    }
    for name, entry in entries.items():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder) / "mine.yaml").write_text(json.dumps({"sounds": {"mine": entry}}), encoding="utf-8")
            began_s = time.monotonic()
            subprocess.run([sys.executable, "-m", "soundrobot", "teach", path], check=True, capture_output=True)
            yield Figure(
                f"Teaching one sound from {name}, whole process", round(time.monotonic() - began_s, 2), " s", 1
            )


def _draw(clips: Clips, source_of: Callable[[Path], str], rng: np.random.Generator) -> tuple[Clips, Clips]:
    """Recordings to teach from, and clips of other sources to try. One that `teach` refuses is drawn again."""
    taught: Clips = {}
    shuffled = {label: [paths[number] for number in rng.permutation(len(paths))] for label, paths in clips.items()}
    for label, paths in shuffled.items():
        usable = filter(is_usable, paths)
        taught[label] = [path for path, _ in zip(usable, range(_RECORDINGS), strict=False)]
    used = {source_of(path) for paths in taught.values() for path in paths}
    return taught, {label: [path for path in paths if source_of(path) not in used] for label, paths in shuffled.items()}


def is_usable(path: Path) -> bool:
    try:
        return bool(read_utterances(path))
    except SoundrobotError:
        return False


def _vocabulary(recordings: Clips, run: Run) -> str:
    sounds = {
        label: {"recordings": [str(path.resolve()) for path in paths], "command": f"publish taught {number}"}
        for number, (label, paths) in enumerate(recordings.items(), 1)
    }
    return spelt_out(run, {"sounds": sounds})


def _in_a_quiet_room(clip: Array, rng: np.random.Generator) -> Array:
    """Many of these clips are never quiet, so they have no floor of their own."""
    padded = np.pad(clip, (3 * SAMPLE_RATE, SAMPLE_RATE))
    return np.asarray(padded + noise_at(rng.normal(size=len(padded)), 40, rms(clip)), np.float32)[:, None]
