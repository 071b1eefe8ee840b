"""Runs the current task's skill."""

from dataclasses import replace

from sensor_msgs.msg import LaserScan
from std_msgs.msg import String

from soundrobot.bodies.body import TICK_S
from soundrobot.core.records import Goal, Odometry, Sound, Sources, Task
from soundrobot.graph import topics
from soundrobot.graph.json_records import from_json
from soundrobot.graph.parameters import NodeSettings
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.equipment import load_toolkit
from soundrobot.safety.heartbeats import MotorState
from soundrobot.tasks.task_runner import TaskRunner
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import json_message, twist_message
from soundrobot_nodes.common.polling import TwoSpeedTimer
from soundrobot_nodes.drivers.announcer import Announcer
from soundrobot_nodes.drivers.backstop import Backstop
from soundrobot_nodes.drivers.buzzer import Buzzer
from soundrobot_nodes.drivers.camera_input import CameraInput
from soundrobot_nodes.drivers.placements import Placements

_IDLE_TICK_S = 0.25


class PolicyNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("policy")
        body = self.wiring.body
        sightings = self.advertise(topics.SIGHTINGS)
        toolkit = replace(load_toolkit(self.settings), show=lambda seen: sightings.publish(json_message(seen)))
        self._runner = runner = TaskRunner(body, toolkit, self.settings.timeouts)
        self._newest: Task | None = None
        self._motions = self.advertise(topics.MOTION)
        self._goals = self.advertise(topics.GOAL)
        self._results = self.advertise(topics.RESULT)
        self._announcer = Announcer(self)
        self._buzzer = Buzzer(self)
        self._placements = Placements(self, logs=False)  # `motor_controller` says it.
        self._camera = CameraInput(self, body.camera, runner, self._placements.frames) if body.camera else None
        self._backstop = Backstop(self) if body.is_mobile else None
        self.follow_robot(self._on_odometry)
        if body.lidar:
            self.listen(topics.SCAN, self._on_scan, polled=True)
        self.listen(topics.SOURCES, lambda message: runner.on_sources(from_json(Sources, message.data)), polled=True)
        self.listen(topics.MOTOR_STATE, self._on_motors, polled=True)
        self.listen(topics.TASK, self._on_task, then=self._start_newest)
        self.listen(topics.NOT_UNDERSTOOD, lambda message: self._buzzer.complain(from_json(Sound, message.data)))
        self._timer = TwoSpeedTimer(self.every_s, self._tick, TICK_S, _IDLE_TICK_S)
        self._vocabulary = ""
        self._calls: set[str] = set()
        self.listen(topics.SETTINGS, self._on_settings)
        self.share_settings()

    def _on_settings(self, message: String) -> None:
        """What can be found, and where texts go, follow the interpreter's vocabulary."""
        vocabulary = from_json(NodeSettings, message.data).values.get("vocabulary")
        if vocabulary and vocabulary != self._vocabulary:
            settings = self.settings.model_copy(update={"vocabulary": vocabulary})
            before = self._runner.toolkit
            self._runner.toolkit = replace(load_toolkit(settings, before.policy), show=before.show)
            self._announcer.prepare(known := load_vocabulary(vocabulary))
            self._calls = {sound.label for sound in known if sound.wakes}
            self._vocabulary = vocabulary

    def awaited(self) -> list[str]:
        return [*super().awaited(), *["the interpreter's vocabulary"] * (not self._vocabulary)]

    def _on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._runner.on_odometry(odometry, now_s)
        self._buzzer.robots_time_s = odometry.stamp_s

    def _on_scan(self, message: LaserScan) -> None:
        if scan := self._placements.scan(message):
            self._runner.on_scan(scan, self.steady_s())

    def _on_motors(self, message: String) -> None:
        motors = from_json(MotorState, message.data)
        self._runner.on_motors(motors, self.steady_s())
        if self._backstop:
            self._backstop.on_heartbeat(motors)

    def _on_task(self, message: String) -> None:
        task = from_json(Task, message.data)
        self.poll()
        if self._runner.on_task(task, self.steady_s()):
            self._newest = task

    def _start_newest(self) -> None:
        if (task := self._newest) is None:
            return
        self._newest = None
        self._tick()
        # Beeping at a turn toward any sound would set off the next.
        # And after a call, the robot would take its own tune for the command, and not understand it.
        called = task.sound and task.sound.label in self._calls
        if self._runner.task == task and task.step == 0 and (task.sound or not task.bearing) and not called:
            self._buzzer.acknowledge()

    def _tick(self) -> None:
        self.poll()
        motion, results = self._runner.tick(self.steady_s())
        if isinstance(motion, Goal):
            self._goals.publish(json_message(motion))
        elif motion is not None:
            self._motions.publish(twist_message(motion))
        for result in self._announcer.pass_on(results):
            self._results.publish(json_message(result))
        braking = self._backstop and self._backstop.watch()
        self._timer.set_quick(bool(motion or results or braking or self._runner.task or self._announcer.busy))
        if self._camera:
            self._camera.follow()

    def status(self) -> tuple[str, dict[str, object]]:
        self.poll()
        return self._runner.doubt(self.steady_s()), {}

    def close(self) -> None:
        if self._backstop:
            self._backstop.close()


def main() -> int:
    return run(PolicyNode)
