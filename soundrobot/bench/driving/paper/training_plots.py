"""The figures of Robot Sound Interpretation: training curves, and the concept vectors."""

import sys
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from soundrobot.core.outputs import written_whole
from soundrobot.core.paths import LOGS
from soundrobot.core.types import Array

_TITLES = {
    "policy": "Loss on the teacher's actions",
    "sound": "L_s",
    "reward": "Reward an episode",
    "at_goal": "Share of episodes that end at the goal",
}
_STEPS = {"imitation": "Updates", "ppo": "Rounds of episodes"}
_SMOOTHED_POINTS = 9


def draw_curves(runs: Mapping[str, Path], stage: str, quantities: tuple[str, ...], path: Path) -> None:
    figure = Figure((5 * len(quantities), 3.4), layout="constrained")
    panels = figure.subplots(1, len(quantities), squeeze=False)[0]
    for name, work in runs.items():
        logged = EventAccumulator(str(work / LOGS / stage)).Reload()
        for panel, quantity in zip(panels, quantities, strict=True):
            points = np.array([(each.step, each.value) for each in logged.Scalars(quantity)])
            window = np.ones(min(_SMOOTHED_POINTS, len(points)))
            panel.plot(*(np.convolve(axis, window / len(window), "valid") for axis in points.T), label=name)
            panel.set(title=_TITLES[quantity], xlabel=_STEPS[stage])
    panels[0].legend(frameon=False)
    _save(figure, path)


def draw_concepts(concepts: Mapping[str, Array], path: Path) -> None:
    """Each sound's concepts, along the two directions in which all of them differ most."""
    everything = np.concatenate(list(concepts.values()))
    middle = everything.mean(axis=0)
    directions = np.linalg.svd(everything - middle, full_matrices=False)[2][:2]
    figure = Figure((5.6, 3.8), layout="constrained")
    panel = figure.subplots()
    for (name, values), marker in zip(concepts.items(), "oxoxoo", strict=False):
        first, second = directions @ (values - middle).T
        panel.scatter(first, second, s=16, alpha=0.6, marker=marker, label=name)
    panel.set(title="Concepts of unheard clips", xlabel="First principal component", ylabel="Second")
    figure.legend(loc="outside right center", frameon=False)
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    with written_whole(path) as draft:
        figure.savefig(draft, dpi=90)
    print(f"Drew {path}", file=sys.stderr)
