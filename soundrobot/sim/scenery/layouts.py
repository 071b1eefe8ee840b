"""Where the walls, the objects and the robot are."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from soundrobot.bodies.arm import BLOCKS, Arm
from soundrobot.bodies.base import SHAPE_SIZE_M, SHAPES
from soundrobot.core.poses import Pose
from soundrobot.sim.scenery.looks import Finish
from soundrobot.sim.scenery.meshes import Mesh

ARENA_M = 2.0
BLOCK_SIZE_M = (0.1, 0.04, 0.04)
CLUTTER = "box"
LEG = "leg"
FURNISHING = "a piece of furniture"
_TURNING_ROOM_M = 0.28


@dataclass(frozen=True)
class Thing:
    name: str  # One of SHAPES or BLOCKS, CLUTTER, LEG, FURNISHING, or an object's own
    pose: Pose
    size_m: tuple[float, float, float] = (SHAPE_SIZE_M,) * 3
    mesh: Mesh | None = None  # Without one, its name gives its shape.
    finish: Finish | None = field(default=None, compare=False)  # Its own, whatever the room's looks

    @property
    def reach_m(self) -> float:
        return math.hypot(*self.size_m[:2]) / 2


@dataclass(frozen=True)
class Layout:
    room_m: tuple[float, float, float]
    things: tuple[Thing, ...]
    robot: Pose
    talker: Pose | None = None
    tip: Pose | None = None  # An arm's, at the start. The floor is then its table.
    floor: Finish | None = field(default=None, compare=False)
    walls: Finish | None = field(default=None, compare=False)

    @property
    def targets(self) -> list[str]:
        return [thing.name for thing in self.things if thing.name not in (CLUTTER, LEG, FURNISHING)]

    @property
    def is_large_room(self) -> bool:
        """Whether there may be a target that only a finer camera can make out"""
        return bool(self.targets) and max(self.room_m[:2]) > ARENA_M

    def without(self, name: str) -> "Layout":
        return replace(self, things=tuple(thing for thing in self.things if thing.name != name))

    def with_talker(self, azimuth_rad: float, distance_m: float) -> "Layout":
        """Someone who stands at this bearing from the robot, and faces it."""
        return self.with_talker_at(self.robot.toward(azimuth_rad, distance_m))

    def with_talker_at(self, talker: Pose) -> "Layout":
        legs = [Thing(LEG, talker.then(Pose(0, side_m)), (0.11, 0.11, 0.85)) for side_m in (-0.1, 0.1)]
        return replace(self, things=self.things if self.tip else (*self.things, *legs), talker=talker)


def open_floor() -> Layout:
    return Layout((6.8, 6.4, 0.3), (), Pose())


def arena(rng: np.random.Generator) -> Layout:
    """The benchmark's arena: four objects 0.70-0.85 m from the centre, at least 35° apart."""
    apart = math.radians(35)
    bearings = rng.uniform(0, math.tau) + np.cumsum(apart + rng.dirichlet(np.ones(4)) * (math.tau - 4 * apart))
    things = [
        Thing(str(name), at(rng.uniform(0.7, 0.85), bearing, rng))
        for name, bearing in zip(rng.permutation(SHAPES), bearings, strict=True)
    ]
    return Layout(
        (ARENA_M, ARENA_M, 0.3), tuple(things), at(0.1 * math.sqrt(rng.random()), rng.uniform(0, math.tau), rng)
    )


def table(rng: np.random.Generator, arm: Arm) -> Layout:
    """Four blocks in a row, 0.1 m apart, and the tip anywhere in its workspace."""
    x_m = rng.uniform(0.5, 0.7)
    y_m = rng.uniform(-0.2, -0.1)
    blocks = [Thing(name, Pose(x_m, y_m + 0.1 * number), BLOCK_SIZE_M) for number, name in enumerate(BLOCKS)]
    tip = Pose(rng.uniform(*arm.workspace.x_m), rng.uniform(*arm.workspace.y_m))
    return Layout((2.0, 1.4, 0.005), tuple(blocks), Pose(), tip=tip)


def room(rng: np.random.Generator, size_m: tuple[float, float] | None = None) -> Layout:
    """A room of any size, with boxes as clutter and the robot anywhere in it."""
    width_m, depth_m = size_m or rng.uniform(1.8, 6.0, 2).tolist()
    layout = Layout((width_m, depth_m, rng.uniform(0.25, 2.5) if size_m is None else 2.5), (), Pose())
    for name in SHAPES:
        width, height = SHAPE_SIZE_M * rng.uniform(0.9, 1.1) * rng.uniform(0.96, 1.04, 2)
        layout = with_thing(layout, Thing(name, Pose(), (width, width, height)), rng)
    for _ in range(rng.integers(1 + round(width_m * depth_m / 2.5))):
        size = (rng.uniform(0.28, 0.7), rng.uniform(0.15, 0.5), rng.uniform(0.24, 0.8))
        layout = with_thing(layout, Thing(CLUTTER, Pose(), size), rng)
    return anywhere(layout, rng)


def anywhere(layout: Layout, rng: np.random.Generator) -> Layout:
    """Moves the robot to a random place where it can turn."""
    return replace(layout, robot=_free_pose(layout, _TURNING_ROOM_M, 0.0, rng) or layout.robot)


def with_thing(layout: Layout, thing: Thing, rng: np.random.Generator) -> Layout:
    # The middle stays free, so the robot always has somewhere to stand.
    pose = _free_pose(layout, thing.reach_m, 0.2, rng)
    if pose is None or pose.range_m < thing.reach_m + _TURNING_ROOM_M:
        return layout if thing.name == CLUTTER else with_thing(layout, thing, rng)
    return replace(layout, things=(*layout.things, replace(thing, pose=pose)))


def _free_pose(layout: Layout, radius_m: float, gap_m: float, rng: np.random.Generator) -> Pose | None:
    for _ in range(100):
        x_m, y_m = rng.uniform(-1, 1, 2) * (np.array(layout.room_m[:2]) / 2 - radius_m)
        pose = Pose(x_m, y_m, rng.uniform(-math.pi, math.pi))
        if all(pose.step_to(thing.pose).range_m > radius_m + gap_m + thing.reach_m for thing in layout.things):
            return pose
    return None


def at(range_m: float, bearing_rad: float, rng: np.random.Generator) -> Pose:
    return Pose(range_m * math.cos(bearing_rad), range_m * math.sin(bearing_rad), rng.uniform(-math.pi, math.pi))
