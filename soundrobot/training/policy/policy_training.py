"""Trains a policy: first to see, then to move, by imitation or by reward."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

from soundrobot.bodies.body import load_body
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.models import INTERPRETER
from soundrobot.datasets.command_sets import CommandSet, load_command_set
from soundrobot.sim.scenery.photographs import Photographs
from soundrobot.training.export import Card, export_network, write_manifest
from soundrobot.training.optimization import best_device
from soundrobot.training.policy.episode_commands import EpisodeCommands, SoundCommands
from soundrobot.training.policy.finished_runs import FORMAT_VERSION, WEIGHTS, begin_from, save_run
from soundrobot.training.policy.imitation import Imitation, collecting_rounds
from soundrobot.training.policy.policy_network import PolicyNetwork
from soundrobot.training.policy.policy_recipe import PolicyRecipe
from soundrobot.training.policy.ppo import Ppo
from soundrobot.training.policy.sound_network import CONCEPT_SIZE
from soundrobot.training.vision.vision_training import fit_vision

_SUMMARIES = {
    "turtlebot": "Drives a TurtleBot3 Waffle Pi to a cube, sphere, cone or cylinder",
    "kuka": "Moves a Kuka iiwa's gripper over one of four identical blocks",
}


class PolicyTraining:
    """Every input is checked here, before any work. `finished_run` gives a base's folder, training it if need be."""

    def __init__(
        self, recipe: PolicyRecipe, data: Path | None, fold: int | None, seed: int, finished_run: Callable[[str], Path]
    ) -> None:
        self._sounds = None
        self._fold = 0
        if recipe.sounds:
            if data is None:
                raise SoundrobotError("This recipe needs recordings: give --data FOLDER.")
            self._sounds = load_command_set(recipe.sounds, data)
            self._fold = self._sounds.folds[-1] if fold is None else fold
            self._sounds.training(self._fold)
        elif fold is not None:
            raise SoundrobotError("--fold is for a recipe with `sounds`.")
        sounds = self._sounds
        self._left_out = dict.fromkeys(sorted(sounds.targets.keys() - sounds.words), self._fold) if sounds else {}
        if recipe.textures:
            Photographs.under(recipe.textures)
        base = finished_run(recipe.base) if recipe.base else None
        torch.manual_seed(seed)
        begun = begin_from(base, recipe, self._left_out) if base else (recipe, recipe.new_network(), [])
        self._recipe, self._network, self._lessons = begun
        weights = hashlib.sha256((base / WEIGHTS).read_bytes()).hexdigest()[:12] if base else None
        # All that a run depends on, beside its recipe and seed
        self.inputs = f"format {FORMAT_VERSION}, base {weights}, sounds {sounds and sounds.fingerprint} {self._fold}"

    def __call__(self, work: Path, out: Path, seed: int) -> Card:
        recipe = self._recipe
        network = self._network.to(best_device())
        lessons = self._lessons
        rng = np.random.default_rng(seed)
        commands = (
            SoundCommands(self._sounds, self._fold, recipe.sounds_a_batch, rng) if self._sounds else EpisodeCommands()
        )
        if recipe.vision:
            fit_vision(network.vision, recipe, recipe.vision, work, seed)
        for name, part in network.eval().named_children():
            part.requires_grad_(name not in recipe.frozen)
        if recipe.imitation:
            lessons = Imitation(network, commands, recipe, recipe.imitation).fit(lessons, work, seed)
        if recipe.ppo:
            Ppo(network, commands, recipe, recipe.ppo).fit(work, seed)
        save_run(network.cpu().eval(), recipe, lessons, self._left_out, work)
        export_policy(network, recipe, commands, self._sounds, out, self._fold)
        return self._card()

    def _card(self) -> Card:
        recipe = self._recipe
        sounds = self._sounds
        looks = f", textured from '{recipe.textures.name}'" if recipe.textures else ", with no photograph in them"
        stage = recipe.imitation
        moves = len(collecting_rounds(stage, self._lessons)) * stage.moves_a_round if stage else 0
        sources = [
            recipe.base and f"From `{Path(recipe.base).name}`, whose time is not counted: {', '.join(recipe.inherit)}",
            recipe.vision and f"{recipe.vision.pictures:,} PyBullet pictures{looks}",
            moves and f"{moves:,} moves labelled by a scripted teacher",
            recipe.ppo and f"{recipe.ppo.steps:,} steps of PPO",
            sounds and f"{', '.join(sounds.targets)}, from {sounds.credit}, without the clips kept for testing",
        ]
        return Card(
            f"{_SUMMARIES[recipe.robot]}, by its camera{' and the sound itself' * bool(sounds)}. "
            "Trained only in simulation.",
            "; ".join(str(source) for source in sources if source) + ".",
            "Apache-2.0, as far as the licence of its data allows." if sounds else "Apache-2.0",
            "`soundrobot bench policy` or `bench concepts`; those of the shipped models are in `docs/results.md`.",
        )


def export_policy(
    network: PolicyNetwork,
    recipe: PolicyRecipe,
    commands: EpisodeCommands,
    sounds: CommandSet | None,
    out: Path,
    fold: int = 0,
) -> None:
    image = recipe.network.image
    targets = load_body(recipe.robot).targets
    inputs = {
        "image": torch.zeros(1, *image.shape, dtype=torch.uint8),
        "state": torch.zeros(1, 2),
        "concept": torch.zeros(1, CONCEPT_SIZE),
        "memory": torch.zeros(1, network.controller.memory_size),
    }
    export_network(network, inputs, ["action", "status", "next_memory"], out)
    concepts = commands.usual_concepts(network).double().round(decimals=5).tolist()
    contents: dict[str, Any] = {"image": image.model_dump(), "concepts": dict(zip(targets, concepts, strict=True))}
    if sounds and network.sound:
        mfccs = torch.zeros(1, sounds.features.frames, sounds.features.bands)
        export_network(network.sound, {"mfccs": mfccs}, ["concept", "logits"], out, file=INTERPRETER)
        contents["interpreter"] = {
            "features": sounds.features.model_dump(),
            "sounds": {name: targets[target] for name, target in sounds.targets.items()},
            "fold": fold,
            "words": sorted(sounds.words),
            "names_them": recipe.losses.sound > 0,
        }
    write_manifest(out, "policy", contents)
