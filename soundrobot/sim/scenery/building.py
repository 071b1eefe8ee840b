"""Builds a layout's floor, walls and objects in PyBullet."""

import math
import tempfile
from functools import cache
from typing import Any

import cv2
import numpy as np

from soundrobot.core.poses import Pose
from soundrobot.core.types import Array
from soundrobot.sim.scenery.layouts import Layout, Thing
from soundrobot.sim.scenery.looks import Finish, Looks
from soundrobot.sim.scenery.meshes import Mesh, unit_mesh

# Collision groups. The wheels meet only the floor, and rays meet only obstacles.
FLOOR = 4
OBSTACLE = 8
ROBOT = 16
_WALL_M = 0.04


class Scenery:
    def __init__(self, bullet: Any, layout: Layout, looks: Looks) -> None:
        self._bullet = bullet
        self._looks = looks
        width_m, depth_m, height_m = layout.room_m
        plane = bullet.createCollisionShape(bullet.GEOM_PLANE)
        floor = self._add(Thing("floor", Pose(), (width_m, depth_m, 1)), plane, FLOOR)
        bullet.changeDynamics(floor, -1, lateralFriction=1.0)
        self._paint([floor], layout.floor or looks.floor)
        walls = [
            Thing("wall", Pose(side * (width_m + _WALL_M) / 2, 0), (_WALL_M, depth_m + 2 * _WALL_M, height_m))
            for side in (-1, 1)
        ] + [Thing("wall", Pose(0, side * (depth_m + _WALL_M) / 2), (width_m, _WALL_M, height_m)) for side in (-1, 1)]
        self._paint([self._add_thing(wall) for wall in walls], layout.walls or looks.walls)
        self.things = {self._add_thing(thing): thing for thing in layout.things}
        for body, finish in zip(self.things, looks.things, strict=True):
            self._paint([body], self.things[body].finish or finish)

    def move(self, things: tuple[Thing, ...]) -> None:
        """Takes the same things, in other places."""
        self.things = dict(zip(self.things, things, strict=True))
        for body, thing in self.things.items():
            self._bullet.resetBasePositionAndOrientation(body, *self._placed(thing.pose))

    def render(self, eye: Array, centre: Array, height_deg: float, pixels: tuple[int, int]) -> tuple[Array, Array]:
        """RGB, and each pixel's body. Always from the software renderer, so that a window changes nothing."""
        client = self._bullet
        *_, rgba, _, bodies = client.getCameraImage(
            *pixels,
            client.computeViewMatrix(eye.tolist(), centre.tolist(), [0, 0, 1]),
            client.computeProjectionMatrixFOV(height_deg, pixels[0] / pixels[1], 0.02, 16),
            lightDirection=self._looks.light_direction,
            lightAmbientCoeff=self._looks.ambient,
            lightDiffuseCoeff=self._looks.diffuse,
            lightSpecularCoeff=0.05,
            renderer=client.ER_TINY_RENDERER,
        )
        rgb = np.asarray(rgba, np.uint8).reshape(pixels[1], pixels[0], 4)[..., :3]
        return np.ascontiguousarray(rgb), np.reshape(bodies, pixels[::-1])

    def _placed(self, pose: Pose) -> tuple[list[float], Any]:
        return [pose.x_m, pose.y_m, 0], self._bullet.getQuaternionFromEuler([0, 0, pose.yaw_rad])

    def _add_thing(self, thing: Thing) -> int:
        corners = _mesh_lists(thing.mesh or unit_mesh(thing.name), 1)["vertices"]
        hull = self._bullet.createCollisionShape(self._bullet.GEOM_MESH, vertices=corners, meshScale=thing.size_m)
        return self._add(thing, hull, OBSTACLE)

    def _add(self, thing: Thing, collision: int, group: int) -> int:
        bullet = self._bullet
        repeats = math.ceil(max(thing.size_m) / 1.5) if group == OBSTACLE and not thing.mesh else 1
        mesh = _mesh_lists(thing.mesh or unit_mesh(thing.name), repeats)
        visual = bullet.createVisualShape(bullet.GEOM_MESH, meshScale=thing.size_m, **mesh)
        body: int = bullet.createMultiBody(0, collision, visual, *self._placed(thing.pose))
        bullet.setCollisionFilterGroupMask(body, -1, group, -1 ^ FLOOR ^ OBSTACLE)
        return body

    def _paint(self, bodies: list[int], finish: Finish) -> None:
        options: dict[str, Any] = {"rgbaColor": [*finish.colour, 1]}
        if finish.texture is not None:
            # PyBullet takes textures only from files.
            with tempfile.NamedTemporaryFile(suffix=".bmp") as file:
                cv2.imwrite(file.name, finish.texture)
                options["textureUniqueId"] = self._bullet.loadTexture(file.name)
        for body in bodies:
            self._bullet.changeVisualShape(body, -1, **options)


@cache
def _mesh_lists(mesh: Mesh, texture_repeats: int) -> dict[str, list[Any]]:
    """PyBullet never frees a list that it is given, so every scene must hand it the same ones."""
    arrays = {"vertices": mesh.vertices, "indices": mesh.triangles, "normals": mesh.normals}
    return {key: values.tolist() for key, values in {**arrays, "uvs": mesh.uvs * texture_repeats}.items()}
