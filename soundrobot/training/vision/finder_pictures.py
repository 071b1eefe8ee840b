"""The pictures that train the finder: simulated rooms, and real ones with objects pasted in."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import cv2
import numpy as np

from soundrobot.bodies.base import SHAPE_SIZE_M, SHAPES, load_base
from soundrobot.core.poses import Pose
from soundrobot.core.types import Array
from soundrobot.datasets import pictures as data_sets
from soundrobot.sim.scenery import layouts, looks
from soundrobot.sim.scenery.furnished import furnished_room, modelled
from soundrobot.sim.scenery.layouts import Layout, Thing
from soundrobot.sim.scenery.photographs import Photographs
from soundrobot.sim.scenery.studio import Studio
from soundrobot.sim.scenery.textures import generated_texture, random_palette
from soundrobot.sim.worlds.base import CAMERA_PIXELS
from soundrobot.vision.finder import Box
from soundrobot.vision.finder_model import resized
from soundrobot.vision.objects.cutting import Patches, cut_out, find_masks
from soundrobot.vision.objects.pasting import HEIGHT, WIDTH, made_up_room, paste, relit
from soundrobot.vision.photos import read_photo

_VIEWS_A_ROOM = 6
_FEWEST_PIXELS = 24
_SPRITE_PIXELS = 128
_ODDMENT = "oddment"
UNCLEAR = "unclear"  # Neither an example of a shape nor a counter-example


@dataclass(frozen=True)
class Labelled:
    rgb: Array
    things: list[tuple[str, Box]]

    def varied(self, rng: np.random.Generator) -> "Labelled":
        """In a mirror, through another camera"""
        things = [(name, Box(1 - box.right, box.top, 1 - box.left, box.bottom)) for name, box in self.things]
        return Labelled(looks.through_a_cheap_camera(np.ascontiguousarray(self.rgb[:, ::-1]), rng), things)


def simulated(data: Path, rng: np.random.Generator) -> Iterator[Labelled]:
    """From the robot's camera: in the arena, among boxes and among furniture, plain and in random textures."""
    scans = list(data_sets.scanned_objects(data, "training").items())
    furniture = [modelled(layouts.FURNISHING, path) for path in data_sets.furniture(data)]
    with Studio() as studio:
        while True:
            kind = rng.choice(["arena", "boxes", "furnished"], p=[0.35, 0.4, 0.25])
            if kind == "furnished":
                objects = [_scaled(scans[each], rng) for each in rng.permutation(len(scans))[:5]]
                objects += [Thing(str(name), Pose()) for name in rng.permutation(SHAPES)[:2]]
                layout = furnished_room([furniture[each] for each in rng.permutation(len(furniture))[:6]], objects, rng)
            else:
                layout = layouts.arena(rng) if kind == "arena" else layouts.room(rng, tuple(rng.uniform(3, 5, 2)))
            plain = rng.random() < (0.2 if kind == "arena" else 0.55)
            studio.show(layout, (looks.plain if plain else looks.randomized)(rng, len(layout.things)))
            yield from _views(studio, layout, 0.0 if plain else 0.03, (WIDTH, HEIGHT), rng)


def camouflaged(data: Path, rng: np.random.Generator) -> Iterator[Labelled]:
    """The arena with a photograph on every surface, through its coarser camera. Only outlines show the shapes."""
    objects = data_sets.photographed_objects(data, "training")
    photographs = Photographs([*data_sets.rooms(data, "training"), *chain(*objects.values())])
    with Studio() as studio:
        while True:
            layout = layouts.arena(rng)
            floor, walls, *things = (looks.Finish(looks.WHITE, each) for each in photographs.textures(rng, 6))
            studio.show(layout, replace(looks.randomized(rng, 0), floor=floor, walls=walls, things=tuple(things)))
            yield from (view.varied(rng) for view in _views(studio, layout, 0.03, CAMERA_PIXELS, rng))


def _views(
    studio: Studio, layout: Layout, pitch_spread_rad: float, pixels: tuple[int, int], rng: np.random.Generator
) -> Iterator[Labelled]:
    camera = load_base().camera
    for _ in range(_VIEWS_A_ROOM):
        pose = _viewpoint(layout, rng).then(Pose(camera.forward_m))
        eye = np.array([pose.x_m, pose.y_m, camera.height_m + rng.uniform(-0.012, 0.012)])
        pitch_rad = rng.normal(0, pitch_spread_rad) if pitch_spread_rad else 0.0
        ahead = np.array([math.cos(pose.yaw_rad), math.sin(pose.yaw_rad), pitch_rad])
        rgb, numbers = studio.picture(eye, eye + ahead, camera.height_deg, pixels)
        masks = ((thing.name, numbers == number) for number, thing in enumerate(layout.things))
        shown = [(name, Box.round(mask)) for name, mask in masks if mask.sum() >= _FEWEST_PIXELS]
        yield Labelled(rgb, [(_seen_as(name, box), box) for name, box in shown if name != layouts.FURNISHING])


class Collages:
    def __init__(self, data: Path, part: data_sets.Part, patches: Patches, rng: np.random.Generator) -> None:
        self._rng = rng
        self._rooms = [read_photo(path, 1024) for path in data_sets.rooms(data, part)]
        self._photos: list[Labelled] = []
        self._objects: list[tuple[str, Array]] = []
        for name, files in data_sets.photographed_objects(data, part).items():
            photos = [read_photo(file) for file in files]
            for photo, mask in zip(photos, find_masks(photos, patches), strict=True):
                self._photos.append(Labelled(photo, [(name, Box.round(mask))]))
                self._objects.append((name, cut_out(photo, mask)))
        with Studio() as studio:
            self._shapes = [sprite for _ in range(120) for name in SHAPES for sprite in self._shape(studio, name)]
            self._scans = [
                sprite
                for name, path in data_sets.scanned_objects(data, part).items()
                for _ in range(4)
                for sprite in self._sprites(studio, modelled(name, path), looks.plain(rng, 1), 4)
            ]

    def __next__(self) -> Labelled:
        rng = self._rng
        picture, things = self._background()
        for _ in range(rng.integers(6)):
            kind = rng.choice(4, p=[0.4, 0.25, 0.2, 0.15])
            sprites = (self._shapes, self._objects, self._scans)[kind] if kind < 3 else [self._oddment()]
            name, cutout = sprites[rng.integers(len(sprites))]
            cutout = relit(cutout[:, :: rng.choice([1, -1])], rng)
            pixels = math.exp(rng.triangular(math.log(14), math.log(50), math.log(240)))
            if box := paste(picture, cutout, pixels, [box for _, box in things], rng):
                things.append((name, box))
        return Labelled(looks.through_a_cheap_camera(picture, rng), things)

    def _background(self) -> tuple[Array, list[tuple[str, Box]]]:
        rng = self._rng
        kind = rng.random()
        if kind < 0.12:
            return self._own_photo()
        picture = made_up_room(rng) if kind < 0.25 else self._room()
        for _ in range(rng.choice([0, 0, 2, 6])):  # Real rooms are more crowded than these.
            width, height = rng.integers(15, 130, 2).tolist()
            left = rng.integers(WIDTH - width)
            top = rng.integers(HEIGHT // 8)
            picture[top : top + height, left : left + width] = resized(self._room(), width, height)
        if rng.random() < 0.5:
            horizon = int(rng.integers(HEIGHT // 4, 2 * HEIGHT // 3))
            floor = resized(generated_texture(rng, random_palette(rng)), WIDTH, HEIGHT - horizon)
            picture[horizon:] = floor.mean(axis=(0, 1)) + (floor - floor.mean(axis=(0, 1))) * rng.random() ** 2
        return picture, []

    def _room(self) -> Array:
        return _room_view(self._rooms, self._rng)

    def _own_photo(self) -> tuple[Array, list[tuple[str, Box]]]:
        """An object that was not pasted, so that the seams cannot be what gives objects away."""
        photo = self._photos[self._rng.integers(len(self._photos))]
        name, box = photo.things[0]
        side = int(self._rng.integers(100, HEIGHT + 1))
        left, top = (int(self._rng.integers(length - side + 1)) for length in (WIDTH, HEIGHT))
        margins = top, HEIGHT - side - top, left, WIDTH - side - left
        picture = cv2.copyMakeBorder(resized(photo.rgb, side, side), *margins, cv2.BORDER_REPLICATE)
        corners = (np.array(box) * side + [left, top] * 2) / ([WIDTH, HEIGHT] * 2)
        return picture, [(name, Box(*corners.tolist()))]

    def _oddment(self) -> tuple[str, Array]:
        """An object that is no shape: a lump of any picture."""
        rng = self._rng
        source = self._photos[rng.integers(len(self._photos))].rgb if rng.random() < 0.5 else made_up_room(rng)
        left, top = rng.integers(100, size=2).tolist()
        mask = np.zeros((128, 128), np.uint8)
        for _ in range(rng.integers(3, 7)):
            lump = rng.uniform(40, 88, 2).tolist(), rng.uniform(12, 75, 2).tolist(), rng.uniform(0, 180)
            cv2.ellipse(mask, lump, [255], cv2.FILLED)
        return _ODDMENT, cut_out(source[top : top + 128, left : left + 128, rng.permutation(3)], mask)

    def _shape(self, studio: Studio, name: str) -> Iterator[tuple[str, Array]]:
        rng = self._rng
        width_m, height_m = SHAPE_SIZE_M * rng.uniform(0.93, 1.07, 2)
        lit = looks.randomized(rng, 1)
        finish = lit.things if rng.random() < 0.25 else looks.plain(rng, 1).things
        lit = replace(lit, things=finish, ambient=rng.uniform(0.4, 0.8), diffuse=rng.uniform(0.2, 0.6))
        for _, sprite in self._sprites(studio, Thing(name, Pose(), (width_m, width_m, height_m)), lit, 3):
            yield name, _worn(sprite, rng)

    def _sprites(self, studio: Studio, thing: Thing, lit: looks.Looks, count: int) -> Iterator[tuple[str, Array]]:
        rng = self._rng
        bare = looks.Finish(looks.WHITE)
        studio.show(Layout((8.0, 8.0, 0.01), (thing,), Pose(), floor=bare, walls=bare), lit)
        for _ in range(count):
            view = rng.uniform(0, math.tau), rng.triangular(0.02, 0.1, 0.9)
            rgb, numbers = studio.portrait(thing, *view, 1.0, _SPRITE_PIXELS, rng.uniform(12, 35))
            mask = 255 * (numbers == 0).astype(np.uint8)
            # The floor's colour must not bleed into the outline when the sprite is made smaller.
            yield thing.name, cut_out(np.where(mask[..., None], rgb, rgb[mask > 0].mean(axis=0).astype(np.uint8)), mask)


def _room_view(rooms: list[Array], rng: np.random.Generator) -> Array:
    """A part of one. A panorama holds many views, and so is drawn more often."""
    worth = np.array([room.shape[1] ** 2 for room in rooms], float)
    room = rooms[rng.choice(len(rooms), p=worth / worth.sum())]
    height = int(min(room.shape[0], 0.75 * room.shape[1]) * rng.uniform(0.35, 1))
    width = height * WIDTH // HEIGHT
    top, left = (rng.integers(length - side + 1) for length, side in zip(room.shape, (height, width), strict=False))
    return resized(room[top : top + height, left : left + width], WIDTH, HEIGHT)


def _worn(sprite: Array, rng: np.random.Generator) -> Array:
    """Wood and card have round corners and grain, and paint is seldom pure."""
    padded = cv2.copyMakeBorder(sprite[..., 3], 8, 8, 8, 8, cv2.BORDER_CONSTANT)
    outline = cv2.GaussianBlur(padded, (0, 0), rng.uniform(0.3, 3))[8:-8, 8:-8] > 127
    grain = resized(rng.normal(1, 0.07 * rng.random(), rng.integers(2, 40, 2)), *sprite.shape[1::-1])
    colour = cv2.GaussianBlur(sprite[..., :3], (0, 0), rng.uniform(0.3, 1.5)) * grain[..., None]
    colour += rng.random() ** 2 * 0.8 * (colour.mean(axis=2, keepdims=True) - colour)
    return np.dstack([np.clip(colour, 0, 255), 255 * outline]).astype(np.uint8)


def _seen_as(name: str, box: Box) -> str:
    """A sliver of a shape could be of anything."""
    return UNCLEAR if name in SHAPES and box.width * WIDTH < 0.55 * box.height * HEIGHT else name


def _scaled(scan: tuple[str, Path], rng: np.random.Generator) -> Thing:
    name, path = scan
    thing = modelled(name, path)
    scale = min(rng.uniform(0.1, 0.22) / thing.size_m[2], 0.35 / max(thing.size_m))
    return modelled(name, path, scale * thing.size_m[2])


def _viewpoint(layout: Layout, rng: np.random.Generator) -> Pose:
    """Mostly toward an object, and often from near it."""
    objects = [thing for thing in layout.things if thing.name not in (layouts.CLUTTER, layouts.FURNISHING)]
    target = objects[rng.integers(len(objects))].pose
    places = [layouts.anywhere(layout, rng).robot for _ in range(rng.choice([1, 1, 2, 6]))]
    pose = min(places, key=lambda place: place.step_to(target).range_m)
    return pose.then(Pose(yaw_rad=pose.step_to(target).bearing_rad + rng.uniform(-0.58, 0.58)))
