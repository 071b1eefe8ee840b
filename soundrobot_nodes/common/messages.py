"""From records to ROS messages."""

import array
import math
from typing import Any

import numpy as np
from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Point, PoseStamped, Quaternion, Twist, TwistStamped
from nav_msgs.msg import Odometry as OdometryMessage
from sensor_msgs.msg import CameraInfo, Image, JointState, LaserScan
from std_msgs.msg import Header, String
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint
from visualization_msgs.msg import Marker, MarkerArray

from soundrobot.bodies.body import Camera, first_beam_rad
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, Bearing, Goal, MotorOutput, Odometry, Sound, Velocity
from soundrobot.core.types import Array
from soundrobot.graph.decoding import AUDIO_ENCODING, to_pcm
from soundrobot.graph.json_records import to_json
from soundrobot.graph.topics import STAMPED_CMD_VEL, Topic

_RING_M = 0.3
_BULGE_M = 0.7

AUDIO_FRAME = "microphones"


def stamp(time_s: float) -> Time:
    sec, nanosec = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def header(time_s: float, frame: str = "") -> Header:
    return Header(stamp=stamp(time_s), frame_id=frame)


def json_message(record: Any) -> String:
    return String(data=to_json(record))


def audio_message(block: AudioBlock) -> Image:
    return _image(to_pcm(block.samples), AUDIO_ENCODING, header(block.start_s, AUDIO_FRAME))


def picture_message(rgb: Array, time_s: float) -> Image:
    return _image(rgb, "rgb8", header(time_s, "camera_link"))


def camera_info_message(camera: Camera, pixels: tuple[int, int], time_s: float) -> CameraInfo:
    width, height = pixels
    focal = height / 2 / math.tan(math.radians(camera.height_deg / 2))
    matrix = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
    return CameraInfo(
        header=header(time_s, "camera_link"),
        width=width,
        height=height,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=matrix.ravel(),
        r=np.eye(3).ravel(),
        p=np.pad(matrix, [(0, 0), (0, 1)]).ravel(),
    )


def twist_message(velocity: Velocity) -> Twist:
    twist = Twist()
    twist.linear.x = float(velocity.forward_m_s)
    twist.angular.z = float(velocity.turn_rad_s)
    twist.linear.y = float(velocity.left_m_s)
    return twist


def tip_message(tip: Pose, time_s: float) -> PoseStamped:
    message = PoseStamped(header=header(time_s, "odom"))
    message.pose.position = Point(x=tip.x_m, y=tip.y_m)
    return message


def output_message(output: MotorOutput, topic: Topic, time_s: float) -> Any:
    if isinstance(output, Pose):
        return tip_message(output, time_s)
    if isinstance(output, Velocity):
        twist = twist_message(output)
        return TwistStamped(header=header(time_s), twist=twist) if topic.type == STAMPED_CMD_VEL.type else twist
    point = JointTrajectoryPoint(
        positions=list(output.positions_rad.values()),
        velocities=[0.0] * len(output.positions_rad),
        time_from_start=Duration(nanosec=round(output.duration_s * 1e9)),
    )
    # A stamp of zero means "start now" to the controller, whatever its clock says.
    return JointTrajectory(joint_names=list(output.positions_rad), points=[point])


def joint_states_message(odometry: Odometry) -> JointState:
    return JointState(
        header=header(odometry.stamp_s), name=list(odometry.joints_rad), position=list(odometry.joints_rad.values())
    )


def odometry_message(odometry: Odometry, velocity: Velocity) -> OdometryMessage:
    message = OdometryMessage(header=header(odometry.stamp_s, "odom"), child_frame_id="base_footprint")
    message.pose.pose.position = Point(x=odometry.pose.x_m, y=odometry.pose.y_m)
    message.pose.pose.orientation = about_z(odometry.pose.yaw_rad)
    message.twist.twist = twist_message(velocity)
    return message


def scan_message(
    ranges_m: Array, limits_m: tuple[float, float], time_s: float, frame: str = "", view_rad: float = math.tau
) -> LaserScan:
    first_rad = first_beam_rad(view_rad)
    step_rad = view_rad / len(ranges_m)
    return LaserScan(
        header=header(time_s, frame or "base_scan"),
        angle_min=first_rad,
        angle_max=first_rad + view_rad - step_rad,
        angle_increment=step_rad,
        range_min=limits_m[0],
        range_max=limits_m[1],
        ranges=array.array("f", ranges_m.astype(np.float32).tobytes()),
    )


def bearing_message(bearing: Bearing, position: Point, stamped: Header) -> PoseStamped:
    message = PoseStamped(header=stamped)
    message.pose.position = position
    message.pose.orientation = about_z(bearing.world_rad)
    return message


def goal_pose_message(goal: Goal) -> PoseStamped:
    # A stamp of zero means "the latest transform" to Nav2, whatever its clock says.
    message = PoseStamped(header=Header(frame_id="map"))
    message.pose.position = Point(x=goal.x_m, y=goal.y_m)
    message.pose.orientation = about_z(goal.yaw_rad)
    return message


def map_message(posterior: Array, position: Point, stamped: Header, named: Sound | None) -> MarkerArray:
    """A ring round the robot that bulges toward probable sources, and the last word where it came from."""
    coarse = posterior.reshape(-1, 3).sum(axis=1)
    ring = (_RING_M + _BULGE_M * np.sqrt(coarse)) * np.exp(1j * np.radians(np.arange(1, 360, 3)))
    marker = Marker(header=stamped, ns="sound_map", type=Marker.LINE_STRIP)
    marker.pose.position = position
    marker.points = [Point(x=point.real, y=point.imag, z=0.2) for point in [*ring.tolist(), complex(ring[0])]]
    marker.scale.x = 0.015
    marker.color.r = 1.0
    marker.color.g = 0.55
    marker.color.a = 1.0
    label = Marker(header=marker.header, ns="label", type=Marker.TEXT_VIEW_FACING, action=Marker.DELETE)
    if named and named.bearing:
        label.action = Marker.ADD
        label.text = named.label
        label.color = marker.color
        label.scale.z = 0.15
        x_m = position.x + 1.1 * math.cos(named.bearing.world_rad)
        y_m = position.y + 1.1 * math.sin(named.bearing.world_rad)
        label.pose.position = Point(x=x_m, y=y_m, z=0.3)
    return MarkerArray(markers=[marker, label])


def map_strengths(markers: MarkerArray) -> Array:
    """The bulge of a `map_message` in each direction, from 0 to 1."""
    ring = (point for marker in markers.markers for point in marker.points[:-1])
    return np.array([(math.hypot(point.x, point.y) - _RING_M) / _BULGE_M for point in ring])


def about_z(yaw_rad: float) -> Quaternion:
    return Quaternion(z=math.sin(yaw_rad / 2), w=math.cos(yaw_rad / 2))


def _image(values: Array, encoding: str, stamped: Header) -> Image:
    # Given bytes, rclpy checks each one in Python. It takes an array.array as it is.
    data = array.array("B", values.tobytes())
    return Image(
        header=stamped,
        height=values.shape[0],
        width=values.shape[1],
        encoding=encoding,
        step=values[0].nbytes,
        data=data,
    )
