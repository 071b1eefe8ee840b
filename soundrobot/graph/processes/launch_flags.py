"""From launch arguments to the command line's options. The launch adapter imports this, so it needs no library."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

_NODES = (
    *("microphone", "interpreter", "localizer", "behavior", "policy", "motor_controller", "watchdog"),
    *("camera_relay", "sim_bridge", "recorder", "player", "console"),
)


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


def parameters_in(document: Any, namespace: str, source: str) -> dict[str, Any]:
    """What a ROS parameter file gives any of our nodes, under dotted names. A block with no wildcard counts most.

    Nodes that share a setting must agree on it, and the graph itself depends on some, so each holds for them all.
    """
    blocks = list(_blocks(document, ""))
    if not blocks:
        raise ValueError(f"{source} has no `ros__parameters`. For plain settings, use `config:=`.")
    names = [f"/{namespace}/{node}".replace("//", "/") for node in _NODES]
    values: dict[str, Any] = {}
    for pattern, block in sorted(blocks, key=lambda each: "*" not in each[0]):
        expression = re.escape(pattern).replace(r"/\*\*", r"(/\w+)*").replace(r"/\*", r"/\w+")
        if any(re.fullmatch(expression, name) for name in names):
            values |= _dotted(block, "")
    return values


def _blocks(section: Any, path: str) -> Iterator[tuple[str, Any]]:
    for key, value in section.items() if isinstance(section, dict) else ():
        if key == "ros__parameters":
            yield path, value or {}
        else:
            yield from _blocks(value, f"{path}/{str(key).strip('/')}")


def _dotted(section: Any, name: str) -> dict[str, Any]:
    if not isinstance(section, dict):
        return {name[1:]: section}
    return {key: value for part, inner in section.items() for key, value in _dotted(inner, f"{name}.{part}").items()}
