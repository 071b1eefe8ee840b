"""Builds a layout's floor, walls and objects in PyBullet."""

import tempfile
from typing import Any

import cv2
import numpy as np

from soundrobot.core.poses import Pose
from soundrobot.sim.layouts import Layout, Thing
from soundrobot.sim.looks import Finish, Looks
from soundrobot.sim.meshes import Mesh, floor_mesh, unit_mesh

# Collision groups. The wheels meet only the floor, and rays meet only obstacles.
FLOOR, OBSTACLE, ROBOT = 4, 8, 16
_WALL_M = 0.04


class Scenery:
    def __init__(self, bullet: Any, layout: Layout, looks: Looks) -> None:
        self._bullet = bullet
        width_m, depth_m, height_m = layout.room_m
        plane = bullet.createCollisionShape(bullet.GEOM_PLANE)
        floor = self._add(floor_mesh(width_m, depth_m), (1, 1, 1), plane, Pose(), FLOOR)
        bullet.changeDynamics(floor, -1, lateralFriction=1.0)
        self._paint([floor], looks.floor)
        walls = [
            Thing("wall", Pose(side * (width_m + _WALL_M) / 2, 0), (_WALL_M, depth_m + 2 * _WALL_M, height_m))
            for side in (-1, 1)
        ] + [Thing("wall", Pose(0, side * (depth_m + _WALL_M) / 2), (width_m, _WALL_M, height_m)) for side in (-1, 1)]
        self._paint([self._add_thing(wall) for wall in walls], looks.walls)
        self.things = {self._add_thing(thing): thing for thing in layout.things}
        for body, finish in zip(self.things, looks.things, strict=True):
            self._paint([body], finish)

    def _add_thing(self, thing: Thing) -> int:
        mesh = unit_mesh(thing.name)
        hull = self._bullet.createCollisionShape(
            self._bullet.GEOM_MESH, vertices=(mesh.vertices * thing.size_m).tolist()
        )
        return self._add(mesh, thing.size_m, hull, thing.pose, OBSTACLE)

    def _add(self, mesh: Mesh, size_m: tuple[float, float, float], collision: int, pose: Pose, group: int) -> int:
        bullet = self._bullet
        visual = bullet.createVisualShape(
            bullet.GEOM_MESH,
            vertices=(mesh.vertices * size_m).tolist(),
            indices=mesh.triangles.tolist(),
            normals=mesh.normals.tolist(),
            uvs=(mesh.uvs * np.ceil(max(size_m) / 1.5)).tolist(),
        )
        turned = bullet.getQuaternionFromEuler([0, 0, pose.yaw_rad])
        body: int = bullet.createMultiBody(0, collision, visual, [pose.x_m, pose.y_m, 0], turned)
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
