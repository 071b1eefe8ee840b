"""How often `stop` is caught: over motors, inside speech, and said twice."""

from collections.abc import Iterator

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import rms
from soundrobot.bench.bearings.scenes import word_in
from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_scenes import InRoom, OverMotors, clean, excerpt
from soundrobot.bench.speech.word_trials import Condition, Trials, unheard
from soundrobot.core.commands import STOP
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import librispeech
from soundrobot.scoring.figures import Figure, rate

_LONGEST_GAP_S, _SPEECH_S = 0.05, 2.0


def measure(run: Run) -> Iterator[Figure]:
    clips = [read_mono(path) for path in unheard(run, ["stop"], None)["stop"]]
    utterances = [
        read_mono(path)
        for path in run.some(librispeech.utterances(run.data, test=True), 100)
        if not any("stop" in word for word in librispeech.transcript(path))
    ]
    speech = [each for each in utterances if len(each) > 5 * SAMPLE_RATE]
    conditions: dict[str, tuple[Condition, float, int]] = {
        "over motors at 10 dB": (OverMotors(run.data), 1.0, 1),
        "inside speech": (lambda clip, rng: _inside(speech[rng.integers(len(speech))], clip, rng), _SPEECH_S, 1),
        "said twice quickly": (lambda clip, rng: clean(np.tile(_word(clip, rng), 2), rng), 1.0, 2),
        "in a room at 10 dB": (InRoom(run.data), 1.0, 1),
    }
    for name, (condition, start_s, times) in conditions.items():
        trials = Trials(run, run.settings.vocabulary, condition)
        counts = (_stops(trials.sounds(clip), start_s, start_s + times) for clip in progress(clips, name))
        yield rate(f"Stop {name}", (1 <= count <= times for count in counts))


def _stops(sounds: list[Sound], start_s: float, end_s: float) -> int:
    """During the clip. One anywhere else is a false one."""
    return sum(sound.command == STOP and sound.start_s < end_s and sound.end_s > start_s for sound in sounds)


def _word(clip: Array, rng: np.random.Generator) -> Array:
    """With up to 50 ms of its own clip on each side."""
    span, (before, after) = word_in(clip, 25), rng.integers(samples_in(_LONGEST_GAP_S), size=2)
    return clip[max(0, span.start - before) : span.stop + after]


def _inside(speech: Array, clip: Array, rng: np.random.Generator) -> Array:
    """Spliced into the middle of speech, at its level."""
    (before, after), word = np.split(excerpt(speech, 2 * samples_in(_SPEECH_S), rng), 2), _word(clip, rng)
    return np.concatenate([before, word * np.float32(rms(speech) / rms(word)), after])[:, None]
