"""The models behind the tables of Robot Sound Interpretation. Each is trained once, under `runs/`."""

from pathlib import Path
from typing import Any

from soundrobot.bench.run import Run
from soundrobot.bodies.arm import Arm
from soundrobot.bodies.body import load_body
from soundrobot.core.paths import RUNS


def is_kuka(run: Run) -> bool:
    return isinstance(load_body(run.settings.robot), Arm)


def recipe_for(run: Run, name: str) -> str:
    return f"kuka-{name}" if is_kuka(run) else name


def folder_for(run: Run, name: str) -> Path:
    return RUNS / (f"{name}-seed-{run.seed}" if run.seed else name)


def trained(run: Run, recipe: str, work: Path, fold: int | None = None, **changes: Any) -> Path:
    """Trains it, unless `work` holds it already. Gives the model."""
    from soundrobot.training.recipes import train  # Needs an extra.

    train(recipe, run.data, work, work / "model", run.seed, fold=fold, changes=changes)
    return work / "model"


def cpu_minutes(model: Path) -> float:
    return float((model.parent / "cpu_minutes.txt").read_bytes())
