"""What the simulator knows, as it publishes it and as bags keep it."""

from dataclasses import dataclass

from soundrobot.core.poses import Pose


@dataclass(frozen=True)
class GroundTruth:
    time_s: float
    robot: Pose
    talker: Pose | None
    objects: dict[str, Pose]
    collisions: int


@dataclass(frozen=True)
class Score:
    """What the robot did about one spoken clip."""

    label: str | None
    command: str | None
    reached: str | None
    collisions: int
    reaction_s: float | None
