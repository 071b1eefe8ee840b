"""What turns the wanted velocity into a driver's input, within a body's limits."""

import math
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from pydantic import Field

from soundrobot.core.freshness import Freshness
from soundrobot.core.records import STILL, MotorOutput, Odometry, Scan, Velocity
from soundrobot.core.settings import Settings
from soundrobot.core.timeouts import Timeouts

OBSTACLE = "an obstacle"
Output = TypeVar("Output", bound=MotorOutput, covariant=True)


class MotorSettings(Settings):
    # At the lidar's height, the cone is 66 mm narrower on each side than at its base.
    margin_m: float = Field(
        default=0.075,
        ge=0,
        le=0.3,
        description="Clearance from lidar points. The cone is 66 mm wider on each side at its base than the "
        "lidar sees.",
    )
    low_battery_v: float = Field(
        default=11.0, ge=0, description="New tasks are refused below this. The TurtleBot3's own alarm sounds at 11 V."
    )


class Actuator(ABC, Generic[Output]):
    """It moves only while the wanted motion and each of its senses keep arriving."""

    state_name = "odometry"  # As a fault names it

    def __init__(self, timeouts: Timeouts, **other_senses_s: float) -> None:
        self._inputs = Freshness({"motion": timeouts.motion_s, self.state_name: timeouts.odometry_s, **other_senses_s})
        self._wanted = STILL
        self.held_by: list[str] = []

    def on_motion(self, wanted: Velocity, now_s: float) -> None:
        self._wanted = wanted
        self._inputs.arrived("motion", now_s)

    def on_odometry(self, odometry: Odometry, now_s: float) -> None:
        self._state = odometry
        self._inputs.arrived(self.state_name, now_s)

    def on_scan(self, scan: Scan, now_s: float) -> None:
        """Only a body with a lidar gets any."""

    def command(self, now_s: float, held: bool = False) -> Output | None:
        """What to send to the driver, or None to leave it be."""
        self.held_by = self.silent_senses(now_s)
        return self._output(STILL if held or self._inputs.stale(now_s) else self._wanted, now_s)

    @abstractmethod
    def _output(self, wanted: Velocity, now_s: float) -> Output | None:
        """Unless `wanted` is `STILL`, `_state` is fresh."""

    def halt(self) -> Velocity | None:
        """What to send on the way out. Nothing, where each output is a place of rest."""
        return None

    def silent_senses(self, now_s: float) -> list[str]:
        return [f"missing {name}" for name in self._inputs.stale(now_s) if name != "motion"]


def clamp(value: float, limit: float) -> float:
    """NaN would come out of `min` and `max` as full speed."""
    return 0.0 if math.isnan(value) else max(-limit, min(limit, value))
