"""Carries out `publish TOPIC TEXT`."""

import time
from dataclasses import dataclass
from typing import Any

from std_msgs.msg import String

from soundrobot.core.records import Publication, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.topics import Topic
from soundrobot.recognition.known_sounds import Vocabulary
from soundrobot_nodes.common.base import SoundrobotNode

_SETTLING_S = 0.3  # A subscriber finds a new publisher a little after it has been found by it.
_LONGEST_WAIT_S = 3.0  # One whose quality of service does not fit is never matched.
_MOST_TOPICS = 64


@dataclass(frozen=True)
class _Waiting:
    result: TaskResult
    publication: Publication
    since_s: float


class Announcer:
    """What is sent before a subscriber is matched is lost. So the vocabulary's topics are opened at the start, and
    a text waits until every subscriber that the graph knows of is matched."""

    def __init__(self, node: SoundrobotNode) -> None:
        self._node = node
        self._publishers: dict[str, tuple[Any, float]] = {}
        self._waiting: list[_Waiting] = []
        self._kept: set[str] = set()

    def prepare(self, vocabulary: Vocabulary) -> None:
        self._kept = {text.topic for sound in vocabulary if (text := Publication.of(sound.command))}
        for name in self._kept:
            self._open(name)

    @property
    def busy(self) -> bool:
        return bool(self._waiting)

    def pass_on(self, results: list[TaskResult]) -> list[TaskResult]:
        """Keeps back the result of a `publish` until its text has gone out."""
        passed = [result for result in results if not result.publication]
        self._waiting += [_Waiting(each, text, time.monotonic()) for each in results if (text := each.publication)]
        while self._waiting and self._send(self._waiting[0]):
            passed.append(self._waiting.pop(0).result)
        self._make_room()
        return passed

    def _send(self, waiting: _Waiting) -> bool:
        publisher, opened_s = self._open(waiting.publication.topic)
        readers = self._node.get_subscriptions_info_by_topic(publisher.topic_name)
        matched = publisher.get_subscription_count() >= sum(each.topic_type == topics.TEXT for each in readers)
        now_s = time.monotonic()
        if now_s - opened_s < _SETTLING_S or not (matched or now_s - waiting.since_s > _LONGEST_WAIT_S):
            return False
        publisher.publish(String(data=waiting.publication.text))
        return True

    def _open(self, name: str) -> tuple[Any, float]:
        if name not in self._publishers:
            self._publishers[name] = self._node.advertise(Topic(name, topics.TEXT, lossless=True)), time.monotonic()
        return self._publishers[name]

    def _make_room(self) -> None:
        others = [name for name in self._publishers if name not in self._kept]
        if len(others) > _MOST_TOPICS:
            self._node.destroy_publisher(self._publishers.pop(others[0])[0])
