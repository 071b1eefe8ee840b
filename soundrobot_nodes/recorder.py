"""Writes every topic of the graph to a bag."""

from dataclasses import replace
from functools import partial
from typing import Any

from soundrobot.bags.writing import BagWriter
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph import topics
from soundrobot.graph.topics import Topic
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.polling import TwoSpeedTimer, drain
from soundrobot_nodes.drivers.camera_feed import CameraFeed
from soundrobot_nodes.drivers.offers import AsOffered, as_offered
from soundrobot_nodes.drivers.outputs import drivers_cmd_vel

_QUEUE = 200  # Enough to ride out a slow disk
_SEARCH_S = 0.1
_FIRST_PICTURE_S = 3.0  # Asked sooner, the feed could give up a compressed stream that is only late for the raw one.
# With the audio, one from each node between a sound and the wheels
_NEEDED = (topics.DETECTIONS, topics.EVENTS, topics.TASK, topics.RESULT, topics.MOTOR_STATE)


class Recorder(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        if self.settings.record is None:
            raise SoundrobotError("The recorder needs the parameter `record`: the bag to write.")
        self._bag = BagWriter(self.settings.record, self.get_namespace())
        self._held: list[tuple[Topic, bytes]] = []
        self._queues: list[Any] = []
        self._audio = AsOffered(self, replace(topics.AUDIO, depth=_QUEUE), partial(self._write, topics.AUDIO), raw=True)
        # Discovery can be seconds late between any two nodes, and only a message shows that the other has found this.
        # A simulation or a replay sends none until every node is ready.
        body = self.wiring.body
        first = {self.wiring.state, topics.MOTOR_STATE} if body.has_motors else {topics.LISTENING}
        self._unheard = set() if self.follows_clock else first
        common = [topic for topic in topics.COMMON if topic not in (topics.MOTOR_STATE, topics.AUDIO)]
        sensors = [topic for topic in self.wiring.sensors if topic not in topics.CAMERAS]
        for topic in (*common, self.wiring.state, *sensors, *topics.for_rviz()):
            self._record(topic)
        # On a real base, the type of `cmd_vel` is known only once the driver is there.
        if body.is_mobile and not self.follows_clock:
            self._driver_timer = self.every_wall_s(_SEARCH_S, self._find_driver)
        elif body.has_motors:
            self._record_motors(self.wiring.output)
        if body.is_mobile:
            self._record(topics.BATTERY)
        if topics.CAMERA in self.wiring.sensors:
            self._camera = CameraFeed(self, self._write, raw=True)
            self._camera_timer = TwoSpeedTimer(self.every_wall_s, self._follow_camera, _SEARCH_S, _FIRST_PICTURE_S)
        self.every_wall_s(1.0, self._bag.commit)

    def _record(self, topic: Topic) -> None:
        # A driver may offer its topics only as best effort, and a reliable subscription would then get nothing.
        reliable = topic.reliable and (self.follows_clock or topic not in (self.wiring.state, topics.CAMERA_INFO))
        subscription = self.listen(
            replace(topic, depth=_QUEUE, reliable=reliable),
            partial(self._write, topic),
            needed=topic in _NEEDED,
            raw=True,
        )
        self._queues.append(subscription)

    def _record_motors(self, output: Topic) -> None:
        # Subscriptions are announced in order, so a heartbeat shows that `motor_controller` knows of both.
        self._record(output)
        self._record(topics.MOTOR_STATE)

    def _find_driver(self) -> None:
        if cmd_vel := drivers_cmd_vel(self):
            self._record_motors(cmd_vel)
            self._driver_timer.cancel()

    def _follow_camera(self) -> None:
        self._camera_timer.set_quick(not any(as_offered(self, topic) for topic in topics.CAMERAS))
        self._camera.follow(wanted=True)

    def _write(self, topic: Topic, serialized: bytes) -> None:
        self._unheard.discard(topic)
        self._held.append((topic, serialized))
        # Until the first /clock the time is zero, which could put a message decades before the rest.
        if now_ns := self.get_clock().now().nanoseconds:
            for each, data in self._held:
                self._bag.write(each, now_ns, data)
            self._held.clear()

    def status(self) -> tuple[str, dict[str, object]]:
        names = sorted(topic.name for topic in self._unheard)
        return f"waiting for {', '.join(names)}" if names else "", {}

    def close(self) -> None:
        # After a slow write, the last messages are still queued. Pictures are left, as they may outrun the disk.
        with self._bag:
            for subscription in (self._audio.subscription, *self._queues):
                drain(subscription)


def main() -> int:
    return run(Recorder)
