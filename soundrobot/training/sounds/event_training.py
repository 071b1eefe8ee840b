"""Trains the default model of everyday sounds, frame by frame, on scenes that are made from labelled clips."""

from pathlib import Path

import numpy as np
import torch
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from soundrobot.audio.features import LogMelSettings, log_mel
from soundrobot.audio.files import read_mono
from soundrobot.core.progress import progress
from soundrobot.core.settings import Settings
from soundrobot.datasets.event_sets import EventSet, load_event_set
from soundrobot.recognition.sounds.event_model import EventModel
from soundrobot.training.export import Card, export_events, sounds_card
from soundrobot.training.optimization import Optimization, mixed_precision, save_atomically
from soundrobot.training.sounds.event_network import BASE_MODEL, EventHead, FrozenLayers
from soundrobot.training.sounds.event_windows import OTHER, EventWindows
from soundrobot.training.sounds.familiar_events import store_familiar_events
from soundrobot.training.sounds.other_sounds import store_other_sounds

_NO_FOLD = -1
_WINDOWS_A_FILE = 2000
_WINDOWS_A_PASS = 20
_EVENTS_IN_A_WINDOW = (0.36, 0.52, 0.12)  # The chances of none, one and two


class EventRecipe(Settings):
    sounds: str = "esc10"
    windows: PositiveInt
    steps: PositiveInt
    other_sounds: PositiveInt = 1200  # Stored with the model, to teach against
    layers: int = Field(default=2, ge=0, le=4)
    width: int = Field(default=192, gt=0, multiple_of=4)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    noise: float = Field(default=0.6, ge=0)
    batch_size: int = Field(default=48, ge=2)
    learning_rate: PositiveFloat = 2e-3
    features: LogMelSettings = LogMelSettings()


def train_events(recipe: EventRecipe, data: Path, fold: int | None, work: Path, out: Path, seed: int) -> Card:
    sounds = load_event_set(recipe.sounds, data)
    fold = sounds.folds[-1] if fold is None else fold
    clips, _ = sounds.split(fold)
    frozen = FrozenLayers(recipe.layers)
    features, classes, folds = _examples(recipe, sounds, frozen, data, work, seed)
    allowed = torch.nonzero(folds != fold)[:, 0]
    head = EventHead(features.shape[2], recipe.width, len(sounds.labels) + 1, recipe.dropout, recipe.noise)
    optimization = Optimization(head, [(head, recipe.learning_rate)], recipe.steps, work / f"fold-{fold}.pt")
    for _ in optimization:
        batch = allowed[torch.randint(len(allowed), (recipe.batch_size,))]
        with mixed_precision():
            logits = head(features[batch].float())
        optimization.descend(_loss(logits, classes[batch]))
    export_events(_Whole(frozen, head), recipe.features, sounds.labels, out)
    model = EventModel(out)
    store_other_sounds(model, clips, EventWindows(data, np.random.default_rng(seed)), recipe.other_sounds)
    # The later layers were trained for speech, and make other sounds more alike than the stem does.
    store_familiar_events(model, clips, EventWindows(data, np.random.default_rng(seed)), frozen.stem_features, seed)
    summary = f"Marks everyday sounds. It is a head on the first layers of `{BASE_MODEL}` (Radford et al., MIT)."
    return sounds_card(summary, sounds.credit, fold, with_others=True)


class _Whole(nn.Module):
    def __init__(self, frozen: FrozenLayers, head: EventHead) -> None:
        super().__init__()
        self.frozen = frozen
        self.head = head

    def forward(self, log_mel: Tensor) -> tuple[Tensor, Tensor]:
        features = self.frozen(log_mel)
        return self.head(features), features


def _loss(logits: Tensor, classes: Tensor) -> Tensor:
    """Each frame's class, and the window's too, so that the mean over a window names a clip."""
    other = logits.shape[2] - 1
    frames = functional.one_hot(torch.where(classes == OTHER, other, classes), other + 1).float()
    present = frames[..., :other].sum(dim=1)
    window = present / present.sum(dim=1, keepdim=True).clamp(min=1)
    return functional.cross_entropy(logits.transpose(1, 2), frames.transpose(1, 2)) + 0.3 * functional.cross_entropy(
        logits[..., :other].mean(dim=1), window, label_smoothing=0.1
    )


def _examples(
    recipe: EventRecipe, sounds: EventSet, frozen: FrozenLayers, data: Path, work: Path, seed: int
) -> list[Tensor]:
    """Each window's features, classes and fold. Its clips are all of one fold, so that five models can share these."""
    files = {first: work / f"windows-{first}.pt" for first in range(0, recipe.windows, _WINDOWS_A_FILE)}
    if missing := {first: path for first, path in files.items() if not path.exists()}:
        maker = _ExampleMaker(recipe, sounds, frozen, data, np.random.default_rng([seed, min(missing)]))
        for first, path in progress(missing.items(), "Making scenes"):
            counts = range(first, min(first + _WINDOWS_A_FILE, recipe.windows), _WINDOWS_A_PASS)
            save_atomically(_joined([maker.make(_WINDOWS_A_PASS) for _ in counts]), path)
    return _joined([torch.load(path, weights_only=True) for path in files.values()])


def _joined(parts: list[list[Tensor]]) -> list[Tensor]:
    return [torch.cat(column) for column in zip(*parts, strict=True)]


class _ExampleMaker:
    def __init__(
        self, recipe: EventRecipe, sounds: EventSet, frozen: FrozenLayers, data: Path, rng: np.random.Generator
    ) -> None:
        self._features = recipe.features
        self._frozen = frozen
        self._rng = rng
        self._windows = EventWindows(data, rng)
        labels = sounds.labels
        self._recordings = [(read_mono(clip.path), labels.index(clip.label)) for clip in sounds.clips]
        self._folds = np.array([clip.fold for clip in sounds.clips])

    def make(self, count: int) -> list[Tensor]:
        rng = self._rng
        mels = []
        classes = []
        folds = []
        for events in rng.choice(len(_EVENTS_IN_A_WINDOW), count, p=_EVENTS_IN_A_WINDOW):
            folds.append(rng.choice(self._folds) if events else _NO_FOLD)
            chosen = rng.choice(np.flatnonzero(self._folds == folds[-1]), events) if events else []
            window, heard = self._windows.draw([self._recordings[number] for number in chosen])
            mels.append(log_mel(window, self._features))
            classes.append(heard)
        with mixed_precision():
            features = self._frozen(torch.from_numpy(np.stack(mels)))
        return [features.half(), torch.from_numpy(np.stack(classes)), torch.tensor(folds)]
