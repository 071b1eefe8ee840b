"""Eight seconds of a restaurant, with two everyday sounds that do not overlap."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import audible_spans, frame_powers, rms
from soundrobot.bench.speech.word_scenes import excerpt
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets.event_sets import AUDIBLE_DB, LONGEST_PAUSE_S, Clip
from soundrobot.datasets.noise import RESTAURANT, held_out_noise
from soundrobot.scoring.labels import Truth

SCENE_S = 8.0
_PAPER_EVENT = samples_in(2.5)
_SHORTEST = samples_in(0.5)
_LONGEST = samples_in(4.0)


@dataclass(frozen=True)
class Scene:
    samples: Array
    truths: list[Truth]


class Restaurant:
    """An event's level is its own mean power, over that of the noise."""

    def __init__(self, data: Path, clips: list[Clip]) -> None:
        self._noise = read_mono(held_out_noise(data, RESTAURANT))
        self._clips = [(read_mono(clip.path), clip.label) for clip in clips]

    def paper_scene(self, snr_db: float, rng: np.random.Generator) -> Scene:
        """Any 2.5 s of a clip, silent or not."""
        clips = [self._clips[number] for number in rng.integers(len(self._clips), size=2)]
        crops = [
            (clip[rng.integers(max(0, len(clip) - _PAPER_EVENT) + 1) :][:_PAPER_EVENT], label) for clip, label in clips
        ]
        return self._mixed(crops, snr_db, rng)

    def audible_scene(self, snr_db: float, rng: np.random.Generator) -> Scene:
        """An event is 0.5-4 s that start and end within 25 dB of the clip's peak, with no pause over a second."""
        crops: list[tuple[Array, str]] = []
        while len(crops) < 2:
            clip, label = self._clips[rng.integers(len(self._clips))]
            faintest = frame_powers(clip).max() * 10 ** (-AUDIBLE_DB / 10)
            spans = audible_spans(clip, faintest, LONGEST_PAUSE_S)
            sound = clip[spans[rng.integers(len(spans))]]
            length = int(rng.integers(_SHORTEST, _LONGEST))
            crop = sound[rng.integers(max(0, len(sound) - length) + 1) :][:length]
            heard = audible_spans(crop, faintest, LONGEST_PAUSE_S)
            if heard and heard[0].stop - heard[0].start >= _SHORTEST:
                crops.append((crop[heard[0]], label))
        return self._mixed(crops, snr_db, rng)

    def _mixed(self, crops: list[tuple[Array, str]], snr_db: float, rng: np.random.Generator) -> Scene:
        samples = excerpt(self._noise, samples_in(SCENE_S), rng).copy()
        truths = []
        used = 0
        level = rms(samples) * 10 ** (snr_db / 20)
        spare = len(samples) - sum(len(crop) for crop, _ in crops)
        for (crop, label), before in zip(crops, np.sort(rng.integers(spare + 1, size=2)).tolist(), strict=True):
            first = before + used
            used = used + len(crop)
            samples[first : first + len(crop)] += crop * np.float32(level / rms(crop))
            truths.append(Truth(first / SAMPLE_RATE, (first + len(crop)) / SAMPLE_RATE, label))
        return Scene(samples, truths)
