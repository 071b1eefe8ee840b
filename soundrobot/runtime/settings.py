"""Every setting of the stack, in one tree."""

import cmath
import ipaddress
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, model_validator

from soundrobot.audio.trigger import TriggerSettings
from soundrobot.bodies.actuator import MotorSettings
from soundrobot.bodies.body import load_body
from soundrobot.core import paths
from soundrobot.core.records import AudioBlock
from soundrobot.core.settings import FromParameter, Settings, UserPath, read_yaml, validate
from soundrobot.core.timeouts import Timeouts
from soundrobot.localization.localizer import LocalizerSettings
from soundrobot.recognition.recognizer import RecognizerSettings
from soundrobot.runtime.migration import is_old, migrated
from soundrobot.tasks.behavior import BehaviorSettings
from soundrobot.tasks.task_runner import PilotSettings
from soundrobot.vision.finder import FinderSettings

_THE_ROBOTS_OWN = {"model", "vocabulary"}  # Their defaults come from the robot's file.
WALL_MARGIN_M = 0.2
_KEYS_AS_JSON = BeforeValidator(lambda value: json.dumps(value) if isinstance(value, dict) else value)
_Across = Annotated[float, Field(ge=2.5, le=10)]


class OtherSound(Settings):
    """A television, music or another talker, which plays over and over."""

    file: UserPath
    from_deg: float = Field(default=-90.0, ge=-360, le=360, description="From where the robot starts")
    distance_m: float = Field(default=2.0, ge=0.3, le=4.0)
    height_m: float = Field(default=1.0, ge=0.05, le=2.0)
    level_db: float = Field(default=-10.0, ge=-60, le=20, description="Its mean power, against a spoken file's")


class RoomSettings(Settings):
    rt60_s: float = Field(default=0.3, ge=0.15, le=1.0, description="Reverberation time")
    snr_db: float = Field(default=20.0, ge=-10, le=80, description="A spoken file's level over the room's noise")
    talker_distance_m: float = Field(
        default=1.7, ge=0.5, le=3.0, description="From where the robot starts; 1.6 or more in the arena"
    )
    talker_height_m: float = Field(default=1.5, ge=0.1, le=2.0, description="Of the mouth")
    others: Annotated[tuple[OtherSound, ...], FromParameter] = Field(
        default=(), max_length=4, description="Televisions, music and other talkers"
    )
    gears_db: float | None = Field(
        default=None,
        ge=-60,
        le=20,
        description="The gears' level at 0.2 m/s, against a spoken file's. Silent by default.",
    )
    # These limits let the walls absorb enough for any `rt60_s`.
    size_m: tuple[_Across, _Across, Annotated[float, Field(ge=2.2, le=3.0)]] = Field(
        default=(7.4, 6.8, 2.7), description="The room that is heard: 2.5-10 m across, and 2.2-3 m high"
    )


class SimSettings(Settings):
    say: tuple[str, ...] = Field(default=(), description="As `--say`")
    interrupt_after_s: float | None = Field(
        default=None, gt=0, description="Say the next word this long after the last, not when its task ends"
    )
    from_deg: float = Field(default=30.0, ge=-360, le=360, description="As `--from-deg`")
    scene: str | None = Field(
        default=None,
        description="arena, open, furnished or a file. By default, open for `come`, `navigate` or a large base.",
    )
    seed: NonNegativeInt = Field(default=0, description="As `--seed`")
    headless: bool = Field(default=False, description="As `--headless`")
    video: UserPath | None = Field(default=None, description="As `--video`")
    json_lines: bool = Field(default=False, description="As `--json`")
    room: RoomSettings = RoomSettings()

    @model_validator(mode="after")
    def _fits_the_room(self) -> "SimSettings":
        places = [(self.room.talker_distance_m, self.from_deg), *((s.distance_m, s.from_deg) for s in self.room.others)]
        points = [0j, *(cmath.rect(distance_m, math.radians(from_deg)) for distance_m, from_deg in places)]
        needed_m = max(abs(first - second) for first in points for second in points) + 2 * WALL_MARGIN_M
        if needed_m > min(self.room.size_m[:2]):
            raise ValueError(f"the robot, the talker and the other sounds need a room {needed_m:.1f} m across")
        return self


class MicrophoneSettings(Settings):
    files: tuple[UserPath, ...] = Field(default=(), description="Play these in real time, instead of a sound card.")
    topic: str | None = Field(
        default=None,
        pattern=r"^/?[A-Za-z][A-Za-z0-9_]*(/[A-Za-z][A-Za-z0-9_]*)*$",
        description="Take audio from this topic, not from a sound card.",
    )
    format: str | None = Field(
        default=None, description="RATE:CHANNELS:SAMPLE, such as `48000:2:s16le`, of a topic that does not say"
    )
    mono: bool = Field(default=False, description="Record a voice, not the array. The simulation sets it.")
    wait_for_cue: bool = Field(
        default=False, description="Send each file when its number arrives on `audio/cue`. The simulation sets it."
    )
    silence_is_muted: bool = Field(
        default=True,
        description="All-zero audio means that `stop` could not be heard. Files, simulations, replays and "
        "`ears` turn it off.",
    )

    def is_muted(self, block: AudioBlock) -> bool:
        return self.silence_is_muted and bool((block.samples == block.samples[:1]).all())


class BagSettings(Settings):
    path: UserPath | None = Field(default=None, description="What `player` plays")
    renamed: tuple[str, ...] = Field(default=(), description="As `--topic`")
    audio_format: str | None = Field(default=None, description="As `--audio-format`")


class ConsoleSettings(Settings):
    enabled: bool = Field(default=False, description="As `--console`")
    host: Annotated[str, AfterValidator(lambda text: str(ipaddress.ip_address(text)))] = Field(
        default="127.0.0.1", description="The address to listen on. Any but loopback makes a secret link."
    )
    port: int = Field(default=8765, ge=0, le=65535, description="0 takes any free port.")
    talk: bool = Field(default=False, description="The browser's microphone is the talker's. The simulation sets it.")


class StackSettings(Settings):
    robot: str = Field(default="turtlebot", description="A shipped robot, or a robot's file")
    array: Annotated[str | None, _KEYS_AS_JSON] = Field(
        default=None, description="A shipped array, a file, or a file's keys. By default, the robot's."
    )
    vocabulary: str = Field(
        default="default",
        description="A shipped vocabulary, or a file. A robot's file may give another default: the Kuka's is `blocks`.",
    )
    model: str = Field(
        default="turtlebot",
        description="`turtlebot`, `kuka`, `paper`, or a policy's folder. The Kuka's default is `kuka`.",
    )
    listening: bool = Field(default=True, description="False pauses hearing, which ends the task and any wake.")
    device: str | None = Field(
        default=None, description="A sound card's number, or part of its name. By default, the system's."
    )
    record: UserPath | None = Field(default=None, description="A new bag to write")
    microphone: MicrophoneSettings = MicrophoneSettings()
    bag: BagSettings = BagSettings()
    trigger: TriggerSettings = TriggerSettings()
    recognizer: RecognizerSettings = RecognizerSettings()
    localizer: LocalizerSettings = LocalizerSettings()
    behavior: BehaviorSettings = BehaviorSettings()
    pilot: PilotSettings = PilotSettings()
    finder: FinderSettings = FinderSettings()
    motors: MotorSettings = MotorSettings()
    timeouts: Timeouts = Timeouts()
    sim: SimSettings = SimSettings()
    console: ConsoleSettings = ConsoleSettings()

    @model_validator(mode="before")
    @classmethod
    def _under_present_names(cls, values: Any) -> Any:
        if not (isinstance(values, dict) and any(map(is_old, dotted(values)))):
            return values
        sections = {name: _as_given(section) for name, section in values.items()}
        return _nested(migrated(dotted(sections)))

    @model_validator(mode="before")
    @classmethod
    def _with_the_robots_own(cls, values: Any) -> Any:
        if not (isinstance(values, dict) and isinstance(values.get("robot"), str)):
            return values
        return load_body(values["robot"]).model_dump(include=_THE_ROBOTS_OWN) | values


def resolve(config: Path | None, overrides: Mapping[str, Any], base: Mapping[str, Any] | None = None) -> StackSettings:
    """`base`, under a file's settings, under `overrides`. Names are dotted, as in `sim.seed`. None sets nothing."""
    from_file = read_yaml(paths.find(config, "config", "config/presets", ".yaml")) if config else {}
    validate(StackSettings, from_file, config)
    values: dict[str, Any] = {}
    for layer in (base or {}, dotted(from_file), overrides):
        values |= migrated({name: value for name, value in layer.items() if value is not None})
    return validate(StackSettings, _nested(values), "Settings")


def _nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in flat.items():
        *sections, key = name.split(".")
        section = values
        for part in sections:
            if not isinstance(section.get(part), dict):
                section[part] = {}  # An array's keys replace its name.
            section = section[part]
        section[key] = value
    return values


def _as_given(section: object) -> object:
    return section.model_dump(mode="json", exclude_unset=True) if isinstance(section, Settings) else section


def on_a_robot(settings: StackSettings) -> StackSettings:
    """As a node takes them. Unless it is told otherwise, as in a simulation, it is on a real robot."""
    if settings.recognizer.wake_to_move is not None:
        return settings
    recognizer = settings.recognizer.model_copy(update={"wake_to_move": load_body(settings.robot).is_mobile})
    return settings.model_copy(update={"recognizer": recognizer})


def as_parameters(settings: StackSettings) -> dict[str, Any]:
    """The settings that differ from the defaults, under dotted names."""
    chosen = settings.model_dump(include=_THE_ROBOTS_OWN & settings.model_fields_set)
    return dotted(settings.model_dump(mode="json", exclude_defaults=True) | chosen)


def dotted(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in values.items():
        if isinstance(value, dict):
            flat |= dotted(value, f"{prefix}{key}.")
        else:
            # A ROS parameter cannot be a list of records.
            has_records = isinstance(value, list) and value and isinstance(value[0], dict)
            flat[prefix + key] = json.dumps(value, default=str) if has_records else value
    return flat
