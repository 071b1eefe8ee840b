"""Doorbells and beepers that are taught from three takes in one place, and heard in others over a talker."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from soundrobot.bench.noisy.scenes import both_arrays
from soundrobot.bench.run import Run
from soundrobot.bench.sounds.beeps import beeps, chime
from soundrobot.bench.speech.word_trials import Trials, spelt_out
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.scoring.figures import Figure, rate

_LESSONS = 8
_TAKES = 3
_PLACES = 3
_QUIET_DB = 50.0
_TALKER_BELOW_DB = 10.0


def measure(run: Run) -> Iterator[Figure]:
    arrays = both_arrays(run)
    found = []
    mistaken = []
    for lesson in progress(range(run.count or _LESSONS), "Teaching signals"):
        rooms = arrays[lesson % len(arrays)]
        first = 100 * lesson + (0 if run.part == "test" else 10**6)
        signals = _signals(run.rng(first))
        with tempfile.TemporaryDirectory() as folder:
            sounds = {}
            for label, (signal, _) in signals.items():
                paths = [str(Path(folder) / f"{label}{take}.wav") for take in range(_TAKES)]
                for take, path in enumerate(paths):
                    scene = rooms.scene(signal, "a talker", _QUIET_DB + take, first + lesson, lead_s=0.5)
                    soundfile.write(path, scene.samples, SAMPLE_RATE)
                sounds[label] = {"recordings": paths, "command": f"publish alerts {label}"}
            trials = Trials(run, spelt_out(run, {"sounds": sounds}))
        for label, (signal, near_misses) in signals.items():
            for number, clip in enumerate([signal] * _PLACES + near_misses):
                scene = rooms.scene(clip, "a talker", _TALKER_BELOW_DB, first + 10 + number, lead_s=1.5)
                alerts = [sound.label for sound in trials.heard_in(scene.samples) if sound.command]
                if clip is signal:
                    found.append(alerts == [label])
                else:
                    mistaken.append(bool(alerts))
    yield rate("A taught signal gives its command, once", found)
    yield rate("Its tones in another order or rhythm give a command", mistaken)


def _signals(rng: np.random.Generator) -> dict[str, tuple[Array, list[Array]]]:
    """Each with what must not pass for it."""
    ding_hz = rng.uniform(550, 1100)
    dong_hz = ding_hz * rng.uniform(0.75, 0.85)
    beep_hz = rng.uniform(1800, 3600)
    return {
        "door": (chime(ding_hz, dong_hz), [chime(dong_hz, ding_hz), chime(ding_hz)]),
        "beeper": (beeps(beep_hz, 3, 0.4, 0.3), [beeps(beep_hz, 1, 0.08, 0.3), beeps(beep_hz, 1, 1.8, 0.3)]),
    }
