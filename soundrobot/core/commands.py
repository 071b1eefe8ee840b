"""What the robot can be told to do. Each skill registers its verb here."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic_core import core_schema

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.plugins import import_all

# Of one sentence
MOST_COMMANDS = 5
FARTHEST_M = 6.0
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)
_TOPIC = re.compile(r"/?[A-Za-z]\w*(/[A-Za-z]\w*)*", re.ASCII)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_LONGEST_NAME = 200
_LONGEST_TEXT = 1000
# Text on these, or below them, could pose as a task or as a word that was heard.
_OWN_TOPICS = (
    *("audio", "sound", "command", "task", "motion", "cmd_vel", "safety", "emergency_stop", "run_info", "diagnostics"),
    *("odom", "scan", "camera", "joint_states", "sensor_state", "battery_state", "tip", "navigate_to_pose"),
    *(
        "clock",
        "ground_truth",
        "robot_description",
        "tf",
        "tf_static",
        "vision",
        "detections",
        "rosout",
        "parameter_events",
    ),
)


@dataclass(frozen=True)
class Argument:
    """The last argument of a verb takes the rest of the line."""

    name: str

    def parse(self, text: str) -> Any:
        raise NotImplementedError


@dataclass(frozen=True)
class Number(Argument):
    limit: float  # How far from zero it may be
    travelled: bool = False  # Metres that the robot drives, which count toward a sentence's limit

    def parse(self, text: str) -> float:
        if not _NUMBER.fullmatch(text):
            raise SoundrobotError(f"{self.name} takes plain numbers, such as -0.5.")
        if abs(float(text)) > self.limit:
            raise SoundrobotError(f"{self.name} must be from -{self.limit:g} to {self.limit:g}.")
        return float(_spelt(float(text)))


class Text(Argument):
    def parse(self, text: str) -> str:
        if len(text) > _LONGEST_TEXT or _NOT_TEXT.search(text):
            raise SoundrobotError(f"{self.name} must be up to {_LONGEST_TEXT} characters of UTF-8, with no NUL.")
        return text


class Target(Text):
    """The name of something that the robot can find. Which names there are is for the caller to say."""

    def parse(self, text: str) -> str:
        return " ".join(super().parse(text).lower().split())


class _TopicName(Argument):
    def parse(self, text: str) -> str:
        if len(text) > _LONGEST_NAME or not _TOPIC.fullmatch(text):
            raise SoundrobotError(
                f"A topic is up to {_LONGEST_NAME} letters, digits, _ and /, and each part starts with a letter."
            )
        if text.removeprefix("/").split("/")[0] in _OWN_TOPICS:
            raise SoundrobotError(f"the robot itself uses the name '{text}'. Choose another.")
        return text


_MOTIONLESS: dict[str, tuple[Argument, ...]] = {"stop": (), "publish": (_TopicName("TOPIC"), Text("TEXT"))}
_verbs = dict(_MOTIONLESS)


def register_verb(verb: str, arguments: tuple[Argument, ...]) -> None:
    if _verbs.setdefault(verb, arguments) != arguments:
        raise SoundrobotError(f"Two skills give the verb '{verb}' different arguments.")


def verbs() -> dict[str, tuple[Argument, ...]]:
    import_all("soundrobot.skills")
    return _verbs


@dataclass(frozen=True)
class Command:
    verb: str
    arguments: tuple[Any, ...] = ()  # Each as its `Argument` parsed it

    @classmethod
    def parse(cls, text: str, targets: Collection[str] | None = None) -> "Command":
        """With `targets`, a command may name no other."""
        typed = text.strip()
        if is_stop(typed):
            return STOP
        verb = _verb_of(typed)
        if verb not in verbs():
            forms = ", ".join(map(_form, sorted(verbs())))
            raise SoundrobotError(f"Unknown command '{typed[:80]}'. The commands are: {forms}.")
        declared = verbs()[verb]
        given = typed.split(maxsplit=len(declared) or 1)[1:]
        if len(given) != len(declared):
            raise SoundrobotError(f"'{typed[:80]}' must be `{_form(verb)}`.")
        try:
            command = cls(verb, tuple(argument.parse(part) for argument, part in zip(declared, given, strict=True)))
        except SoundrobotError as error:
            raise SoundrobotError(f"In '{typed[:80]}': {error}") from error
        if targets is not None:
            command.check_targets(targets)
        return command

    def check_targets(self, known: Collection[str]) -> None:
        for argument, value in self._declared():
            if isinstance(argument, Target) and value not in known:
                raise SoundrobotError(f"Unknown target '{value[:80]}'. The targets are: {', '.join(known) or 'none'}.")

    @property
    def moves(self) -> bool:
        return self.verb not in _MOTIONLESS

    @property
    def takes_over(self) -> bool:
        """Whether it ends the running task."""
        return self.moves or self == STOP

    @property
    def distance_m(self) -> float:
        travelled = (value for argument, value in self._declared() if getattr(argument, "travelled", False))
        return float(sum(map(abs, travelled)))

    def _declared(self) -> list[tuple[Argument, Any]]:
        return list(zip(verbs()[self.verb], self.arguments, strict=True))

    def __str__(self) -> str:
        return " ".join((self.verb, *map(_spelt, self.arguments)))

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        """In JSON, a command is its text."""
        return core_schema.no_info_after_validator_function(
            cls.parse, core_schema.str_schema(), serialization=core_schema.to_string_ser_schema()
        )


def is_stop(text: str) -> bool:
    """Whatever follows the word."""
    return _verb_of(text).strip("!.,") == "stop"


def parse_sentence(text: str) -> list[Command]:
    """One command, or a JSON list of those to carry out in order."""
    if not text.lstrip().startswith("["):
        return [Command.parse(text)]
    try:
        parts = json.loads(text)
    except (ValueError, RecursionError):
        parts = []
    if any(isinstance(part, str) and is_stop(part) for part in parts):
        return [STOP]
    if not (0 < len(parts) <= MOST_COMMANDS and all(isinstance(part, str) for part in parts)):
        raise SoundrobotError(f'Several commands are a JSON list of up to {MOST_COMMANDS}: ["turn 90", "drive 1"].')
    commands = [Command.parse(part) for part in parts]
    if sum(command.distance_m for command in commands) > FARTHEST_M:
        raise SoundrobotError(f"Together they would drive more than {FARTHEST_M:g} m.")
    return commands


def as_sentence(commands: Sequence[Command]) -> str:
    return str(commands[0]) if len(commands) == 1 else json.dumps(list(map(str, commands)))


def _verb_of(text: str) -> str:
    return "".join(text.lower().split(maxsplit=1)[:1])


def _form(verb: str) -> str:
    return " ".join([verb, *(argument.name for argument in verbs()[verb])])


def _spelt(value: object) -> str:
    return f"{value + 0.0:.10g}" if isinstance(value, float) else str(value)


STOP = Command("stop")
FACE_SOUND = Command("face_sound")
COME = Command("come")
HOME = Command("home")
