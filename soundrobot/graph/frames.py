"""Where each sensor is on the robot, by TF's fixed transforms. It only reads attributes, and imports no ROS."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import Mount
from soundrobot.core.types import Array

_LEVEL = math.cos(math.radians(15))


class Frames:
    def __init__(self) -> None:
        self._parents: dict[str, tuple[str, Array]] = {}

    def __bool__(self) -> bool:
        return bool(self._parents)

    def add(self, transforms: Iterable[Any]) -> None:
        for each in transforms:
            self._parents[each.child_frame_id.lstrip("/")] = each.header.frame_id.lstrip("/"), _matrix(each.transform)

    def root_of(self, frame: str) -> str:
        return self._from_root(frame)[0]

    def mount(self, frame: str, base: str) -> Mount | None:
        """Of a level sensor, whose x axis is its front. None if nothing joins the two frames."""
        if (matrix := self._between(base, frame)) is None:
            return None
        if abs(matrix[2, 2]) < _LEVEL:
            raise SoundrobotError(f"By TF, '{frame}' is tilted by over 15° on '{base}'. It must be level.")
        return Mount(_pose(matrix, front=0), upside_down=bool(matrix[2, 2] < 0))

    def camera_pose(self, frame: str, base: str) -> Pose | None:
        """An optical frame looks along z, and a camera's own link along x."""
        matrix = self._between(base, frame)
        return None if matrix is None else _pose(matrix, front=2 if abs(matrix[2, 1]) > abs(matrix[2, 2]) else 0)

    def _between(self, base: str, frame: str) -> Array | None:
        base_root, to_base = self._from_root(base)
        root, to_frame = self._from_root(frame)
        return np.linalg.solve(to_base, to_frame) if root == base_root else None

    def _from_root(self, frame: str) -> tuple[str, Array]:
        frame = frame.lstrip("/")
        matrix: Array = np.eye(4)
        for _ in range(len(self._parents) + 1):
            if frame not in self._parents:
                return frame, matrix
            frame, step = self._parents[frame]
            matrix = step @ matrix
        raise SoundrobotError(f"The transforms above '{frame}' form a loop.")


def on_mount(array: MicrophoneArray, mount: Mount, assumed_deg: float) -> MicrophoneArray:
    """`assumed_deg` is the part of its yaw that came from the robot's file."""
    way = -1 if mount.upside_down else 1
    microphones_m = tuple((x_m, way * y_m, way * z_m) for x_m, y_m, z_m in array.microphones_m)
    yaw_deg = math.degrees(mount.pose.yaw_rad) + way * (array.yaw_deg - assumed_deg)
    return array.model_copy(update={"microphones_m": microphones_m, "yaw_deg": yaw_deg})


def _pose(matrix: Array, front: int) -> Pose:
    return Pose(float(matrix[0, 3]), float(matrix[1, 3]), math.atan2(matrix[1, front], matrix[0, front]))


def _matrix(transform: Any) -> Array:
    turn = transform.rotation
    shift = [transform.translation.x, transform.translation.y, transform.translation.z]
    norm = math.hypot(turn.x, turn.y, turn.z, turn.w)
    if not (abs(norm - 1) < 0.1 and all(map(math.isfinite, shift))):
        raise SoundrobotError("A transform must be finite, with a quaternion of length 1.")
    cross = np.array([[0, -turn.z, turn.y], [turn.z, 0, -turn.x], [-turn.y, turn.x, 0]]) / norm
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * turn.w / norm * cross + 2 * cross @ cross
    matrix[:3, 3] = shift
    return matrix
