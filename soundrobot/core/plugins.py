"""Finds the skills and the kinds of body, which register themselves."""

import importlib
import pkgutil
from functools import cache


@cache
def import_all(package: str) -> None:
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")
