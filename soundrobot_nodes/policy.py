"""Runs the current task's skill."""

from std_msgs.msg import String

from soundrobot.bodies.body import TICK_S, load_body
from soundrobot.core.records import Goal, Sources, Task
from soundrobot.graph import topics
from soundrobot.graph.decoding import scan_from
from soundrobot.graph.json_records import from_json
from soundrobot.runtime.equipment import load_toolkit
from soundrobot.safety.heartbeats import MotorState
from soundrobot.tasks.task_runner import TaskRunner
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import json_message, twist_message
from soundrobot_nodes.common.polling import TwoSpeedTimer
from soundrobot_nodes.drivers.announcer import Announcer
from soundrobot_nodes.drivers.buzzer import Buzzer
from soundrobot_nodes.drivers.camera_input import CameraInput

_IDLE_TICK_S = 0.25


class PolicyNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("policy")
        body = load_body(self.settings.robot)
        self._runner = pilot = TaskRunner(body, load_toolkit(self.settings), self.settings.timeouts)
        self._motions, self._goals, self._results = map(self.advertise, (topics.MOTION, topics.GOAL, topics.RESULT))
        self._announcer, self._buzzer = Announcer(self), Buzzer(self)
        self._camera = CameraInput(self, body.camera, pilot) if body.camera else None
        self.follow_robot(pilot.on_odometry)
        if topics.SCAN in self.wiring.sensors:
            self.listen(topics.SCAN, lambda message: pilot.on_scan(scan_from(message), self.steady_s()), polled=True)
        self.listen(topics.SOURCES, lambda message: pilot.on_sources(from_json(Sources, message.data)), polled=True)
        self.listen(topics.MOTOR_STATE, self._on_motors, polled=True)
        self.listen(topics.TASK, self._on_task)
        self._timer = TwoSpeedTimer(self.every_s, self._tick, TICK_S, _IDLE_TICK_S)

    def _on_motors(self, message: String) -> None:
        self._runner.on_motors(from_json(MotorState, message.data), self.steady_s())

    def _on_task(self, message: String) -> None:
        task = from_json(Task, message.data)
        self.poll()
        if self._runner.on_task(task, self.steady_s()):
            self._tick()
            # Beeping at a turn toward any sound would set off the next.
            if self._runner.task == task and (task.sound or not task.bearing):
                self._buzzer.acknowledge()

    def _tick(self) -> None:
        self.poll()
        motion, results = self._runner.tick(self.steady_s())
        if isinstance(motion, Goal):
            self._goals.publish(json_message(motion))
        elif motion is not None:
            self._motions.publish(twist_message(motion))
        for result in results:
            if result.command and result.command.verb == "publish" and result.outcome == "done":
                self._announcer.announce(result.command)
            self._results.publish(json_message(result))
        self._announcer.flush()
        self._timer.set_quick(bool(motion or results or self._runner.task or self._announcer.busy))
        if self._camera:
            self._camera.follow()


def main() -> int:
    return run(PolicyNode)
