"""Keeps the map, and gives each sound the bearing of its own interval."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.framing import CHUNK_S, Chunk, Framer
from soundrobot.audio.gammatone import gammatone_weights
from soundrobot.core.angles import wrap
from soundrobot.core.records import AudioBlock, Bearing, Odometry
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.localization.beams import Beams
from soundrobot.localization.heading import HeadingHistory
from soundrobot.localization.onsets import Onsets
from soundrobot.localization.sound_map import SoundMap, into_world, peak_rad, probabilities, value_at

_FRAMES_A_CHUNK = 10
_HISTORY_S = 22.0
_HEADING_WAIT_S = 0.3
_LEAST_MEAN_WEIGHT = 0.002
_DECISIVE = 3.0  # Natural-log odds of twenty to one


class LocalizerSettings(Settings):
    window_samples: int = Field(default=400, ge=128, le=2048)
    bands: int = Field(default=32, ge=4, le=128)
    lowest_hz: float = Field(default=300.0, ge=50, le=1000)
    highest_hz: float = Field(default=7000.0, ge=2000, le=7800)
    echo_decay: float = Field(default=0.75, ge=0, lt=1)
    over_floor: float = Field(default=3.0, ge=0)
    over_echo: float = Field(default=1.7, ge=0)
    sharpness: float = Field(default=1.5, gt=0)
    memory_s: float = Field(default=8.0, gt=0)


@dataclass(frozen=True)
class _Glimpse:
    """One chunk's evidence, as (elevation, azimuth) in the world."""

    time_s: float
    yaw_rad: float
    evidence: Array
    map_before: Array


class Localizer:
    def __init__(self, array: MicrophoneArray, settings: LocalizerSettings) -> None:
        self._line_rad, self._microphones = array.line_rad, len(array.microphones_m)
        self._framer = Framer(settings.window_samples, _FRAMES_A_CHUNK)
        frequencies_hz = self._framer.frequencies_hz
        filterbank = gammatone_weights(frequencies_hz, settings.bands, settings.lowest_hz, settings.highest_hz)
        self._beams = Beams(array, frequencies_hz, filterbank, settings.sharpness)
        self._onsets = Onsets(len(frequencies_hz), settings.echo_decay, settings.over_floor, settings.over_echo)
        self._heading = HeadingHistory()
        self._map = SoundMap(settings.memory_s)
        self._waiting: deque[tuple[float, Array | None]] = deque()
        self._glimpses: deque[_Glimpse] = deque(maxlen=round(_HISTORY_S / CHUNK_S))
        self._heard_until_s = self.mapped_until_s = -math.inf
        self.fault = ""

    def on_audio(self, block: AudioBlock) -> None:
        if block.samples.shape[1] != self._microphones:
            self.fault = f"the audio has {block.samples.shape[1]} channels, but the array has {self._microphones}"
            return
        for chunk in self._framer.push(block):
            self._waiting.append((chunk.start_s + CHUNK_S / 2, self._evidence(chunk)))
        self._heard_until_s = block.end_s
        self._map_what_has_a_heading()

    def on_odometry(self, odometry: Odometry) -> None:
        self._heading.add(odometry)
        self._map_what_has_a_heading()

    def flush(self) -> None:
        self._heard_until_s = math.inf
        self._map_what_has_a_heading()

    def posterior(self) -> Array:
        """The probability of each whole degree in `odom`."""
        return probabilities(into_world(self._map.log_posterior, self._heading.odometer.in_odom(0.0)))

    def bearing(self, start_s: float, end_s: float) -> Bearing | None:
        glimpses = [glimpse for glimpse in self._glimpses if start_s - CHUNK_S <= glimpse.time_s <= end_s + CHUNK_S / 2]
        if not glimpses:
            return None
        evidence = np.sum([glimpse.evidence for glimpse in glimpses], axis=0).max(axis=0)
        strengths = [glimpse.evidence.max() for glimpse in glimpses]
        yaw_rad = float(np.average([glimpse.yaw_rad for glimpse in glimpses], weights=strengths))
        azimuth_rad = wrap(peak_rad(evidence) - yaw_rad)
        azimuth_rad, mirror_rad = self._choose_side(azimuth_rad, yaw_rad, evidence, glimpses[0].map_before)
        return Bearing(azimuth_rad, self._heading.odometer.in_odom(yaw_rad + azimuth_rad), mirror_rad)

    def _evidence(self, chunk: Chunk) -> Array | None:
        power = chunk.spectra.real**2 + chunk.spectra.imag**2
        weights = self._onsets.weigh(power.mean(axis=1))
        if weights.mean() < _LEAST_MEAN_WEIGHT:
            return None
        self.fault = _channel_fault(chunk.samples)
        return None if self.fault else self._beams.sweep(chunk.spectra, weights)

    def _map_what_has_a_heading(self) -> None:
        known_s = max(self._heading.latest_s, self._heard_until_s - _HEADING_WAIT_S)
        while self._waiting and (self._waiting[0][0] <= known_s or self._waiting[0][0] > self._heard_until_s):
            time_s, evidence = self._waiting.popleft()
            self._map.update(0.0, time_s)
            if evidence is not None:
                yaw_rad = self._heading.at(time_s)
                self._glimpses.append(_Glimpse(time_s, yaw_rad, into_world(evidence, yaw_rad), self._map.log_posterior))
                self._map.update(self._glimpses[-1].evidence.max(axis=0), time_s)
            self.mapped_until_s = time_s + CHUNK_S / 2

    def _choose_side(
        self, azimuth_rad: float, yaw_rad: float, evidence: Array, prior: Array
    ) -> tuple[float, float | None]:
        """A line of microphones also hears a mirror image. A turn, in this sound or since the last, exposes it."""
        if self._line_rad is None:
            return azimuth_rad, None
        front_rad, back_rad = sorted([azimuth_rad, wrap(2 * self._line_rad - azimuth_rad)], key=abs)
        if abs(wrap(front_rad - back_rad)) < math.radians(1):
            return azimuth_rad, None
        for belief in (evidence, prior):
            lead = value_at(belief, yaw_rad + front_rad) - value_at(belief, yaw_rad + back_rad)
            if abs(lead) > max(_DECISIVE, 0.15 * np.ptp(belief)):
                return (front_rad if lead > 0 else back_rad), None
        return front_rad, back_rad


def _channel_fault(samples: Array) -> str:
    """Either fault would give a confident, wrong bearing."""
    products = samples.T.astype(float) @ samples
    powers = np.diag(products)
    if powers.min() <= 1e-4 * powers.max():
        return f"microphone {powers.argmin()} is dead"
    alike = products**2 / np.outer(powers, powers)
    return "the microphones carry the same signal" if alike.min() > 1 - 1e-7 else ""
