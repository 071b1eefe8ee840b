"""Colours, textures, light, and the flaws of a real robot."""

import colorsys
import math
from dataclasses import dataclass

import cv2
import numpy as np

from soundrobot.core.types import Array
from soundrobot.sim.scenery.photographs import Photographs
from soundrobot.sim.scenery.textures import generated_texture, random_colour, random_palette

WHITE = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Finish:
    colour: tuple[float, float, float]
    texture: Array | None = None


@dataclass(frozen=True)
class Looks:
    floor: Finish
    walls: Finish
    things: tuple[Finish, ...]
    light_direction: tuple[float, float, float] = (0.55, 0.35, 0.76)
    ambient: float = 0.5
    diffuse: float = 0.5
    camera_raised_m: float = 0.0
    camera_pitch_rad: float = 0.0
    wheel_slip: float = 0.0


_WOOD = Finish((0.8, 0.66, 0.48))
TABLE = Looks(_WOOD, _WOOD, (Finish((0.1, 0.25, 0.6)),) * 4)


def plain(rng: np.random.Generator, things: int) -> Looks:
    """The benchmark's looks: objects in random colours."""
    colours = [colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.4, 1), rng.uniform(0.5, 1)) for _ in range(things)]
    return Looks(Finish((0.62, 0.6, 0.56)), Finish((0.92, 0.92, 0.9)), tuple(map(Finish, colours)))


def randomized(rng: np.random.Generator, things: int, photographs: Photographs | None = None) -> Looks:
    """Domain randomization. Some scenes stay plain, as some rooms are. Without photographs, textures are generated."""
    textured = rng.choice([0.0, 0.5, 1.0], p=[0.08, 0.22, 0.7])
    # Where all is in the same few colours, only outlines and shading show the objects.
    palette = random_palette(rng) if rng.random() < 0.25 else None
    around = rng.uniform(0, math.tau)
    up = rng.uniform(0.25, 1.2)
    return Looks(
        _finish(rng, textured, palette, photographs),
        _finish(rng, textured, palette, photographs),
        tuple(_finish(rng, 0.85 * textured, palette, photographs) for _ in range(things)),
        (math.cos(around) * math.cos(up), math.sin(around) * math.cos(up), math.sin(up)),
        ambient=rng.uniform(0.3, 0.65),
        diffuse=rng.uniform(0.35, 0.7),
        camera_raised_m=rng.uniform(-0.012, 0.012),
        camera_pitch_rad=math.radians(rng.triangular(-4.5, 0, 4.5)),
        wheel_slip=rng.uniform(0, 0.12),
    )


def _finish(
    rng: np.random.Generator, textured: float, palette: Array | None, photographs: Photographs | None
) -> Finish:
    if rng.random() >= textured:
        return Finish(random_colour(rng))
    if photographs:
        return Finish(WHITE, photographs.textures(rng, 1)[0])
    return Finish(WHITE, generated_texture(rng, random_palette(rng) if palette is None else rng.permutation(palette)))


def through_a_cheap_camera(picture: Array, rng: np.random.Generator) -> Array:
    """Exposure, white balance, blur (mostly sideways, from turning) and JPEG."""
    levels = (
        np.linspace(0, 1, 256)[:, None] ** rng.uniform(0.7, 1.4) * rng.uniform(0.65, 1.3) * rng.uniform(0.9, 1.1, 3)
    )
    picture = cv2.LUT(picture, np.clip(255 * levels, 0, 255).astype(np.uint8)[None])
    if rng.random() < 0.5:
        picture = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.3, 1.6), sigmaY=rng.uniform(0.3, 1.0))
    if rng.random() < 0.4:
        _, encoded = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 95))])
        picture = np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return picture
