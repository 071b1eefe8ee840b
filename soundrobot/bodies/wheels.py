"""The last word on what the wheels do: limits, the obstacle stop and time-outs."""

import math

from pydantic import Field

from soundrobot.bodies.actions import clamp
from soundrobot.bodies.body import TICK_S, Base
from soundrobot.bodies.lidar_coverage import LidarCoverage
from soundrobot.bodies.obstacle_stop import Guard
from soundrobot.bodies.obstacles import Obstacles
from soundrobot.core.freshness import Freshness
from soundrobot.core.odometer import Odometer
from soundrobot.core.records import STILL, Odometry, Scan, Velocity
from soundrobot.core.settings import Settings

# The driver holds the last velocity for ever, so silence is not a stop.
_ZEROS_BEFORE_IDLE = 10
_FEWEST_READINGS = 10
OBSTACLE = "an obstacle"


class MotorSettings(Settings):
    # At the lidar's height, the cone is 66 mm narrower on each side than at its base.
    margin_m: float = Field(default=0.075, ge=0, le=0.3)
    motion_timeout_s: float = Field(default=0.2, gt=0, le=2)
    odometry_timeout_s: float = Field(default=0.18, gt=0, le=2)
    # The LDS-01 turns five times a second.
    scan_timeout_s: float = Field(default=0.27, gt=0, le=2)
    watchdog_timeout_s: float = Field(default=0.2, gt=0, le=1)
    goal_timeout_s: float = Field(default=0.35, gt=0, le=2)
    low_battery_v: float = Field(default=11.0, ge=0, description="Where the TurtleBot3's own alarm sounds")


class Actuator:
    """Wheels, a neck or an arm. It moves only while the wanted motion and each of its senses keep arriving."""

    def __init__(self, settings: MotorSettings, sense_timeouts_s: dict[str, float]) -> None:
        self._inputs = Freshness({"motion": settings.motion_timeout_s, **sense_timeouts_s})
        self.held_by: list[str] = []

    def silent_senses(self, now_s: float) -> list[str]:
        return [f"missing {name}" for name in self._inputs.stale(now_s) if name != "motion"]


class Motors(Actuator):
    def __init__(self, body: Base, settings: MotorSettings) -> None:
        super().__init__(settings, {"odometry": settings.odometry_timeout_s, "scan": settings.scan_timeout_s})
        self._body = body
        self._guard = Guard(body.footprint, settings.margin_m)
        self._obstacles = Obstacles(body.lidar)
        self._coverage, self._scanned = LidarCoverage(), False
        self._odometer = Odometer()
        self._wanted = self._sent = STILL
        self._sent_s = -math.inf
        self._zeros_left = _ZEROS_BEFORE_IDLE

    def on_motion(self, wanted: Velocity, now_s: float) -> None:
        self._wanted = wanted
        self._inputs.arrived("motion", now_s)

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._odometer.update(odometry)
        self._inputs.arrived("odometry", now_s)

    def on_scan(self, scan: Scan, now_s: float) -> None:
        """One empty scan is a drop-out, and the second a fault."""
        if len(scan.ranges_m) >= _FEWEST_READINGS and self._inputs.is_fresh("odometry", now_s):
            self._obstacles.update(scan, self._odometer.pose, now_s)
            self._coverage.update(scan, now_s)
            self._scanned = True
            self._inputs.arrived("scan", now_s)
        else:
            excused, self._scanned = self._scanned and self._inputs.is_fresh("scan", now_s), False
            self._inputs.arrived("scan", now_s if excused else -math.inf)

    def command(self, now_s: float, held: bool = False) -> Velocity | None:
        """What to send to the wheels, or None while idle, which leaves them to teleop."""
        stale = self._inputs.stale(now_s)
        self.held_by = self.silent_senses(now_s)
        self._zeros_left = max(-1, self._zeros_left - 1) if "motion" in stale else _ZEROS_BEFORE_IDLE
        if stale or held or self._wanted == STILL:
            self._sent = STILL
        else:
            limited = self._limited(min(2 * TICK_S, now_s - self._sent_s))
            obstacles = self._obstacles.around(self._odometer.pose)
            self._sent = self._guard.allow(limited, obstacles)
            if self._sent != limited:
                self.held_by.append(OBSTACLE)
            if self._coverage.is_blind(self._sent.forward_m_s, now_s):
                # The guard allowed an arc, which is not the same as a turn on the spot.
                turn = self._guard.allow(Velocity(0.0, self._sent.turn_rad_s), obstacles)
                self._sent = STILL if self._coverage.is_blind(turn.forward_m_s, now_s) else turn
                self.held_by.append("a lidar that sees nothing that way")
        # The watchdog answers within the tick, and that wait should not cost the first step of speed.
        self._sent_s = self._sent_s if held else now_s
        return self._sent if self._zeros_left >= 0 else None

    def halt(self) -> Velocity:
        """What to send on the way out."""
        return STILL

    def _limited(self, elapsed_s: float) -> Velocity:
        body, wanted, sent = self._body, self._wanted, self._sent
        return Velocity(
            _ramp(
                sent.forward_m_s, clamp(wanted.forward_m_s, body.max_speed_m_s), body.max_acceleration_m_s2 * elapsed_s
            ),
            _ramp(
                sent.turn_rad_s,
                clamp(wanted.turn_rad_s, body.max_turn_rad_s),
                body.max_turn_acceleration_rad_s2 * elapsed_s,
            ),
        )


def _ramp(present: float, wanted: float, largest_gain: float) -> float:
    """Limits speeding up. Slowing down is never delayed."""
    return clamp(wanted, (abs(present) if present * wanted > 0 else 0.0) + max(0.0, largest_gain))
