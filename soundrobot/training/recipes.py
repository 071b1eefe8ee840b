"""Runs a recipe, from nothing to a model folder."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import read_yaml, validate
from soundrobot.training.export import Card, write_card


def train(name: str, data: Path | None, work: Path, out: Path, seed: int) -> None:
    """`work` keeps checkpoints. Run again with the same folder, and training carries on."""
    path = paths.find(name, "recipe", "config/recipes", ".yaml")
    values = read_yaml(path)
    kind = values.pop("kind", None)
    torch.manual_seed(seed)
    run: Callable[[], Card]
    if kind == "encoder":
        from soundrobot.training.encoder_training import EncoderRecipe, train_encoder

        if data is None:
            raise SoundrobotError("This recipe needs recordings: give --data FOLDER.")
        run = partial(train_encoder, validate(EncoderRecipe, values, path), data, work, out, seed)
    elif kind == "policy":
        from soundrobot.training.policy_training import PolicyRecipe, train_policy

        run = partial(train_policy, validate(PolicyRecipe, values, path), work, out, seed)
    else:
        raise SoundrobotError(f"{path}: `kind` must be encoder or policy.")
    _claim(work, f"{values}, seed {seed}")
    spent = work / "cpu_minutes.txt"
    try:
        card = run()
    finally:
        cpu_minutes = sum(os.times()[:4]) / 60 + (float(spent.read_bytes()) if spent.exists() else 0.0)
        spent.write_text(str(cpu_minutes), encoding="utf-8")
    command = f"soundrobot train {path.stem}{' --data DATA' if kind == 'encoder' else ''} --seed {seed}"
    write_card(out, card, command, seed, cpu_minutes)


def _claim(work: Path, description: str) -> None:
    """Checkpoints of other settings would be resumed, and the result passed off as this recipe's."""
    marker = work / "recipe.txt"
    work.mkdir(parents=True, exist_ok=True)
    if marker.exists() and marker.read_text(encoding="utf-8") != description:
        raise SoundrobotError(f"{work} holds a run with another recipe or seed. Choose another folder with --work.")
    marker.write_text(description, encoding="utf-8")
