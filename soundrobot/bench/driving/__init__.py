"""Going to an object, or to a caller."""

import importlib
from typing import Any

BENCHMARKS = ("policy", "looks", "rooms", "go-to", "in-a-row", "come", "guard")


def __getattr__(name: str) -> Any:
    """`Course` is public under this name. The command line reads this file at each start, so it is imported late."""
    if name != "Course":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(f"{__name__}.course").Course
