"""The world that simulates a body."""

import numpy as np

from soundrobot.bodies.body import Body
from soundrobot.core.errors import SoundrobotError
from soundrobot.sim.scenery.layouts import Layout
from soundrobot.sim.worlds.arm import ArmWorld
from soundrobot.sim.worlds.base import World
from soundrobot.sim.worlds.head import HeadWorld
from soundrobot.sim.worlds.stage import Stage


def world_class(body: Body) -> type[Stage]:
    for world in (World, HeadWorld, ArmWorld):
        if isinstance(body, world.simulates):
            return world
    raise SoundrobotError(f"There is no simulation of a robot with `kind: {body.kind}`.")


def task_layout(body: Body, rng: np.random.Generator) -> Layout:
    """With the things that this body can go to."""
    return world_class(body).task_layout(body, rng)


def build_world(body: Body, layout: Layout, rng: np.random.Generator, window: bool = False) -> Stage:
    world = world_class(body)
    return world(body, layout, world.usual_looks(layout, rng), window)
