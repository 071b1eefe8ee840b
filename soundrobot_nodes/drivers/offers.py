"""Hears a topic whether its publisher is reliable or best effort."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rclpy.qos import ReliabilityPolicy

from soundrobot.graph.topics import Topic
from soundrobot_nodes.common.base import SoundrobotNode


def as_offered(node: SoundrobotNode, topic: Topic) -> Topic | None:
    """None without a publisher. A reliable subscription would get nothing from one that offers only best effort."""
    offers = node.get_publishers_info_by_topic(node.resolve_topic_name(topic.name))
    reliable = all(each.qos_profile.reliability == ReliabilityPolicy.RELIABLE for each in offers)
    return replace(topic, reliable=topic.reliable and reliable) if offers else None


class AsOffered:
    """Reliable wherever it can be, as best effort also loses what need not be lost."""

    def __init__(self, node: SoundrobotNode, topic: Topic, callback: Callable[[Any], None], **options: Any) -> None:
        self._node = node
        self._topic = self._heard_as = topic
        self._listen = partial(node.listen, callback=callback, **options)
        self.subscription = self._listen(topic=topic)
        node.chores.append(self._follow)

    def _follow(self) -> None:
        offered = as_offered(self._node, self._topic)
        if offered and offered != self._heard_as:
            self._node.unlisten(self.subscription)
            self.subscription = self._listen(topic=offered)
            self._heard_as = offered
