"""Runs a trained policy."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from soundrobot.core.models import ModelFolder
from soundrobot.core.records import Concept
from soundrobot.core.settings import validate
from soundrobot.core.types import Array
from soundrobot.vision.images import ImageSettings, prepare_image


@dataclass(frozen=True)
class Decision:
    action: Array
    in_view: float
    arrived: float
    memory: Array


class Policy:
    def __init__(self, name: str | Path = "turtlebot") -> None:
        folder = ModelFolder.find(name, "policy")
        self._image = validate(ImageSettings, folder.manifest["image"], folder.path)
        self.id = folder.id
        self.concepts: dict[str, list[float]] = folder.manifest["concepts"]
        self._session = folder.session(inputs=["image", "state", "concept", "memory"], outputs=["action", "status"])
        self.blank_memory: Array = np.zeros(self._session.get_inputs()[-1].shape, np.float32)

    def decide(self, rgb: Array, state: Array, target: str | Concept, memory: Array) -> Decision:
        concept = target.values if isinstance(target, Concept) else self.concepts[target]
        inputs = {
            "image": prepare_image(rgb, self._image)[None],
            "state": state[None],
            "concept": np.array([concept], np.float32),
        }
        action, status, memory = self._session.run(None, {**inputs, "memory": memory})
        return Decision(action[0], float(status[0, 0]), float(status[0, 1]), memory)
