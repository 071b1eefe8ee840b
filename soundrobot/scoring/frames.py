"""Scores marked events: frame by frame as AttentiveNet's paper does, and event by event."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from soundrobot.core.types import Array
from soundrobot.scoring.figures import Figure
from soundrobot.scoring.labels import Truth

NOTHING = -1
_ONSET_WITHIN_S = 0.25


@dataclass(frozen=True)
class Confusion:
    name: str
    labels: list[str]
    percent: list[list[int]]  # Of each true class's frames

    def summary(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        width = max(map(len, self.labels))
        rows = (
            f"  {label:{width}}" + "".join(f"{share:4}" for share in row)
            for label, row in zip(self.labels, self.percent, strict=True)
        )
        return "\n".join([f"{self.name}: % of each true class, with the columns in the rows' order", *rows])


def frame_figures(name: str, true: Array, marked: Array) -> Iterator[Figure]:
    """Each is (scene, frame) of class numbers. A positive is a frame with any event, whatever its class."""
    is_true = true != NOTHING
    is_marked = marked != NOTHING
    everything = np.ones_like(is_true)
    shares = {
        "precision": (is_true & is_marked, is_marked),
        "accuracy": (is_true == is_marked, everything),
        "accuracy, with the class right too": (true == marked, everything),
        "true positives": (is_true & is_marked, everything),
        "false positives": (~is_true & is_marked, everything),
        "false negatives": (is_true & ~is_marked, everything),
        "true negatives": (~is_true & ~is_marked, everything),
    }
    for what, (counted, among) in shares.items():
        yield _ratio(f"{name}, {what}", 100 * counted.sum(axis=1), among.sum(axis=1), "%")


def confusion(name: str, true: Array, marked: Array, labels: list[str]) -> Confusion:
    counts = np.zeros((len(labels) + 1,) * 2)
    np.add.at(counts, (true, marked), 1)
    percent = np.rint(100 * counts / counts.sum(axis=1, keepdims=True).clip(1)).astype(int)
    return Confusion(name, [*labels, "nothing"], percent.tolist())


def event_f1(name: str, scenes: Sequence[tuple[list[Truth], list[Truth]]]) -> Figure:
    """Each scene is its true events and its marked ones. A second mark of one event is a false one."""
    right = [
        sum(
            any(mark.label == truth.label and abs(mark.start_s - truth.start_s) <= _ONSET_WITHIN_S for mark in marks)
            for truth in truths
        )
        for truths, marks in scenes
    ]
    return _ratio(name, 2 * np.array(right), np.array([len(truths) + len(marks) for truths, marks in scenes]), "")


def _ratio(name: str, counted: Array, among: Array, unit: str) -> Figure:
    """The frames of a scene are not independent, so the interval comes from drawing whole scenes again."""
    draws = np.random.default_rng(0).integers(len(counted), size=(400, len(counted)))
    low, high = np.quantile(counted[draws].sum(axis=1) / among[draws].sum(axis=1).clip(1), [0.025, 0.975])
    return Figure(name, round(float(counted.sum() / max(1, among.sum())), 3), unit, len(counted), (low, high))
