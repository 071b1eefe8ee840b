"""A 4 by 5 m room with clutter, given the right command. In a quarter of the episodes the target is absent."""

from collections.abc import Iterator

import numpy as np

from soundrobot.bench.driving.course import Course
from soundrobot.bench.run import Run
from soundrobot.bodies.base import SHAPES
from soundrobot.core.commands import Command
from soundrobot.core.progress import progress
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim.episodes import run_typed
from soundrobot.sim.scenery import layouts
from soundrobot.sim.worlds.base import World
from soundrobot.sim.worlds.stage import Stage

_LIMIT_S = 40.0
_FARTHEST_M = 2.5
_SHUFFLE_M = 0.2  # Enough to make room for a turn, and no approach


def measure(run: Run) -> Iterator[Figure]:
    course = Course(run.settings)
    found = []
    reported = []
    collisions = []
    for number in progress(range(max(run.count or 200, 4)), "Driving"):
        rng = run.rng(number)
        target = SHAPES[number // 4 % len(SHAPES)]
        absent = number % 4 == 3
        while True:
            layout = layouts.room(rng, (4.0, 5.0))
            simulation, agent = course.episode(layout.without(target) if absent else layout, rng)
            if absent or _in_sight(simulation.world, target):
                break
        result, trial = run_typed(simulation, agent, Command("go_to", (target,)), _LIMIT_S)
        if absent:
            stayed = layout.robot.step_to(simulation.world.pose).range_m < _SHUFFLE_M and not trial.collisions
            reported.append(result.outcome == "not_found" and stayed)
        else:
            found.append(trial.reached == target)
        collisions.append(trial.collisions > 0)
    yield rate("Success in a room", found + reported)
    yield rate("With the target there", found)
    yield rate("With the target absent", reported)
    yield rate("Episodes with a collision", collisions)


def _in_sight(world: Stage, target: str) -> bool:
    assert isinstance(world, World)
    offset = next(world.pose.step_to(thing.pose) for thing in world.layout.things if thing.name == target)
    across_it = offset.bearing_rad + np.array([-0.04, 0, 0.04]) / offset.range_m
    return offset.range_m <= _FARTHEST_M and bool((world.cast(0.0, 0.05, across_it)[1] == target).all())
