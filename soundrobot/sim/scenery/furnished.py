"""A furnished room: furniture along the walls, and everyday objects on the floor. A scene file describes one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, model_validator

from soundrobot.bodies.base import SHAPES
from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.settings import Description, load
from soundrobot.recognition.known_sounds import plain
from soundrobot.sim.scenery import layouts
from soundrobot.sim.scenery.layouts import Layout, Thing
from soundrobot.sim.scenery.looks import WHITE, Finish
from soundrobot.sim.scenery.mesh_files import read_model
from soundrobot.sim.scenery.meshes import FURNITURE
from soundrobot.sim.scenery.textures import TEXTURE_SIZE
from soundrobot.sim.worlds.bullet import bundled_file

_BUNDLED = "pybullet:"
_WALLS_M = 2.5
_LARGEST_M = 4.0
_FEET_M = 0.1
_ROBOT_M = 0.4
_RING_M = (0.9, 1.3)  # Of the objects, round a robot in the middle
_CLEAR_OF_TALKER_RAD = math.radians(22)
_Length = Annotated[float, Field(ge=0.01, le=_LARGEST_M)]
_Side = Annotated[float, Field(ge=3.6, le=8)]
_Level = Annotated[float, Field(ge=0, le=1)]


class _Piece(Description):
    mesh: str
    up: Literal["y", "z"] = "z"
    height_m: _Length | None = None
    colour: tuple[_Level, _Level, _Level] | None = None
    at: tuple[float, float, float] | None = None  # Metres from the room's middle, and degrees


class _SceneFile(Description):
    size_m: tuple[_Side, _Side] = (4.0, 5.0)
    furniture: tuple[_Piece, ...] = Field(default=(), max_length=20)
    objects: dict[str, _Piece] = Field(default={}, max_length=8)
    shapes: bool = True

    @model_validator(mode="after")
    def _is_all_inside(self) -> "_SceneFile":
        for piece in (*self.furniture, *self.objects.values()):
            if piece.at and (2 * np.abs(piece.at[:2]) >= self.size_m).any():
                raise ValueError(f"{piece.mesh} is outside the room. `at` counts metres from its middle")
            if piece.at and math.hypot(*piece.at[:2]) < _ROBOT_M:
                raise ValueError(f"{piece.mesh} is in the room's middle, where the robot starts")
        if taken := [name for name in self.objects if name.lower() in SHAPES]:
            raise ValueError(f"'{taken[0]}' is one of the four shapes. Give the object another name")
        return self


class Scene:
    def __init__(self, name: str | Path) -> None:
        try:
            self._path = paths.find(name, "scene", "config/scenes", ".yaml")
        except SoundrobotError as error:
            raise SoundrobotError(f"Unknown scene '{name}'. Use arena, open, furnished or a YAML file.") from error
        self._file = load(_SceneFile, self._path)
        self._furniture = [self._thing(layouts.FURNISHING, piece) for piece in self._file.furniture]
        self.objects = [self._thing(plain(name), piece) for name, piece in self._file.objects.items()]

    def check_talker(self, azimuth_rad: float, distance_m: float) -> None:
        talker = layouts.open_floor().with_talker(azimuth_rad, distance_m).talker or Pose()
        if (2 * (np.abs([talker.x_m, talker.y_m]) + _FEET_M) > self._file.size_m).any():
            raise SoundrobotError(f"The talker would stand outside {self._path}. Lower `sim.room.talker_distance_m`.")

    def layout(self, rng: np.random.Generator, talker_rad: float = 0.0, talker_m: float = 1.7) -> Layout:
        """The robot is in the middle. What has no place of its own stands round it, clear of the way to the talker."""
        shapes = [Thing(name, Pose()) for name in SHAPES if self._file.shapes]
        placed = [thing for thing in (*self._furniture, *self.objects) if thing.pose != Pose()]
        layout = replace(empty_room(self._file.size_m, rng), things=tuple(placed))
        loose = [thing for thing in (*self.objects, *shapes) if thing not in placed]
        free_rad = math.tau - 2 * _CLEAR_OF_TALKER_RAD
        for slot, thing in zip(rng.permutation(len(loose)), loose, strict=True):
            bearing_rad = talker_rad + _CLEAR_OF_TALKER_RAD + free_rad * (slot + 0.5) / len(loose)
            pose = layouts.at(rng.uniform(*_RING_M), bearing_rad, rng)
            layout = replace(layout, things=(*layout.things, replace(thing, pose=pose)))
        with_talker = layout.with_talker(talker_rad, talker_m)
        furnished = along_the_walls(with_talker, [thing for thing in self._furniture if thing not in placed], rng)
        return replace(layout, things=tuple(thing for thing in furnished.things if thing.name != layouts.LEG))

    def _thing(self, name: str, piece: _Piece) -> Thing:
        if piece.mesh in FURNITURE:
            size_m = np.array(FURNITURE[piece.mesh].size_m)
            size_m *= (piece.height_m or size_m[2]) / size_m[2]
            thing = Thing(name, Pose(), tuple(size_m.tolist()), FURNITURE[piece.mesh].mesh)
        else:
            bundled = piece.mesh.startswith(_BUNDLED)
            path = bundled_file(piece.mesh.removeprefix(_BUNDLED)) if bundled else self._beside(piece.mesh)
            thing = modelled(name, path, piece.height_m, piece.up)
        if not 0.01 <= max(thing.size_m) <= _LARGEST_M:
            raise SoundrobotError(f"{self._path}: {piece.mesh} is {max(thing.size_m):.3g} m long. Give it `height_m`.")
        pose = Pose(*piece.at[:2], math.radians(piece.at[2])) if piece.at else Pose()
        return replace(thing, pose=pose, finish=Finish(piece.colour) if piece.colour else thing.finish)

    def _beside(self, name: str) -> Path:
        return self._path.parent / paths.user_path(name.replace("\\", "/"))


def modelled(name: str, path: Path, height_m: float | None = None, up: str = "z") -> Thing:
    model = read_model(path, up)
    return Thing(name, Pose(), model.size_at(height_m), model.mesh, Finish(WHITE, model.texture))


def empty_room(size_m: tuple[float, float], rng: np.random.Generator) -> Layout:
    """With a wooden floor and pale walls."""
    planks = np.repeat(rng.uniform(0.8, 1, (8, 1, 1)), TEXTURE_SIZE // 8, axis=0)
    grain = planks * rng.uniform(0.94, 1, (TEXTURE_SIZE, 1, 1)) * np.ones((TEXTURE_SIZE, 3))
    wood = rng.uniform(0.6, 1) * np.array([0.85, rng.uniform(0.65, 0.8), rng.uniform(0.5, 0.65)])
    floor = Finish(tuple(wood.tolist()), (255 * grain).astype(np.uint8))
    return Layout((*size_m, _WALLS_M), (), Pose(), floor=floor, walls=Finish(tuple(rng.uniform(0.85, 1, 3).tolist())))


def along_the_walls(layout: Layout, furniture: Iterable[Thing], rng: np.random.Generator) -> Layout:
    """Each piece has its long side to a wall. One for which there is no room is left out."""
    for thing in furniture:
        length_m, depth_m = sorted(thing.size_m[:2], reverse=True)
        for _ in range(50):
            side = int(rng.integers(4))
            across_m = layout.room_m[1 - side % 2]
            along_m = layout.room_m[side % 2]
            offset = Pose(rng.uniform(-0.5, 0.5) * (along_m - length_m), (across_m - depth_m) / 2 - 0.01)
            turned = math.pi / 2 * (thing.size_m[1] > thing.size_m[0])
            pose = Pose(yaw_rad=side * math.pi / 2).then(offset).then(Pose(yaw_rad=turned))
            if not any(_touches(replace(thing, pose=pose), other) for other in layout.things):
                layout = replace(layout, things=(*layout.things, replace(thing, pose=pose)))
                break
    return layout


def _touches(thing: Thing, other: Thing) -> bool:
    offset = thing.pose.step_to(other.pose)
    beyond_m = np.maximum(np.abs([offset.x_m, offset.y_m]) - np.array(thing.size_m[:2]) / 2, 0)
    return math.hypot(*beyond_m) < other.reach_m + 0.1


def furnished_room(furniture: Sequence[Thing], objects: Sequence[Thing], rng: np.random.Generator) -> Layout:
    """4 by 5 m, with the objects and the robot anywhere on the floor."""
    layout = along_the_walls(empty_room((4.0, 5.0), rng), furniture, rng)
    for thing in objects:
        layout = layouts.with_thing(layout, thing, rng)
    return layouts.anywhere(layout, rng)
