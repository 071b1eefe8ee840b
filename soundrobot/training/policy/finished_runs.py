"""What a policy's run leaves for others to start from: its weights, and where its lessons are."""

import os
import pickle
from pathlib import Path

import torch

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import validate
from soundrobot.training.optimization import save_atomically
from soundrobot.training.policy.policy_network import NetworkSettings, PolicyNetwork
from soundrobot.training.policy.policy_recipe import PolicyRecipe

WEIGHTS = "network.pt"
FORMAT_VERSION = 1


def save_run(
    network: PolicyNetwork, recipe: PolicyRecipe, lessons: list[Path], left_out: dict[str, int], work: Path
) -> None:
    """`left_out` has the fold kept for testing, for each sound that has folds."""
    state = {
        "format_version": FORMAT_VERSION,
        "robot": recipe.robot,
        "network": recipe.network.model_dump(),
        "parts": {name: part.state_dict() for name, part in network.named_children()},
        "left_out": left_out,
        "lessons": [os.path.relpath(file.resolve(), work.resolve()) for file in lessons],
    }
    save_atomically(state, work / WEIGHTS)


def begin_from(
    base: Path, recipe: PolicyRecipe, left_out: dict[str, int]
) -> tuple[PolicyRecipe, PolicyNetwork, list[Path]]:
    """The recipe with the base's sizes wherever it gives none, a network with the inherited parts, and the lessons."""
    file = base / WEIGHTS
    if not file.is_file():
        raise SoundrobotError(f"{base} is not a finished run of a policy: it has no {WEIGHTS}.")
    try:
        saved = torch.load(file, weights_only=True, map_location="cpu")
        version = saved["format_version"]
    except (pickle.UnpicklingError, RuntimeError, EOFError, KeyError, TypeError, IndexError) as error:
        raise SoundrobotError(f"{file} is not a checkpoint of a policy.") from error
    if version != FORMAT_VERSION:
        raise SoundrobotError(f"{file} has format {version}; this release reads format {FORMAT_VERSION}.")
    if saved["robot"] != recipe.robot:
        raise SoundrobotError(f"{file} is for the {saved['robot']}, and this recipe is for the {recipe.robot}.")
    if "sound" in recipe.inherited and any(
        saved["left_out"].get(name, fold) != fold for name, fold in left_out.items()
    ):
        raise SoundrobotError(f"{file} has heard this fold's test clips. Give its --fold, or do not inherit `sound`.")
    sizes = validate(NetworkSettings, saved["network"] | recipe.network.model_dump(exclude_unset=True), file)
    if "vision" in recipe.inherited and sizes.image.model_dump() != saved["network"]["image"]:
        raise SoundrobotError(f"{file} was trained on other images than `network.image` gives.")
    recipe = recipe.model_copy(update={"network": sizes})
    network = recipe.new_network()
    for name, part in network.named_children():
        if name in recipe.inherited:
            try:
                part.load_state_dict(saved["parts"][name])
            except (RuntimeError, KeyError) as error:
                raise SoundrobotError(
                    f"{file} has no {name} of the sizes in `network`. Give the base's sizes, or change `inherit`."
                ) from error
    lessons = [base.resolve() / name for name in saved["lessons"]] if "lessons" in recipe.inherited else []
    if missing := [path for path in lessons if not path.is_file()]:
        raise SoundrobotError(f"The base's lessons are gone: there is no {missing[0]}.")
    if recipe.imitation and not (lessons or recipe.imitation.moves_a_round):
        raise SoundrobotError(f"{base} has no lessons, so imitation.moves_a_round cannot be 0.")
    return recipe, network, lessons
