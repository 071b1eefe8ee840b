"""A signal that is the same each time, such as a doorbell: its tones, and when each of them sounds."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from soundrobot.audio.framing import Window, mean_power
from soundrobot.audio.levels import runs_of
from soundrobot.audio.noise_floor import SILENCE
from soundrobot.core.settings import Settings
from soundrobot.core.types import SAMPLE_RATE, Array

WINDOW = Window(1024, frames_a_chunk=2)
FRAME_S = WINDOW.hop / SAMPLE_RATE
MARGIN_FRAMES = 12  # The quiet on each side is part of a pattern.
LEAST_FIT = 0.7
_LONGEST_FRAMES = 160
_LOWEST_BIN = 14
_HIGHEST_BIN = 480
_PITCH_TOLERANCE = 0.02
_NEIGHBOURS = np.r_[-10:-3, 4:11]
_OVER_NEIGHBOURS = 10.0
_MOST_TONES = 6
_FAINTEST_TONE = 0.06  # Of the strongest one's energy
_SOUNDING = 0.15  # Of an amplitude
_MOST_MISSING = 0.15
# Of all the power while they sound: the tones' share in a take, and in a room
_TONAL_SHARE = 0.3
_HEARD_SHARE = 0.1
_TAKES_TRIED = 8
_TAKES_KEPT = 3
_AGREEING_SHARE = 0.6


class Pattern(Settings):
    pitches_hz: tuple[float, ...]
    amplitudes: tuple[tuple[float, ...], ...]  # As (tone, frame), with the margins

    @classmethod
    def of(cls, powers: Array) -> "Pattern | None":
        """From the start of a take. None if it is not made of steady tones."""
        levels = powers[:, _LOWEST_BIN:].sum(axis=1)
        first = max(0, int(np.argmax(levels > _SOUNDING**2 * levels.max())) - MARGIN_FRAMES)
        powers = powers[first:][:_LONGEST_FRAMES]
        if not (pitches_hz := _tones_in(powers.sum(axis=0))):
            return None
        amplitudes = _amplitudes(powers, pitches_hz)
        if np.square(amplitudes).sum() <= _TONAL_SHARE * powers[:, _LOWEST_BIN:].sum():
            return None
        kept = amplitudes[:, : _sounding(amplitudes)[-1] + 1 + MARGIN_FRAMES] / amplitudes.max()
        return cls(pitches_hz=pitches_hz, amplitudes=kept.astype(float).round(3).tolist())

    @cached_property
    def sounding(self) -> tuple[int, ...]:
        return tuple(_sounding(np.array(self.amplitudes)).tolist())

    @property
    def frames(self) -> int:
        return len(self.amplitudes[0])

    @property
    def is_one_note(self) -> bool:
        starts = [np.argmax(tone > tone.max() / 2) for tone in np.array(self.amplitudes)]
        return len(runs_of(np.array(self.sounding), 1)) == 1 and bool(np.ptp(starts) * FRAME_S < 0.1)

    def shares_a_tone_with(self, other: "Pattern") -> bool:
        ratios = np.divide.outer(self.pitches_hz, other.pitches_hz)
        return bool((np.abs(ratios - 1) < 2 * _PITCH_TOLERANCE).any())

    def fits(self, powers: Array) -> Array:
        """Up to one, for each frame that it may begin at. Each tone is judged alone: a room makes some louder."""
        expected = np.array(self.amplitudes)
        amplitudes = _amplitudes(powers, self.pitches_hz)
        loudness = np.square(expected).sum(axis=0)
        tonal = np.correlate(np.square(amplitudes).sum(axis=0), loudness)
        stands_out = tonal > _HEARD_SHARE * np.correlate(powers[:, _LOWEST_BIN:].sum(axis=1), loudness)
        if not stands_out.any():
            return np.zeros(len(stands_out))
        heard = sliding_window_view(amplitudes, self.frames, axis=1)  # (tone, start, frame)
        expected = expected[:, None]
        correlations = (_standard(heard) * _standard(expected)).sum(axis=2)
        gains = (heard * expected).sum(axis=2, keepdims=True) / (np.square(expected).sum(axis=2, keepdims=True) + 1e-9)
        missing = (expected * (heard < _SOUNDING * gains * expected)).sum(axis=2) / (expected.sum(axis=2) + 1e-9)
        is_whole = missing.max(axis=0) < _MOST_MISSING
        fits: Array = (correlations.mean(axis=0) + correlations.min(axis=0)) / 2 * is_whole * stands_out
        return fits

    def best_fit(self, powers: Array) -> float:
        """Anywhere in a take."""
        return float(self.fits(np.pad(powers, [(MARGIN_FRAMES, self.frames), (0, 0)])).max())


def powers_of(take: Array) -> Array:
    """As (frame, bin), from (samples, channels)."""
    return mean_power(WINDOW.sliding(np.pad(take, [(len(WINDOW.taper), 0), (0, 0)])))


def common_patterns(takes: Mapping[str, Array]) -> tuple[tuple[Pattern, ...], set[str]]:
    """Those of a few takes, and the names of all that have them. None unless most takes are the same signal."""
    patterns = {name: each for name in list(takes)[:_TAKES_TRIED] if (each := Pattern.of(takes[name]))}
    found = [{name for name in takes if each.best_fit(takes[name]) >= LEAST_FIT} for each in patterns.values()]
    agreeing = max(found, key=len, default=set())
    if not agreeing or len(agreeing) < _AGREEING_SHARE * len(takes):
        return (), set()
    return tuple(each for name, each in patterns.items() if name in agreeing)[:_TAKES_KEPT], agreeing


def _tones_in(spectrum: Array) -> tuple[float, ...]:
    bins = np.arange(_LOWEST_BIN, _HIGHEST_BIN)
    is_peak = spectrum[bins] >= spectrum[bins[:, None] + np.arange(-3, 4)].max(axis=1)
    is_tone = spectrum[bins] > _OVER_NEIGHBOURS * np.median(spectrum[bins[:, None] + _NEIGHBOURS], axis=1)
    peaks = bins[is_peak & is_tone & (spectrum[bins] > _FAINTEST_TONE * spectrum[bins].max())]
    return tuple(WINDOW.frequencies_hz[peaks[np.argsort(-spectrum[peaks])][:_MOST_TONES]].tolist())


def _amplitudes(powers: Array, pitches_hz: tuple[float, ...]) -> Array:
    """As (tone, frame), less what a noise gives to the neighbouring pitches too."""
    tones = []
    for pitch_hz in pitches_hz:
        middle = round(pitch_hz / WINDOW.frequencies_hz[1])
        reach = max(1, round(_PITCH_TOLERANCE * middle))
        around = powers.take(middle + _NEIGHBOURS + reach * np.sign(_NEIGHBOURS), axis=1, mode="clip")
        noise = np.sort(around, axis=1)[:, len(_NEIGHBOURS) // 2]
        tones.append(powers[:, middle - reach : middle + reach + 1].max(axis=1) - _OVER_NEIGHBOURS * noise)
    amplitudes: Array = np.sqrt(np.maximum(tones, 0))
    return amplitudes


def _sounding(amplitudes: Array) -> Array:
    return np.flatnonzero(amplitudes.max(axis=0) > _SOUNDING * amplitudes.max())


def _standard(values: Array) -> Array:
    centred = values - values.mean(axis=-1, keepdims=True)
    standard: Array = centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + SILENCE)
    return standard
