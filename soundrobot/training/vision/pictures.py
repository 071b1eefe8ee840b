"""Pictures that the simulator labels, to teach a policy to see."""

import math
import multiprocessing
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch

from soundrobot.bodies.base import SHAPES, load_base
from soundrobot.core.progress import progress
from soundrobot.core.types import Array
from soundrobot.sim.environments.kuka import KukaEnv
from soundrobot.sim.environments.turtlebot import random_scene
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.scenery.photographs import Photographs
from soundrobot.sim.worlds.base import PolicyWorld, World
from soundrobot.training.optimization import save_atomically
from soundrobot.training.policy.policy_network import PIXELS_A_COLUMN
from soundrobot.training.policy.policy_recipe import PolicyRecipe
from soundrobot.training.policy.sound_network import TARGETS
from soundrobot.vision.images import prepare_image

NOTHING = TARGETS
_RAYS_A_COLUMN = 4
_VIEWS_A_SCENE = 8
_PICTURES_A_FILE = 2000
_TABLE_A_COLUMN_M = 0.05


def labelled_pictures(recipe: PolicyRecipe, count: int, folder: Path, seed: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Takes those that `folder` does not hold yet, on every core."""
    folder.mkdir(exist_ok=True)
    starts = range(0, count, _PICTURES_A_FILE)
    pictures = torch.empty(count, *recipe.network.image.shape, dtype=torch.uint8)
    labels = torch.empty(count, recipe.network.image.width // PIXELS_A_COLUMN, 4)
    with multiprocessing.get_context("fork").Pool(torch.get_num_threads()) as pool:
        files = pool.imap(partial(_take, recipe, count, folder, seed), starts)
        for start, file in zip(starts, progress(files, "Taking pictures", len(starts)), strict=True):
            part = slice(start, start + _PICTURES_A_FILE)
            pictures[part], labels[part] = torch.load(file, weights_only=True)
    return pictures, labels


def _take(recipe: PolicyRecipe, count: int, folder: Path, seed: int, start: int) -> Path:
    if not (file := folder / f"{start}.pt").exists():
        views = (_table_views if recipe.robot == "kuka" else _floor_views)(recipe, np.random.default_rng([seed, start]))
        taken = [next(views) for _ in range(min(_PICTURES_A_FILE, count - start))]
        save_atomically([torch.from_numpy(np.stack(part)) for part in zip(*taken, strict=True)], file)
    return file


def _table_views(recipe: PolicyRecipe, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    """A block's bearing and distance are its place on the table: across it, and from the workspace's near edge."""
    env = KukaEnv(image=recipe.network.image)
    columns = recipe.network.image.width // PIXELS_A_COLUMN
    while True:
        picture = env.reset(seed=int(rng.integers(2**31)))[0]["image"]
        label = np.tile(np.array([NOTHING, 0, 0, 0], "f"), (columns, 1))
        workspace = env.world.body.workspace
        for number, block in enumerate(env.world.layout.things):
            column = int(env.world.column_of(block.pose) * columns)
            across = (workspace.middle.y_m - block.pose.y_m) / _TABLE_A_COLUMN_M
            label[column, :3] = number, across + column - (columns - 1) / 2, math.log(block.pose.x_m - workspace.x_m[0])
        yield picture, label


def _floor_views(recipe: PolicyRecipe, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    image = recipe.network.image
    photographs = Photographs.under(recipe.textures) if recipe.textures else None
    world = PolicyWorld(load_base(), *random_scene(rng, randomize=False))
    try:
        while True:
            world.reset(*random_scene(rng, recipe.randomize, photographs))
            for _ in range(_VIEWS_A_SCENE):
                _move_to_a_view(world, rng)
                picture = world.camera() if rng.random() < 0.3 else looks.through_a_cheap_camera(world.camera(), rng)
                yield prepare_image(picture, image), _label(world, image.width // PIXELS_A_COLUMN)
    finally:
        world.close()


def _move_to_a_view(world: World, rng: np.random.Generator) -> None:
    """Mostly toward an object, and often from near it. Cubes and cylinders are the hard pair."""
    shapes = [thing for thing in world.layout.things if thing.name in SHAPES]
    weights = np.array([2.0 if thing.name in ("cube", "cylinder") else 1.0 for thing in shapes])
    target = shapes[rng.choice(len(shapes), p=weights / weights.sum())].pose
    places = [layouts.anywhere(world.layout, rng).robot for _ in range(rng.choice([1, 1, 2, 6]))]
    pose = min(places, key=lambda place: place.step_to(target).range_m)
    if rng.random() < 0.85:
        pose = replace(pose, yaw_rad=pose.yaw_rad + pose.step_to(target).bearing_rad + rng.uniform(-0.58, 0.58))
    world.place(pose)


def _label(world: World, columns: int) -> Array:
    """For each column: the class, the object's offset from it in columns, its log distance, and the nearness."""
    ranges_m, names = (values.reshape(columns, -1) for values in world.sight_lines(columns * _RAYS_A_COLUMN))
    hits = np.stack([(names == shape).sum(axis=1) for shape in SHAPES], axis=1)
    label = np.zeros((columns, 4), np.float32)
    label[:, 0] = np.where(hits.any(axis=1), hits.argmax(axis=1), NOTHING)
    label[:, 3] = np.minimum(0.3 / ranges_m.min(axis=1), 2.0)
    columns_a_unit = columns / 2 / math.tan(math.radians(world.body.camera.width_deg / 2))
    for number, shape in enumerate(SHAPES):
        shown = np.flatnonzero(label[:, 0] == number)
        if len(shown) and (placement := world.placement(shape)):
            label[shown, 1] = math.tan(placement.bearing_rad) * columns_a_unit + shown - (columns - 1) / 2
            label[shown, 2] = math.log(max(placement.distance_m, 0.05))
    return label
