"""Small meshes. PyBullet has no cone, and its own sphere has enough triangles to slow every picture."""

import itertools
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from soundrobot.core.types import Array

_SIDES = 20


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Array
    normals: Array
    uvs: Array
    triangles: Array


@dataclass(frozen=True)
class Furniture:
    mesh: Mesh
    size_m: tuple[float, float, float]


@cache
def unit_mesh(name: str) -> Mesh:
    """One metre wide and high, standing on the origin."""
    if name == "sphere":
        latitudes = np.linspace(-np.pi / 2, np.pi / 2, 11)
        return _revolved([(np.cos(up) / 2, (1 + np.sin(up)) / 2, up) for up in latitudes])
    if name == "cone":
        return _revolved([(0.5 * (1 - height), height, np.arctan(0.5)) for height in (0, 0.5, 0.999)])
    if name in ("cylinder", "leg"):
        return _revolved([(0.5, 0, 0), (0.5, 1, 0), (0.5, 1, np.pi / 2), (0, 1, np.pi / 2)])
    x, y, z = np.eye(3)
    if name == "floor":
        return _sheet(np.zeros(3), x, y, 4)
    sides = [_sheet(z / 2 + out / 2, np.cross(z, out), z, 1) for out in (x, y, -x, -y)]
    return _joined([*sides, _sheet(z, x, y, 1)])


def _sheet(centre: Array, across: Array, up: Array, tiles: int) -> Mesh:
    steps = np.linspace(0, 1, tiles + 1)
    uvs = np.array([(u, v) for v, u in itertools.product(steps, steps)])
    normal = np.cross(across, up) / np.linalg.norm(np.cross(across, up))
    vertices = centre + (uvs - 0.5) @ np.array([across, up])
    return Mesh(vertices, np.tile(normal, (len(uvs), 1)), uvs * tiles, _grid(tiles + 1, tiles + 1))


def _revolved(profile: list[tuple[float, float, float]]) -> Mesh:
    """Each ring is a radius, a height and the elevation of its normal."""
    turns = np.linspace(0, 1, _SIDES + 1)
    radius, height, up = (np.repeat(column, len(turns)) for column in np.array(profile).T)
    around = np.tile(turns, len(profile))
    cos = np.cos(2 * np.pi * around)
    sin = np.sin(2 * np.pi * around)
    return Mesh(
        np.column_stack([radius * cos, radius * sin, height]),
        np.column_stack([np.cos(up) * cos, np.cos(up) * sin, np.sin(up)]),
        np.column_stack([around, height]),
        _grid(len(profile), len(turns)),
    )


def _grid(rows: int, columns: int) -> Array:
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    triangles: Array = (corners + np.array([0, 1, columns + 1, 0, columns + 1, columns])).ravel()
    return triangles


def _joined(meshes: list[Mesh]) -> Mesh:
    offsets = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.normals for mesh in meshes]),
        np.concatenate([mesh.uvs for mesh in meshes]),
        np.concatenate([mesh.triangles + offset for mesh, offset in zip(meshes, offsets, strict=True)]),
    )


def _boards(*boards: tuple[float, float, float, float, float, float]) -> Mesh:
    """Each is its middle's x and y, its bottom's z, and its three lengths, all as shares of the whole."""
    box = unit_mesh("box")
    return _joined([replace(box, vertices=box.vertices * board[3:] + board[:3]) for board in boards])


_SOFA = _boards(
    (0, 0, 0, 0.84, 0.96, 0.45), (0, 0.38, 0, 0.84, 0.24, 1), *((x, 0, 0, 0.1, 1, 0.7) for x in (-0.45, 0.45))
)
_TABLE = _boards((0, 0, 0.92, 1, 1, 0.08), *((x, y, 0, 0.06, 0.12, 0.92) for x in (-0.47, 0.47) for y in (-0.44, 0.44)))
_SHELVES = _boards(
    (0, 0.47, 0, 0.94, 0.06, 1),
    *((x, 0, 0, 0.03, 1, 1) for x in (-0.485, 0.485)),
    *((0, 0, z, 0.94, 1, 0.03) for z in (0, 0.24, 0.48, 0.72, 0.97)),
)
FURNITURE = {
    "sofa": Furniture(_SOFA, (1.6, 0.5, 0.7)),
    "table": Furniture(_TABLE, (1.0, 0.45, 0.45)),
    "shelves": Furniture(_SHELVES, (0.9, 0.3, 1.4)),
}
