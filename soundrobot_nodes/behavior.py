"""Turns events, and text on `command`, into one task at a time."""

import time
from dataclasses import asdict
from typing import Any

from std_msgs.msg import Header, String

from soundrobot.core.commands import STOP
from soundrobot.core.records import Cancel, Sound, Sources, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.decoding import seconds
from soundrobot.graph.json_records import from_json, order_from
from soundrobot.graph.layout import deciding_nodes
from soundrobot.graph.narrator import Narrator, introduction
from soundrobot.graph.parameters import NodeSettings
from soundrobot.graph.run_info import run_info
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import resolve
from soundrobot.tasks.behavior import Behavior
from soundrobot.tasks.late_text import LateText
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import json_message
from soundrobot_nodes.common.readiness import NOT_RECORDING, Readiness
from soundrobot_nodes.drivers.announcer import Announcer
from soundrobot_nodes.drivers.typed_interfaces import typed_interfaces


class BehaviorNode(SoundrobotNode):
    refuses_a_twin = True

    def __init__(self) -> None:
        super().__init__("behavior")
        self._behavior = Behavior(self.wiring.body, self.settings.behavior, self.settings.timeouts)
        self._behavior.refusal = NOT_RECORDING if self.awaits_recorder else ""
        self._narrator = Narrator(self.settings.behavior.narrate, self.steady_s)
        self._run_info = self.advertise(topics.RUN_INFO)
        self._deciding = deciding_nodes(self.settings)
        self._settings_of: dict[str, dict[str, Any]] = {}
        self.listen(topics.SETTINGS, self._on_settings, then=self._publish)
        self.share_settings()
        self._late_text = LateText()
        self._typed = typed_interfaces(self)
        # With no `policy` to carry tasks out, this node sends the texts.
        self._announcer = None if self.wiring.body.has_motors else Announcer(self)
        self._tasks = self.advertise(topics.TASK)
        self._results = self.advertise(topics.RESULT)
        self._not_understood = self.advertise(topics.NOT_UNDERSTOOD)
        self.listen(topics.LISTENING, self._on_hearing, then=self._publish)
        self.listen(topics.EVENTS, self._on_event, then=self._publish)
        self.listen(topics.SOURCES, self._on_sources, polled=True)
        self.listen(
            topics.COMMAND, self._on_command, then=self._publish, on_loss=self._on_loss, timed=True, needed=False
        )
        self.listen(topics.RESULT, self._on_result, then=self._publish)
        if not self.follows_clock:
            self._readiness = Readiness(self, self._deciding, self._on_ready)
        self.every_s(0.1, self._on_timer)

    def _on_timer(self) -> None:
        self._publish()
        if self._typed:
            self._typed.give_feedback()

    def _on_ready(self) -> None:
        self._behavior.refusal = ""
        if self.wiring.body.has_motors:
            self._narrator.on_connected()

    def _on_settings(self, message: String) -> None:
        shared = from_json(NodeSettings, message.data)
        self._settings_of[shared.node] = shared.values
        values = {name: value for each in self._settings_of.values() for name, value in each.items()}
        # The robot's file may have another path on another machine.
        settings = resolve(None, values | {"robot": self.settings.robot})
        if shared.node == "interpreter":
            self._behavior.set_listening(settings.listening)
            vocabulary = load_vocabulary(settings.vocabulary)
            if self._announcer:
                self._announcer.prepare(vocabulary)
            else:
                self._narrator.introduce(introduction(vocabulary, bool(settings.recognizer.wake_to_move)))
        if self._settings_of.keys() >= set(self._deciding):
            self._run_info.publish(json_message(run_info(settings)))

    def _on_hearing(self, beat: Header) -> None:
        self._behavior.on_hearing(seconds(beat.stamp), self.steady_s())

    def _on_event(self, message: String) -> None:
        sound = from_json(Sound, message.data)
        self._behavior.on_sound(sound)
        if sound.not_understood:
            self._not_understood.publish(message)
        self._narrator.on_sound(sound)
        if self._typed:
            self._typed.on_sound(sound)

    def _on_sources(self, message: String) -> None:
        sources = from_json(Sources, message.data)
        self._behavior.on_sources(sources)
        if self._typed:
            self._typed.on_sources(sources)

    def _on_command(self, message: String, delay_s: float) -> None:
        doubt = self._late_text.doubt(delay_s, time.monotonic())
        order = order_from(message.data)
        if isinstance(order, Cancel):
            self._behavior.cancel(order.cancel)
        else:
            self._behavior.on_text(order.command, doubt, order.id)

    def _on_loss(self) -> None:
        self._behavior.on_command(STOP, "a message on `command` was lost, and may have been a stop")
        self._publish()

    def _on_result(self, message: String) -> None:
        result = from_json(TaskResult, message.data)
        self._behavior.on_result(result)
        self._narrator.on_result(result)
        if self._typed:
            self._typed.on_result(result)

    def _publish(self) -> None:
        self.poll()
        now_s = self.steady_s()
        tasks, results = self._behavior.messages(now_s)
        for task in tasks:
            self._tasks.publish(json_message(task))
        if self._announcer:
            results += self._announcer.pass_on([self._behavior.end_without_motors(task) for task in tasks])
        for result in results:
            self._results.publish(json_message(result))
        self._narrator.on_hearing(self._behavior.hearing.works(now_s), self._behavior.hearing.paused)

    def status(self) -> tuple[str, dict[str, object]]:
        hearing = self._behavior.hearing
        fault = "" if hearing.works(self.steady_s()) else f"{hearing.trouble}, so nothing will move"
        return fault, asdict(self._behavior.memory)


def main() -> int:
    return run(BehaviorNode)
