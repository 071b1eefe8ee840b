"""Levels of whole clips, and of live audio."""

from collections import deque

import numpy as np

from soundrobot.core.types import SAMPLE_RATE, Array, samples_in

_FRAME = samples_in(0.01)
_BLOCKS = 60  # Three seconds
_RECENT_BLOCKS = 10
_CLIPPED = 0.999
_SILENCE_DB = -140.0


def frame_powers(clip: Array) -> Array:
    """Mean power of each 10 ms."""
    padded = np.pad(clip, (0, -len(clip) % _FRAME))
    powers: Array = np.square(padded.reshape(-1, _FRAME)).mean(axis=1)
    return powers


def loud_span(clip: Array, within_db: float = 25.0) -> slice:
    """From the first to the last 10 ms that come within `within_db` of the loudest."""
    powers = frame_powers(clip)
    loud = np.flatnonzero(powers >= powers.max() * 10 ** (-within_db / 10))
    return slice(int(loud[0]) * _FRAME, min(len(clip), (int(loud[-1]) + 1) * _FRAME))


def audible_spans(clip: Array, faintest_power: float, longest_pause_s: float) -> list[slice]:
    """The stretches that reach that power, joined across short pauses."""
    loud = np.flatnonzero(frame_powers(clip) >= faintest_power)
    runs = runs_of(loud, samples_in(longest_pause_s) / _FRAME)
    return [slice(int(run[0]) * _FRAME, min(len(clip), (int(run[-1]) + 1) * _FRAME)) for run in runs]


def runs_of(numbers: Array, widest_step: float) -> list[Array]:
    """Splits rising numbers wherever they jump by more."""
    return [run for run in np.split(numbers, np.flatnonzero(np.diff(numbers) > widest_step) + 1) if len(run)]


def strongest_channel(samples: Array) -> Array:
    """Adding the channels would cancel some frequencies."""
    channel: Array = samples[:, samples.std(axis=0).argmax()]
    return channel


def rms(samples: Array) -> float:
    return float(np.sqrt(np.mean(np.square(samples)))) + 1e-12


def noise_at(noise: Array, snr_db: float, signal_rms: float) -> Array:
    """Scales `noise` to lie `snr_db` below a signal."""
    scaled: Array = noise * (signal_rms / rms(noise) * 10 ** (-snr_db / 20))
    return scaled


def pink(spectra: Array) -> Array:
    """From white spectra, as (bin, channel), to pink samples."""
    frequencies_hz = np.linspace(0, SAMPLE_RATE / 2, len(spectra))
    return np.fft.irfft(spectra / np.sqrt(np.maximum(frequencies_hz, 100))[:, None], axis=0)


class Meter:
    """What each microphone is receiving, for someone who wonders why nothing is heard.

    Levels are in dB from full scale, with no DC. Every figure has one value for each channel.
    """

    def __init__(self, start_db: float) -> None:
        self._start_db = start_db
        self._blocks: deque[tuple[Array, Array]] = deque(maxlen=_BLOCKS)

    def update(self, samples: Array) -> None:
        channels = np.ascontiguousarray(samples.T)
        self._blocks.append((channels.var(axis=1), (np.abs(channels) > _CLIPPED).sum(axis=1) / len(samples)))

    def readings(self, blocks: int = _RECENT_BLOCKS) -> dict[str, list[float]]:
        """The level is the highest of the last `blocks`."""
        if not self._blocks:
            return {}
        powers, clipped = np.array(self._blocks.copy()).swapaxes(0, 1)
        levels_db = 10 * np.log10(powers + 10 ** (_SILENCE_DB / 10))
        level_db = levels_db[-blocks:].max(axis=0)
        floor_db = np.sort(levels_db, axis=0)[len(levels_db) // 4]
        return {
            "level_db": level_db.round().tolist(),
            "noise_floor_db": floor_db.round().tolist(),
            "clipped_percent": (100 * clipped[-blocks:].mean(axis=0)).astype(float).round(2).tolist(),
            "over_trigger": (level_db > floor_db + self._start_db).tolist(),
        }
