"""pyroomacoustics' direction finders, as peers."""

import numpy as np
import pyroomacoustics

from soundrobot.core.types import SAMPLE_RATE, Array

PEERS = ("SRP", "NormMUSIC")
_WINDOW = 512


class Peer:
    def __init__(self, name: str, positions_m: Array, azimuths_deg: Array, band_hz: tuple[float, float]) -> None:
        self._method = pyroomacoustics.doa.algorithms[name](
            positions_m[:, :2].T, SAMPLE_RATE, _WINDOW, azimuth=np.radians(azimuths_deg)
        )
        self._band_hz = list(band_hz)

    def azimuth_rad(self, samples: Array) -> float:
        frames = np.lib.stride_tricks.sliding_window_view(samples, _WINDOW, axis=0)[:: _WINDOW // 2]
        self._method.locate_sources(
            np.fft.rfft(frames * np.hanning(_WINDOW)).transpose(1, 2, 0), freq_range=self._band_hz
        )
        return float(self._method.grid.azimuth[self._method.grid.values.argmax()])

    def of_word(self, scene: Array, word: slice) -> float:
        """A peer has no trigger, so it is told where the word is."""
        return self.azimuth_rad(scene[word.start - _WINDOW : word.stop + _WINDOW])


def head_peer(name: str) -> Peer:
    """A peer knows no head, so it gets the free-field spacing that suits one, and only the front to choose from."""
    return Peer(name, np.array([[0, 0.12], [0, -0.12]]), np.arange(-90.0, 91), (300, 4000))


def array_peer(name: str, positions_m: Array) -> Peer:
    return Peer(name, positions_m, np.arange(360.0), (500, 4000))
