"""The only node that tells the wheels, or the neck, what to do."""

import time

from geometry_msgs.msg import Twist

from soundrobot.control.body import TICK_S
from soundrobot.core.records import JointTargets, Velocity
from soundrobot.runtime import topics
from soundrobot.runtime.decoding import scan_from, velocity_from
from soundrobot_nodes.base import SoundrobotNode, run
from soundrobot_nodes.messages import output_message


class MotorController(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("motor_controller")
        self._motors, self._commanded_s = self.wiring.motors, 0.0
        self._outputs = self.advertise(self.wiring.output)
        self.follow_robot(self._motors.on_odometry)
        if topics.SCAN in self.wiring.sensors:
            self.listen(topics.SCAN, lambda message: self._motors.on_scan(scan_from(message), self.now_s()))
        self.listen(topics.MOTION, self._on_motion)
        self.create_timer(TICK_S, self._on_timer)

    def _on_motion(self, message: Twist) -> None:
        self._motors.on_motion(velocity_from(message), self.now_s())
        self._send(self._motors.command(self.now_s()))
        self._commanded_s = self.now_s()

    def _on_timer(self) -> None:
        if abs(self.now_s() - self._commanded_s) > 1.5 * TICK_S:
            self._send(self._motors.command(self.now_s()))

    def _send(self, output: Velocity | JointTargets | None) -> None:
        if output is not None:
            self._outputs.publish(output_message(output, self.wiring.output, self.now_s()))

    def status(self) -> tuple[str, dict[str, object]]:
        return f"held by {', '.join(self._motors.held_by)}" if self._motors.held_by else "", {}

    def close(self) -> None:
        # A process that ends at once may take its last message with it.
        for _ in range(3):
            self._send(self._motors.halt())
            time.sleep(0.02)


def main() -> int:
    return run(MotorController)
