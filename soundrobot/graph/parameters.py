"""Which settings are each node's ROS parameters, and which of those can change while it runs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from soundrobot.core.settings import Settings
from soundrobot.runtime.settings import StackSettings

ROS_PARAMETERS = ("use_sim_time", "start_type_description_service", "qos_overrides")
STRANGERS = "These are no settings of soundrobot, and have no effect on it: {}."
_BRAKING = ("timeouts.watchdog_s", "timeouts.goal_s")
# Every node also has `robot`. One that is not listed, such as a tool's, has them all.
OWN = {
    "microphone": ("array*", "device", "microphone.*", "trigger.start_db"),
    "interpreter": (
        *("vocabulary", "model", "listening", "microphone.silence_is_muted"),
        *("trigger.*", "recognizer.*", "localizer.*"),
    ),
    "localizer": ("localizer.*",),
    "behavior": ("record", "behavior.*", "timeouts.hearing_s"),
    "policy": (
        *("model", "pilot.*", "finder.*"),
        *("timeouts.pause_s", "timeouts.task_*", "timeouts.goal_behavior_s", *_BRAKING),
    ),
    "motor_controller": (
        *("record", "motors.*", "timeouts.motion_s", "timeouts.odometry_s", "timeouts.scan_s", "timeouts.held_s"),
        *("timeouts.goal_held_s", "timeouts.goal_feedback_s", *_BRAKING),
    ),
    "watchdog": _BRAKING,
    "camera_relay": (),
    "recorder": ("record",),
    "player": ("array*", "record", "bag.*"),
    "sim_bridge": ("array*", "vocabulary", "record", "sim.*", "console.talk"),
    "console": ("console.*", "vocabulary", "recognizer.*", "finder.model", "sim.json_lines"),
}
_CHANGEABLE = ("vocabulary", "listening", "trigger.*", "recognizer.*")
# Models, and what keeps the robot from moving by mistake or makes it stop
_EXCEPT = ("*.encoder", "*.model", "*.enabled", "recognizer.wake_to_move", "recognizer.spot_stop_score")
_BOUNDS = {"ge": "at least", "gt": "over", "le": "at most", "lt": "under"}


@dataclass(frozen=True)
class NodeSettings:
    """What a node runs with now. The vocabulary is its file's contents."""

    node: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Parameter:
    name: str
    field: FieldInfo

    @property
    def bounds(self) -> dict[str, float]:
        return {key: getattr(each, key) for key in _BOUNDS for each in self.field.metadata if hasattr(each, key)}

    @property
    def range(self) -> str:
        if get_origin(self.field.annotation) is Literal:
            return ", ".join(get_args(self.field.annotation))
        return ", ".join(f"{_BOUNDS[key]} {bound:g}" for key, bound in self.bounds.items())


def parameters(section: type[Settings] = StackSettings, prefix: str = "") -> Iterator[Parameter]:
    for name, field in section.model_fields.items():
        if isinstance(field.default, Settings):
            yield from parameters(type(field.default), f"{prefix}{name}.")
        else:
            yield Parameter(prefix + name, field)


def owns(node: str, name: str) -> bool:
    return node not in OWN or _matches(name, ("robot", *OWN[node]))


def own(node: str, values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if owns(node, name) or not is_ours(name)}


def can_change(node: str, name: str) -> bool:
    return node == "interpreter" and _matches(name, _CHANGEABLE) and not _matches(name, _EXCEPT)


def is_ours(name: str) -> bool:
    """A `/**` block may also hold the parameters of other people's nodes."""
    return name.partition(".")[0] in StackSettings.model_fields


def _matches(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
