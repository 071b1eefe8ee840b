"""Small meshes. PyBullet has no cone, and its own sphere has enough triangles to slow every picture."""

import itertools
from dataclasses import dataclass

import numpy as np

from soundrobot.core.types import Array

_SIDES = 20


@dataclass(frozen=True)
class Mesh:
    vertices: Array
    normals: Array
    uvs: Array
    triangles: Array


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
    cos, sin = np.cos(2 * np.pi * around), np.sin(2 * np.pi * around)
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
