"""Plays a bag's inputs on the bag's clock, and prints what the live nodes make of them."""

import time
from dataclasses import replace

from rosgraph_msgs.msg import Clock
from std_msgs.msg import String

from soundrobot.bags.playing import input_topics, inputs
from soundrobot.bags.reading import Bag
from soundrobot.bags.rerun import rerun_array
from soundrobot.bodies.body import TICK_S
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Sound, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.json_records import from_json
from soundrobot.graph.layout import deciding_nodes
from soundrobot.graph.reports import describe_result, describe_sound
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import audio_message, json_message, stamp
from soundrobot_nodes.common.readiness import Readiness

_LINGER_S = 1.0


class Player(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("player")
        source = self.settings.bag
        if source.path is None:
            raise SoundrobotError("The player needs the parameter `bag.path`.")
        self._bag = Bag(source.path, source)
        # `policy` chooses among the cameras that are offered.
        offered = [
            each for each in input_topics(self.settings) if each not in topics.CAMERAS or self._bag.name_of(each)
        ]
        self._send = {topic: self.advertise(topic).publish for topic in (topics.CLOCK, *offered)}
        self._inputs = inputs(self._bag, self.settings)
        self._next = next(self._inputs, None)
        self._bag_s = self._played_s = self._next.time_s if self._next else 0.0
        self._ahead_s: float | None = None  # Of the bag's clock over the wall's
        if array := rerun_array(self._bag, self.settings):
            self.advertise(topics.ARRAY).publish(json_message(array))
        self.listen(topics.EVENTS, self._on_event)
        self.listen(topics.RESULT, self._on_result)
        self._readiness = Readiness(self, deciding_nodes(self.settings), self._begin)
        self.create_timer(TICK_S / 2, self._tick)

    def _begin(self) -> None:
        print(f"Replaying in the ROS namespace {self.get_namespace()}.", flush=True)
        self._ahead_s = self._bag_s - time.monotonic()

    def _tick(self) -> None:
        if self._ahead_s is not None:
            self._bag_s = time.monotonic() + self._ahead_s
        while self._ahead_s is not None and self._next and self._next.time_s <= self._bag_s:
            content = self._next.content
            self._send[self._next.topic](audio_message(content) if isinstance(content, AudioBlock) else content)
            self._played_s = self._next.time_s
            self._next = next(self._inputs, None)
        self._send[topics.CLOCK](Clock(clock=stamp(self._bag_s)))
        self.finished = self._next is None and self._bag_s > self._played_s + _LINGER_S

    def _on_event(self, message: String) -> None:
        sound = from_json(Sound, message.data)
        print(describe_sound(replace(sound, start_s=sound.start_s - self._bag.first_block.start_s)), flush=True)

    def _on_result(self, message: String) -> None:
        result = from_json(TaskResult, message.data)
        if self._next is None and result.outcome == "failed":
            result = replace(result, reason="the bag has ended")
        print(describe_result(result, self._bag_s - self._bag.first_arrival_s), flush=True)

    def close(self) -> None:
        self._bag.storage.report_losses()


def main() -> int:
    return run(Player)
