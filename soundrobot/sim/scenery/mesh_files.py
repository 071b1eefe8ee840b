"""Reads a Wavefront OBJ file, with its materials. PyBullet's own reader keeps one material, and names no fault."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.sim.scenery.meshes import Mesh
from soundrobot.vision.photos import read_photo

MAX_TRIANGLES = 40_000  # The software renderer draws each one in every picture.
_MAX_BYTES = 20_000_000
_TILE_PIXELS = 256
_MAX_MATERIALS = 64
_GREY = (0.8, 0.8, 0.8)
_AXES = {"z": np.eye(3), "y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])}


@dataclass(frozen=True, eq=False)
class Model:
    mesh: Mesh  # One metre each way, standing on the origin
    size_m: tuple[float, float, float]
    texture: Array  # BGR, as a `Finish` has it

    def size_at(self, height_m: float | None) -> tuple[float, float, float]:
        scale = height_m / self.size_m[2] if height_m else 1.0
        return scale * self.size_m[0], scale * self.size_m[1], scale * self.size_m[2]


@cache
def read_model(path: Path, up: str = "z") -> Model:
    if path.suffix.lower() != ".obj" or not path.is_file():
        raise SoundrobotError(f"{path} is not an OBJ file. Export the mesh as Wavefront OBJ.")
    if path.stat().st_size > _MAX_BYTES:
        raise SoundrobotError(f"{path} is over the limit of {_MAX_BYTES // 10**6} MB for a mesh. Decimate it.")
    try:
        return _model(path, _AXES[up])
    except (ValueError, IndexError) as error:
        raise SoundrobotError(f"{path} is damaged, or holds no solid: {error}.") from error


def _model(path: Path, axes: Array) -> Model:
    points = []
    places = [[0.0, 0.0]]
    corners = []
    materials = {"": 0}
    libraries = []
    material = 0
    for keyword, rest in _statements(path):
        if keyword == "v":
            points.append([float(value) for value in rest.split()[:3]])
        elif keyword == "vt":
            places.append([float(value) for value in rest.split()[:2]])
        elif keyword == "mtllib":
            libraries.append(path.parent / rest)
        elif keyword == "usemtl":
            material = materials.setdefault(rest, len(materials))
        elif keyword == "f":
            ring = [(*_indices(corner, len(points), len(places)), material) for corner in rest.split()]
            corners += [corner for last in range(2, len(ring)) for corner in (ring[0], ring[last - 1], ring[last])]
    if not 0 < len(corners) <= 3 * MAX_TRIANGLES or len(materials) > _MAX_MATERIALS:
        raise SoundrobotError(
            f"{path} has {len(corners) // 3:,} triangles and {len(materials) - 1} materials. "
            f"It needs 1 to {MAX_TRIANGLES:,} triangles, and under {_MAX_MATERIALS} materials."
        )
    distinct, triangles = np.unique(corners, axis=0, return_inverse=True)
    vertices = np.array(points)[distinct[:, 0]] @ axes
    size_m = np.ptp(vertices, axis=0)
    if not (np.isfinite(size_m).all() and size_m.all()):
        raise ValueError("it is flat, or has a point that is not a number")
    used, tiles = np.unique(distinct[:, 2], return_inverse=True)
    uvs = np.array(places)[distinct[:, 1]]
    if len(used) > 1:
        uvs = np.column_stack([(tiles + np.clip(uvs[:, 0], 0.01, 0.99)) / len(used), uvs[:, 1]])
    unit = (vertices - vertices.min(axis=0)) / size_m - [0.5, 0.5, 0]
    mesh = Mesh(unit, _normals(vertices, triangles.reshape(-1, 3)), uvs, triangles.ravel())
    paints = {name: tile for library in libraries if library.is_file() for name, tile in _paints(library).items()}
    texture = np.hstack([paints.get(list(materials)[number], _flat(_GREY)) for number in used])
    return Model(mesh, tuple(size_m.tolist()), np.ascontiguousarray(texture[..., ::-1]))


def _statements(path: Path) -> list[tuple[str, str]]:
    lines = (line.split(maxsplit=1) for line in path.read_text("utf-8-sig", "replace").splitlines())
    return [(words[0], words[1].partition("#")[0].strip()) for words in lines if len(words) == 2]


def _indices(corner: str, points: int, places: int) -> tuple[int, int]:
    """They count from 1, or back from the latest. Place 0 is for a corner that has none."""
    point, place = (int(part or 0) for part in f"{corner}/".split("/")[:2])
    return point - 1 if point > 0 else points + point, place if place >= 0 else places + place


def _normals(vertices: Array, triangles: Array) -> Array:
    first, second, third = vertices[triangles].transpose(1, 0, 2)
    normals = np.zeros_like(vertices)
    np.add.at(normals, triangles, np.cross(second - first, third - first)[:, None])
    unit: Array = normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-20)
    return unit


def _paints(library: Path) -> dict[str, Array]:
    colours = {}
    textures = {}
    name = ""
    for keyword, rest in _statements(library):
        if keyword == "newmtl":
            name = rest
        elif keyword == "Kd":
            colours[name] = _flat(tuple(map(float, rest.split())))
        elif keyword == "map_Kd":
            # Options, which start with a dash, come before the file's name.
            file = (rest.split()[-1] if rest.startswith("-") else rest).replace("\\", "/")
            textures[name] = cv2.resize(
                read_photo(library.parent / file), (_TILE_PIXELS,) * 2, None, 0, 0, cv2.INTER_AREA
            )
    return colours | textures


def _flat(colour: tuple[float, ...]) -> Array:
    return np.full((_TILE_PIXELS, _TILE_PIXELS, 3), 255 * np.clip(colour, 0, 1), np.uint8)
