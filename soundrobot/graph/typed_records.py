"""The one rule that makes a message of `soundrobot_msgs` from a record.

`python -m soundrobot.graph.typed_records soundrobot_msgs/msg` writes their definitions.
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType
from typing import Any, get_args, get_origin

from soundrobot.core.commands import Command
from soundrobot.core.records import Sound, Sources, TaskResult

STAMPED = (Sound, Sources)  # They have topics of their own, and so begin with a header.
KEY_VALUE = "diagnostic_msgs/KeyValue"
_PLAIN = {bool: "bool", int: "int64", float: "float64"}


def field_type(annotation: Any) -> str:
    """What may be None is a list of at most one, or else an empty string. Named values are `KeyValue`s."""
    inner = get_args(annotation)
    if NoneType in inner:
        (present,) = set(inner) - {NoneType}
        return "string" if field_type(present) == "string" else f"{field_type(present)}[<=1]"
    if get_origin(annotation) is dict or (get_origin(annotation) is tuple and get_origin(inner[0]) is tuple):
        return f"{KEY_VALUE}[]"
    if get_origin(annotation) is tuple:
        return f"{field_type(inner[0])}[]"
    return str(annotation.__name__) if _is_record(annotation) else _PLAIN.get(annotation, "string")


def typed(record: Any, make: Callable[..., Any]) -> Any:
    """`make` gives a message, from its type's name and its fields."""
    values = {each.name: _value(field_type(each.type), getattr(record, each.name), make) for each in fields(record)}
    return make(type(record).__name__, **values)


def _value(kind: str, value: Any, make: Callable[..., Any]) -> Any:
    item, is_list, bound = kind.partition("[")
    if item == KEY_VALUE:
        return [make(KEY_VALUE, key=key, value=str(each)) for key, each in dict(value).items()]
    if is_list:
        values = value if bound == "]" else [] if value is None else [value]
        return [_value(item, each, make) for each in values]
    if kind == "string":
        return "" if value is None else str(value)
    plain = {name: convert for convert, name in _PLAIN.items()}
    return plain[kind](value) if kind in plain else typed(value, make)


def definitions() -> dict[str, str]:
    """By file name"""
    records = {each for record in (*STAMPED, TaskResult) for each in _records_in(record)}
    return {f"{record.__name__}.msg": "".join(f"{line}\n" for line in _lines(record)) for record in records}


def _lines(record: Any) -> Iterator[str]:
    yield f"# Generated from {record.__module__}.{record.__name__}. docs/topics.md explains the fields."
    if record in STAMPED:
        yield "std_msgs/Header header"
    yield from (f"{field_type(each.type)} {each.name}" for each in fields(record))


def _records_in(annotation: Any) -> Iterator[Any]:
    if _is_record(annotation):
        yield annotation
    for inner in [each.type for each in fields(annotation)] if _is_record(annotation) else get_args(annotation):
        yield from _records_in(inner)


def _is_record(annotation: Any) -> bool:
    """A command is its text, as in JSON."""
    return isinstance(annotation, type) and is_dataclass(annotation) and annotation is not Command


if __name__ == "__main__":
    for name, text in definitions().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8")
