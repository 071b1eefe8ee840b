"""A policy that has learnt from reward, with no teacher, on unheard sounds."""

from collections.abc import Iterator

from soundrobot.bench.driving.paper import training_plots
from soundrobot.bench.driving.paper.sound_commands import from_concepts, unheard_calls
from soundrobot.bench.driving.paper.table_models import folder_for, recipe_for, trained
from soundrobot.bench.run import Run
from soundrobot.datasets.command_sets import load_command_set
from soundrobot.scoring.figures import Figure, rate


def measure(run: Run) -> Iterator[Figure]:
    recipe = recipe_for(run, "ppo")
    calls = unheard_calls(run, load_command_set("digits", run.data))
    work = folder_for(run, recipe)
    yield rate("Success after PPO alone", from_concepts(run, calls, {1: trained(run, recipe, work)}))
    training_plots.draw_curves({recipe: work}, "ppo", ("reward", "at_goal"), work / "curves.png")
