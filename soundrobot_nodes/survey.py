"""Watches the drivers' topics for `soundrobot doctor`, and prints what it saw. It sends the robot nothing."""

import math
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from std_srvs.srv import SetBool

from soundrobot.checkup.survey import Stream, Survey
from soundrobot.core.errors import SoundrobotError
from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from, scan_from, seconds
from soundrobot.graph.json_records import to_json
from soundrobot.graph.pictures import picture_from
from soundrobot.graph.topics import Topic
from soundrobot.vision.lens import Lens
from soundrobot_nodes.common.base import SoundrobotNode, optional_import, run
from soundrobot_nodes.drivers.camera_feed import CameraFeed, cv_bridge
from soundrobot_nodes.drivers.offers import as_offered
from soundrobot_nodes.drivers.outputs import output_readers, output_rivals

_WATCH_S = 5.0


class SurveyNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("survey")
        self._watched = (self.wiring.state, topics.AUDIO, topics.SCAN, topics.CAMERA_INFO, *topics.CAMERAS)
        self._survey = Survey({topic.name: Stream() for topic in self._watched})
        self._arrivals: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._watch(self.wiring.state, self._on_state)
        self._watch(topics.AUDIO, audio_from)
        self.listen(topics.DIAGNOSTICS, self._on_diagnostics)
        self._power = self.create_client(SetBool, topics.POWER_SERVICE)
        body = self.wiring.body
        if body.lidar:
            self._watch(topics.SCAN, self._on_scan)
        if body.is_mobile:
            self.listen(topics.BATTERY, self._on_battery)
        if body.camera:
            self._lens = Lens(body.camera)
            self._watch(topics.CAMERA_INFO, self._on_lens)
            self.every_s(0.1, partial(CameraFeed(self, partial(self._note, self._on_image)).follow, wanted=True))
        self.every_s(_WATCH_S, self._finish)

    def _watch(self, topic: Topic, read: Callable[[Any], object]) -> None:
        """Best effort receives from any publisher."""
        self.listen(replace(topic, reliable=False), partial(self._note, read, topic))

    def _note(self, read: Callable[[Any], object], topic: Topic, message: Any) -> None:
        self._arrivals[topic.name].append((time.monotonic(), seconds(message.header.stamp) - self.now_s()))
        try:
            read(message)
        except SoundrobotError as error:
            self._survey.streams[topic.name].problem = str(error)

    def _on_state(self, message: Any) -> None:
        if self.wiring.read_state(message) is None:
            self._arrivals[self.wiring.state.name].pop()  # It is about other joints.

    def _on_scan(self, message: Any) -> None:
        self._survey.scan_readings = max(self._survey.scan_readings, len(scan_from(message).ranges_m))

    def _on_lens(self, info: Any) -> None:
        self._lens.on_info(info)
        self._survey.view_deg = self._lens.width_deg if self._lens.calibrated else None

    def _on_image(self, image: Any) -> None:
        picture_from(image, check_size=self._lens.check)

    def _on_battery(self, battery: Any) -> None:
        self._survey.volts = battery.voltage if math.isfinite(battery.voltage) else None

    def _on_diagnostics(self, report: Any) -> None:
        for status in report.status:
            values = {each.key: each.value for each in status.values}
            self._survey.diagnostics[status.name] = {**values, "message": status.message}

    def _finish(self) -> None:
        survey = self._survey
        for topic in self._watched:
            self._describe(topic, survey.streams[topic.name])
        if self.wiring.body.has_motors:
            survey.output_readers = output_readers(self)
            survey.output_rivals = output_rivals(self)
        survey.has_motor_power = self._power.service_is_ready()
        survey.nodes = [name for name, space in self.get_node_names_and_namespaces() if space == self.get_namespace()]
        loaded = {
            "turtlebot3_msgs": optional_import("turtlebot3_msgs.msg"),
            "nav2_msgs": optional_import("nav2_msgs.action"),
            "cv_bridge": cv_bridge(),
        }
        survey.missing_packages = [name for name, module in loaded.items() if module is None]
        print(to_json(survey), flush=True)
        self.finished = True

    def _describe(self, topic: Topic, stream: Stream) -> None:
        stream.types = [
            each.topic_type for each in self.get_publishers_info_by_topic(self.resolve_topic_name(topic.name))
        ]
        stream.reliable = (as_offered(self, replace(topic, reliable=True)) or topic).reliable
        if arrivals := self._arrivals[topic.name]:
            stream.rate_hz = len(arrivals) / max(1.0, time.monotonic() - arrivals[0][0])
            stream.ahead_s = statistics.median(ahead_s for _, ahead_s in arrivals)


def main() -> int:
    return run(SurveyNode)
