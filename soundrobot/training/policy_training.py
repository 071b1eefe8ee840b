"""Trains the TurtleBot's policy: first to see, then to drive."""

from pathlib import Path

import numpy as np
import torch

from soundrobot.control.images import prepare_image
from soundrobot.core.commands import SHAPES
from soundrobot.core.settings import Settings
from soundrobot.training.export import Card, export_network, write_manifest
from soundrobot.training.imitation import ImitationRecipe, fit_controller
from soundrobot.training.policy_network import CONCEPT_SIZE, NetworkSettings, PolicyNetwork
from soundrobot.training.vision_training import VisionRecipe, fit_vision


class PolicyRecipe(Settings):
    network: NetworkSettings = NetworkSettings()
    vision: VisionRecipe
    imitation: ImitationRecipe


def train_policy(recipe: PolicyRecipe, work: Path, out: Path, seed: int) -> Card:
    network, imitation = PolicyNetwork(recipe.network), recipe.imitation
    fit_vision(network.vision, recipe.network.image, recipe.vision, work, seed)
    fit_controller(network, recipe.network.image, imitation, work, seed)
    export_policy(network, recipe.network, out)
    moves = imitation.rounds * imitation.moves_a_round
    return Card(
        "Drives a TurtleBot3 Waffle Pi to a cube, sphere, cone or cylinder, by its camera. Trained only in simulation.",
        f"{recipe.vision.pictures:,} randomized PyBullet pictures, then {moves:,} moves labelled by a scripted "
        "teacher. Every texture is generated.",
        "Apache-2.0",
        "`soundrobot bench policy` and `bench rooms`; those of the shipped model are in `docs/results.md`.",
    )


def export_policy(network: PolicyNetwork, settings: NetworkSettings, out: Path) -> None:
    inputs = {
        "image": torch.from_numpy(prepare_image(np.zeros((2, 2, 3), np.uint8), settings.image))[None],
        "state": torch.zeros(1, 2),
        "concept": torch.zeros(1, CONCEPT_SIZE),
        "memory": torch.zeros(1, network.controller.memory_size),
    }
    export_network(network, inputs, ["action", "status", "next_memory"], out)
    concepts = network.controller.concepts.weight.detach().double().round(decimals=5).tolist()
    write_manifest(
        out, "policy", {"image": settings.image.model_dump(), "concepts": dict(zip(SHAPES, concepts, strict=True))}
    )
