"""Gives each episode its command: a recording of a sound that names the target, or else the target's number."""

import numpy as np
import soxr
import torch
from torch import Tensor
from torch.nn import functional

from soundrobot.audio.features import DB_A_UNIT, cepstra, log_mel, loudness_of_stretches
from soundrobot.audio.files import read_mono
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets.command_sets import CommandSet
from soundrobot.training.policy.policy_network import PolicyNetwork
from soundrobot.training.policy.sound_network import TARGETS

_DRAWS_A_MEAN = 100


class EpisodeCommands:
    def draw(self, targets: Tensor) -> Tensor:
        return targets

    def interpret(self, network: PolicyNetwork, spoken: Tensor) -> Tensor:
        concepts: Tensor = network.controller.concepts(spoken)
        return concepts

    def with_loss(self, network: PolicyNetwork, spoken: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        """The concepts, and L_s."""
        return self.interpret(network, spoken), spoken.new_zeros((), dtype=torch.float32)

    @torch.no_grad()
    def usual_concepts(self, network: PolicyNetwork) -> Tensor:
        """For a command that comes as text."""
        targets = torch.arange(TARGETS).repeat_interleave(_DRAWS_A_MEAN)
        return self.interpret(network, self.draw(targets)).view(TARGETS, _DRAWS_A_MEAN, -1).mean(dim=1)


class SoundCommands(EpisodeCommands):
    """Recordings are few, so each one is varied. That is done on spectrograms, where it costs almost nothing."""

    def __init__(self, sounds: CommandSet, fold: int, batch_size: int, rng: np.random.Generator) -> None:
        self._sounds = sounds
        self._batch_size = batch_size
        self._rng = rng
        self._mels: dict[str, list[Array]] = {name: [] for name in sounds.targets}
        for each in progress(sounds.transposed(sounds.training(fold)), "Reading sounds"):
            clip = soxr.resample(read_mono(each.path), SAMPLE_RATE * each.speed, SAMPLE_RATE)
            self._mels[each.name].append(log_mel(clip, sounds.features))

    def draw(self, targets: Tensor) -> Tensor:
        rng = self._rng
        names = self._sounds.names
        choices = [self._mels[names[target][rng.integers(len(names[target]))]] for target in targets.tolist()]
        spoken = [
            cepstra(self._varied(mels[rng.integers(len(mels))]), self._sounds.features.frames) for mels in choices
        ]
        return torch.from_numpy(np.stack(spoken)).to(targets.device)

    def interpret(self, network: PolicyNetwork, spoken: Tensor) -> Tensor:
        assert network.sound is not None
        concepts: Tensor = network.sound(spoken)[0]
        return concepts

    def with_loss(self, network: PolicyNetwork, spoken: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        assert network.sound is not None
        more = torch.randint(TARGETS, (max(0, self._batch_size - len(spoken)),), device=spoken.device)
        concepts, logits = network.sound(torch.cat([spoken, self.draw(more)]) if len(more) else spoken)
        return concepts[: len(spoken)], functional.cross_entropy(
            logits, torch.cat([targets, more]), label_smoothing=0.05
        )

    def _varied(self, mel: Array) -> Array:
        rng = self._rng
        features = self._sounds.features
        power = 10 ** (self._warped(self._cut(mel)) * np.float32(DB_A_UNIT / 10))
        bands, frames = power.shape
        if rng.random() < 0.5:
            power = self._reverberant(power)
        power *= self._colouring(bands, rng.uniform(0, 7))
        if rng.random() < 0.6:
            noise = self._colouring(bands, 6) * np.linspace(1, 0.1, bands)[:, None] ** rng.uniform(0, 3)
            level = power.sum(axis=0).max() / noise.sum() * 10 ** (-rng.uniform(10, 45) / 10)
            power += level * noise * rng.gamma(3, 1 / 3, (bands, frames))
        decibels = np.maximum(10 * np.log10(power / power.max()), -features.range_db)
        varied: Array = mel.max() + decibels / DB_A_UNIT
        for axis, widest in ((0, 6), (1, 8)):
            if rng.random() < 0.4:
                start = rng.integers(varied.shape[axis])
                np.moveaxis(varied, axis, 0)[start : start + rng.integers(1, widest)] = varied.mean()
        return varied

    def _cut(self, mel: Array) -> Array:
        """One of its louder stretches, with more or less of the quiet at each end."""
        rng = self._rng
        frames = self._sounds.features.frames
        weights = loudness_of_stretches(mel, frames) ** 4
        mel = mel[:, rng.choice(len(weights), p=weights / weights.sum()) :][:, :frames]
        loud = np.flatnonzero(mel.max(axis=0) > mel.max() - 30 / DB_A_UNIT)
        if rng.random() < 0.4:
            return mel
        return mel[:, rng.integers(loud[0] + 1) : 1 + rng.integers(loud[-1], mel.shape[1])]

    def _warped(self, mel: Array) -> Array:
        """At another pace, and, unless pitch is what names it, from a larger or smaller source."""
        bands, frames = mel.shape
        slower, higher = np.exp(self._rng.uniform(-1, 1, 2) * [0.25, 0.0 if self._sounds.is_pitched else 0.12])
        frame_count = int(np.clip(round(frames * slower), 1, self._sounds.features.frames))
        stretched = _sampled(mel.T, np.linspace(0, frames - 1, frame_count)).T
        return _sampled(stretched, np.minimum(np.arange(bands) / higher, bands - 1))

    def _reverberant(self, power: Array) -> Array:
        rng = self._rng
        frame_s = self._sounds.features.hop_samples / SAMPLE_RATE
        lags = np.arange(power.shape[1]) - np.arange(power.shape[1])[:, None]
        tails = (lags > 0) * 10 ** (-6 * np.abs(lags) * frame_s / rng.uniform(0.15, 0.7))
        reverberant: Array = power + power @ tails * 10 ** (rng.uniform(-12, 6) / 10) / max(tails[0].sum(), 1e-3)
        return reverberant

    def _colouring(self, bands: int, spread_db: float) -> Array:
        gains_db = np.interp(np.arange(bands), np.linspace(0, bands - 1, 8), self._rng.normal(0, spread_db, 8))
        gains: Array = 10 ** (gains_db[:, None] / 10)
        return gains


def _sampled(rows: Array, places: Array) -> Array:
    below = places.astype(int)
    part = (places % 1)[:, None]
    sampled: Array = rows[below] * (1 - part) + rows[np.minimum(below + 1, len(rows) - 1)] * part
    return sampled
