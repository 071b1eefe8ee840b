"""What RViz needs to draw a simulated robot: its description, and where each link is."""

from xml.etree import ElementTree

from geometry_msgs.msg import Transform, TransformStamped, Vector3
from std_msgs.msg import String

from soundrobot.core.poses import Pose
from soundrobot.graph import topics
from soundrobot.sim.worlds.stage import Stage
from soundrobot_nodes.common.base import SoundrobotNode, message_class
from soundrobot_nodes.common.messages import about_z, header


class Transforms:
    """Publishes transforms only where ROS provides `tf2_msgs`, as the wheels do not."""

    def __init__(self, world: Stage, node: SoundrobotNode) -> None:
        self._world = world
        description = world.description()
        node.advertise(topics.ROBOT_DESCRIPTION).publish(String(data=description))
        self._joints = ElementTree.fromstring(description).findall("joint")
        self._publisher = node.advertise(topics.TRANSFORMS) if topics.TRANSFORMS in topics.for_rviz() else None

    def publish(self) -> None:
        if self._publisher:
            self._publisher.publish(
                message_class(topics.TRANSFORMS)(transforms=link_transforms(self._world, self._joints))
            )


def link_transforms(world: Stage, joints: list[ElementTree.Element]) -> list[TransformStamped]:
    """Of a joint's own turn only the yaw counts, and only a neck is drawn turning."""
    odometry = world.odometry()
    base = Pose() if odometry.joints_rad else odometry.pose
    transforms = [_transform("odom", "base_footprint", (base.x_m, base.y_m, 0.0), base.yaw_rad, world.now_s)]
    for joint in joints:
        parts = {part.tag: part.attrib for part in joint}
        origin = {"xyz": "0 0 0", "rpy": "0 0 0"} | parts.get("origin", {})
        x_m, y_m, z_m = map(float, origin["xyz"].split())
        yaw_rad = float(origin["rpy"].split()[2]) + odometry.joints_rad.get(joint.attrib["name"], 0.0)
        transforms.append(
            _transform(parts["parent"]["link"], parts["child"]["link"], (x_m, y_m, z_m), yaw_rad, world.now_s)
        )
    return transforms


def _transform(
    parent: str, child: str, offset_m: tuple[float, float, float], yaw_rad: float, time_s: float
) -> TransformStamped:
    transform = Transform(translation=Vector3(x=offset_m[0], y=offset_m[1], z=offset_m[2]), rotation=about_z(yaw_rad))
    return TransformStamped(header=header(time_s, parent), child_frame_id=child, transform=transform)
