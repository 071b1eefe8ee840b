"""Colours, textures, light, and the flaws of a real robot."""

import colorsys
import math
from dataclasses import dataclass

import cv2
import numpy as np

from soundrobot.core.types import Array

_TEXTURE_SIZE = 96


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


def plain(rng: np.random.Generator, things: int) -> Looks:
    """The benchmark's looks: objects in random colours."""
    colours = [colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.4, 1), rng.uniform(0.5, 1)) for _ in range(things)]
    return Looks(Finish((0.62, 0.6, 0.56)), Finish((0.92, 0.92, 0.9)), tuple(map(Finish, colours)))


def randomized(rng: np.random.Generator, things: int) -> Looks:
    """Domain randomization. Some scenes stay plain, as some rooms are."""
    textured = rng.choice([0.0, 0.5, 0.9], p=[0.2, 0.4, 0.4])
    around, up = rng.uniform(0, math.tau), rng.uniform(0.25, 1.2)
    return Looks(
        _finish(rng, textured, 1.0),
        _finish(rng, textured, 1.0),
        tuple(_finish(rng, 0.6 * textured, 0.65) for _ in range(things)),
        (math.cos(around) * math.cos(up), math.sin(around) * math.cos(up), math.sin(up)),
        ambient=rng.uniform(0.3, 0.65),
        diffuse=rng.uniform(0.35, 0.7),
        camera_raised_m=rng.uniform(-0.012, 0.012),
        camera_pitch_rad=math.radians(rng.triangular(-4.5, 0, 4.5)),
        wheel_slip=rng.uniform(0, 0.12),
    )


def _finish(rng: np.random.Generator, textured: float, contrast: float) -> Finish:
    if rng.random() < textured:
        return Finish((1.0, 1.0, 1.0), _texture(rng, contrast))
    return Finish(_colour(rng))


def _colour(rng: np.random.Generator) -> tuple[float, float, float]:
    return colorsys.hsv_to_rgb(rng.random(), rng.random() ** 1.3, rng.uniform(0.25, 1))


def _texture(rng: np.random.Generator, contrast: float) -> Array:
    """Blotches at several scales, with tiles, stripes or scattered patches over them."""
    size = (_TEXTURE_SIZE, _TEXTURE_SIZE)
    base = np.array(_colour(rng))
    picture = np.tile(base, (*size, 1))
    for _ in range(3):
        coarse = rng.normal(size=(*rng.integers(2, 40, 2), 1)) * np.array(_colour(rng))
        smoothing = int(rng.choice([cv2.INTER_CUBIC, cv2.INTER_CUBIC, cv2.INTER_NEAREST]))
        picture += rng.uniform(0, 0.25) * cv2.resize(coarse, size, interpolation=smoothing)
    for _ in range(rng.choice([0, 0, 6, 30])):
        corners = rng.integers(_TEXTURE_SIZE, size=2) + rng.integers(-18, 18, (rng.integers(3, 7), 2))
        cv2.fillPoly(picture, [corners.astype(np.int32)], _colour(rng))
    if rng.random() < 0.3:
        period, width = rng.integers(6, 48), rng.integers(1, 6)
        lines = np.arange(_TEXTURE_SIZE) % period < width
        picture[(lines[:, None] & (rng.random() < 0.7)) | (lines & (rng.random() < 0.7))] = _colour(rng)
    return np.asarray(255 * np.clip(base + contrast * rng.uniform(0.3, 1) * (picture - base), 0, 1), np.uint8)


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
