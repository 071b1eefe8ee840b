"""Collects what a trained model marks, rightly or wrongly, so that it can tell its own classes from strange sounds."""

from collections.abc import Iterator

import numpy as np
import soxr

from soundrobot.audio.files import read_mono
from soundrobot.audio.framing import Framer
from soundrobot.audio.levels import frame_powers, loud_span, noise_at, rms
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets.event_sets import Clip
from soundrobot.recognition.sounds.event_model import EventModel
from soundrobot.recognition.sounds.event_stream import EventStream, features_of
from soundrobot.recognition.sounds.familiarity import Familiarity
from soundrobot.recognition.sounds.marking import EventSettings, Frame
from soundrobot.training.sounds.event_windows import OTHER, EventWindows

_MOST_CLIPS = 500  # The fit's time grows with the cube of their number.
_CROPS = 3
_LENIENT = EventSettings(accept_score=0.3, known_score=0)


def store_familiar_events(model: EventModel, clips: list[Clip], windows: EventWindows, used: slice, seed: int) -> None:
    """Only the features in `used` are compared."""
    rng = np.random.default_rng(seed)
    features = []
    belongs = []
    for clip in progress(clips[:: 1 + len(clips) // _MOST_CLIPS], "Storing familiar events"):
        for scene, number in _scenes(read_mono(clip.path), model.labels.index(clip.label), windows, rng):
            frames: list[Frame] = []
            stream = EventStream(model, _LENIENT, 0.0, frames.append)
            chunks = Framer.for_levels().push(AudioBlock(scene[:, None], 0.0))
            for mark in [mark for chunk in chunks for mark in stream.update(chunk)] + stream.end():
                features.append(features_of(mark, frames))
                belongs.append((np.arange(len(model.labels)) == number) & (mark.number == number))
    if features:
        Familiarity.fit(np.array(features), np.array(belongs, float), used).write(model.path)


def _scenes(clip: Array, number: int, windows: EventWindows, rng: np.random.Generator) -> Iterator[tuple[Array, int]]:
    """The clip as it is, in a room, and in pieces over noise. Then two sounds of no class."""
    clip = clip[: samples_in(5)]
    yield np.pad(clip, SAMPLE_RATE), number
    yield windows.as_recorded(_padded(_faster(clip, rng.uniform(-0.15, 0.15)))), number
    for _ in range(_CROPS):
        yield _over_noise(_crop(_faster(clip, rng.uniform(-0.1, 0.1)), rng), windows, rng), number
    impostor = _faster(clip[:: rng.choice([-1, 1])], rng.choice([-1, 1]) * rng.uniform(0.7, 1.5))
    for other in (impostor, windows.other_sound()[0]):
        crop = _crop(other, rng)
        yield _over_noise(crop, windows, rng) if rng.random() < 0.5 else windows.as_recorded(_padded(crop)), OTHER


def _faster(sound: Array, octaves: float) -> Array:
    played: Array = soxr.resample(sound, 2**octaves, 1, "QQ")
    return played


def _crop(sound: Array, rng: np.random.Generator) -> Array:
    powers = frame_powers(sound).astype(float) + 1e-20
    middle = samples_in(rng.choice(len(powers), p=powers / powers.sum()) / 100)
    length = samples_in(rng.uniform(0.5, 3.0))
    crop = sound[max(0, middle - length // 2) :][:length]
    return crop[loud_span(crop)]


def _padded(sound: Array) -> Array:
    return np.pad(sound, (SAMPLE_RATE, SAMPLE_RATE // 2))


def _over_noise(sound: Array, windows: EventWindows, rng: np.random.Generator) -> Array:
    scene = windows.as_recorded(_padded(sound)) if rng.random() < 0.4 else _padded(sound)
    level = rms(scene[SAMPLE_RATE:][: len(sound)])
    return np.asarray(scene + noise_at(windows.noise(len(scene)), rng.uniform(5, 18), level), np.float32)
