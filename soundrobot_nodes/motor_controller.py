"""The only node that tells the wheels what to do."""

import time
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped

from soundrobot.control.body import TICK_S, load_body
from soundrobot.control.motors import Motors
from soundrobot.core.records import STILL, Velocity
from soundrobot.runtime import topics
from soundrobot.runtime.decoding import odometry_from, scan_from, velocity_from
from soundrobot_nodes.base import SoundrobotNode, run
from soundrobot_nodes.messages import header, twist_message


class MotorController(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("motor_controller")
        self._motors = Motors(load_body(self.settings.robot), self.settings.motors)
        self._topic = topics.cmd_vel()
        self._wheels, self._commanded_s = self.advertise(self._topic), 0.0
        self.listen(topics.ODOMETRY, lambda message: self._motors.on_odometry(odometry_from(message), self.now_s()))
        self.listen(topics.SCAN, lambda message: self._motors.on_scan(scan_from(message), self.now_s()))
        self.listen(topics.MOTION, self._on_motion)
        self.create_timer(TICK_S, self._on_timer)

    def _on_motion(self, message: Twist) -> None:
        self._motors.on_motion(velocity_from(message), self.now_s())
        self._command()
        self._commanded_s = self.now_s()

    def _on_timer(self) -> None:
        if abs(self.now_s() - self._commanded_s) > 1.5 * TICK_S:
            self._command()

    def _command(self) -> None:
        if (velocity := self._motors.command(self.now_s())) is not None:
            self._wheels.publish(self._message(velocity))

    def _message(self, velocity: Velocity) -> Any:
        twist = twist_message(velocity)
        return (
            TwistStamped(header=header(self.now_s()), twist=twist) if self._topic == topics.STAMPED_CMD_VEL else twist
        )

    def status(self) -> tuple[str, dict[str, object]]:
        return f"held by {', '.join(self._motors.held_by)}" if self._motors.held_by else "", {}

    def close(self) -> None:
        # A process that ends at once may take its last message with it.
        for _ in range(3):
            self._wheels.publish(self._message(STILL))
            time.sleep(0.02)


def main() -> int:
    return run(MotorController)


if __name__ == "__main__":
    raise SystemExit(main())
