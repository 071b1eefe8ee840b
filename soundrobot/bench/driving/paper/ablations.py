"""Table I of Robot Sound Interpretation: each loss and the attention taken away in turn, and a random walk."""

from collections.abc import Iterator
from typing import Any

import gymnasium

from soundrobot.bench.driving.paper import training_plots
from soundrobot.bench.driving.paper.sound_commands import EPISODES, from_concepts, unheard_calls
from soundrobot.bench.driving.paper.table_models import folder_for, is_kuka, recipe_for, trained
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.datasets.command_sets import load_command_set
from soundrobot.scoring.figures import Figure, rate

_FOR_BOTH: dict[str, dict[str, Any]] = {
    "everything": {},
    "no L_s": {"losses": {"sound": 0}},
    "no attention": {"network": {"sound": {"heads": 0}}},
}
_FOR_THE_TURTLEBOT = {"no L_o": {"losses": {"objects": 0}}, "no L_t": {"losses": {"target": 0}}}


def measure(run: Run) -> Iterator[Figure]:
    name = run.sounds or "digits"
    recipe = recipe_for(run, "ablation")
    sounds = load_command_set(name, run.data)
    works = {}
    calls = unheard_calls(run, sounds)
    for variant, changes in (_FOR_BOTH | ({} if is_kuka(run) else _FOR_THE_TURTLEBOT)).items():
        folders = {fold: folder_for(run, recipe) / f"{variant.replace(' ', '-')}-{fold}" for fold in sounds.folds}
        models = {fold: trained(run, recipe, work, fold, sounds=name, **changes) for fold, work in folders.items()}
        yield rate(f"With {variant}", from_concepts(run, calls, models))
        works[variant] = folders[sounds.folds[0]]
    training_plots.draw_curves(works, "imitation", ("policy",), folder_for(run, recipe) / "curves.png")
    yield rate("A random walk", _random_walks(run))


def _random_walks(run: Run) -> Iterator[bool]:
    with gymnasium.make(f"soundrobot.sim.environment:soundrobot/{'Kuka' if is_kuka(run) else 'TurtleBot'}-v0") as env:
        for number in progress(range(run.count or EPISODES), "Walking at random"):
            rng = run.rng(number)
            over = False
            env.reset(seed=int(rng.integers(2**31)))
            while not over:
                *_, over, info = env.step(rng.uniform(-1, 1, 2))
            yield bool(info["is_success"])
