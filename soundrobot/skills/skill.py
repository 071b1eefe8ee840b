"""What a skill is: it gets the senses each tick, and gives a velocity or an ending."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from soundrobot.core.poses import Pose
from soundrobot.core.records import Bearing, Outcome, Scan, Velocity
from soundrobot.core.types import Array
from soundrobot.safety.heartbeats import Goal, GoalResult

# The policy looks at only some of the camera's pictures, so each is made only when it is asked for.
LatestPicture = Callable[[], Array]


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    reason: str = ""


@dataclass(frozen=True)
class Senses:
    """Poses and world bearings are continuous, as an `Odometer` gives them."""

    now_s: float
    pose: Pose
    picture: LatestPicture
    scan: tuple[Scan, Pose] | None  # With where the robot was
    sounding: tuple[Bearing, ...]
    last_goal: GoalResult | None = None


class Skill(Protocol):
    needs: tuple[str, ...]
    limit_s: float

    def act(self, senses: Senses) -> Velocity | Goal | Ending: ...
