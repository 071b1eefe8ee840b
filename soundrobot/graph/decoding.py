"""From messages to records. These only read attributes, so they take rclpy's and rosbags' messages alike."""

import math
from typing import Any

import numpy as np

from soundrobot.audio.decoding import MAX_CHANNELS
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, JointTargets, Odometry, Scan, Velocity
from soundrobot.core.types import Array

AUDIO_ENCODING = "16SC1"
FULL_SCALE = 32768
# Far beyond any robot of this size. Less than this is only limited.
_ABSURD_M_S = 3.0
_ABSURD_RAD_S = 12.0
_JUMP_BACK_S = 0.5


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


class StampOrder:
    """Refuses the message at which time jumps back. Those after it count from there, as a clock may have been set."""

    def __init__(self) -> None:
        self._last_s = -math.inf

    def check(self, message: Any) -> None:
        last_s = self._last_s
        self._last_s = seconds(message.header.stamp)
        if last_s - self._last_s > _JUMP_BACK_S:
            raise SoundrobotError(f"Its time jumps back by {last_s - self._last_s:.1f} s.")


def audio_from(image: Any) -> AudioBlock:
    if image.encoding != AUDIO_ENCODING or image.width > MAX_CHANNELS:
        raise SoundrobotError(
            f"Audio must be up to {MAX_CHANNELS} columns of {AUDIO_ENCODING}, not {image.width} of '{image.encoding}'."
        )
    samples = np.ascontiguousarray(image_rows(image, 2, image.height)).view(">i2" if image.is_bigendian else "<i2")
    return AudioBlock(samples.astype(np.float32) / FULL_SCALE, seconds(image.header.stamp))


def to_pcm(samples: Array) -> Array:
    pcm: Array = np.clip(np.rint(samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1).astype("<i2")
    return pcm


def odometry_from(message: Any) -> Odometry:
    position = message.pose.pose.position
    turn = message.pose.pose.orientation
    _require_finite("Odometry", position.x, position.y, turn.x, turn.y, turn.z, turn.w)
    yaw_rad = math.atan2(2 * (turn.w * turn.z + turn.x * turn.y), 1 - 2 * (turn.y * turn.y + turn.z * turn.z))
    return Odometry(Pose(position.x, position.y, yaw_rad), seconds(message.header.stamp))


def tip_from(message: Any) -> Odometry:
    position = message.pose.position
    _require_finite("A tip's pose", position.x, position.y)
    return Odometry(Pose(position.x, position.y), seconds(message.header.stamp), absolute=True)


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
    sweep_rad = abs(message.angle_increment) * len(ranges_m)
    first_rad = message.angle_min - (sweep_rad if message.angle_increment < 0 else 0.0)
    return Scan(angles_rad[valid], ranges_m[valid], message.range_max or math.inf, first_rad, sweep_rad)


def velocity_from(message: Any) -> Velocity:
    twist = getattr(message, "twist", message)
    _require_finite("A velocity", twist.linear.x, twist.linear.y, twist.angular.z)
    speed_m_s = math.hypot(twist.linear.x, twist.linear.y)
    if speed_m_s > _ABSURD_M_S or abs(twist.angular.z) > _ABSURD_RAD_S:
        raise SoundrobotError(f"A velocity of {speed_m_s:g} m/s and {twist.angular.z:g} rad/s is absurd.")
    return Velocity(twist.linear.x, twist.angular.z, twist.linear.y)


def image_rows(image: Any, pixel_bytes: int, rows: int) -> Array:
    data = np.frombuffer(image.data, np.uint8)
    if not len(data) or len(data) != rows * image.step or not 0 < image.width * pixel_bytes <= image.step:
        raise SoundrobotError(
            f"An image of {image.width} by {image.height} with a step of {image.step} cannot have {len(data)} bytes."
        )
    return data.reshape(rows, image.step)[:, : image.width * pixel_bytes]


def _require_finite(what: str, *values: float) -> None:
    if not all(map(math.isfinite, values)):
        raise SoundrobotError(f"{what} holds NaN or infinity.")
