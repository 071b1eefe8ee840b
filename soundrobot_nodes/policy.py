"""Runs the current task's skill."""

from sensor_msgs.msg import Image
from std_msgs.msg import String

from soundrobot.control.body import TICK_S, load_body
from soundrobot.control.pilot import Pilot
from soundrobot.control.policy import Policy
from soundrobot.core.records import Sources, Task
from soundrobot.runtime import topics
from soundrobot.runtime.decoding import picture_from, scan_from
from soundrobot.runtime.json_records import from_json
from soundrobot_nodes.base import SoundrobotNode, run
from soundrobot_nodes.messages import json_message, twist_message


class PolicyNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("policy")
        self._pilot = Pilot(load_body(self.settings.robot), Policy(self.settings.model), self.settings.pilot)
        self._motions, self._results = self.advertise(topics.MOTION), self.advertise(topics.RESULT)
        self.follow_robot(self._pilot.on_odometry)
        if topics.CAMERA in self.wiring.sensors:
            self.listen(topics.CAMERA, self._on_image)
        if topics.SCAN in self.wiring.sensors:
            self.listen(topics.SCAN, lambda message: self._pilot.on_scan(scan_from(message), self.now_s()))
        self.listen(topics.SOURCES, lambda message: self._pilot.on_sources(from_json(Sources, message.data)))
        self.listen(topics.TASK, self._on_task)
        self.create_timer(TICK_S, self._tick)

    def _on_image(self, message: Image) -> None:
        self._pilot.on_camera(picture_from(message), self.now_s())

    def _on_task(self, message: String) -> None:
        if self._pilot.on_task(from_json(Task, message.data), self.now_s()):
            self._tick()

    def _tick(self) -> None:
        motion, results = self._pilot.tick(self.now_s())
        if motion is not None:
            self._motions.publish(twist_message(motion))
        for result in results:
            self._results.publish(json_message(result))


def main() -> int:
    return run(PolicyNode)
