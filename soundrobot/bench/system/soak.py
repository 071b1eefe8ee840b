"""An hour of spoken commands, talk and noise through the sound card. `--count` is the minutes."""

import itertools
import time
from collections.abc import Iterator

import numpy as np
import psutil

from soundrobot.audio.files import read_mono
from soundrobot.bench.run import Run
from soundrobot.bench.system.rig import Rig
from soundrobot.core import paths
from soundrobot.core.progress import progress
from soundrobot.core.types import Array, samples_in
from soundrobot.datasets.esc50 import everyday_sounds
from soundrobot.datasets.librispeech import utterances
from soundrobot.datasets.noise import noise_files
from soundrobot.scoring.figures import Figure

_WORDS = ("marvin house", "marvin", "marvin bird", "stop", "marvin come", "marvin tree", "dog", "stop")
_PAUSE_S = 1.5
_LONGEST_NOISE_S = 6.0


def measure(run: Run) -> Iterator[Figure]:
    minutes = run.count or 60
    sounds = _sounds(run)
    with Rig(run.settings) as rig:
        supervisor = rig.launch()
        began_s = time.monotonic()
        memory_b = []
        for minute in progress(range(minutes), "Running"):
            while time.monotonic() - began_s < 60 * (minute + 1):
                rig.card.play(next(sounds))
            if supervisor.poll() is not None:
                break
            # Not PSS, which moves whenever another program loads the same libraries.
            processes = (psutil.Process(supervisor.pid), *rig.nodes.values())
            memory_b.append(sum(process.memory_info().rss - process.memory_info().shared for process in processes))
        yield Figure("Crashes", int(supervisor.poll() is not None), "", len(memory_b))
        microphone, interpreter = (rig.seen[f"diagnostics/{name}"][-1][1] for name in ("microphone", "interpreter"))
        dropped = max(int(microphone.get("overflows", 0)), int(interpreter["audio_gaps"]))
        yield Figure("Breaks in the audio", dropped, "", len(memory_b))
        yield Figure("Tasks", len(rig.seen["task/result"]), "", len(memory_b))
        if memory_b:
            growth = 100 * (memory_b[-1] / memory_b[0] - 1)
            yield Figure("Growth of private memory since the first minute", round(growth, 2), "%", len(memory_b))


def _sounds(run: Run) -> Iterator[Array]:
    others = [utterances(run.data, test=True), noise_files(run.data, test=True), everyday_sounds(run.data, "test")]
    rng = run.rng()
    for word, files in zip(itertools.cycle(_WORDS), itertools.cycle(others)):
        said = [read_mono(paths.find(each, "word", "resource/sounds", ".flac")) for each in word.split()]
        yield np.pad(np.concatenate(said), samples_in(_PAUSE_S))
        yield 0.5 * read_mono(files[rng.integers(len(files))])[: samples_in(_LONGEST_NOISE_S)]
