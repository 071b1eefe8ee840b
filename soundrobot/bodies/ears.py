"""Hearing alone, for a robot that something else drives."""

from soundrobot.bodies.actuator import Actuator, MotorSettings
from soundrobot.bodies.body import Body, Port
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Velocity
from soundrobot.core.timeouts import Timeouts


class Ears(Body):
    has_motors = False

    kind: str = "ears"

    @property
    def state_port(self) -> Port:
        """If the robot has odometry, bearings stay put as it turns."""
        return Port("odom", "nav_msgs/msg/Odometry")

    @property
    def output_port(self) -> Port:
        raise SoundrobotError("This robot only hears: it has no motors.")

    def actuator(self, settings: MotorSettings, timeouts: Timeouts) -> "NoActuator":
        return NoActuator(timeouts)


class NoActuator(Actuator[Velocity]):
    def _output(self, wanted: Velocity, now_s: float) -> None:
        return None
