"""From launch arguments to the command line's options. The launch adapter imports this, so it needs no library."""

from collections.abc import Mapping
from typing import Any


def flags(options: Mapping[str, Any], values: Mapping[str, str]) -> list[str]:
    """`options` is what `soundrobot launch-arguments` prints. An empty value was not given."""
    given = []
    for name, option in options.items():
        if option["switch"]:
            given += [option["flag"]] * is_true(name, values[name])
        elif values[name] and option["flag"] is None:
            given.append(values[name])
        elif values[name]:
            parts = values[name].split(",") if option["repeats"] else [values[name]]
            given += [f"{option['flag']}={part.strip()}" for part in parts]
    return given


def is_true(name: str, value: str) -> bool:
    if value.lower() not in ("true", "false", ""):
        raise ValueError(f"{name}:={value} must be true or false.")
    return value.lower() == "true"
