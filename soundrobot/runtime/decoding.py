"""From messages to records. These only read attributes, so they take rclpy's and rosbags' messages alike."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from soundrobot.audio.files import MAX_CHANNELS
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, JointTargets, Odometry, Scan, Velocity
from soundrobot.core.types import Array

AUDIO_ENCODING = "16SC1"
FULL_SCALE = 32768
_RGB_CHANNELS = {"rgb8": (3, [0, 1, 2]), "bgr8": (3, [2, 1, 0]), "rgba8": (4, [0, 1, 2]), "bgra8": (4, [2, 1, 0])}


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def audio_from(image: Any) -> AudioBlock:
    if image.encoding != AUDIO_ENCODING or image.width > MAX_CHANNELS:
        raise SoundrobotError(
            f"Audio must be up to {MAX_CHANNELS} columns of {AUDIO_ENCODING}, not {image.width} of '{image.encoding}'."
        )
    samples = np.ascontiguousarray(_rows(image, 2)).view(">i2" if image.is_bigendian else "<i2")
    return AudioBlock(samples.astype(np.float32) / FULL_SCALE, seconds(image.header.stamp))


def to_pcm(samples: Array) -> Array:
    pcm: Array = np.clip(np.rint(samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype("<i2")
    return pcm


def picture_from(image: Any) -> Callable[[], Array]:
    """Checks the image now, and converts it to RGB only when that is asked for."""
    if image.encoding not in _RGB_CHANNELS:
        raise SoundrobotError(f"The camera's encoding is '{image.encoding}'. Use one of {', '.join(_RGB_CHANNELS)}.")
    size, order = _RGB_CHANNELS[image.encoding]
    pixels = _rows(image, size).reshape(image.height, image.width, size)
    return lambda: pixels.take(order, axis=2)


def odometry_from(message: Any) -> Odometry:
    position, turn = message.pose.pose.position, message.pose.pose.orientation
    _require_finite("Odometry", position.x, position.y, turn.x, turn.y, turn.z, turn.w)
    yaw_rad = math.atan2(2 * (turn.w * turn.z + turn.x * turn.y), 1 - 2 * (turn.y * turn.y + turn.z * turn.z))
    return Odometry(Pose(position.x, position.y, yaw_rad), seconds(message.header.stamp))


def joint_states_from(message: Any, joints: tuple[str, ...], yaw_joint: str) -> Odometry | None:
    """None for a message about other joints: several publishers may share the topic."""
    positions_rad = {
        name: float(angle) for name, angle in zip(message.name, message.position, strict=False) if name in joints
    }
    if len(positions_rad) < len(joints):
        return None
    _require_finite("A joint state", *positions_rad.values())
    return Odometry(Pose(yaw_rad=positions_rad[yaw_joint]), seconds(message.header.stamp), positions_rad)


def joint_targets_from(trajectory: Any) -> JointTargets:
    if not trajectory.points or len(trajectory.points[-1].positions) != len(trajectory.joint_names):
        raise SoundrobotError("A trajectory needs a last point with a position for each joint.")
    last = trajectory.points[-1]
    _require_finite("A trajectory", *last.positions)
    return JointTargets(
        dict(zip(trajectory.joint_names, last.positions, strict=True)), max(seconds(last.time_from_start), 0.01)
    )


def scan_from(message: Any) -> Scan:
    """Zero, NaN and infinity all mean unknown. Some lidars declare a `range_min` of zero."""
    _require_finite("A scan", message.angle_min, message.angle_increment)
    ranges_m = np.asarray(message.ranges, float)
    angles_rad = message.angle_min + message.angle_increment * np.arange(len(ranges_m))
    valid = np.isfinite(ranges_m) & (ranges_m > 0.02)
    return Scan(angles_rad[valid], ranges_m[valid])


def velocity_from(message: Any) -> Velocity:
    twist = getattr(message, "twist", message)
    _require_finite("A velocity", twist.linear.x, twist.angular.z)
    return Velocity(twist.linear.x, twist.angular.z)


def _rows(image: Any, pixel_bytes: int) -> Array:
    data = np.frombuffer(image.data, np.uint8)
    if not len(data) or len(data) != image.height * image.step or not 0 < image.width * pixel_bytes <= image.step:
        raise SoundrobotError(
            f"An image of {image.width} by {image.height} with a step of {image.step} cannot have {len(data)} bytes."
        )
    return data.reshape(image.height, image.step)[:, : image.width * pixel_bytes]


def _require_finite(what: str, *values: float) -> None:
    if not all(map(math.isfinite, values)):
        raise SoundrobotError(f"{what} holds NaN or infinity.")
