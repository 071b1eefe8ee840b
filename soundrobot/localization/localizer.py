"""Keeps the Bayesian map and the sources, and gives each sound the bearing of its own interval."""

import functools
import itertools
import math
import operator
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from pydantic import Field

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.channels import Faults, describe
from soundrobot.audio.framing import CHUNK_S, CHUNK_SAMPLES, Chunk, Framer, Window, mean_power
from soundrobot.audio.gammatone import gammatone_weights
from soundrobot.audio.streams import KEPT_S, Origin
from soundrobot.core.records import AudioBlock, Bearing, Odometry, Source, Sources
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.localization.beams import Beams
from soundrobot.localization.evidence import Evidence, rotated
from soundrobot.localization.heading import Heading, HeadingHistory
from soundrobot.localization.inference import Inference, Prior, apart_rad
from soundrobot.localization.onsets import Onsets
from soundrobot.localization.own_noise import OwnNoise
from soundrobot.localization.tracker import Tracker

_FRAMES_A_CHUNK = 8
_FAINT_HISTORY_S = 4.0
_LEAST_WIDTH_M = 0.005
_HEADING_WAIT_S = 0.3
_LEAST_MEAN_WEIGHT = 0.004
_TONE_WEIGHT_A_RAD = 2.0
_STILL_RAD = 1e-3
_STILL_M = 1e-3
_SHARE_POWER = 3
_LEAST_SHARE = 0.2
_OVER_STEADY = 20.0
_LEAST_VOICE_STRENGTH = 1e-3
_LIKELY_REAL = 0.6
_SAME_SOURCE_RAD = math.radians(15)
_GIVEN_KEPT = 16


class LocalizerSettings(Settings):
    prior: Prior = Prior()
    memory_s: float = Field(default=2.0, gt=0, description="The map and the sources fade with this time constant")
    call_memory_s: float = Field(default=20.0, gt=0, description="How long one command helps to place the next")
    memory_m: float = Field(default=0.5, gt=0, description="The map and the sources also fade over this much driving.")
    window_samples: int = Field(default=640, ge=128, le=2048, description="The FFT's length")
    bands: int = Field(default=32, ge=4, le=128, description="The number of gammatone bands")
    lowest_hz: float = Field(default=300.0, ge=50, le=1000, description="The lowest band")
    highest_hz: float = Field(default=6000.0, ge=2000, le=7800, description="The highest band")
    echo_decay: float = Field(default=0.7, ge=0, lt=1, description="The recent power decays by this factor every 6 ms.")
    over_floor: float = Field(
        default=1.5, ge=0, description="An onset exceeds this many times the noise floor, plus `over_echo`."
    )
    over_echo: float = Field(default=1.7, ge=0, description="An onset also exceeds this many times the recent power.")
    sharpness: float = Field(default=0.8, gt=0, le=20, description="How quickly a band's vote falls as it disagrees")


@dataclass(frozen=True)
class _Moment:
    """A chunk that waits for its heading."""

    time_s: float
    spectra: Array
    onsets: Array
    faint: bool
    tones: Array | None


class Localizer:
    def __init__(self, array: MicrophoneArray, settings: LocalizerSettings) -> None:
        self.array = array
        self._settings = settings
        self._framer = Framer.for_levels(array)
        self._window = Window(settings.window_samples, _FRAMES_A_CHUNK)
        self._onsets = self._new_onsets()
        self._headings = HeadingHistory()
        self._ids = itertools.count(1)
        self._waiting: deque[_Moment] = deque()
        self._faint: deque[_Moment] = deque(maxlen=round(_FAINT_HISTORY_S / CHUNK_S))
        self._heading: Heading | None = None
        self._heard_until_s = self.mapped_until_s = self._reported_s = -math.inf
        self._faults: Faults = {}
        self._mismatch = ""
        self._too_few = False
        self._last_call: tuple[Array, Heading] | None = None
        self._given: dict[Bearing, tuple[Evidence, Heading]] = {}
        self._only_zeros: bool | None = None
        self.on_mapped: Callable[[float, Array], None] | None = None  # Gets the time and the map, after each chunk
        self._use(list(range(len(array.microphones_m))), settings.prior.probabilities())

    @property
    def fault(self) -> str:
        """What is wrong with the microphones, and what that means for bearings."""
        if self._only_zeros:
            return "there is no bearing, as the audio is all zero: the microphones are dead or muted"
        if self._blind:
            return f"there is no bearing, as {self._mismatch or describe(self._faults)}"
        return f"{describe(self._faults)}, so bearings are from the others" if self._faults else ""

    @property
    def _blind(self) -> bool:
        return self._too_few or bool(self._mismatch)

    def on_audio(self, block: AudioBlock) -> None:
        for chunk in self._framer.push(block):
            self.on_chunk(chunk)

    def on_chunk(self, chunk: Chunk) -> None:
        """Instead of `on_audio`, for audio that is framed already."""
        channels = chunk.samples.shape[1]
        needed = len(self.array.microphones_m)
        self._mismatch = f"the audio has {channels} channels, but the array has {needed}" if channels != needed else ""
        if self._mismatch:
            return
        self._only_zeros = self._only_zeros is not False and not chunk.samples.any()
        if chunk.faults != self._faults:
            self._leave_out(chunk.faults)
        spectra = self._window.spectra(chunk)
        onsets = self._onsets.weigh(mean_power(spectra))
        faint = bool(onsets.sum() < _LEAST_MEAN_WEIGHT * onsets.size)
        tones = self._onsets.tones() if faint else None
        self._waiting.append(_Moment(chunk.start_s + CHUNK_S / 2, spectra, onsets, faint, tones))
        self._heard_until_s = chunk.start_s + CHUNK_S
        self._map_what_has_a_heading()

    def on_odometry(self, odometry: Odometry) -> None:
        self._headings.add(odometry)
        self._map_what_has_a_heading()

    def set_prior(self, prior: Prior) -> None:
        self._inference.prior = rotated(prior.probabilities(), -self._headings.odometer.in_odom(0.0))

    def flush(self) -> None:
        self._heard_until_s = math.inf
        self._map_what_has_a_heading()

    def posterior(self) -> Array:
        """The map: for each whole degree in `odom`, the probability that a sound just heard came from there."""
        tracks = self._tracker.sources()
        shares = [track.strength * self._inference.posterior(track.current()).sum(axis=0) for track in tracks]
        total = np.sum([self._inference.prior, *shares], axis=0)
        return rotated(total / total.sum(), self._headings.odometer.in_odom(0.0))

    def sources(self) -> Sources:
        found = []
        for track in [] if self._blind else self._tracker.sources():
            evidence = track.current()
            bearing = self._bearing(self._inference.posterior(evidence), evidence)
            bearing = replace(bearing, confidence=bearing.confidence * self._tracker.chance_real(track))
            found.append(Source(track.id, bearing, track.sounding))
        return Sources(max(self.mapped_until_s, 0.0), tuple(found))

    def new_sources(self) -> Sources | None:
        """Ten times a second of audio."""
        if not abs(self.mapped_until_s - self._reported_s) > 1.5 * CHUNK_S:
            return None
        self._reported_s = self.mapped_until_s
        return self.sources()

    def heading_at(self, time_s: float) -> Heading:
        return self._headings.at(time_s)

    def azimuths_rad(self, time_s: float) -> Array:
        """Of the sources that are likely no echoes, from where the robot faced then. The strongest first."""
        tracks = [] if self._blind else self._tracker.sources()
        found = [self._placed(track.current()) for track in tracks if self._tracker.chance_real(track) > _LIKELY_REAL]
        yaw_rad = self._headings.at(time_s).yaw_rad
        return np.array([bearing.world_rad - yaw_rad for bearing in found])

    def evidence(self, start_s: float, end_s: float) -> Evidence | None:
        first_s = start_s - CHUNK_S
        last_s = end_s + CHUNK_S / 2
        heard = [evidence for time_s, evidence in self._history if first_s <= time_s <= last_s]
        # Most faint chunks are background, so one is swept only once it turns out to be part of a sound.
        unswept = [each for each in (*self._faint, *self._waiting) if first_s <= each.time_s <= last_s]
        heard += [self._swept(each.spectra, each.onsets, each.time_s) for each in unswept]
        return functools.reduce(operator.add, heard) if heard else None

    def bearing(self, start_s: float, end_s: float) -> Bearing | None:
        return None if self._blind else self._remembered(self.evidence(start_s, end_s), start_s, end_s)

    def origin(self, start_s: float, end_s: float) -> Origin:
        bearing = self.bearing(start_s, end_s)
        return self.source_at(bearing), bearing

    def origin_of_voice(self, heard: Array, voice: Array, start_s: float) -> Origin:
        """`voice` was separated from `heard`. Only its own onsets count, and only where it outweighs the rest."""
        if self._blind:
            return None, None
        lead = [(len(self._window.taper) - self._window.hop, -len(heard) % CHUNK_SAMPLES), (0, 0)]
        spectra = self._window.sliding(np.pad(heard, lead))
        power = mean_power(self._window.sliding(np.pad(voice, lead)))
        total = mean_power(spectra) + 1e-20
        # Steady noise that the voice barely clears still bends its phases.
        clear = total > _OVER_STEADY * np.quantile(total, 0.2, axis=0)
        shares = clear * np.maximum(np.minimum(power / total, 1) ** _SHARE_POWER - _LEAST_SHARE, 0)
        onsets = self._new_onsets()
        evidence = []
        for first in range(0, len(spectra), _FRAMES_A_CHUNK):
            frames = slice(first, first + _FRAMES_A_CHUNK)
            weights = onsets.weigh(np.minimum(power[frames], total[frames])) * shares[frames]
            time_s = start_s + (first / _FRAMES_A_CHUNK + 0.5) * CHUNK_S
            evidence.append(self._swept(spectra[frames], weights, time_s))
        # The first chunk has no past for an onset to stand out from.
        summed = functools.reduce(operator.add, evidence[1:])
        bearing = self._remembered(summed if summed.strength > _LEAST_VOICE_STRENGTH else None, start_s, time_s)
        return self.source_at(bearing), bearing

    def source_at(self, bearing: Bearing | None) -> int | None:
        """The id of the source that lies that way, if one does."""
        if bearing is None:
            return None
        apart = [(apart_rad(bearing, source.bearing), source.id) for source in self.sources().sources]
        return min(apart)[1] if apart and min(apart)[0] < _SAME_SOURCE_RAD else None

    def as_call(self, bearing: Bearing) -> Bearing:
        """One word is over before the robot can turn, so a call is also placed by what the last call showed."""
        if bearing not in self._given:
            return bearing
        evidence, now = self._given[bearing]
        earlier, then = self._last_call or (None, now)
        recall = math.exp(-abs(now.stamp_s - then.stamp_s) / self._settings.call_memory_s) * self._left_after(then, now)
        posterior = self._inference.posterior(evidence, earlier, recall)
        self._last_call = posterior, now
        return self._bearing(posterior, evidence)

    def _remembered(self, evidence: Evidence | None, start_s: float, end_s: float) -> Bearing | None:
        """Its bearing, with the evidence kept in case the sound turns out to be a call."""
        if evidence is None or self._own_noise.was_at(self._beams.place_rad(evidence), start_s):
            return None
        bearing = self._bearing(self._inference.posterior(evidence), evidence)
        self._given = dict([*self._given.items(), (bearing, (evidence, self._headings.at(end_s)))][-_GIVEN_KEPT:])
        return bearing

    def _placed(self, evidence: Evidence) -> Bearing:
        return self._inference.bearing(self._inference.posterior(evidence), evidence)

    def _new_onsets(self) -> Onsets:
        settings = self._settings
        bins = len(self._window.frequencies_hz)
        return Onsets(bins, _FRAMES_A_CHUNK, settings.echo_decay, settings.over_floor, settings.over_echo)

    def _leave_out(self, faults: Faults) -> None:
        self._faults = faults
        good = [number for number in range(len(self.array.microphones_m)) if number not in faults]
        self._too_few = len(good) < 2 or np.ptp(self.array.positions_m[good, :2], axis=0).max() < _LEAST_WIDTH_M
        if not self._too_few and good != self._used:
            self._use(good, self._inference.prior)

    def _use(self, microphones: list[int], prior: Array) -> None:
        """Forgets what other microphones showed."""
        settings = self._settings
        frequencies_hz = self._window.frequencies_hz
        filterbank = gammatone_weights(frequencies_hz, settings.bands, settings.lowest_hz, settings.highest_hz)
        self._used = microphones
        self._beams = Beams(self.array, microphones, frequencies_hz, filterbank, settings.sharpness)
        self._inference = Inference(self._beams, prior)
        self._tracker = Tracker(self._inference, self._ids)
        self._history: deque[tuple[float, Evidence]] = deque(maxlen=round(KEPT_S / CHUNK_S))
        self._last_call = None
        self._given = {}
        self._own_noise = OwnNoise()

    def _bearing(self, posterior: Array, evidence: Evidence) -> Bearing:
        bearing = self._inference.bearing(posterior, evidence)
        return replace(bearing, world_rad=self._headings.odometer.in_odom(bearing.world_rad))

    def _map_what_has_a_heading(self) -> None:
        known_s = max(self._headings.latest_s, self._heard_until_s - _HEADING_WAIT_S)
        while self._waiting and not known_s < self._waiting[0].time_s <= self._heard_until_s:
            self._map(self._waiting.popleft())
            if self.on_mapped:
                self.on_mapped(self.mapped_until_s, self.posterior())

    def _map(self, moment: _Moment) -> None:
        now = self._headings.at(moment.time_s)
        before = self._heading or now
        self._heading = now
        self.mapped_until_s = moment.time_s + CHUNK_S / 2
        # A tone has one onset. While it lasts, it keeps what that onset showed from fading.
        elapsed_s = abs(now.stamp_s - before.stamp_s) if moment.tones is None else 0.0
        self._tracker.fade(math.exp(-elapsed_s / self._settings.memory_s) * self._left_after(before, now), elapsed_s)
        turned_rad = abs(now.yaw_rad - before.yaw_rad)
        if turned_rad > _STILL_RAD or abs(now.travelled_m - before.travelled_m) > _STILL_M:
            self._own_noise.on_motion(moment.time_s)
        if moment.faint:
            if moment.spectra[-1].any():
                self._faint.append(moment)
        else:
            # At the very start there is no floor yet, and the background itself looks like an onset.
            self._add(moment, moment.onsets, now, worth=1.0, may_be_new=before is not now)
        # Heard again from the same pose, a tone is the same measurement with the same echoes. A turn gives a new one.
        if moment.tones is not None and turned_rad > _STILL_RAD:
            weights = np.tile(moment.tones, (_FRAMES_A_CHUNK, 1))
            self._add(moment, weights, now, worth=_TONE_WEIGHT_A_RAD * turned_rad, may_be_new=False)

    def _add(self, moment: _Moment, weights: Array, heading: Heading, worth: float, may_be_new: bool) -> None:
        if self._blind:
            return
        evidence = Evidence.heard(worth * self._beams.sweep(moment.spectra, weights), heading.yaw_rad)
        if own := self._own_noise.claims(moment.time_s, self._beams.place_rad(evidence), evidence):
            for each in own[:-1]:
                self._tracker.forget(each)
        else:
            self._history.append((moment.time_s, evidence))
            self._tracker.add(evidence, may_be_new)

    def _swept(self, spectra: Array, weights: Array, time_s: float) -> Evidence:
        return Evidence.heard(self._beams.sweep(spectra, weights), self._headings.at(time_s).yaw_rad)

    def _left_after(self, before: Heading, now: Heading) -> float:
        return math.exp(-abs(now.travelled_m - before.travelled_m) / self._settings.memory_m)
