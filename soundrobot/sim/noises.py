"""What else sounds in the simulated room: recordings that play on, and the robot's own gears."""

import itertools
import math
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve

from soundrobot.audio.files import file_blocks
from soundrobot.audio.levels import rms
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.sim.acoustics import SPEECH_RMS, Emitter, Room

_LEVEL_TAKEN_OVER_S = 30.0
_LONGEST_S = 600.0
_GEARS_AT = Pose(-0.04, -0.07)  # With the drop, 0.1 m from the microphones' centre
_GEARS_DROP_M = 0.06
_FULL_SPEED_M_S = 0.2
_HALF_TRACK_M = 0.15
_STILL_SHARE = 0.02
_KNOCKS_A_SECOND = 10.0
_KNOCK_S = 0.015
_HISS = 0.3
_WHINE = 0.15
_WHINE_HZ = 420.0
_RATTLE_RMS = 0.62  # At full speed


def recording(path: Path) -> Array:
    """Its first ten minutes, as one channel."""
    blocks = itertools.takewhile(lambda block: block.start_s < _LONGEST_S, file_blocks(path, None))
    samples = np.concatenate([np.zeros(0, np.float32), *(block.samples.mean(axis=1) for block in blocks)])
    if not samples.any():
        raise SoundrobotError(f"{path} is silent.")
    return samples


class Playing:
    """A recording that plays over and over. `level_db` is its mean power against a spoken file's."""

    def __init__(self, emitter: Emitter, samples: Array, level_db: float, robot: Pose) -> None:
        self.emitter = emitter
        excerpt = samples[: samples_in(_LEVEL_TAKEN_OVER_S)]
        arriving = fftconvolve(excerpt[:, None], emitter.impulse(robot), axes=0)[: len(excerpt)]
        gain = rms(arriving) / rms(excerpt) if excerpt.any() else 1.0
        self._recording = samples * np.float32(SPEECH_RMS / gain / rms(samples))
        self._played = 0
        self.level_db = level_db

    def hear(self, samples: int, robot: Pose) -> Array:
        dry = self._recording.take(np.arange(samples) + self._played, mode="wrap")
        self._played += samples
        return self.emitter.hear(dry * 10 ** (self.level_db / 20), robot)


class Gears:
    """A hiss, a whine and irregular knocks, which follow the wheels' speed. `level_db` is at 0.2 m/s."""

    def __init__(self, room: Room, robot: Pose, level_db: float, rng: np.random.Generator) -> None:
        # They ride with the microphones, so they are always heard as from the first pose.
        self._first = robot
        self._emitter = Emitter(room, robot, robot.then(_GEARS_AT), room.height_m - _GEARS_DROP_M)
        self._gain = SPEECH_RMS * 10 ** (level_db / 20) / _RATTLE_RMS
        self._rng = rng
        self._pose = robot
        self._knocking = 0.0
        self._phase_rad = 0.0

    def hear(self, samples: int, robot: Pose) -> Array:
        step = self._pose.step_to(robot)
        self._pose = robot
        wheel_m_s = (step.range_m + _HALF_TRACK_M * abs(step.yaw_rad)) * SAMPLE_RATE / samples
        return self.at_speed(samples, min(wheel_m_s / _FULL_SPEED_M_S, 2.0))

    def at_speed(self, samples: int, share: float) -> Array:
        dry = self._rattle(samples, share) if share > _STILL_SHARE else np.zeros(samples)
        return self._emitter.hear(self._gain * math.sqrt(share) * dry, self._first)

    def _rattle(self, samples: int, share: float) -> Array:
        time_s = np.arange(samples) / SAMPLE_RATE
        knocking = self._knocking * np.exp(-time_s / _KNOCK_S)
        for start in np.flatnonzero(self._rng.random(samples) < share * _KNOCKS_A_SECOND / SAMPLE_RATE):
            knocking[start:] += self._rng.uniform(0.5, 2) * np.exp(-time_s[: samples - start] / _KNOCK_S)
        self._knocking = knocking[-1]
        phase_rad = self._phase_rad + math.tau * share * _WHINE_HZ * (time_s + 1 / SAMPLE_RATE)
        self._phase_rad = phase_rad[-1] % math.tau
        whine = np.sum([np.sin(order * phase_rad) / order for order in range(1, 5)], axis=0)
        rattle: Array = self._rng.standard_normal(samples) * (_HISS + knocking) + _WHINE * whine
        return rattle
