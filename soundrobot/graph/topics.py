"""Each topic's name, type and quality of service. Names are relative, but for TF's own."""

import importlib.util
import os
from collections.abc import Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Topic:
    name: str
    type: str
    depth: int = 20
    reliable: bool = True
    latched: bool = False
    in_order: bool = False  # A message whose stamp jumps back is dropped.
    lossless: bool = False  # A subscription keeps every message, however many wait.

    @property
    def quality(self) -> str:
        return f"{'reliable' if self.reliable else 'best effort'}{', latched' * self.latched}, {self.depth}"


TEXT = "std_msgs/msg/String"
_IMAGE = "sensor_msgs/msg/Image"

AUDIO = Topic("audio/raw", _IMAGE, depth=100, in_order=True)
ARRAY = Topic("audio/array", TEXT, depth=1, latched=True)
DRY_AUDIO = Topic("audio/dry", _IMAGE, depth=100)
VOICE = Topic("audio/voice", _IMAGE)
CUE = Topic("audio/cue", "std_msgs/msg/UInt32", latched=True)

DETECTIONS = Topic("sound/detections", TEXT, lossless=True)
INTERPRETED = Topic("sound/interpreted", "std_msgs/msg/Header", depth=1)
EVENTS = Topic("sound/events", TEXT, lossless=True)
NOT_UNDERSTOOD = Topic("sound/not_understood", TEXT)
LISTENING = Topic("sound/listening", "std_msgs/msg/Header", depth=1)
BEARING = Topic("sound/bearing", "geometry_msgs/msg/PoseStamped")
TYPED_EVENTS = Topic("sound/typed/events", "soundrobot_msgs/msg/Sound")
TYPED_SOURCES = Topic("sound/typed/sources", "soundrobot_msgs/msg/Sources", depth=1)
SOURCES = Topic("sound/sources", TEXT, depth=1)
PRIOR = Topic("sound/prior", TEXT)
MAP = Topic("sound/map", "visualization_msgs/msg/MarkerArray", depth=1)

COMMAND = Topic("command", TEXT, lossless=True)
TASK = Topic("task", TEXT, depth=200, lossless=True)
RESULT = Topic("task/result", TEXT, depth=1000, lossless=True)
# A motion that was lost must not be sent again later.
MOTION = Topic("motion", "geometry_msgs/msg/Twist", depth=1, reliable=False)
GOAL = Topic("motion/goal", TEXT, depth=1, reliable=False)

MOTOR_STATE = Topic("safety/motors", TEXT, depth=1, reliable=False)
WATCHDOG_STATE = Topic("safety/watchdog", TEXT, depth=1, reliable=False)
EMERGENCY_STOP = Topic("emergency_stop", "std_msgs/msg/Bool", lossless=True)

STAMPED_CMD_VEL = Topic("cmd_vel", "geometry_msgs/msg/TwistStamped", depth=10)
UNSTAMPED_CMD_VEL = Topic("cmd_vel", "geometry_msgs/msg/Twist", depth=10)
ODOMETRY = Topic("odom", "nav_msgs/msg/Odometry", in_order=True)
JOINT_STATES = Topic("joint_states", "sensor_msgs/msg/JointState", in_order=True)
TIP_POSE = Topic("tip/pose", "geometry_msgs/msg/PoseStamped", in_order=True)
TIP_TARGET = Topic("tip/target", TIP_POSE.type, depth=1)
SCAN = Topic("scan", "sensor_msgs/msg/LaserScan", depth=2, reliable=False, in_order=True)
# Large images rarely arrive whole over best effort.
CAMERA = Topic("camera/image_raw", _IMAGE, depth=1, in_order=True)
COMPRESSED_CAMERA = Topic("camera/image_raw/compressed", "sensor_msgs/msg/CompressedImage", depth=1, in_order=True)
RELAYED_CAMERA = Topic("camera/small/compressed", COMPRESSED_CAMERA.type, depth=1, reliable=False, in_order=True)
# The smallest first
DRIVERS_CAMERAS = (COMPRESSED_CAMERA, CAMERA)
CAMERAS = (RELAYED_CAMERA, *DRIVERS_CAMERAS)
CAMERA_INFO = Topic("camera/camera_info", "sensor_msgs/msg/CameraInfo", depth=1)
OBJECT_DETECTIONS = Topic("detections", "vision_msgs/msg/Detection2DArray", depth=1)  # From a user's own detector
SIGHTINGS = Topic("vision/sightings", TEXT, depth=1, reliable=False)
BATTERY = Topic("battery_state", "sensor_msgs/msg/BatteryState", depth=1, reliable=False)
SWITCHES = Topic("sensor_state", "turtlebot3_msgs/msg/SensorState", depth=10)

OUR_WRITERS = {"motor_controller", "watchdog", "policy"}  # On `cmd_vel`. The last two send only zeros.

LISTEN_SERVICE = "sound/listen"
BUZZER_SERVICE = "sound"
POWER_SERVICE = "motor_power"
COMMAND_ACTION = "task/run"
NAVIGATE_ACTION = "navigate_to_pose"

CLOCK = Topic("clock", "rosgraph_msgs/msg/Clock", depth=1)
GROUND_TRUTH = Topic("ground_truth", TEXT)
TRUE_SPEECH = Topic("ground_truth/speech", TEXT)
TRUE_SCORE = Topic("ground_truth/score", TEXT)
FLOOR_PLAN = Topic("ground_truth/room", TEXT, depth=1, latched=True)
MOVE = Topic("ground_truth/move", TEXT)
ROBOT_DESCRIPTION = Topic("robot_description", TEXT, depth=1, latched=True)
TRANSFORMS = Topic("tf", "tf2_msgs/msg/TFMessage")
FIXED_TRANSFORMS = Topic("/tf_static", TRANSFORMS.type, depth=100, latched=True)
SETTINGS = Topic("run_info/nodes", TEXT, depth=1, latched=True, lossless=True)
RUN_INFO = Topic("run_info", TEXT, depth=1, latched=True)
DIAGNOSTICS = Topic("diagnostics", "diagnostic_msgs/msg/DiagnosticArray")


def is_humble() -> bool:
    return os.environ.get("ROS_DISTRO") == "humble"


def cmd_vel() -> Topic:
    """The type that the TurtleBot3's driver takes by default."""
    return UNSTAMPED_CMD_VEL if is_humble() else STAMPED_CMD_VEL


def is_onlooker(node: str) -> bool:
    """Whether it may subscribe to `cmd_vel`, and yet is no driver."""
    return "recorder" in node or node.startswith("_ros2cli") or node == "motor_controller"


def cmd_vel_for(readers: Iterable[tuple[str, str]], topic_name: str = "cmd_vel") -> Topic | None:
    """Given the node's name and the type of each subscription: what the driver takes, or None if it is not there."""
    drivers = [(name, kind) for name, kind in readers if not is_onlooker(name)]
    kinds = {kind for name, kind in drivers if name == "turtlebot3_node"} or {kind for _, kind in drivers}
    choices = (cmd_vel(), STAMPED_CMD_VEL, UNSTAMPED_CMD_VEL)
    return next((replace(topic, name=topic_name) for topic in choices if topic.type in kinds), None)


def for_rviz() -> tuple[Topic, ...]:
    """The ROS wheels have no `tf2_msgs`."""
    return (ROBOT_DESCRIPTION, TRANSFORMS) if importlib.util.find_spec("tf2_msgs") else (ROBOT_DESCRIPTION,)


def trajectory(controller: str) -> Topic:
    return Topic(f"{controller}/joint_trajectory", "trajectory_msgs/msg/JointTrajectory", depth=1)


# What a bag holds for every robot
COMMON = (
    *(AUDIO, ARRAY, DRY_AUDIO, VOICE, CUE, DETECTIONS, INTERPRETED, EVENTS, LISTENING, BEARING, SOURCES, PRIOR, MAP),
    *(COMMAND, TASK, RESULT, MOTION, RUN_INFO, DIAGNOSTICS, GROUND_TRUTH, TRUE_SPEECH, TRUE_SCORE),
    *(GOAL, MOTOR_STATE, WATCHDOG_STATE, EMERGENCY_STOP, FLOOR_PLAN, NOT_UNDERSTOOD, SIGHTINGS),
)
