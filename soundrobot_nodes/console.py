"""Serves the live page. With no viewer, it follows only the words and the results."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import segno
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from std_msgs.msg import Bool, String

from soundrobot.console.server import Server
from soundrobot.console.view import View
from soundrobot.core.commands import Command, as_sentence
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Sound, Sources, Task, TaskResult
from soundrobot.core.types import Array
from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from, scan_from
from soundrobot.graph.json_records import from_json
from soundrobot.graph.parameters import NodeSettings
from soundrobot.graph.pictures import picture_from, small_jpeg
from soundrobot.graph.topics import Topic
from soundrobot.runtime.settings import resolve
from soundrobot.safety.heartbeats import MotorState
from soundrobot.scoring.outcomes import FloorPlan, GroundTruth, Move
from soundrobot.vision.finder import Sightings
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import audio_message, json_message, map_strengths
from soundrobot_nodes.common.polling import TwoSpeedTimer
from soundrobot_nodes.common.remote_parameters import RemoteParameters
from soundrobot_nodes.drivers.camera_feed import CameraFeed

_TICK_S = 0.1
_UNWATCHED_TICK_S = 0.5
_TICKS_A_PICTURE = 2


class ConsoleNode(SoundrobotNode):
    """It follows no simulated clock, which would cost more than all else that it does."""

    def __init__(self) -> None:
        super().__init__("console")
        self._view = view = View(self.settings)
        self._watching: list[Any] = []
        self._ticks = 0
        self._image: Any = None
        self._camera = CameraFeed(self, self._on_image, polled=True)
        self.listen(topics.EVENTS, _taking(Sound, view.on_sound), needed=False)
        self.listen(topics.RESULT, _taking(TaskResult, view.on_result), needed=False)
        self.listen(topics.SETTINGS, _taking(NodeSettings, self._on_settings), needed=False, polled=True)
        self.listen(topics.FLOOR_PLAN, _taking(FloorPlan, view.on_floor_plan), needed=False, polled=True)
        self._server = Server(self.settings, view, _Robot(self))
        self._timer = TwoSpeedTimer(self.every_wall_s, self._tick, _TICK_S, _UNWATCHED_TICK_S)
        self._announce()

    def _announce(self) -> None:
        if self._server.access.is_open:
            segno.make(self._server.link).terminal(sys.stderr, compact=True)
            print("Whoever has this link can move the robot and hear the room. It is plain HTTP.", file=sys.stderr)
        stream = sys.stderr if self.settings.sim.json_lines else sys.stdout
        print(f"The console is at {self._server.link}", file=stream, flush=True)

    def _on_settings(self, shared: NodeSettings) -> None:
        if shared.node == "interpreter":
            self._view.on_hearing_settings(resolve(None, shared.values | {"robot": self.settings.robot}))

    def _on_image(self, _topic: Topic, image: Any) -> None:
        self._image = image

    def _on_state(self, message: Any) -> None:
        if odometry := self.wiring.read_state(message):
            self._view.on_odometry(odometry.pose)

    def _on_diagnostics(self, report: DiagnosticArray) -> None:
        for status in report.status:
            self._view.on_report(status.name, "" if status.level == DiagnosticStatus.OK else status.message)

    def _tick(self) -> None:
        watched = self._server.is_watched
        if watched != bool(self._watching):
            self._view.on_watched(watched)
            for subscription in self._watching:
                self.unlisten(subscription)
            self._watching = self._watch() if watched else []
        self._timer.set_quick(watched)
        self._camera.follow(watched and bool(self.wiring.body.camera))
        self.poll()
        self._ticks += 1
        if watched:
            self._show_picture()
            self._view.tick()

    def _watch(self) -> list[Any]:
        """All best effort, so that no publisher ever waits for this node, or sends to it twice."""
        view = self._view
        newest: dict[Topic, Callable[[Any], None]] = {
            topics.SOURCES: _taking(Sources, view.on_sources),
            topics.MAP: lambda markers: view.on_map(map_strengths(markers)),
            topics.SCAN: lambda scan: view.on_scan(scan_from(scan)),
            topics.TASK: _taking(Task, view.on_task),
            topics.MOTOR_STATE: _taking(MotorState, view.on_motors),
            topics.SIGHTINGS: _taking(Sightings, view.on_sightings),
            topics.GROUND_TRUTH: _taking(GroundTruth, lambda truth: view.on_true_pose(truth.robot)),
            self.wiring.state: self._on_state,
        }
        callbacks = {replace(topic, depth=1, lossless=False): callback for topic, callback in newest.items()}
        callbacks[topics.AUDIO] = lambda image: view.on_audio(audio_from(image))
        callbacks[topics.DIAGNOSTICS] = self._on_diagnostics
        return [
            self.listen(replace(topic, reliable=False), callback, needed=False, polled=True)
            for topic, callback in callbacks.items()
        ]

    def _show_picture(self) -> None:
        if self._image is None or self._ticks % _TICKS_A_PICTURE:
            return
        try:
            self._view.on_picture(small_jpeg(picture_from(self._image)()))
        except SoundrobotError as error:
            self._view.on_report("The camera", str(error))
        self._image = None

    def close(self) -> None:
        self._server.close()


class _Robot:
    """Publishes from the server's threads."""

    def __init__(self, node: SoundrobotNode) -> None:
        self._node = node
        self._commands = node.advertise(topics.COMMAND)
        self._emergency = node.advertise(topics.EMERGENCY_STOP)
        self._moves = node.advertise(topics.MOVE)
        self._voice = node.advertise(topics.DRY_AUDIO)
        self._interpreter = RemoteParameters(node, "interpreter")

    def command(self, commands: Sequence[Command]) -> None:
        _send(self._commands, String(data=as_sentence(commands)))

    def emergency_stop(self, engaged: bool) -> None:
        _send(self._emergency, Bool(data=engaged))

    def move(self, move: Move) -> None:
        _send(self._moves, json_message(move))

    def speak(self, samples: Array) -> None:
        self._voice.publish(audio_message(AudioBlock(samples[:, None], self._node.now_s())))

    def vocabulary(self) -> str:
        return self._interpreter.get("vocabulary")

    def use_vocabulary(self, name: str) -> None:
        self._interpreter.set("vocabulary", name)


def _send(publisher: Any, message: Any) -> None:
    if not publisher.get_subscription_count():
        raise SoundrobotError("The robot's nodes are not connected, so that was not sent.")
    publisher.publish(message)


def _taking(kind: type, callback: Callable[[Any], None]) -> Callable[[String], None]:
    return lambda message: callback(from_json(kind, message.data))


def main() -> int:
    return run(ConsoleNode)
