"""Records that have no standard message type travel as versioned JSON."""

import contextlib
import json
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Cancel, Request

FORMAT_VERSION = 1
Record = TypeVar("Record")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def to_json(record: Any) -> str:
    return json.dumps({"version": FORMAT_VERSION, **_adapter(type(record)).dump_python(record, mode="json")})


def from_json(kind: type[Record], text: str) -> Record:
    try:
        values = json.loads(text, parse_constant=_refuse)
        if (version := values.pop("version")) != FORMAT_VERSION:
            raise SoundrobotError(
                f"A {kind.__name__} has format {version}; this release reads format {FORMAT_VERSION}."
            )
        record: Record = _adapter(kind).validate_python(values)
    except (ValueError, KeyError, AttributeError, TypeError, RecursionError) as error:
        raise SoundrobotError(f"This is not a {kind.__name__} in JSON: {text[:80]!r}") from error
    return record


def order_from(text: str) -> Request | Cancel:
    """What came on `command`. Plain text is a request with no id."""
    if not text.lstrip().startswith("{"):
        return Request("", text)
    with contextlib.suppress(SoundrobotError):
        return from_json(Request, text)
    with contextlib.suppress(SoundrobotError):
        return from_json(Cancel, text)
    return Request("", text)  # As any other text that is no command, it gets a result.


def _refuse(constant: str) -> None:
    raise ValueError(constant)
