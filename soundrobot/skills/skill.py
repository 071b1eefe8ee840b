"""What a skill is: it gets the senses each tick, and gives a velocity or an ending."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from soundrobot.bodies.body import Body
from soundrobot.core.commands import Argument, register_verb, verbs
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.poses import Pose
from soundrobot.core.records import Bearing, Goal, GoalResult, Outcome, Scan, Task, Velocity
from soundrobot.core.types import Array

if TYPE_CHECKING:
    from soundrobot.skills.face_sound import OrientingSettings
    from soundrobot.skills.learnt.policy import Policy
    from soundrobot.vision.finder import Finder, Sightings
    from soundrobot.vision.finder_model import FinderModel

# The policy looks at only some of the camera's pictures, so each is made only when it is asked for.
LatestPicture = Callable[[], Array]
AnyBody = TypeVar("AnyBody", bound=Body)
_skills: list[type["Skill"]] = []


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    reason: str = ""


@dataclass(frozen=True)
class Toolkit:
    """What is loaded once, for any skill to use."""

    policy: "Policy"
    targets: tuple[str, ...]  # What a command may name
    orienting: "OrientingSettings"
    finders: Mapping[str, "Finder"] = field(default_factory=dict)  # By target. The policy sees any other for itself.
    finder_model: "FinderModel | None" = None  # It holds the controller that they steer.
    search_radius_m: float = 0.0
    has_nav2: bool = True
    show: Callable[["Sightings"], object] = lambda _: None


@dataclass(frozen=True)
class Start(Generic[AnyBody]):
    """How things stand as a task begins. Poses and world bearings are continuous, as an `Odometer` gives them."""

    task: Task
    body: AnyBody
    pose: Pose
    bearing: Bearing | None
    toolkit: Toolkit

    def needed_bearing(self) -> Bearing:
        if self.bearing is None:
            raise SoundrobotError("there is no bearing to turn to")
        return self.bearing


@dataclass(frozen=True)
class Senses:
    now_s: float
    pose: Pose
    picture: LatestPicture
    scan: tuple[Scan, Pose] | None  # With where the robot was
    sounding: tuple[Bearing, ...]
    last_goal: GoalResult | None = None


class Skill(ABC):
    """A subclass in this folder registers its `verb`. It is made with a `Start` and the command's arguments.

    A `SoundrobotError` from it fails the task, with that message as the reason.
    """

    verb: ClassVar[str]
    arguments: ClassVar[tuple[Argument, ...]] = ()
    needs: tuple[str, ...] = ("odometry",)  # Also "scan" and "camera". The task ends if one falls silent.
    runs_on: ClassVar[type] = Body
    can_pause = True
    limit_s = 15.0

    def __init_subclass__(cls) -> None:
        register_verb(cls.verb, cls.arguments)
        _skills.append(cls)

    @classmethod
    def suits(cls, body: Body) -> bool:
        return isinstance(body, cls.runs_on)

    @abstractmethod
    def act(self, senses: Senses) -> Velocity | Goal | Ending: ...


def skills_of(body: Body) -> dict[str, Callable[..., Skill]]:
    """By verb. A verb may have a skill for each kind of body."""
    allowed = set(filter(body.allows, verbs()))
    return {skill.verb: skill for skill in _skills if skill.verb in allowed and skill.suits(body)}
