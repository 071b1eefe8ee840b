"""What the parts hand to each other. Times are seconds on the clock of whoever stamped them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from soundrobot.core.commands import Command
from soundrobot.core.poses import Pose
from soundrobot.core.types import SAMPLE_RATE, Array


@dataclass(frozen=True)
class AudioBlock:
    samples: Array  # float32, full scale 1, as (samples, channels)
    start_s: float

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.samples) / SAMPLE_RATE

    def split(self, samples_each: int) -> Iterator["AudioBlock"]:
        for first in range(0, len(self.samples), samples_each):
            yield AudioBlock(self.samples[first : first + samples_each], self.start_s + first / SAMPLE_RATE)


@dataclass(frozen=True)
class Bearing:
    azimuth_rad: float  # From the robot's forward axis, when it heard the sound
    world_rad: float  # The same direction in `odom`
    confidence: float  # The probability that the source is within 10° of it
    mirror_rad: float | None = None  # The azimuth that fits as well, where front and back cannot be told apart


@dataclass(frozen=True)
class Source:
    id: int
    bearing: Bearing
    sounding: bool


@dataclass(frozen=True)
class Sources:
    time_s: float
    sources: tuple[Source, ...]  # The strongest first


@dataclass(frozen=True)
class Concept:
    """What a jointly trained interpreter made of a sound. Only the policy of the same model can read it."""

    model_id: str
    values: tuple[float, ...]


@dataclass(frozen=True)
class Sound:
    start_s: float
    end_s: float
    label: str | None
    score: float
    command: Command | None
    bearing: Bearing | None = None
    nearest: tuple[tuple[str, float], ...] = ()  # The vocabulary's best labels, with their scores
    concept: Concept | None = None
    text: str | None = None  # The words that were heard
    slots: dict[str, str | int | float] = field(default_factory=dict, hash=False)
    reason: str | None = None  # Why it gave no command
    source: int | None = None  # Its id in `Sources`
    then: tuple[Command, ...] = ()  # The later commands of the same sentence, in order
    addressed: bool = False  # It followed the wake word, or held it.

    @property
    def not_understood(self) -> bool:
        return self.addressed and self.label is None and self.command is None


@dataclass(frozen=True)
class Task:
    id: str
    command: Command
    bearing: Bearing | None = None
    sound: Sound | None = None
    reason: str = ""  # For a task that nobody asked for
    step: int = 0  # Its place in its sentence


@dataclass(frozen=True)
class Request:
    """A typed command whose task gets this id, so that its sender can tell its result."""

    id: str
    command: str


@dataclass(frozen=True)
class Cancel:
    cancel: str  # A task's id


Outcome = Literal["done", "not_found", "unsure", "stopped", "replaced", "timed_out", "failed"]


@dataclass(frozen=True)
class TaskResult:
    task_id: str
    command: Command | None  # None for text that is no command
    outcome: Outcome
    reason: str = ""

    @property
    def publication(self) -> "Publication | None":
        return Publication.of(self.command) if self.outcome == "done" else None


@dataclass(frozen=True)
class Publication:
    """What `publish` sends. The topic is relative, so it cannot lead out of a simulation's namespace."""

    topic: str
    text: str

    @classmethod
    def of(cls, command: Command | None) -> "Publication | None":
        if command is None or command.verb != "publish":
            return None
        topic, text = command.arguments
        return cls(topic.removeprefix("/"), text)


@dataclass(frozen=True)
class Goal:
    """A place in `map`. It stands only while it is repeated."""

    task_id: str
    x_m: float
    y_m: float
    yaw_rad: float


@dataclass(frozen=True)
class GoalResult:
    task_id: str
    outcome: Outcome
    reason: str = ""


@dataclass(frozen=True)
class Velocity:
    forward_m_s: float = 0.0
    turn_rad_s: float = 0.0
    left_m_s: float = 0.0  # Only an arm's tip can move sideways.


STILL = Velocity()


@dataclass(frozen=True)
class Odometry:
    pose: Pose
    stamp_s: float
    joints_rad: dict[str, float] = field(default_factory=dict)  # A head's. Its pose is then its yaw alone.
    absolute: bool = False  # Read from joints, and so never reset


@dataclass(frozen=True)
class JointTargets:
    positions_rad: dict[str, float]
    duration_s: float


MotorOutput = Velocity | JointTargets | Pose  # For wheels, a neck or an arm's tip


@dataclass(frozen=True)
class Mount:
    """Where a level sensor is on the robot."""

    pose: Pose
    upside_down: bool = False


@dataclass(frozen=True)
class Scan:
    """Only the valid readings. Every other direction is unknown."""

    angles_rad: Array
    ranges_m: Array
    # What the lidar says of itself
    reach_m: float = math.inf
    first_rad: float = 0.0
    sweep_rad: float = math.tau
    mount: Mount | None = None  # By TF. Without one, the robot's file places the lidar.
