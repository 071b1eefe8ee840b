"""Ears for a robot: it hears a sound, works out when, where and what it was, and acts."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from soundrobot.runtime.agent import Agent
    from soundrobot.runtime.hearing import Hearing
    from soundrobot.runtime.settings import StackSettings

__all__ = ["Agent", "Hearing", "StackSettings"]
_MODULES = {"Agent": "agent", "Hearing": "hearing", "StackSettings": "settings"}


def __getattr__(name: str) -> Any:
    """Each is imported when it is first used, so that the command line and the nodes start quickly."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"soundrobot.runtime.{_MODULES[name]}"), name)
