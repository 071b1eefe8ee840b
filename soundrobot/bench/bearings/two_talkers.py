"""Two people who talk at once, in simulated rooms and in real ReSpeaker recordings."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.signal import fftconvolve

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.files import audio_in, read_audio, read_mono
from soundrobot.audio.levels import loud_span, noise_at, rms
from soundrobot.bench.bearings import scenes
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets import librispeech
from soundrobot.localization.localizer import Localizer
from soundrobot.scoring.figures import Figure, rate

_WITHIN_DEG = 10


def measure(run: Run) -> Iterator[Figure]:
    array = load_array("respeaker")
    utterances = librispeech.utterances(run.data, test=True)
    found = []
    for number in progress(range(run.count or 100), "Listening"):
        rng = run.rng(number)
        azimuths_rad = rng.uniform(0, math.tau) + np.radians([0, rng.uniform(30, 330)])
        talkers = [(azimuth_rad, rng.uniform(1, 2.5), rng.uniform(1.2, 1.8)) for azimuth_rad in azimuths_rad]
        voices = [
            _three_seconds(read_mono(utterances[index]), response)
            for index, response in zip(
                rng.choice(len(utterances), 2, replace=False),
                scenes.bare_responses(array, 0.5, 1.0, talkers, rng),
                strict=True,
            )
        ]
        scene = np.sum(voices, axis=0) + noise_at(scenes.bare_diffuse_noise(array, len(voices[0]), rng), 20, 1.0)
        found.append(_finds_all(run, array, scene, azimuths_rad.tolist()))
    yield rate(f"Both within {_WITHIN_DEG}°", found)
    real = defaultdict(list)
    for path in audio_in(run.data / "arrays" / "respeaker"):
        truths_rad = [math.radians(int(degrees)) for degrees in re.findall(r"a(\d+)e", path.parents[1].name)]
        real[len(truths_rad)].append(_finds_all(run, array, read_audio(path), truths_rad))
    for talkers_count, outcomes in sorted(real.items()):
        yield rate(f"Real clips of {talkers_count}, all within {_WITHIN_DEG}°", outcomes)


def _three_seconds(speech: Array, response: Array) -> Array:
    dry = np.pad(np.resize(speech[loud_span(speech)], 3 * SAMPLE_RATE), (SAMPLE_RATE, 0))
    heard: Array = fftconvolve(dry[:, None], response, axes=0)[: len(dry)]
    return heard / rms(heard[SAMPLE_RATE:])


def _finds_all(run: Run, array: MicrophoneArray, scene: Array, truths_rad: list[float]) -> bool:
    """Judged at the end, on as many of the strongest sources as there are talkers."""
    localizer = Localizer(array, run.settings.localizer)
    localizer.on_audio(AudioBlock(scene, 0.0))
    localizer.flush()
    strongest = localizer.sources().sources[: len(truths_rad)]
    return all(
        any(scenes.error_deg(each.bearing.world_rad, truth) <= _WITHIN_DEG for each in strongest)
        for truth in truths_rad
    )
