"""Speech in simulated rooms, for the bearing benchmarks."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import frame_powers, noise_at, pink, rms, runs_of
from soundrobot.audio.responses import SOUND_SPEED_M_S
from soundrobot.core.angles import wrap
from soundrobot.core.poses import Pose
from soundrobot.core.records import Bearing, Sound
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.runtime.settings import RoomSettings
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim.acoustics import Emitter, Room

SCENE_SAMPLES = 3 * SAMPLE_RATE
MISSED_DEG = 90.0


def kemar(data: Path) -> MicrophoneArray:
    return load_array("head").model_copy(update={"hrir": data / "hrir" / "MIT_KEMAR_normal_pinna.sofa"})


def bare_responses(
    array: MicrophoneArray,
    rt60_s: float,
    height_m: float,
    talkers: list[tuple[float, float, float]],
    rng: np.random.Generator,
) -> list[Array]:
    """In a new room. Each talker is an azimuth in radians, a distance and a height."""
    room, robot = new_room(array, rt60_s, height_m, rng)
    return [
        Emitter(room, robot, robot.toward(azimuth_rad, distance_m), mouth_m).impulse(robot)
        for azimuth_rad, distance_m, mouth_m in talkers
    ]


def new_room(array: MicrophoneArray, rt60_s: float, height_m: float, rng: np.random.Generator) -> tuple[Room, Pose]:
    """With a place for the robot, near its middle."""
    size_m = rng.uniform([7.0, 7.0, 2.6], [8.5, 8.0, 3.0])
    room = Room(RoomSettings(rt60_s=rt60_s, size_m=tuple(size_m)), array, height_m, rng)
    return room, Pose(*rng.uniform([-0.4, -0.4, -math.pi], [0.4, 0.4, math.pi]))


def bare_diffuse_noise(array: MicrophoneArray, samples: int, rng: np.random.Generator) -> Array:
    """Pink noise with the coherence that a diffuse field has between bare microphones."""
    frequencies_hz = np.fft.rfftfreq(samples, 1 / SAMPLE_RATE)
    spacings_m = np.linalg.norm(array.positions_m[:, None] - array.positions_m, axis=-1)
    coherence = np.sinc(2 * frequencies_hz[:, None, None] * spacings_m / SOUND_SPEED_M_S) + 1e-3 * np.eye(
        len(spacings_m)
    )
    white = np.fft.rfft(rng.normal(size=(samples, len(spacings_m))), axis=0)
    return pink((np.linalg.cholesky(coherence) @ white[..., None])[..., 0])


@dataclass(frozen=True)
class Word:
    span: slice
    # In a noisy clip the span takes in the other sounds too, so it is the core that must be reported once.
    core: slice

    @classmethod
    def of(cls, clip: Array) -> "Word":
        return cls(word_in(clip, 25), word_in(clip, 15))


def word_scene(path: Path, response: Array, noise: Array, snr_db: float) -> tuple[Array, Word]:
    """Three seconds with a word in the middle, and where the word is."""
    clip = np.pad(read_mono(path), (SAMPLE_RATE, 2 * SAMPLE_RATE))[:SCENE_SAMPLES]
    scene = fftconvolve(clip[:, None], response, axes=0)[:SCENE_SAMPLES]
    word = Word.of(clip)
    return scene + noise_at(noise, snr_db, rms(scene[word.span])), word


def sound_of_word(sounds: list[Sound], word: Word) -> Sound | None:
    """None if the word was missed, or reported twice."""
    start_s = word.core.start / SAMPLE_RATE
    end_s = word.core.stop / SAMPLE_RATE
    during = [sound for sound in sounds if sound.start_s < end_s and sound.end_s > start_s]
    return during[0] if len(during) == 1 else None


def bearing_of_word(sounds: list[Sound], word: Word) -> Bearing | None:
    sound = sound_of_word(sounds, word)
    return sound.bearing if sound else None


def word_in(clip: Array, within_db: float) -> slice:
    """The longest stretch that near the peak. Many clips also hold the click of the key that recorded them."""
    powers = frame_powers(clip)
    loud = np.flatnonzero(powers >= powers.max() * 10 ** (-within_db / 10))
    word = max(runs_of(loud, 20), key=len)
    return slice(samples_in(word[0] / 100), samples_in((word[-1] + 1) / 100))


def error_deg(azimuth_rad: float | None, truth_rad: float) -> float:
    return MISSED_DEG if azimuth_rad is None else abs(math.degrees(wrap(azimuth_rad - truth_rad)))


def error_figures(name: str, errors_deg: list[float]) -> list[Figure]:
    return [
        Figure(f"{name}, mean error", round(float(np.mean(errors_deg)), 2), "°", len(errors_deg)),
        rate(f"{name}, within 5°", (error <= 5 for error in errors_deg)),
    ]
