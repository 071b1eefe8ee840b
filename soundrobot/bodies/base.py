"""A base with two wheels, a camera and a lidar: its limits, and the obstacle stop."""

import math
from pathlib import Path

from pydantic import Field, PositiveFloat

from soundrobot.bodies.actuator import OBSTACLE, Actuator, MotorSettings, clamp
from soundrobot.bodies.body import TICK_S, Body, Camera, Footprint, Lidar, Port, load_body
from soundrobot.bodies.lidar_coverage import LidarCoverage
from soundrobot.bodies.obstacle_memory import ObstacleMemory
from soundrobot.bodies.obstacle_stop import ObstacleStop
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.odometer import Odometer
from soundrobot.core.records import STILL, Odometry, Scan, Velocity
from soundrobot.core.settings import Settings
from soundrobot.core.timeouts import Timeouts

SHAPES = ("cube", "sphere", "cone", "cylinder")
SHAPE_SIZE_M = 0.16  # Wide and high
FEWEST_READINGS = 10
# The driver holds the last velocity for ever, so silence is not a stop.
_ZEROS_BEFORE_IDLE = 10


class Wheels(Settings):
    radius_m: PositiveFloat
    separation_m: PositiveFloat


class Base(Body):
    is_mobile = True
    targets = SHAPES

    kind: str = "base"
    max_speed_m_s: float = Field(gt=0, le=3)
    max_turn_rad_s: float = Field(gt=0, le=12)
    max_acceleration_m_s2: PositiveFloat
    max_turn_acceleration_rad_s2: PositiveFloat
    footprint: Footprint
    wheels: Wheels
    camera: Camera = Camera(forward_m=0.076, height_m=0.103, width_deg=62.2, height_deg=48.8)  # As in training
    lidar: Lidar
    urdf: str | None = None  # For the simulator. Without one, it makes a box of the footprint's size.

    @property
    def reach_m(self) -> float:
        """How far its corners sweep in a turn"""
        return math.hypot(max(self.footprint.front_m, self.footprint.rear_m), self.footprint.half_width_m)

    @property
    def state_port(self) -> Port:
        return Port("odom", "nav_msgs/msg/Odometry")

    @property
    def output_port(self) -> Port:
        return Port("cmd_vel", "geometry_msgs/msg/Twist")

    def actuator(self, settings: MotorSettings = MotorSettings(), timeouts: Timeouts = Timeouts()) -> "WheelActuator":
        return WheelActuator(self, settings, timeouts)


class WheelActuator(Actuator[Velocity]):
    """While idle it gives None, which leaves the wheels to teleop."""

    def __init__(self, body: Base, settings: MotorSettings, timeouts: Timeouts) -> None:
        super().__init__(timeouts, scan=timeouts.scan_s)
        self._body = body
        braking_s = body.max_speed_m_s / body.max_acceleration_m_s2
        self._obstacle_stop = ObstacleStop(body.footprint, settings.margin_m, braking_s)
        reach_m = self._obstacle_stop.reach_m(body.max_speed_m_s, timeouts.scan_s)
        self._obstacles = ObstacleMemory(body.lidar, reach_m)
        self._coverage = LidarCoverage()
        self._last_scan_was_good = False
        self._odometer = Odometer()
        self._sent = STILL
        self._sent_s = -math.inf
        self._zeros_left = _ZEROS_BEFORE_IDLE

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        super().on_odometry(odometry, now_s)
        self._odometer.update(odometry)

    def on_scan(self, scan: Scan, now_s: float) -> None:
        """One empty scan is a drop-out, and the second a fault."""
        good = len(scan.ranges_m) >= FEWEST_READINGS and self._inputs.is_fresh("odometry", now_s)
        if good:
            scan, place = self._body.lidar.along_the_robot(scan)
            self._obstacles.update(scan, place, self._odometer.pose, now_s)
            self._coverage.update(scan, now_s)
        excused = self._last_scan_was_good and self._inputs.is_fresh("scan", now_s)
        self._inputs.arrived("scan", now_s if good or excused else -math.inf)
        self._last_scan_was_good = good

    def command(self, now_s: float, held: bool = False) -> Velocity | None:
        super().command(now_s, held)
        # The watchdog answers within the tick, and that wait should not cost the first step of speed.
        self._sent_s = self._sent_s if held else now_s
        asked = self._inputs.is_fresh("motion", now_s)
        self._zeros_left = _ZEROS_BEFORE_IDLE if asked else max(-1, self._zeros_left - 1)
        return self._sent if self._zeros_left >= 0 else None

    def _output(self, wanted: Velocity, now_s: float) -> Velocity:
        elapsed_s = min(2 * TICK_S, now_s - self._sent_s)
        self._sent = STILL if wanted == STILL else self._safe(self._limited(wanted, elapsed_s), now_s)
        return self._sent

    def halt(self) -> Velocity:
        return STILL

    def _limited(self, wanted: Velocity, elapsed_s: float) -> Velocity:
        body = self._body
        forward_m_s = clamp(wanted.forward_m_s, body.max_speed_m_s)
        turn_rad_s = clamp(wanted.turn_rad_s, body.max_turn_rad_s)
        return Velocity(
            _ramp(self._sent.forward_m_s, forward_m_s, body.max_acceleration_m_s2 * elapsed_s),
            _ramp(self._sent.turn_rad_s, turn_rad_s, body.max_turn_acceleration_rad_s2 * elapsed_s),
        )

    def _safe(self, wanted: Velocity, now_s: float) -> Velocity:
        obstacles = self._obstacles.around(self._odometer.pose)
        allowed = self._obstacle_stop.allow(wanted, obstacles)
        if allowed != wanted:
            self.held_by.append(OBSTACLE)
        if not self._coverage.is_blind(allowed.forward_m_s, now_s):
            return allowed
        self.held_by.append("a lidar that sees nothing that way")
        # An arc was allowed, which is not the same as a turn on the spot.
        turn = self._obstacle_stop.allow(Velocity(0.0, allowed.turn_rad_s), obstacles)
        return STILL if self._coverage.is_blind(turn.forward_m_s, now_s) else turn


def _ramp(present: float, wanted: float, largest_gain: float) -> float:
    """Limits speeding up. Slowing down is never delayed."""
    return clamp(wanted, (abs(present) if present * wanted > 0 else 0.0) + max(0.0, largest_gain))


def load_base(name: str | Path = "turtlebot") -> Base:
    if not isinstance(body := load_body(name), Base):
        raise SoundrobotError(f"This needs a robot with `kind: base`, not `kind: {body.kind}`.")
    return body
