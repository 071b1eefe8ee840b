"""Takes pictures of a room from anywhere, with no robot in it, and knows what each pixel shows."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from soundrobot.core.poses import Pose
from soundrobot.core.types import Array
from soundrobot.sim.scenery import looks
from soundrobot.sim.scenery.building import Scenery
from soundrobot.sim.scenery.layouts import Layout, Thing
from soundrobot.sim.worlds import bullet

_PHOTO_PIXELS = 256


class Studio:
    def __init__(self) -> None:
        self._bullet = bullet.connect(window=False)

    def __enter__(self) -> "Studio":
        return self

    def __exit__(self, *_: object) -> None:
        bullet.disconnect(self._bullet)

    def show(self, layout: Layout, finish: looks.Looks) -> None:
        self._bullet.resetSimulation()
        self._scenery = Scenery(self._bullet, layout, finish)

    def picture(self, eye: Array, centre: Array, height_deg: float, pixels: tuple[int, int]) -> tuple[Array, Array]:
        """RGB, and for each pixel the number of its thing in the layout, or -1."""
        rgb, bodies = self._scenery.render(eye, centre, height_deg, pixels)
        numbers = np.full(bodies.shape, -1)
        for number, body in enumerate(self._scenery.things):
            numbers[bodies == body] = number
        return rgb, numbers

    def portrait(
        self, thing: Thing, around_rad: float, up_rad: float, fill: float, pixels: int, view_deg: float = 45.0
    ) -> tuple[Array, Array]:
        """Of a thing that is on show. `fill` is its share of the picture's side."""
        centre = np.array([thing.pose.x_m, thing.pose.y_m, thing.size_m[2] / 2])
        away = np.array([math.cos(around_rad), math.sin(around_rad), math.tan(up_rad)]) * math.cos(up_rad)
        distance_m = math.hypot(*thing.size_m) / 2 / math.sin(fill * math.radians(view_deg) / 2)
        return self.picture(centre + distance_m * away, centre, view_deg, (pixels, pixels))

    def photographs(self, thing: Thing, count: int, rng: np.random.Generator) -> Iterator[Array]:
        """As its owner would take them: from all round and a little above, each in another place and light."""
        alone = Layout((6.0, 6.0, 2.5), (replace(thing, pose=Pose()),), Pose())
        first_rad = rng.uniform(0, math.tau)
        for number in range(count):
            self.show(alone, replace(looks.randomized(rng, 1), ambient=rng.uniform(0.5, 0.65), diffuse=0.5))
            around_rad = first_rad + math.tau * number / count
            yield self.portrait(alone.things[0], around_rad, rng.uniform(0.05, 0.4), 0.75, _PHOTO_PIXELS)[0]
