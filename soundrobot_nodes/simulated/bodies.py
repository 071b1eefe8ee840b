"""Stand-ins for the real drivers: each puts one simulated body on that driver's topics."""

import math
from collections.abc import Callable
from typing import Any, Protocol

from soundrobot.graph import topics
from soundrobot.graph.decoding import joint_targets_from, tip_from, velocity_from
from soundrobot.sim.session import Session
from soundrobot.sim.worlds.arm import ArmWorld
from soundrobot.sim.worlds.base import TICKS_A_SCAN, World
from soundrobot.sim.worlds.stage import Stage
from soundrobot_nodes.common import messages
from soundrobot_nodes.common.base import SoundrobotNode


class BaseDriver:
    def __init__(self, session: Session, world: World, node: SoundrobotNode) -> None:
        self._world = world
        self._send = {
            topic: node.advertise(topic).publish
            for topic in (topics.ODOMETRY, topics.CAMERA, topics.CAMERA_INFO, topics.SCAN)
        }
        node.listen(node.wiring.output, lambda message: session.on_output(velocity_from(message)))

    def publish(self) -> None:
        world = self._world
        send = self._send
        send[topics.ODOMETRY](messages.odometry_message(world.odometry(), world.velocity))
        send[topics.CAMERA](messages.picture_message(world.camera(), world.now_s))
        if world.ticks % TICKS_A_SCAN == 0:
            lidar = world.body.lidar
            limits_m = (lidar.blind_m, lidar.range_m)
            send[topics.SCAN](
                messages.scan_message(
                    world.lidar_ranges(), limits_m, world.now_s, lidar.frame, math.radians(lidar.view_deg)
                )
            )
            send[topics.CAMERA_INFO](messages.camera_info_message(world.body.camera, world.camera_pixels, world.now_s))


class HeadDriver:
    def __init__(self, session: Session, world: Stage, node: SoundrobotNode) -> None:
        self._world = world
        self._states = node.advertise(topics.JOINT_STATES)
        node.listen(node.wiring.output, lambda message: session.on_output(joint_targets_from(message)))

    def publish(self) -> None:
        self._states.publish(messages.joint_states_message(self._world.odometry()))


class ArmDriver:
    def __init__(self, session: Session, world: ArmWorld, node: SoundrobotNode) -> None:
        self._world = world
        self._tips = node.advertise(topics.TIP_POSE)
        self._pictures = node.advertise(topics.CAMERA)
        node.listen(node.wiring.output, lambda message: session.on_output(tip_from(message).pose))

    def publish(self) -> None:
        self._tips.publish(messages.tip_message(self._world.tip, self._world.now_s))
        self._pictures.publish(messages.picture_message(self._world.camera(), self._world.now_s))


class Driver(Protocol):
    def publish(self) -> None: ...


# By the type in which a body reports its state
_DRIVERS: dict[str, Callable[[Session, Any, SoundrobotNode], Driver]] = {
    topics.ODOMETRY.type: BaseDriver,
    topics.JOINT_STATES.type: HeadDriver,
    topics.TIP_POSE.type: ArmDriver,
}


def driver_for(session: Session, node: SoundrobotNode) -> Driver:
    return _DRIVERS[node.wiring.state.type](session, session.world, node)
