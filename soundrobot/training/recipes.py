"""Runs a recipe, from nothing to a model folder."""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import write_whole, written_whole
from soundrobot.core.settings import read_yaml, validate
from soundrobot.datasets.event_sets import load_event_set
from soundrobot.training.export import Card, was_made_by, write_card

SOUND_KINDS = ("events", "attentivenet")


def train(
    name: str,
    data: Path | None,
    work: Path,
    out: Path,
    seed: int,
    sounds: str | None = None,
    fold: int | None = None,
    changes: dict[str, Any] | None = None,
) -> None:
    """`work` keeps checkpoints. Run again with the same folder, and training carries on.

    `sounds` is another sound set, and `fold` the one of its folds to leave out. `changes` replace the recipe's keys.
    """
    values, path = read_recipe(name, sounds)
    values = _merged(values, changes or {})
    kind = values.pop("kind", None)
    if kind in ("encoder", "finder") and (sounds, fold) != (None, None):
        raise SoundrobotError(f"--sounds and --fold are not for the {kind}.")
    torch.manual_seed(seed)
    run, inputs = _trainer(kind, values, path, data, fold, seed)
    _claim(work, f"{values}, seed {seed}{inputs}")
    options = {
        "--data": None if kind == "policy" and not values.get("sounds") else "DATA",
        "--sounds": sounds and Path(sounds).name,
        "--fold": fold,
        "--seed": seed,
    }
    command = " ".join(
        [
            "soundrobot train",
            path.stem if path.is_relative_to(paths.shipped_root() / "config") else path.name,
            *(f"{option} {value}" for option, value in options.items() if value is not None),
        ]
    )
    if was_made_by(out, command):
        return
    spent = work / f"cpu_minutes{f'-{fold}' if fold and kind in SOUND_KINDS else ''}.txt"
    before_s = sum(os.times()[:4])
    out.parent.mkdir(parents=True, exist_ok=True)
    with written_whole(out) as draft:
        try:
            card = run(work, draft, seed)
        finally:
            cpu_minutes = (sum(os.times()[:4]) - before_s) / 60 + (float(spent.read_bytes()) if spent.exists() else 0.0)
            write_whole(spent, str(cpu_minutes))
        if changes:
            card = replace(card, summary=f"{card.summary} Its recipe was changed: {json.dumps(changes)}.")
        write_card(draft, card, command, seed, cpu_minutes)


def read_recipe(name: str, sounds: str | None = None) -> tuple[dict[str, Any], Path]:
    path = paths.find(name, "recipe", "config/recipes", ".yaml")
    return read_yaml(path) | ({"sounds": sounds} if sounds else {}), path


def work_folder(name: str, sounds: str | None = None) -> Path:
    return paths.RUNS / "-".join(Path(part).stem for part in (name, sounds) if part)


def finished_run(name: str, data: Path | None) -> Path:
    """The folder of a run, or that of a recipe's, which is trained first, with seed 0, if it has not been."""
    if paths.user_path(name).is_dir():
        return paths.user_path(name)
    _refuse_circles(name)
    train(name, data, work_folder(name), work_folder(name) / "model", 0)
    return work_folder(name)


def _refuse_circles(name: str) -> None:
    met = []
    while name and not paths.user_path(name).is_dir():
        values, path = read_recipe(name)
        if path in met or values.get("kind") != "policy":
            raise SoundrobotError(f"{path} cannot be a base: it is not a policy's recipe, or it starts from itself.")
        met.append(path)
        name = str(values.get("base") or "")


def _merged(values: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    nested = {key for key, change in changes.items() if isinstance(change, dict) and isinstance(values.get(key), dict)}
    return values | changes | {key: _merged(values[key], changes[key]) for key in sorted(nested)}


def _trainer(
    kind: object, values: dict[str, Any], path: Path, data: Path | None, fold: int | None, seed: int
) -> tuple[Callable[[Path, Path, int], Card], str]:
    """Each has slow imports of its own. Also gives a fingerprint of its inputs."""
    if kind == "policy":
        from soundrobot.training.policy.policy_recipe import PolicyRecipe
        from soundrobot.training.policy.policy_training import PolicyTraining

        recipe = validate(PolicyRecipe, values, path)
        training = PolicyTraining(recipe, data, fold, seed, partial(finished_run, data=data))
        return training, f", {training.inputs}"
    if kind not in ("encoder", "finder", *SOUND_KINDS):
        raise SoundrobotError(f"{path}: `kind` must be policy, finder, encoder, events or attentivenet.")
    if data is None:
        raise SoundrobotError("This recipe needs recordings: give --data FOLDER.")
    if kind == "finder":
        from soundrobot.training.vision.finder_training import FinderRecipe, train_finder

        return partial(train_finder, validate(FinderRecipe, values, path), data), ""
    if kind == "encoder":
        from soundrobot.training.speech.encoder_training import EncoderRecipe, train_encoder

        return partial(train_encoder, validate(EncoderRecipe, values, path), data), ""
    # Other clips give other folds, and an old model would then be scored on what it had trained on.
    clips = load_event_set(values.get("sounds", "esc10"), data).fingerprint
    if kind == "events":
        from soundrobot.training.sounds.event_training import EventRecipe, train_events

        return partial(train_events, validate(EventRecipe, values, path), data, fold), clips
    from soundrobot.training.sounds.attentive_training import AttentiveRecipe, train_attentive

    return partial(train_attentive, validate(AttentiveRecipe, values, path), data, fold), clips


def _claim(work: Path, description: str) -> None:
    """Checkpoints of other settings would be resumed, and the result passed off as this recipe's."""
    marker = work / "recipe.txt"
    work.mkdir(parents=True, exist_ok=True)
    if marker.exists() and marker.read_text(encoding="utf-8") != description:
        raise SoundrobotError(
            f"{work} holds a run with another recipe or seed, or other clips, base or format. "
            "Move it away, or train with --work."
        )
    write_whole(marker, description)
