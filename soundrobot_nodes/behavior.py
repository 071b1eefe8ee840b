"""Turns events, and text on `command`, into one task at a time."""

from dataclasses import asdict

from std_msgs.msg import Header, String

from soundrobot.bodies.body import load_body
from soundrobot.core.commands import Command
from soundrobot.core.records import Sound, Sources, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.decoding import seconds
from soundrobot.graph.json_records import from_json
from soundrobot.graph.layout import deciding_nodes
from soundrobot.graph.narrator import Narrator
from soundrobot.graph.run_info import run_info
from soundrobot.tasks.behavior import Behavior
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import json_message
from soundrobot_nodes.common.readiness import Readiness


class BehaviorNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("behavior")
        self._behavior = Behavior(load_body(self.settings.robot), self.settings.behavior, self.settings.timeouts)
        self.advertise(topics.RUN_INFO).publish(json_message(run_info(self.settings)))
        self._tasks = self.advertise(topics.TASK)
        self.listen(topics.LISTENING, self._on_hearing)
        self.listen(topics.EVENTS, self._on_event)
        self.listen(
            topics.SOURCES, lambda message: self._behavior.on_sources(from_json(Sources, message.data)), polled=True
        )
        self.listen(topics.COMMAND, self._on_command, needed=False)
        self.listen(topics.RESULT, self._on_result)
        self._narrator = Narrator(self.settings.behavior.narrate, self.steady_s)
        if self.settings.behavior.narrate:
            self._readiness = Readiness(self, deciding_nodes(self.settings), self._narrator.on_connected)
        self.every_s(0.1, self._publish_task)

    def _on_hearing(self, beat: Header) -> None:
        self._behavior.on_hearing(seconds(beat.stamp), self.steady_s())
        self._publish_task()

    def _on_result(self, message: String) -> None:
        result = from_json(TaskResult, message.data)
        self._behavior.on_result(result)
        self._narrator.on_result(result)

    def _on_event(self, message: String) -> None:
        sound = from_json(Sound, message.data)
        self._behavior.on_sound(sound)
        self._publish_task()
        self._narrator.on_sound(sound)

    def _on_command(self, message: String) -> None:
        self._behavior.on_command(Command.parse(message.data))
        self._publish_task()

    def _publish_task(self) -> None:
        self.poll()
        now_s = self.steady_s()
        for task in self._behavior.messages(now_s):
            self._tasks.publish(json_message(task))
        self._narrator.on_hearing(self._behavior.can_hear(now_s))

    def status(self) -> tuple[str, dict[str, object]]:
        return "" if self._behavior.can_hear(self.steady_s()) else "cannot hear, so the robot will not move", asdict(
            self._behavior.memory
        )


def main() -> int:
    return run(BehaviorNode)
