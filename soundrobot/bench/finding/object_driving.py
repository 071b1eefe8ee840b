"""A furnished 4 by 5 m room with six scanned objects, one of them named. In a quarter of the episodes it is absent."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from soundrobot.bench.run import Run
from soundrobot.core.commands import Command
from soundrobot.core.poses import Pose
from soundrobot.core.progress import progress
from soundrobot.datasets.pictures import furniture, scanned_objects
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim.episodes import Episodes, tick
from soundrobot.sim.scenery import layouts
from soundrobot.sim.scenery.furnished import furnished_room, modelled
from soundrobot.sim.scenery.layouts import Layout, Thing
from soundrobot.sim.scenery.studio import Studio
from soundrobot.sim.success import trial_in
from soundrobot.teaching.scenes import with_objects

_LIMIT_S = 60.0
_FARTHEST_M = 2.5
_LOWEST_M = 0.1
_OTHERS_M = 0.16  # Which the lidar sees
_FLATTEST = 3.2  # Length to height. A spatula that the lidar could see would be 1.6 m long.
_PHOTOGRAPHS = 5
_PIECES = 5
_OTHERS = 5
_ONLY_STOP = json.dumps({"sounds": {"stop": {"words": ["stop"], "command": "stop"}}})


def measure(run: Run) -> Iterator[Figure]:
    scans = [modelled(name, path) for name, path in scanned_objects(run.data, "test").items()]
    scans = [thing for thing in scans if max(thing.size_m) < _FLATTEST * thing.size_m[2]]
    pieces = [modelled(layouts.FURNISHING, path) for path in furniture(run.data)]
    count = max(run.count or 200, 4)
    reached = []
    false_arrivals = []
    contacts = []
    for first, scan in enumerate(progress(scans[:count], "Driving")):
        target = replace(_at_height(scan, max(_LOWEST_M, scan.size_m[2])), name="target")
        others = [_at_height(other, _OTHERS_M) for other in scans if other is not scan]
        with Studio() as studio:
            photos = list(studio.photographs(target, _PHOTOGRAPHS, run.rng(count + first)))
        taught = with_objects(run.settings.model_copy(update={"vocabulary": _ONLY_STOP}), {target.name: photos})
        with Episodes(run.settings.model_copy(update={"vocabulary": json.dumps(taught.values())})) as episodes:
            for number in range(first, count, len(scans)):
                absent = (first + number // len(scans)) % 4 == 3
                rng = run.rng(number)
                layout = _layout(pieces, others, None if absent else target, rng)
                arrived, at, touched = _drive(episodes, layout, target.name, rng)
                reached += [] if absent else [at == target.name and not touched]
                false_arrivals.append(arrived and (absent or at != target.name))
                contacts.append(touched)
    yield rate("Reached", reached)
    yield rate("False arrivals", false_arrivals)
    yield rate("Episodes with a contact", contacts)


def _drive(episodes: Episodes, layout: Layout, name: str, rng: np.random.Generator) -> tuple[bool, str | None, bool]:
    """Whether it said that it had arrived, where it truly was, and whether it touched anything"""
    simulation, agent = episodes.episode(layout, rng)
    trial = trial_in(simulation.world, _LIMIT_S)
    assert trial
    agent.on_command(Command("go_to", (name,)))
    outcomes: list[str] = []
    while not (trial.over or (outcomes and trial.decided)):
        outcomes += [result.outcome for result in tick(simulation, agent)[1].results]
        trial.observe()
    return outcomes == ["done"], trial.reached, trial.collisions > 0


def _layout(pieces: list[Thing], others: list[Thing], target: Thing | None, rng: np.random.Generator) -> Layout:
    objects = [others[each] for each in rng.permutation(len(others))[:_OTHERS]] + ([target] if target else [])
    layout = furnished_room([pieces[each] for each in rng.permutation(len(pieces))[:_PIECES]], objects, rng)
    while target and not _in_sight(layout):
        layout = layouts.anywhere(layout, rng)
    return layout


def _in_sight(layout: Layout) -> bool:
    """Whether the last thing is near enough, with no other on the line to its middle"""
    *others, target = layout.things
    offset = layout.robot.step_to(target.pose)
    line = layout.robot.then(Pose(yaw_rad=offset.bearing_rad)).to_world(np.linspace(0, offset.range_m, 100))
    along_it = ((thing.pose.from_world(line), thing.size_m) for thing in others)
    hidden = any(((2 * abs(each.real) < size[0]) & (2 * abs(each.imag) < size[1])).any() for each, size in along_it)
    return offset.range_m <= _FARTHEST_M and not hidden


def _at_height(thing: Thing, height_m: float) -> Thing:
    return replace(thing, size_m=tuple((np.array(thing.size_m) * height_m / thing.size_m[2]).tolist()))
