"""The topics on which a body is read and driven."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from soundrobot.bodies.body import Body, Port, load_body
from soundrobot.core.records import Odometry
from soundrobot.graph import topics
from soundrobot.graph.decoding import joint_states_from, odometry_from, tip_from
from soundrobot.graph.topics import Topic
from soundrobot.runtime.settings import StackSettings


@dataclass(frozen=True)
class Wiring:
    body: Body
    state: Topic
    read_state: Callable[[Any], Odometry | None]
    sensors: tuple[Topic, ...]

    @property
    def output(self) -> Topic:
        """The type of `cmd_vel` differs between ROS releases."""
        port = self.body.output_port
        return (
            replace(topics.cmd_vel(), name=port.name) if self.body.is_mobile else Topic(port.name, port.type, depth=1)
        )


def wiring(settings: StackSettings) -> Wiring:
    body = load_body(settings.robot)
    state = Topic(body.state_port.name, body.state_port.type, in_order=True)
    cameras = (*topics.CAMERAS, topics.CAMERA_INFO) if body.camera else ()
    lidars = (topics.SCAN,) if body.lidar else ()
    return Wiring(body, state, _reader(body.state_port), (*cameras, *lidars))


def _reader(port: Port) -> Callable[[Any], Odometry | None]:
    readers: dict[str, Callable[[Any], Odometry | None]] = {
        topics.ODOMETRY.type: odometry_from,
        topics.TIP_POSE.type: tip_from,
        topics.JOINT_STATES.type: partial(joint_states_from, joints=port.joints, yaw_joint=port.yaw_joint),
    }
    return readers[port.type]
