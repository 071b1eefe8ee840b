"""Publishes to the wheels, in whichever type the driver takes, or to a neck or an arm."""

import time

from soundrobot.core.records import STILL, MotorOutput, Velocity
from soundrobot.graph import topics
from soundrobot.graph.topics import Topic
from soundrobot_nodes.common.base import SoundrobotNode
from soundrobot_nodes.common.messages import output_message


class Output:
    def __init__(self, node: SoundrobotNode) -> None:
        self._node, self._topic = node, node.wiring.output
        self._publisher = node.advertise(self._topic)
        self._met_driver = False
        self.reaches_driver = True
        if node.wiring.body.is_mobile:
            node.every_wall_s(0.5, self.follow_driver)

    def send(self, output: MotorOutput | None) -> None:
        if output is not None:
            self._publisher.publish(output_message(output, self._topic, self._node.now_s()))

    def send_last(self, output: Velocity | None) -> None:
        # A process that ends at once may take its last message with it.
        for _ in range(3):
            self.send(output)
            time.sleep(0.02)

    def follow_driver(self) -> None:
        wanted = drivers_cmd_vel(self._node)
        if wanted and wanted != self._topic:
            # One process cannot offer two types under one name.
            self._node.destroy_publisher(self._publisher)
            self._topic, self._publisher, self._met_driver = wanted, self._node.advertise(wanted), False
        met = bool(wanted and self._publisher.get_subscription_count())
        if met and not self._met_driver:
            self.send(STILL)  # The driver may still hold a velocity from before this run.
        self._met_driver, self.reaches_driver = met, met or wanted is None


def drivers_cmd_vel(node: SoundrobotNode) -> Topic | None:
    readers = node.get_subscriptions_info_by_topic(node.resolve_topic_name(topics.cmd_vel().name))
    return topics.cmd_vel_for((each.node_name, each.topic_type) for each in readers)
