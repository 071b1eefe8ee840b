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
class Footprint:
    name: str | None  # Only of what the robot can be sent to
    pose: Pose
    size_m: tuple[float, float]


@dataclass(frozen=True)
class FloorPlan:
    """The simulated room from above. Its walls stand round the origin."""

    size_m: tuple[float, float] | None
    things: tuple[Footprint, ...]
    talker: Pose | None
    others: tuple[Pose, ...] = ()  # Of `sim.room.others`


@dataclass(frozen=True)
class Move:
    """Asks the simulator to put the talker, or one of the other sounds, somewhere else."""

    x_m: float
    y_m: float
    other: int | None = None


@dataclass(frozen=True)
class Score:
    """What the robot did about one spoken clip."""

    label: str | None
    command: str | None
    reached: str | None
    collisions: int
    reaction_s: float | None
