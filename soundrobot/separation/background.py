"""How the sound that is to be cancelled reaches the microphones, echoes and all."""

import numpy as np

from soundrobot.core.types import Array
from soundrobot.separation import spatial
from soundrobot.separation.spatial import TELLING_BINS, TINY, inner

_LOADING = 1e-4
_QUIET_SHARE = 0.1  # Frames this far below a bin's usual power are mostly other noise.
_FOREIGN = 4.0
_FITTING_STEPS = 3
_SPLITTING_STEPS = 3


class Background:
    """A covariance for each bin, in which loud and soft frames count alike (Tyler's estimator).

    A plain mean is ruled by a few loud syllables, and cancels the others far less.
    """

    def __init__(self, frames: Array, shares: Array | float = 1.0, steps: int = _FITTING_STEPS) -> None:
        """`shares`, as (bin, frame), says how much of the sound is the background's."""
        bins, microphones, _ = frames.shape
        self._sum = np.zeros((bins, microphones, microphones), np.complex64)
        self._usual = np.zeros((bins, 1), np.float32)
        self._refresh()
        for _ in range(steps):
            self.refit(frames, shares)

    def refit(self, frames: Array, shares: Array | float) -> None:
        self.learn(frames, kept=0.0, shares=shares)

    def learn(self, frames: Array, kept: float, shares: Array | float = 1.0) -> None:
        """`kept` is the share of the past that still counts."""
        whitened = self.whitened_power(frames)
        self._usual = kept * self._usual + (1 - kept) * (shares * whitened).mean(axis=1, keepdims=True)
        weights = shares / (whitened + _QUIET_SHARE * self._usual + TINY)
        self._sum = np.float32(kept) * self._sum + spatial.covariance(frames, weights)
        self._refresh()

    def likeness(self, arrivals: Array) -> Array:
        """For each of (source, microphone, bin), how much of the background comes that way: at most one."""
        waves = spatial.as_frames(arrivals)[TELLING_BINS]
        likeness: Array = inner(waves, self.covariance[TELLING_BINS] @ waves).mean(axis=0) / arrivals.shape[1]
        return likeness

    def whitened_power(self, frames: Array) -> Array:
        return np.maximum(inner(frames, self.inverse @ frames), 0)

    def along_and_across(self, frames: Array) -> tuple[Array, Array]:
        """Power in its strongest direction, and in each of the others. Whitened, so its own sound fills both alike."""
        along = spatial.power((self._principal @ frames)[:, 0])
        return along, np.maximum(self.whitened_power(frames) - along, 0) / (frames.shape[1] - 1)

    def log_likelihood(self, frames: Array) -> Array:
        """Of each frame's direction, whatever its level."""
        spread = np.linalg.slogdet(self.covariance)[1][:, None]
        likelihood: Array = -spread - frames.shape[1] * np.log(self.whitened_power(frames) + TINY)
        return likelihood

    def _refresh(self) -> None:
        microphones = self._sum.shape[1]
        loading = np.eye(microphones, dtype=np.float32) * np.float32(_LOADING / microphones)
        self.covariance: Array = spatial.with_unit_trace(spatial.with_unit_trace(self._sum) + loading)
        self.inverse: Array = np.linalg.inv(self.covariance)
        vector = spatial.towards_principal(self.covariance, spatial.strongest_column(self.covariance), steps=2)
        size = np.sqrt(inner(vector, self.covariance @ vector))[:, None]
        self._principal: Array = (vector / size).conj().swapaxes(1, 2)


def foreignness(frames: Array, whitened: Array) -> Array:
    """From zero to one. Whitening raises another source's power far more than the background's own."""
    foreign: Array = np.minimum(whitened / (inner(frames, frames) + TINY) / (frames.shape[1] * _FOREIGN), 1)
    return foreign


def two_backgrounds(frames: Array, first_shares: Array) -> tuple[Background, Background]:
    """Sorts the sound into two sources, from a rough guess. A talker sounds in many bins at once, which ties them."""
    first = Background(frames, first_shares, steps=1)
    second = Background(frames, 1 - first_shares, steps=1)
    for _ in range(_SPLITTING_STEPS):
        prior = np.clip(first_shares.mean(axis=0), 0.05, 0.95)
        odds = first.log_likelihood(frames) - second.log_likelihood(frames) + np.log(prior / (1 - prior))
        first_shares = 0.5 + 0.5 * np.tanh(odds / 2)
        first.refit(frames, first_shares**2)
        second.refit(frames, (1 - first_shares) ** 2)
    return first, second
