"""How much an utterance is like a few recordings."""

from pathlib import Path

import numpy as np

from soundrobot.audio.recent import excerpt
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.recognition.sounds.event_model import FRAME_S, WINDOW_FRAMES, EventModel
from soundrobot.recognition.utterance import CONTEXT_S, Utterance

OTHERS = "others.npz"


def likeness(vectors: Array, examples: Array) -> Array:
    """Halfway between the cosines with the examples' middle and with the nearest of them. All are unit vectors."""
    mixed: Array = (vectors @ unit(examples.mean(axis=0)) + (vectors @ examples.T).max(axis=-1)) / 2
    return mixed


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12)
    return scaled


def pooled_features(model: EventModel, utterance: Utterance) -> Array:
    """Frames count by their loudness, so the pauses and the background count for little."""
    window = excerpt(utterance.clip, utterance.lead_s - CONTEXT_S, WINDOW_FRAMES * FRAME_S)
    loudness = window.reshape(WINDOW_FRAMES, -1).std(axis=1) + 1e-12
    features: Array = loudness @ model.features(window) / loudness.sum()
    return features


class SoundSpace:
    """Places sounds that are not speech. The word encoder cannot: it was trained to make them all alike."""

    def __init__(self, model: EventModel) -> None:
        self._model = model
        self.id = model.id
        self._mean, self._projection, self.others, self.others_are_speech = _stored(model.path / OTHERS)
        spread = np.cov(self.others.T)
        self._discount = np.linalg.inv(spread + np.trace(spread) / len(spread) * np.eye(len(spread)))

    def direction(self, examples: Array) -> Array:
        """That which best parts them from other sounds: what many sounds share counts for little (Fisher)."""
        return unit(self._discount @ examples.mean(axis=0))

    def vector(self, utterance: Utterance) -> Array:
        return unit((pooled_features(self._model, utterance) - self._mean) @ self._projection)


def _stored(path: Path) -> list[Array]:
    if not path.is_file():
        raise SoundrobotError(f"{path.parent} cannot learn from recordings, as it has no {OTHERS}.")
    with np.load(path) as stored:
        return [stored[name].astype(np.float32) for name in ("mean", "projection", "vectors", "is_speech")]
