"""Edits a user's YAML file, and keeps its comments."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq


def round_trip_yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1000
    yaml.indent(sequence=4, offset=2)
    return yaml


def in_one_line(value: list[Any] | dict[str, Any]) -> Any:
    flowing = CommentedSeq(value) if isinstance(value, list) else CommentedMap(value)
    flowing.fa.set_flow_style()
    return flowing
