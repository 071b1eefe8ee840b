"""What users wait for, as whole processes, on small and large inputs. `--count` is the minutes of the long ones."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import read_mono
from soundrobot.audio.responses import SOUND_SPEED_M_S, unit_vectors
from soundrobot.bench.run import Run
from soundrobot.bench.system.processes import SOUNDROBOT, cost_of
from soundrobot.core import paths
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets import librispeech
from soundrobot.scoring.figures import Figure

_STARTS = 5
_FROM_PYTHON = """
import pathlib, sys
from soundrobot.audio.files import file_blocks
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
list(Hearing(StackSettings()).listen(file_blocks(pathlib.Path(sys.argv[1]), None)))
"""


def measure(run: Run) -> Iterator[Figure]:
    """Talk that never stops is the most work, as the encoder looks for `stop` all through it."""
    seconds = 60 * (run.count or 60)
    speech = np.concatenate([read_mono(file) for file in run.some(librispeech.utterances(run.data, test=True), 20)])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield from _starts(folder, speech)
        yield from _lengths(folder / "stereo.wav", speech, seconds, "stereo", SAMPLE_RATE)
        yield from _vocabularies(folder, speech, seconds // 10)
        yield from _lengths(folder / "ring.rf64", speech, seconds, _ring_of_eight(folder), 96_000)


def _starts(folder: Path, speech: Array) -> Iterator[Figure]:
    word = read_mono(paths.find("house", "word", "resource/sounds", ".flac"))
    clip = folder / "a.wav"
    bag = folder / "bag"
    soundfile.write(clip, np.pad(word, (0, SAMPLE_RATE))[:SAMPLE_RATE], SAMPLE_RATE)
    cost_of(*SOUNDROBOT, "audio", "import", _write(folder / "bag.wav", speech, 10), bag, "--array=stereo")
    commands: dict[str, tuple[object, ...]] = {
        "--help": (*SOUNDROBOT, "--help"),
        "listen, on a one-second clip": (*SOUNDROBOT, "listen", clip),
        "The same from Python": ("-c", _FROM_PYTHON, clip),
        "evaluate, on a ten-second bag": (*SOUNDROBOT, "evaluate", bag),
    }
    for name, command in commands.items():
        median_s = np.median([cost_of(*command).cpu_s for _ in range(_STARTS)])
        yield Figure(name, round(float(median_s), 3), " s", _STARTS)


def _lengths(path: Path, speech: Array, seconds: int, array: str, rate_hz: int) -> Iterator[Figure]:
    short, long = (
        cost_of(*SOUNDROBOT, "listen", _write(path, speech, each, array, rate_hz), "--array", array)
        for each in (seconds // 10, seconds)
    )
    name = f"{len(load_array(array).microphones_m)} channels at {rate_hz // 1000} kHz for {seconds // 60} min"
    yield Figure(f"{name}, speed", round(seconds / long.cpu_s, 1), " times real time", 1)
    yield Figure(f"{name}, time against a tenth of it", round(long.cpu_s / short.cpu_s, 2), " times", 1)
    yield Figure(f"{name}, peak memory against a tenth of it", round(long.peak_kb / short.peak_kb, 3), " times", 1)


def _vocabularies(folder: Path, speech: Array, seconds: int) -> Iterator[Figure]:
    path = _write(folder / "talk.wav", speech, seconds)
    vocabulary = folder / "numbers.yaml"
    costs_s = []
    for size in (4, 100):
        vocabulary.write_text(json.dumps({"sounds": {number: {"words": str(number)} for number in range(size)}}))
        costs_s.append(cost_of(*SOUNDROBOT, "listen", path, "--vocabulary", vocabulary).cpu_s)
    yield Figure("Time with 100 sounds, against 4", round(costs_s[1] / costs_s[0], 2), " times", 1)


def _ring_of_eight(folder: Path) -> str:
    path = folder / "ring.yaml"
    path.write_text(f"microphones_m: {(0.1 * unit_vectors(np.arange(8) * np.pi / 4)).round(4).tolist()}")
    return str(path)


def _write(path: Path, speech: Array, seconds: int, array: str = "stereo", rate_hz: int = SAMPLE_RATE) -> Path:
    """A second at a time, because Linux counts this process's peak memory in that of each child."""
    early = np.rint(load_array(array).positions_m @ unit_vectors(np.radians([40]))[0] * SAMPLE_RATE / SOUND_SPEED_M_S)
    places = np.arange(SAMPLE_RATE)[:, None] + early.astype(int)
    resampler = soxr.ResampleStream(SAMPLE_RATE, rate_hz, len(early))
    rng = np.random.default_rng(0)
    with soundfile.SoundFile(path, "w", rate_hz, len(early), "PCM_16") as file:
        for second in progress(range(seconds), "Writing audio"):
            heard = speech[(places + second * SAMPLE_RATE) % len(speech)]
            heard += 0.002 * rng.standard_normal(heard.shape, np.float32)
            file.write(resampler.resample_chunk(heard, last=second == seconds - 1))
    return path
