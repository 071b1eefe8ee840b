"""Writes every topic of the graph to a bag."""

from dataclasses import replace
from functools import partial

from soundrobot.bags.writing import BagWriter
from soundrobot.core.errors import SoundrobotError
from soundrobot.runtime import topics
from soundrobot.runtime.topics import Topic
from soundrobot_nodes.base import SoundrobotNode, run

_QUEUE = 200  # Enough to ride out a slow disk


class Recorder(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        if self.settings.record is None:
            raise SoundrobotError("The recorder needs the parameter `record`: the bag to write.")
        self._bag = BagWriter(self.settings.record, self.get_namespace())
        self._held: list[tuple[Topic, bytes]] = []
        body = (self.wiring.state, *self.wiring.sensors, self.wiring.output, topics.CAMERA_INFO)
        for topic in (*topics.COMMON, *body, *topics.for_rviz()):
            self.listen(
                replace(topic, depth=_QUEUE), partial(self._write, topic), needed=topic == topics.AUDIO, raw=True
            )
        self.every_wall_s(1.0, self._bag.commit)

    def _write(self, topic: Topic, serialized: bytes) -> None:
        self._held.append((topic, serialized))
        # Until the first /clock the time is zero, which could put a message decades before the rest.
        if now_ns := self.get_clock().now().nanoseconds:
            for each, data in self._held:
                self._bag.write(each, now_ns, data)
            self._held.clear()

    def close(self) -> None:
        self._bag.close()


def main() -> int:
    return run(Recorder)
