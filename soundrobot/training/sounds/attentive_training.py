"""Trains AttentiveNet or EnvNet from raw audio and clip labels alone."""

from pathlib import Path

import numpy as np
import soxr
import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from soundrobot.audio.files import read_mono
from soundrobot.core.progress import progress
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.datasets.event_sets import Clip, load_event_set
from soundrobot.recognition.sounds.event_model import SILENT_SHARE_OF_PEAK, WINDOW_FRAMES, WINDOW_SAMPLES
from soundrobot.training.export import Card, export_events, sounds_card
from soundrobot.training.optimization import Optimization, mixed_precision
from soundrobot.training.sounds.attentive_network import AttentiveNetwork, AttentiveSettings
from soundrobot.training.sounds.event_windows import EventWindows

_OVER_SILENCE = 1.5


class AttentiveRecipe(Settings):
    sounds: str = "esc10"
    epochs: PositiveInt
    network: AttentiveSettings = AttentiveSettings()
    batch_size: int = Field(default=32, ge=2)
    learning_rate: PositiveFloat = 3e-3
    sgd_drops: tuple[float, ...] = ()
    speed_octaves: float = Field(
        default=0.3, ge=0, le=1, description="Each crop is played up to this much faster or slower"
    )
    mixed_share: float = Field(default=0.7, ge=0, le=1, description="Of crops that are mixed with another")
    other_windows: int = Field(default=0, ge=0, description="Of speech and noise, as one more class")


def train_attentive(recipe: AttentiveRecipe, data: Path, fold: int | None, work: Path, out: Path, seed: int) -> Card:
    sounds = load_event_set(recipe.sounds, data)
    fold = sounds.folds[-1] if fold is None else fold
    clips, _ = sounds.split(fold)
    network = AttentiveNetwork(recipe.network, len(sounds.labels) + bool(recipe.other_windows))
    optimization = Optimization(
        network,
        [(network, recipe.learning_rate)],
        max(1, recipe.epochs * len(clips) // recipe.batch_size),
        work / f"fold-{fold}.pt",
        recipe.sgd_drops,
    )
    if not optimization.finished:
        crops = _Crops(recipe, clips, sounds.labels, data, np.random.default_rng([seed, optimization.step]))
        for _ in optimization:
            samples, targets = crops.draw()
            with mixed_precision():
                maps = network(samples)
            optimization.descend(functional.cross_entropy(maps.mean(dim=2), targets))
    export_events(_Streaming(network.eval(), bool(recipe.other_windows)), None, sounds.labels, out)
    name = "AttentiveNet (Bodini)" if recipe.network.attention else "EnvNet (Tokozume and Harada)"
    summary = f"Marks everyday sounds. It is {name}, trained from raw audio with no pretraining."
    return sounds_card(summary, sounds.credit, fold, with_others=bool(recipe.other_windows))


class _Streaming(nn.Module):
    """Gives what `EventModel` expects. With no class for other sounds, the paper's threshold stands in for one."""

    def __init__(self, network: AttentiveNetwork, knows_other: bool) -> None:
        super().__init__()
        self.network = network
        with torch.no_grad():
            self._threshold = (
                None if knows_other else _OVER_SILENCE * float(network(torch.zeros(1, WINDOW_SAMPLES)).max())
            )

    def forward(self, samples: Tensor) -> Tensor:
        maps = functional.interpolate(self.network(samples), WINDOW_FRAMES, mode="linear").transpose(1, 2)
        return maps if self._threshold is None else functional.pad(maps, (0, 1), value=self._threshold)


class _Crops:
    """Random windows of the clips. Two that are mixed share the label by their loudness (Tokozume et al.)."""

    def __init__(
        self, recipe: AttentiveRecipe, clips: list[Clip], labels: list[str], data: Path, rng: np.random.Generator
    ) -> None:
        self._recipe = recipe
        self._rng = rng
        recordings = [read_mono(clip.path) for clip in progress(clips, "Reading clips")]
        self._recordings = [np.pad(each / (np.abs(each).max() + 1e-9), WINDOW_SAMPLES // 2) for each in recordings]
        one_hot = np.eye(len(labels) + bool(recipe.other_windows), dtype=np.float32)
        self._targets = one_hot[[labels.index(clip.label) for clip in clips]]
        self._other = one_hot[-1]
        self._others: list[Array] = []
        if recipe.other_windows:
            windows = EventWindows(data, rng)
            self._others = [_levelled(windows.draw([])[0]) for _ in range(recipe.other_windows)]

    def draw(self) -> tuple[Tensor, Tensor]:
        samples, targets = zip(*(self._example() for _ in range(self._recipe.batch_size)), strict=True)
        return torch.from_numpy(np.stack(samples)), torch.from_numpy(np.stack(targets))

    def _example(self) -> tuple[Array, Array]:
        rng = self._rng
        if self._others and rng.random() < 0.75:
            other = self._others[rng.integers(len(self._others))]
            if rng.random() < 0.4:
                return other, self._other
            crop, target = self._crop()
            return crop + np.float32(10 ** -rng.uniform(0, 1.5)) * other, target
        (first, first_target) = self._crop()
        share = rng.random(dtype=np.float32)
        if rng.random() >= self._recipe.mixed_share:
            return first, first_target
        second, second_target = self._crop()
        return share * first + (1 - share) * second, share * first_target + (1 - share) * second_target

    def _crop(self) -> tuple[Array, Array]:
        rng = self._rng
        number = self._rng.integers(len(self._recordings))
        recording = self._recordings[number]
        for _ in range(20):
            speed = 2 ** (self._recipe.speed_octaves * rng.uniform(-1, 1))
            length = min(len(recording), round(WINDOW_SAMPLES * speed))
            crop = recording[rng.integers(len(recording) - length + 1) :][:length]
            if np.abs(crop).max() > SILENT_SHARE_OF_PEAK:
                break
        played = np.resize(soxr.resample(crop, length, WINDOW_SAMPLES, "QQ"), WINDOW_SAMPLES)
        return _levelled(played), self._targets[number]


def _levelled(window: Array) -> Array:
    """By its loudest tenth of a second."""
    levelled: Array = window / np.float32(window.reshape(WINDOW_FRAMES, -1).std(axis=1).max() + 1e-9)
    return levelled
