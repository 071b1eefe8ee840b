"""Teaches the policy to see, from randomized pictures that the simulator labels."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from soundrobot.control.body import load_base
from soundrobot.control.images import ImageSettings, prepare_image
from soundrobot.core.commands import SHAPES
from soundrobot.core.progress import progress
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.sim import layouts, looks
from soundrobot.sim.environment import random_scene
from soundrobot.sim.world import World
from soundrobot.training.optimization import Optimization, mixed_precision
from soundrobot.training.policy_network import BEARING, CLASSES, LOG_DISTANCE, NEARNESS, PIXELS_A_COLUMN, Vision

_RAYS_A_COLUMN = 4
_RAY_HEIGHT_M = 0.05
_VIEWS_A_SCENE = 8
_NOTHING = len(SHAPES)


class VisionRecipe(Settings):
    pictures: int
    steps: int
    batch_size: int = 64
    learning_rate: float = 3e-3


def sight_lines(world: World, count: int) -> tuple[Array, Array]:
    """Casts rays through evenly spaced image columns, from left to right."""
    camera = world.body.camera
    across = (1 - (2 * np.arange(count) + 1) / count) * math.tan(math.radians(camera.width_deg / 2))
    return world.cast(camera.forward_m, _RAY_HEIGHT_M, np.arctan(across))


def fit_vision(vision: Vision, image: ImageSettings, recipe: VisionRecipe, work: Path, seed: int) -> None:
    optimization = Optimization(vision, [(vision, recipe.learning_rate)], recipe.steps, work / "vision.pt")
    if not optimization.finished:
        pictures, labels = map(torch.from_numpy, _labelled_pictures(image, recipe.pictures, seed))
        vision.train().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        for _ in optimization:
            chosen = torch.randint(len(pictures), (recipe.batch_size,))
            batch, truth = _varied(pictures[chosen], labels[chosen])
            with mixed_precision():
                columns = vision(batch)
            optimization.descend(_loss(columns, truth))
    vision.eval().requires_grad_(False)


def _labelled_pictures(image: ImageSettings, count: int, seed: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(seed)
    world = World(load_base(), *random_scene(rng, randomize=True))
    pictures = np.empty((count, *prepare_image(world.camera(), image).shape), np.uint8)
    labels = np.empty((count, image.width // PIXELS_A_COLUMN, 4), np.float32)
    for number in progress(range(count), "Taking pictures"):
        if number % _VIEWS_A_SCENE == 0:
            world.reset(*random_scene(rng, randomize=True))
        _move_to_a_view(world, rng)
        picture = world.camera() if rng.random() < 0.4 else looks.through_a_cheap_camera(world.camera(), rng)
        pictures[number], labels[number] = prepare_image(picture, image), _label(world, labels.shape[1])
    world.close()
    return pictures, labels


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
    ranges_m, names = (values.reshape(columns, -1) for values in sight_lines(world, columns * _RAYS_A_COLUMN))
    hits = np.stack([(names == shape).sum(axis=1) for shape in SHAPES], axis=1)
    label = np.zeros((columns, 4), np.float32)
    label[:, 0] = np.where(hits.any(axis=1), hits.argmax(axis=1), _NOTHING)
    label[:, 3] = np.minimum(0.3 / ranges_m.min(axis=1), 2.0)
    columns_a_unit = columns / 2 / math.tan(math.radians(world.body.camera.width_deg / 2))
    for number, shape in enumerate(SHAPES):
        shown = np.flatnonzero(label[:, 0] == number)
        if len(shown) and (placement := world.placement(shape)):
            label[shown, 1] = math.tan(placement.bearing_rad) * columns_a_unit + shown - (columns - 1) / 2
            label[shown, 2] = math.log(max(placement.distance_m, 0.05))
    return label


def _varied(pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    half = len(pictures) // 2
    pictures[:half] = pictures[:half].flip(2)
    labels[:half] = labels[:half].flip(1) * torch.tensor([1, -1, 1, 1])
    count = len(pictures)
    mixing = torch.eye(3)[torch.rand(count, 3).argsort()] * (0.7 + 0.6 * torch.rand(count, 1, 3))
    recoloured = (pictures.flatten(1, 2).float() @ mixing).view(pictures.shape)
    noise = torch.randn(pictures.shape[1:]) * 5 * torch.rand(count, 1, 1, 1) ** 2
    return recoloured + noise, labels


def _loss(columns: Tensor, labels: Tensor) -> Tensor:
    classes = labels[..., 0].long()
    shown = (classes != _NOTHING).float()
    # A far object fills one column and a near one six, but each matters as much.
    weights = 1 + shown * (3 * labels[..., 2].exp()).clamp(max=3)
    naming = functional.cross_entropy(columns[..., :CLASSES].transpose(1, 2), classes, reduction="none")
    placing = (
        0.5 * (columns[..., BEARING] - labels[..., 1]).abs() + 4 * (columns[..., LOG_DISTANCE] - labels[..., 2]).abs()
    )
    return (weights * naming + 0.5 * shown * placing + (columns[..., NEARNESS] - labels[..., 3]).abs()).mean()
