"""A robot is a config file and a `Body`, which supplies its wiring, its limits and its commands."""

import math
from abc import abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, PositiveFloat

from soundrobot.bodies.actuator import Actuator, MotorSettings
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.plugins import import_all
from soundrobot.core.poses import Pose
from soundrobot.core.records import MotorOutput, Mount, Scan
from soundrobot.core.settings import Settings, read_named, validate
from soundrobot.core.timeouts import Timeouts

TICK_S = 0.05  # Every controller runs at this period.
_TopicName = Annotated[str, Field(pattern=r"^/?[A-Za-z][A-Za-z0-9_]*(/[A-Za-z][A-Za-z0-9_]*)*$")]
_kinds: dict[str, type["Body"]] = {}


class Footprint(Settings):
    front_m: PositiveFloat
    rear_m: PositiveFloat
    half_width_m: PositiveFloat


class Camera(Settings):
    forward_m: float
    height_m: PositiveFloat
    width_deg: PositiveFloat
    height_deg: PositiveFloat
    yaw_deg: float = Field(default=0.0, ge=-360, le=360)


class Lidar(Settings):
    forward_m: float
    height_m: PositiveFloat
    blind_m: PositiveFloat
    left_m: float = 0.0
    yaw_deg: float = Field(default=0.0, ge=-360, le=360)
    upside_down: bool = False
    frame: str = Field(default="", pattern=r"^\w*$")  # Of the scans that this place is for
    # Only the simulator needs these. A real scan gives its own.
    view_deg: float = Field(default=360.0, ge=90, le=360)
    range_m: float = Field(default=3.5, ge=1, le=10)

    @property
    def mount(self) -> Mount:
        return Mount(Pose(self.forward_m, self.left_m, math.radians(self.yaw_deg)), self.upside_down)

    def along_the_robot(self, scan: Scan) -> tuple[Scan, Pose]:
        """The same readings with 0 straight ahead and left positive, and where on the robot they were taken."""
        mount = scan.mount or self.mount
        way = -1 if mount.upside_down else 1
        first_rad = mount.pose.yaw_rad + way * scan.first_rad - scan.sweep_rad * mount.upside_down
        turned = replace(scan, angles_rad=mount.pose.yaw_rad + way * scan.angles_rad, first_rad=first_rad)
        return turned, replace(mount.pose, yaw_rad=0.0)

    def centred(self, scan: Scan) -> Scan:
        """As if the lidar faced forward, on the robot's middle line at `forward_m`."""
        scan, place = self.along_the_robot(scan)
        points = place.to_world(scan.ranges_m * np.exp(1j * scan.angles_rad)) - self.forward_m
        return replace(scan, angles_rad=np.angle(points), ranges_m=np.abs(points), mount=Mount(Pose(self.forward_m)))


def first_beam_rad(view_rad: float) -> float:
    """A lidar that sees all round begins straight ahead, and any other at its right edge."""
    return 0.0 if view_rad >= math.tau else -view_rad / 2


@dataclass(frozen=True)
class Port:
    """A topic of the robot's driver. `graph/wiring.py` reads and writes each type."""

    name: str
    type: str
    joints: tuple[str, ...] = ()  # Those to read from a `JointState`,
    yaw_joint: str = ""  # and the one that turns the microphones


class Body(Settings):
    """A subclass in this folder registers itself under the default of its `kind`."""

    # It drives about, and its driver keeps the last velocity. So it needs a watchdog, and on a real robot a wake word.
    is_mobile: ClassVar[bool] = False
    has_motors: ClassVar[bool] = True
    only_simulated: ClassVar[bool] = False
    targets: ClassVar[tuple[str, ...]] = ()  # What `go_to` can name, before anything is taught

    kind: str
    model: str = "turtlebot"
    vocabulary: str = "default"
    array: str | None = None
    array_height_m: PositiveFloat = 1.0
    array_yaw_deg: float = Field(default=0.0, ge=-360, le=360)
    talker_elevation_deg: float = Field(default=0.0, ge=0, le=70)
    commands: tuple[str, ...] | None = None  # By default, those of every skill that suits it
    max_turn_rad_s: float = Field(default=0.0, ge=0)
    max_yaw_deg: PositiveFloat = math.inf
    home_after_s: PositiveFloat = math.inf
    camera: Camera | None = None
    lidar: Lidar | None = None
    topics: dict[_TopicName, _TopicName] = Field(default_factory=dict)  # By our name, the robot's own

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        _kinds.setdefault(cls.model_fields["kind"].default, cls)

    @property
    @abstractmethod
    def state_port(self) -> Port:
        """Where the driver says how the robot stands."""

    @property
    @abstractmethod
    def output_port(self) -> Port:
        """Where the driver takes what the actuator gives."""

    @abstractmethod
    def actuator(self, settings: MotorSettings, timeouts: Timeouts) -> Actuator[MotorOutput]: ...

    @property
    def max_yaw_rad(self) -> float:
        return math.radians(self.max_yaw_deg)

    def allows(self, verb: str) -> bool:
        return self.commands is None or verb in self.commands


def read_body(name: str | Path) -> tuple[dict[str, Any], Path | str]:
    return read_named(name, "robot", "config/robots")


def load_body(name: str | Path) -> Body:
    values, source = read_body(name)
    import_all(__package__)
    if (kind := str(values.get("kind"))) not in _kinds:
        raise SoundrobotError(f"{source}: kind: must be one of {', '.join(sorted(_kinds))}.")
    return validate(_kinds[kind], values, source)


def built_in_targets() -> tuple[str, ...]:
    """Of every kind of body."""
    import_all(__package__)
    return tuple(target for kind in _kinds.values() for target in kind.targets)
