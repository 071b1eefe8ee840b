"""The finders' networks. A quick spotter says where things may be, and a slow checker describes a few of them."""

import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from soundrobot.core.models import NETWORK, ModelFolder
from soundrobot.core.settings import Settings, validate
from soundrobot.core.types import Array
from soundrobot.vision.finder import Box
from soundrobot.vision.images import ImageSettings, prepare_image

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

CHECKER = "checker.onnx.gz"
SHAPE_HEAD = "shapes.onnx"
STATISTICS = "statistics.npz"
# The two halves of a policy
SIGHT = "sight.onnx"
CONTROLLER = "controller.onnx"

CELL_PIXELS = 16
_SPOTTED_PIXELS = 320 * 256
_CROP_PATCHES = 6
_CROP_PIXELS = 14 * _CROP_PATCHES
_CROP_MARGIN = 1.25
_SAME_THING = 0.25  # An overlap
_SAME_BOX = 0.55


class Thresholds(Settings):
    shape: float  # The sum of the spotter's, the checker's and the policy's log odds
    object: float  # A likeness
    close_share: float  # Of an object's usual likeness, which it must reach from close up
    colour_share: float  # Of a likeness
    common: float  # A photograph less like the others than this shows something else.


@dataclass(frozen=True)
class Spots:
    """One row for each cell of a picture."""

    features: Array
    logits: Array  # That any object is centred here, then that each shape is
    boxes: Array
    grid: tuple[int, int]  # Rows and columns

    def best(self, chances: Array, count: int, least: float) -> list[tuple[int, Box]]:
        """The likeliest cells that show different things. Cells that agree on a box average it."""
        chosen: list[tuple[int, Box]] = []
        left = chances.copy()
        while len(chosen) < count and left[cell := int(left.argmax())] > least:
            overlap = Box(*self.boxes[cell]).overlap(self.boxes)
            weights = left * (overlap > _SAME_BOX)
            weights[cell] = left[cell]
            chosen.append((cell, Box(*np.clip(weights @ self.boxes / weights.sum(), 0, 1).tolist())))
            left[(overlap > _SAME_THING) | (weights > 0)] = 0
        return chosen


class FinderModel:
    """Each part is loaded when it is first used."""

    def __init__(self, name: str | Path = "finder") -> None:
        self.folder = ModelFolder.find(name, "finder")
        # An object is learnt with the spotter, the statistics and one of the thresholds.
        learnt_with = (self.folder.path / STATISTICS).read_bytes() + str(self.folder.manifest["thresholds"]).encode()
        self.id = f"{self.folder.id}-{zlib.crc32(learnt_with):08x}"
        self.policy_id: str = self.folder.manifest["policy"]  # Of the policy that the controller is from
        self.thresholds = validate(Thresholds, self.folder.manifest["thresholds"], self.folder.path)
        self._image = validate(ImageSettings, self.folder.manifest["image"], self.folder.path)
        self._sessions: dict[str, InferenceSession] = {}

    @cached_property
    def statistics(self) -> dict[str, Array]:
        with np.load(self.folder.path / STATISTICS) as stored:
            return {name: values.astype(np.float32) for name, values in stored.items()}

    def session(self, file: str) -> "InferenceSession":
        if file not in self._sessions:
            self._sessions[file] = self.folder.session(file)
        return self._sessions[file]

    def run(self, file: str, **inputs: Array) -> list[Array]:
        outputs: list[Array] = self.session(file).run(None, inputs)
        return outputs

    def columns(self, rgb: Array) -> Array:
        """What the policy's own vision makes of each column. It knows the simulator well, and real rooms badly."""
        columns: Array = self.run(SIGHT, image=prepare_image(rgb, self._image)[None])[0][0]
        return columns

    @property
    def blank_memory(self) -> Array:
        return np.zeros(self.session(CONTROLLER).get_inputs()[-1].shape, np.float32)

    def control(self, columns: Array, state: Array, memory: Array) -> tuple[Array, Array]:
        """Toward what the columns show as the first shape: the action, and the new memory."""
        concept = np.array([self.folder.manifest["concept"]], np.float32)
        inputs = {"columns": columns[None], "state": state[None], "concept": concept, "memory": memory}
        action, _, memory = self.run(CONTROLLER, **inputs)
        return action[0], memory

    def spot(self, rgb: Array, columns: Array | None = None) -> Spots:
        picture = for_the_spotter(rgb)
        columns = self.columns(rgb) if columns is None else columns
        outputs = self.run(NETWORK, pictures=picture[None], columns=columns[None])
        features, logits, boxes = (output[0] for output in outputs)
        return Spots(features, logits, boxes, (picture.shape[0] // CELL_PIXELS, picture.shape[1] // CELL_PIXELS))

    def patches(self, rgb: Array) -> tuple[Array, Array]:
        tokens, salience = self.run(CHECKER, picture=rgb)
        return unit(tokens[1:]), salience

    def describe(self, rgb: Array, box: Box) -> Array:
        """The checker's view of the whole crop, and of its middle."""
        tokens, _ = self.run(CHECKER, picture=_crop(rgb, box))
        middle = tokens[1:].reshape(_CROP_PATCHES, _CROP_PATCHES, -1)[1:-1, 1:-1]
        weights = np.outer([1, 3, 3, 1], [1, 3, 3, 1]).astype(np.float32)
        return np.concatenate([unit(tokens[0]), unit(np.tensordot(weights, middle))])

    def signature(self, rgb: Array, box: Box) -> Array:
        """A unit vector that stays much the same while an object's size, light and surroundings change."""
        form = unit((self.describe(rgb, box) - self.statistics["mean"]) @ self.statistics["projection"])
        share = self.thresholds.colour_share
        return np.concatenate([(1 - share) ** 0.5 * form, share**0.5 * _colours(rgb, box)])


@cache
def load_finder_model(name: str = "finder") -> FinderModel:
    """With every part loaded now. In the middle of a task, that would take long enough to trip the watchdog."""
    model = FinderModel(name)
    for file in (NETWORK, CHECKER, SHAPE_HEAD, SIGHT, CONTROLLER):
        model.session(file)
    return model


def for_the_spotter(rgb: Array) -> Array:
    """As many pixels for any shape of picture, in sides that the spotter can halve five times."""
    shape = np.clip(rgb.shape[1] / rgb.shape[0], 1 / 3, 3)
    width, height = (32 * round((_SPOTTED_PIXELS * each) ** 0.5 / 32) for each in (shape, 1 / shape))
    return resized(rgb, width, height)


def resized(picture: Array, width: int, height: int) -> Array:
    shrinks = width < 0.8 * picture.shape[1]
    return cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def centred_cells(box: Box, grid: tuple[int, int]) -> Array:
    """The cells that answer for a box: those in its middle, or else the nearest."""
    rows, columns = ((np.arange(count) + 0.5) / count for count in grid)
    across = np.abs(columns - box.centre[0]) <= max(0.25 * box.width, 0.6 / grid[1])
    down = np.abs(rows - box.centre[1]) <= max(0.25 * box.height, 0.6 / grid[0])
    return np.outer(down, across).ravel()


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)
    return scaled


def sigmoid(logits: Array | float) -> Array:
    chances: Array = (1 + np.tanh(np.divide(logits, 2))) / 2
    return chances


def _crop(rgb: Array, box: Box) -> Array:
    height, width = rgb.shape[:2]
    side = max(8, round(_CROP_MARGIN * max(box.width * width, box.height * height)))
    centre = box.centre[0] * width - 0.5, box.centre[1] * height - 0.5
    return resized(cv2.getRectSubPix(rgb, (side, side), centre), _CROP_PIXELS, _CROP_PIXELS)


_CHROMAS = np.linspace(-0.6, 0.6, 7, dtype=np.float32)
_LEVELS = np.array([40, 125, 210], np.float32)


def _colours(rgb: Array, box: Box) -> Array:
    """A soft histogram of the box's middle. The checker was trained to care little for colour."""
    height, width = rgb.shape[:2]
    size = max(2, round(0.65 * box.width * width)), max(2, round(0.75 * box.height * height))
    middle = cv2.getRectSubPix(rgb, size, (box.centre[0] * width - 0.5, box.centre[1] * height - 0.5))
    red, green, blue = resized(middle, 12, 12).reshape(-1, 3, 1).astype(np.float32).transpose(1, 0, 2)
    level = np.maximum(np.maximum(red, green), blue)
    warm, yellow = (
        np.exp(-((np.clip(chroma / (level + 25), -0.6, 0.6) - _CHROMAS) ** 2) / 0.02)
        for chroma in (red - green, (red + green) / 2 - blue)
    )
    counts = np.einsum("pa,pb,pc->abc", warm, yellow, np.exp(-(((level - _LEVELS) / 90) ** 2)))
    return unit(np.sqrt(counts.ravel()))
