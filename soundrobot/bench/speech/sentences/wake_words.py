"""Six wake words that are only typed, and the shipped one, in the room."""

from collections.abc import Iterator
from typing import Any

from soundrobot.audio.files import read_mono
from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_scenes import InRoom
from soundrobot.bench.speech.word_trials import Trials, spelt_out, unheard
from soundrobot.core.progress import progress
from soundrobot.core.types import Array
from soundrobot.datasets import picovoice
from soundrobot.recognition.known_sounds import USUAL_WAKE_WORD
from soundrobot.recognition.vocabulary import read_written
from soundrobot.scoring.figures import Figure, mean_of_rates, rate

_ROOMS_A_RARE_CLIP = 6


def measure(run: Run) -> Iterator[Figure]:
    trials = Trials(run, spelt_out(run, with_every_wake_word(run)), InRoom(run.data, run.part))
    clips = {word: run.some(paths, run.count) for word, paths in picovoice.wake_words(run.data, run.part).items()}
    rates = [
        rate(f"'{word}'", (_woke(trials, read_mono(path), word) for path in paths))
        for word, paths in progress(clips.items(), "Listening")
    ]
    yield from rates
    yield mean_of_rates("The six wake words", rates)
    if own := unheard(run, [USUAL_WAKE_WORD], None)[USUAL_WAKE_WORD]:
        outcomes = (_woke(trials, read_mono(path), USUAL_WAKE_WORD) for path in own * _ROOMS_A_RARE_CLIP)
        yield rate(f"'{USUAL_WAKE_WORD}': {len(own)} clips, each in {_ROOMS_A_RARE_CLIP} scenes", outcomes)


def with_every_wake_word(run: Run) -> dict[str, Any]:
    """The default vocabulary, whose robot answers to the six as well."""
    values = read_written("default")[0]
    values["sounds"][USUAL_WAKE_WORD]["words"] += list(picovoice.wake_words(run.data, run.part))
    return values


def _woke(trials: Trials, clip: Array, word: str) -> bool:
    return [word in (sound.text or "") for sound in trials.sounds(clip) if sound.label == USUAL_WAKE_WORD] == [True]
