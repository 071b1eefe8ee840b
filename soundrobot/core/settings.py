"""Typed settings, read from YAML and validated once."""

import copy
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError

MAX_FILE_BYTES = 256_000
MAX_NESTING = 12
MAX_VALUES = 100_000  # Keys count too.
MAX_EXPANDED_CHARACTERS = 1_000_000
_NULLS = ("", "~", "null", "Null", "NULL")
# In place of pydantic's words, which are a programmer's
_REASONS = {
    "extra_forbidden": "unknown key",
    "missing": "missing",
    "too_long": "there are too many: the limit is {max_length}",
    "too_short": "there are too few: it needs at least {min_length}",
    **dict.fromkeys(["model_type", "dict_type"], "needs `key: value` lines under it, with a space after each colon"),
}

UserPath = Annotated[Path, AfterValidator(paths.user_path)]
# A ROS parameter cannot be a list of sections, so it holds one as JSON.
FromParameter = BeforeValidator(lambda value: json.loads(value) if isinstance(value, str) else value)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Description(Settings):
    """Of a user's own things, such as sounds or microphones. Its keys may be in any letter case."""

    @model_validator(mode="before")
    @classmethod
    def _in_lower_case(cls, values: object) -> object:
        if not isinstance(values, dict):
            return values
        lowered = {key.lower(): value for key, value in values.items()}
        if len(lowered) < len(values):
            raise ValueError(f"a key is given twice, among {', '.join(values)}")
        return lowered


AnySettings = TypeVar("AnySettings", bound=Settings)


def validate(kind: type[AnySettings], values: object, source: object) -> AnySettings:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        # A misspelt key is also a missing one, and the spelling is what to show.
        fault = min(error.errors(), key=lambda each: each["type"] == "missing")
        key = ".".join(str(part) for part in fault["loc"])
        reason = _REASONS.get(fault["type"], "").format_map(fault.get("ctx", {})) or fault["msg"]
        reason = reason.removeprefix("Value error, ")
        raise SoundrobotError(": ".join(filter(None, [str(source), key, reason]))) from error


def load(kind: type[AnySettings], path: Path) -> AnySettings:
    return validate(kind, read_yaml(path), path)


def read_named(name: str | Path, kind: str, folder: str) -> tuple[dict[str, Any], Path | str]:
    """The values of a shipped name, of a file, or of the JSON that a bag keeps them as, and where they are from."""
    if str(name).startswith("{"):
        try:
            return json.loads(str(name)), f"The recorded {kind}"
        except ValueError as error:
            raise SoundrobotError(f"The recorded {kind} is not valid JSON.") from error
    path = paths.find(name, kind, folder, ".yaml")
    return read_yaml(path), path


def yaml_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
        if len(data) > MAX_FILE_BYTES:
            raise SoundrobotError(f"{path} is over the limit of {MAX_FILE_BYTES // 1000} kB for a YAML file.")
        text: str = yaml.reader.Reader(data).prefix(MAX_FILE_BYTES)
    except OSError as error:
        raise SoundrobotError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.reader.ReaderError as error:
        raise SoundrobotError(f"{path} is not text in UTF-8. Save it as UTF-8.") from error
    # Text that was copied from a web page has no-break spaces, which YAML takes for letters.
    return text.strip("\0\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\N{NO-BREAK SPACE}", " ")


def read_yaml(path: Path) -> dict[str, Any]:
    """Scalars stay text until validation gives them a type, so `no`, `on` and `1` can be words."""
    text = yaml_text(path)
    try:
        values = _PlainReader(text, path).document()
    except yaml.MarkedYAMLError as error:
        raise SoundrobotError(f"{path} is not valid YAML: {_syntax_fault(error, text)}.") from error
    if not isinstance(values, dict):
        raise SoundrobotError(f"{path} must hold `key: value` lines.")
    return values


def _syntax_fault(error: yaml.MarkedYAMLError, text: str) -> str:
    steps = ((error.context, error.context_mark), (error.problem, error.problem_mark))
    fault = ", ".join(f"{what} (line {mark.line + 1})" if mark else what for what, mark in steps if what)
    if not (mark := error.problem_mark):
        return fault
    if text.startswith("\t", mark.index):
        return f"{fault}. Use spaces, not tabs"
    if text.startswith(("{", "["), mark.index) or text[: mark.index].rstrip(" ").endswith(("}", "]")):
        return f"{fault}. Put quotes round text that has {{ or [ in it"
    return fault


class _PlainReader:
    """Builds values from libyaml's events. A loader would keep only the last of two equal keys, and set no limits."""

    def __init__(self, text: str, path: Path) -> None:
        self._events = yaml.parse(text, yaml.CSafeLoader)
        self._path = path
        self._anchored: dict[str, Any] = {}
        self._values = 0
        self._characters = 0

    def document(self) -> Any:
        starts = (event for event in self._events if isinstance(event, yaml.DocumentStartEvent))
        values = self._value(next(self._events), 0) if next(starts, None) else {}
        if second := next(starts, None):
            raise self._fault(second, "a second document starts, and there may be only one")
        return values

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchored:
                raise self._fault(event, f"*{event.anchor} is not defined above, or is nested in itself")
            self._count_again(self._anchored[event.anchor], depth)
            return copy.deepcopy(self._anchored[event.anchor])
        self._count(getattr(event, "value", ""), depth)
        value: Any
        if isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._until(yaml.SequenceEndEvent)]
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(depth + 1)
        else:
            value = None if event.implicit[0] and event.value in _NULLS else event.value
        if event.anchor:
            self._anchored[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for event in self._until(yaml.MappingEndEvent):
            if isinstance(event, yaml.CollectionStartEvent):
                raise self._fault(event, "a key must be plain text. Put quotes round text that starts with { or [")
            key = self._value(event, depth)
            name = getattr(event, "value", key)
            if not isinstance(name, str):
                raise self._fault(event, "a key must be plain text")
            if name in values:
                raise self._fault(event, f"'{name}' is given twice")
            values[name] = self._value(next(self._events), depth)
        return values

    def _until(self, end: type) -> Iterator[Any]:
        return itertools.takewhile(lambda event: not isinstance(event, end), self._events)

    def _count_again(self, value: Any, depth: int) -> None:
        """Aliases make a tree deeper and larger than its text."""
        self._count(value if isinstance(value, str) else "", depth)
        if isinstance(value, list | dict):
            for item in [*value, *value.values()] if isinstance(value, dict) else value:
                self._count_again(item, depth + 1)

    def _count(self, text: str, depth: int) -> None:
        self._values += 1
        self._characters += len(text)
        if depth > MAX_NESTING:
            raise SoundrobotError(f"{self._path} is nested more than {MAX_NESTING} deep.")
        if self._values > MAX_VALUES:
            raise SoundrobotError(f"{self._path} has over {MAX_VALUES:,} keys and values.")
        if self._characters > MAX_EXPANDED_CHARACTERS:
            raise SoundrobotError(f"{self._path} has over {MAX_EXPANDED_CHARACTERS:,} characters, with its aliases.")

    def _fault(self, event: Any, what: str) -> SoundrobotError:
        return SoundrobotError(f"{self._path}, line {event.start_mark.line + 1}: {what}.")
