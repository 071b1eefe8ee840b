"""Table II of Robot Sound Interpretation: every sound set, on one robot."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from soundrobot.bench.driving.course import Course
from soundrobot.bench.driving.paper import training_plots
from soundrobot.bench.driving.paper.own_recognizer import named_right
from soundrobot.bench.driving.paper.sound_commands import EPISODES, from_concepts, recordings_concepts, unheard_calls
from soundrobot.bench.driving.paper.table_models import cpu_minutes, folder_for, recipe_for, trained
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.datasets.command_sets import load_command_set
from soundrobot.scoring.figures import Figure, rate

_SETS = ("digits", "things", "notes", "urban", "mix")
_FEWER_UPDATES = 500  # A third, as the paper's TurtleBot has for the same change


def measure(run: Run) -> Iterator[Figure]:
    names = (run.sounds,) if run.sounds else _SETS
    recipe = recipe_for(run, "new-sounds")
    sets = {name: load_command_set(name, run.data) for name in names}
    calls = {name: unheard_calls(run, sounds) for name, sounds in sets.items()}
    folder = folder_for(run, recipe)
    with Course(run.settings) as course:
        reached = [course.attempt(run, number)[0] for number in progress(range(run.count or EPISODES), "Going")]
    yield rate("The shipped policy, given the right command", reached)
    curves = {}
    for name, sounds in sets.items():
        works = {fold: folder / f"{Path(name).name}-{fold}" for fold in sounds.folds}
        models = {fold: trained(run, recipe, work, fold, sounds=name) for fold, work in works.items()}
        yield rate(f"{name}, the paper's interpreter", from_concepts(run, calls[name], models))
        # With the right name, an episode is the one above. With a wrong one, it has failed.
        named = named_right(run, sounds, calls[name], folder_for(run, "taught") / Path(name).name)
        yield rate(
            f"{name}, the product's recognizer by forced choice, then the shipped policy",
            np.logical_and(named, reached).tolist(),
        )
        curves[name] = works[sounds.folds[0]]
        if name == "mix":
            first = models[sounds.folds[0]]
            training_plots.draw_concepts(recordings_concepts(sounds, sounds.folds[0], first), folder / "concepts.png")
            adapted = {fold: _adapted(run, recipe, folder, fold) for fold in sounds.folds}
            yield rate("things → mix, the paper's interpreter", from_concepts(run, calls[name], adapted))
            for cost, some in (("things → mix", adapted), ("mix from nothing", models)):
                minutes = float(np.mean([cpu_minutes(model) for model in some.values()]))
                yield Figure(f"Training {cost}", round(60 * minutes), " s of one core", len(some))
            curves["things → mix"] = adapted[sounds.folds[0]].parent
    training_plots.draw_curves(curves, "imitation", ("policy", "sound"), folder / "curves.png")


def _adapted(run: Run, recipe: str, folder: Path, fold: int) -> Path:
    base = trained(run, recipe, folder / "things-1", 1, sounds="things").parent
    inherit = ["vision", "controller", "sound", "lessons"]
    imitation = {"updates_a_round": _FEWER_UPDATES}
    work = folder / f"things-mix-{fold}"
    return trained(run, recipe, work, fold, sounds="mix", base=str(base), inherit=inherit, imitation=imitation)
