"""Runs a model of everyday sounds on one window of audio."""

from pathlib import Path

import numpy as np

from soundrobot.audio.features import LogMelSettings, log_mel
from soundrobot.audio.levels import strongest_channel
from soundrobot.core.models import ModelFolder
from soundrobot.core.settings import validate
from soundrobot.core.types import Array, samples_in
from soundrobot.recognition.sounds.familiarity import Familiarity

FRAME_S = 0.1
FRAME_SAMPLES = samples_in(FRAME_S)
WINDOW_FRAMES = 25
WINDOW_SAMPLES = WINDOW_FRAMES * FRAME_SAMPLES
SILENT_SHARE_OF_PEAK = 0.05  # A window of a labelled clip that stays under this does not show its class.


class EventModel:
    def __init__(self, name: str | Path = "events") -> None:
        folder = ModelFolder.find(name, "events")
        self.path = folder.path
        self.id = folder.id
        self.labels: tuple[str, ...] = tuple(folder.manifest["labels"])
        features = folder.manifest["features"]  # None for a model of raw samples
        self._features = validate(LogMelSettings, features, folder.path) if features else None
        self._session = folder.session(inputs=["heard"], outputs=["activations"])
        self.familiarity = Familiarity.read(folder.path)
        self._outputs = [each.name for each in self._session.get_outputs()]

    def activations(self, window: Array) -> Array:
        """Logits, as (frame, class), of `WINDOW_SAMPLES` with a column for each microphone.

        The last class is everything else: silence, speech and other sounds.
        """
        return self.outputs(window)["activations"]

    def features(self, window: Array) -> Array:
        """What the default model's head is given, as (frame, feature)."""
        return self.outputs(window)["features"]

    def outputs(self, window: Array) -> dict[str, Array]:
        heard = log_mel(window, self._features) if self._features else strongest_channel(window)
        batches = self._session.run(self._outputs, {"heard": heard[None]})
        return {name: batch[0] for name, batch in zip(self._outputs, batches, strict=True)}


def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Array = powers / powers.sum(axis=-1, keepdims=True)
    return shares
