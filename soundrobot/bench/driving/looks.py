"""The policy in the arena, given the right command, with photographs that training never saw on every surface."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np

from soundrobot.bench.driving.course import Course
from soundrobot.bench.run import Run
from soundrobot.bodies.base import SHAPES, load_base
from soundrobot.core.progress import progress
from soundrobot.core.records import STILL, Velocity
from soundrobot.core.types import Array
from soundrobot.scoring.figures import Figure, rate
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.scenery.looks import Looks
from soundrobot.sim.scenery.photographs import Photographs
from soundrobot.sim.worlds.base import World

_CAMERA_LAG_TICKS = 2  # The wheels lag by one more.
_PHOTOGRAPHS = (
    *("brick.png", "grass.png", "gravel.png", "astronaut.png", "camera.png", "chelsea.png", "coffee.png", "coins.png"),
    *("ihc.png", "moon.png", "motorcycle_left.png", "page.png", "rocket.jpg", "retina.jpg"),
)


class LateWorld(World):
    """Its camera is a cheap one, and its loop is 150 ms slower."""

    def reset(self, layout: layouts.Layout, looks: Looks) -> None:
        super().reset(layout, looks)
        self._camera_seed = hash(layout.robot) % 2**31
        self._poses = deque([self.pose], maxlen=_CAMERA_LAG_TICKS + 1)
        self._asked = STILL

    def drive(self, output: Velocity) -> None:
        self._asked = output

    def tick(self) -> None:
        super().tick()
        super().drive(self._asked)
        self._poses.append(self.pose)

    def camera(self) -> Array:
        picture = self._view_from(self._poses[0], self.camera_pixels)
        return looks.through_a_cheap_camera(picture, np.random.default_rng(self._camera_seed))


def measure(run: Run) -> Iterator[Figure]:
    bundled = [Path(str(files("skimage") / "data" / name)) for name in _PHOTOGRAPHS if not run.textures]
    photographs = Photographs.under(run.textures) if run.textures else Photographs(bundled)
    first = layouts.arena(run.rng())
    course = Course(run.settings, LateWorld(load_base(run.settings.robot), first, unseen(photographs, run.rng())))
    finish = partial(unseen, photographs)
    trials = [course.attempt(run, number, finish=finish) for number in progress(range(run.count or 200), "Driving")]
    yield rate("Success under unseen looks", (succeeded for succeeded, _ in trials))
    yield rate("Episodes with a collision", (collided for _, collided in trials))


def unseen(photographs: Photographs, rng: np.random.Generator) -> Looks:
    """A different photograph on every surface."""
    floor, walls, *things = (looks.Finish(looks.WHITE, each) for each in photographs.textures(rng, 2 + len(SHAPES)))
    return replace(
        looks.randomized(rng, 0),
        floor=floor,
        walls=walls,
        things=tuple(things),
        camera_raised_m=rng.uniform(-0.01, 0.01),
        camera_pitch_rad=math.radians(rng.uniform(-3, 3)),
        wheel_slip=0.1,
    )
