"""Carries out `publish TOPIC TEXT`."""

import time
from typing import Any

from std_msgs.msg import String

from soundrobot.core.commands import Command
from soundrobot.graph.topics import Topic
from soundrobot_nodes.common.base import SoundrobotNode

_FINDING_READERS_S = 0.3  # What a new publisher sends before they are matched is lost.
_MOST_TOPICS = 64


class Announcer:
    def __init__(self, node: SoundrobotNode) -> None:
        self._node = node
        self._publishers: dict[str, tuple[Any, float]] = {}
        self._waiting: list[tuple[str, str]] = []

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def announce(self, command: Command) -> None:
        topic, text = command.arguments
        # A leading slash must not lead out of a simulation's namespace.
        self._waiting.append((topic.removeprefix("/"), text))
        self.flush()

    def flush(self) -> None:
        while self._waiting:
            name, text = self._waiting[0]
            publisher, opened_s = self._publishers.get(name) or self._open(name)
            if time.monotonic() - opened_s < _FINDING_READERS_S:
                return
            publisher.publish(String(data=text))
            del self._waiting[0]

    def _open(self, name: str) -> tuple[Any, float]:
        if len(self._publishers) >= _MOST_TOPICS:
            self._node.destroy_publisher(self._publishers.pop(next(iter(self._publishers)))[0])
        self._publishers[name] = self._node.advertise(Topic(name, "std_msgs/msg/String")), time.monotonic()
        return self._publishers[name]
