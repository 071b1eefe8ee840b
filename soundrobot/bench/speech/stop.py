"""How often `stop` is caught: over motors, inside speech, and said twice."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from soundrobot.audio.files import audio_in, read_mono
from soundrobot.audio.levels import noise_at, rms
from soundrobot.bench.bearings.scenes import word_in
from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_scenes import InRoom, OverMotors, clean, excerpt, tuning_noise
from soundrobot.bench.speech.word_trials import Condition, Trials, unheard
from soundrobot.core.commands import STOP
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import librispeech, speech_corpora
from soundrobot.scoring.figures import Figure, rate

_LONGEST_GAP_S = 0.05
_SPEECH_S = 2.0
_NOISY_TRIALS = 2000


def measure(run: Run) -> Iterator[Figure]:
    clips = [read_mono(path) for path in unheard(run, ["stop"], None)["stop"]]
    if run.part == "tuning":
        readings = speech_corpora.more_readers(run.data, "tuning")
    else:
        readings = [path for path in librispeech.utterances(run.data, test=True) if not _says_stop(path)]
    utterances = [read_mono(path) for path in run.some(readings, 100)]
    speech = [each for each in utterances if len(each) > 5 * SAMPLE_RATE]
    conditions: dict[str, tuple[Condition, float, int]] = {
        "over motors at 10 dB": (OverMotors(run.data, run.part), 1.0, 1),
        "inside speech": (lambda clip, rng: _inside(speech[rng.integers(len(speech))], clip, rng), _SPEECH_S, 1),
        "said twice quickly": (lambda clip, rng: clean(np.tile(_word(clip, rng), 2), rng), 1.0, 2),
        "in a room at 10 dB": (InRoom(run.data, run.part), 1.0, 1),
    }
    for name, (condition, start_s, times) in conditions.items():
        trials = Trials(run, run.settings.vocabulary, condition)
        counts = (_stops(trials.sounds(clip), start_s, start_s + times) for clip in progress(clips, name))
        yield rate(f"Stop {name}", (1 <= count <= times for count in counts))
    yield _taken_for_a_move(run, clips)


def _taken_for_a_move(run: Run, clips: list[Array]) -> Figure:
    """In the room or over motors, with music 0-20 dB down as well, and with either vocabulary that drives."""
    music = (
        [read_mono(path) for path in audio_in(run.data / "music")] if run.part == "test" else [tuning_noise(run.data)]
    )
    rng = run.rng()
    conditions: list[Condition] = [InRoom(run.data, run.part), OverMotors(run.data, run.part)]
    trials = [Trials(run, vocabulary) for vocabulary in ("default", "driving")]
    moved = []
    for number in progress(range(run.count or _NOISY_TRIALS), "Over noise"):
        clip = clips[number % len(clips)]
        scene = conditions[rng.integers(2)](clip, rng)
        level = rms(scene[SAMPLE_RATE:][word_in(clip, 25)])
        scene += noise_at(excerpt(music[rng.integers(len(music))], len(scene), rng), rng.uniform(0, 20), level)[:, None]
        moved.append(any(sound.command not in (None, STOP) for sound in trials[rng.integers(2)].heard_in(scene)))
    return rate("Stop taken for a move", moved)


def _says_stop(path: Path) -> bool:
    return any("stop" in word for word in librispeech.transcript(path))


def _stops(sounds: list[Sound], start_s: float, end_s: float) -> int:
    """During the clip. One anywhere else is a false one."""
    return sum(sound.command == STOP and sound.start_s < end_s and sound.end_s > start_s for sound in sounds)


def _word(clip: Array, rng: np.random.Generator) -> Array:
    """With up to 50 ms of its own clip on each side."""
    span = word_in(clip, 25)
    (before, after) = rng.integers(samples_in(_LONGEST_GAP_S), size=2)
    return clip[max(0, span.start - before) : span.stop + after]


def _inside(speech: Array, clip: Array, rng: np.random.Generator) -> Array:
    """Spliced into the middle of speech, at its level."""
    (before, after) = np.split(excerpt(speech, 2 * samples_in(_SPEECH_S), rng), 2)
    word = _word(clip, rng)
    return np.concatenate([before, word * np.float32(rms(speech) / rms(word)), after])[:, None]
