"""Publishes to the wheels, in whichever type the driver takes, or to a neck or an arm."""

import time
from dataclasses import replace
from typing import Any

from soundrobot.core.records import STILL, MotorOutput, Velocity
from soundrobot.graph import topics
from soundrobot.graph.decoding import velocity_from
from soundrobot.graph.topics import Topic
from soundrobot.safety.rivals import Rivals
from soundrobot_nodes.common.base import SoundrobotNode
from soundrobot_nodes.common.messages import output_message

_ECHO_DEPTH = 50


class Output:
    """With `rivals`, it also listens to what the wheels are told."""

    def __init__(self, node: SoundrobotNode, rivals: Rivals | None = None) -> None:
        self._node = node
        self._rivals = rivals
        self._topic = node.wiring.output
        self._publisher = node.advertise(self._topic)
        self._echo: Any = None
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
        readers = output_readers(self._node)
        wanted = topics.cmd_vel_for(readers, self._topic.name)
        if wanted and wanted.type != self._topic.type:
            self._change_type(wanted)
        onlookers = sum(kind == self._topic.type and topics.is_onlooker(name) for name, kind in readers)
        met = bool(wanted) and self._publisher.get_subscription_count() > onlookers
        if met and not self._met_driver:
            self.send(STILL)  # The driver may still hold a velocity from before this run.
        self._met_driver = met
        self.reaches_driver = met or wanted is None
        if self._rivals and met:
            self._follow_rivals(self._rivals)

    def _change_type(self, topic: Topic) -> None:
        """One process cannot use two types under one name."""
        self._node.destroy_publisher(self._publisher)
        if self._echo:
            self._node.unlisten(self._echo)
        self._echo = None
        self._topic = topic
        self._publisher = self._node.advertise(topic)
        self._met_driver = False

    def _follow_rivals(self, rivals: Rivals) -> None:
        node = self._node
        rivals.names = output_rivals(node)
        self._echo = self._echo or node.listen(
            replace(self._topic, reliable=False, depth=_ECHO_DEPTH),
            lambda message: rivals.on_heard(velocity_from(message), node.steady_s()),
            needed=False,
            polled=True,
        )


def output_readers(node: SoundrobotNode) -> list[tuple[str, str]]:
    """Each subscriber's name, and the type that it takes."""
    readers = node.get_subscriptions_info_by_topic(node.resolve_topic_name(node.wiring.output.name))
    return [(each.node_name, each.topic_type) for each in readers]


def output_rivals(node: SoundrobotNode) -> list[str]:
    writers = node.get_publishers_info_by_topic(node.resolve_topic_name(node.wiring.output.name))
    return sorted({each.node_name for each in writers} - topics.OUR_WRITERS - {"_NODE_NAME_UNKNOWN_"})


def drivers_cmd_vel(node: SoundrobotNode) -> Topic | None:
    return topics.cmd_vel_for(output_readers(node), node.wiring.output.name)
