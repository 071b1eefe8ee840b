"""The policy alone in the arena, given the right command."""

from collections.abc import Iterator

from soundrobot.bench.driving import Course
from soundrobot.bench.run import Run
from soundrobot.core.commands import SHAPES, Command
from soundrobot.core.progress import progress
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim import layouts
from soundrobot.sim.episodes import run_typed
from soundrobot.sim.success import EPISODE_S


def measure(run: Run) -> Iterator[Figure]:
    course, successes, collisions = Course(run.settings), [], []
    for number in progress(range(run.count or 1000), "Driving"):
        rng, target = run.rng(number), SHAPES[number % len(SHAPES)]
        _, trial = run_typed(*course.episode(layouts.arena(rng), rng), Command("go_to", (target,)), EPISODE_S)
        successes.append(trial.reached == target)
        collisions.append(trial.collisions > 0)
    yield rate("Success, given the right command", successes)
    yield rate("Episodes with a collision", collisions)
