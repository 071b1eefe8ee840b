"""Features for the networks. Training and the robot both call these."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from soundrobot.core.settings import Settings
from soundrobot.core.types import SAMPLE_RATE, Array

DB_A_UNIT = 40.0


class LogMelSettings(Settings):
    bands: int = 80
    window_samples: int = 400
    hop_samples: int = 160
    range_db: float = 70.0


class MfccSettings(LogMelSettings):
    bands: int = 40
    frames: int = 100


LONG_SOUNDS = MfccSettings(window_samples=800, hop_samples=640)  # Four seconds fit.


def mfcc(clip: Array, settings: MfccSettings) -> Array:
    """As (frames, coefficients). Of a longer clip, the loudest stretch."""
    mel = log_mel(clip, settings)
    return cepstra(mel[:, int(loudness_of_stretches(mel, settings.frames).argmax()) :], settings.frames)


def loudness_of_stretches(mel: Array, frames: int) -> Array:
    amplitudes = (10 ** (mel * DB_A_UNIT / 20)).sum(axis=0)
    return np.convolve(amplitudes, np.ones(min(frames, len(amplitudes))), "valid")


def cepstra(mel: Array, frames: int) -> Array:
    """Cut, or padded with zeros, to `frames`."""
    padded = np.zeros((frames, len(mel)), np.float32)
    padded[: mel.shape[1]] = mel[:, :frames].T @ _cosines(len(mel))
    return padded


@cache
def _cosines(bands: int) -> Array:
    cosines: Array = np.cos(np.pi / bands * np.outer(np.arange(bands) + 0.5, np.arange(bands))) * np.sqrt(2 / bands)
    return cosines.astype(np.float32)


def log_mel(clip: Array, settings: LogMelSettings) -> Array:
    """Whisper's spectrogram, as (bands, frames), but relative to the clip's peak so that level does not matter."""
    return under_peak(mel_power(clip, settings), settings)


def under_peak(power: Array, settings: LogMelSettings) -> Array:
    bels = np.log10(power + 1e-20)
    scaled: Array = (np.maximum(bels - bels.max(), -settings.range_db / 10) + 5) / (DB_A_UNIT / 10)
    return scaled.astype(np.float32)


def mel_power(clip: Array, settings: LogMelSettings) -> Array:
    """Channels add in power. Adding their samples would cancel some frequencies."""
    window, weights = _analysis(settings.bands, settings.window_samples)
    # Interleaved channels, or all their spectra at once, would take three times as long.
    channels = np.pad(np.ascontiguousarray(clip.reshape(len(clip), -1).T), [(0, 0), (len(window) // 2,) * 2], "reflect")
    frames = sliding_window_view(channels, len(window), axis=1)[:, : len(clip) : settings.hop_samples]
    power = np.zeros((frames.shape[1], weights.shape[1]), np.float32)
    for channel in frames:
        spectra = np.fft.rfft(channel * window)
        power += (spectra.real**2 + spectra.imag**2).astype(np.float32, copy=False)
    in_bands: Array = weights @ power.T
    return in_bands


@cache
def _analysis(bands: int, window_samples: int) -> tuple[Array, Array]:
    """A Hann window, and Slaney's mel filters: linear up to 1 kHz, which is mel 15, and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(SAMPLE_RATE / 2 / 1000) / step, bands + 2)
    edges_hz = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    bins_hz = np.fft.rfftfreq(window_samples, 1 / SAMPLE_RATE)
    triangles = [
        np.interp(bins_hz, edges, [0, 2 / (edges[2] - edges[0]), 0]) for edges in sliding_window_view(edges_hz, 3)
    ]
    return np.hanning(window_samples + 1)[:-1].astype(np.float32), np.array(triangles, np.float32)
