"""A measured figure, with its sample size and its 95% interval."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

_Z = 1.959964


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    n: int
    interval: tuple[float, float] | None = None

    def named(self, name: str) -> "Figure":
        return replace(self, name=name)

    def summary(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        digits = 1 if self.unit else 3
        interval = (
            f", 95% interval {self.interval[0]:.{digits}f}-{self.interval[1]:.{digits}f}" if self.interval else ""
        )
        return f"{self.name}: {self.value:.4g}{self.unit} (n = {self.n}{interval})"


def rate(name: str, outcomes: Iterable[bool]) -> Figure:
    """In percent, with Wilson's interval."""
    results = list(outcomes)
    count = len(results)
    share = sum(results) / len(results)
    centre = share + _Z**2 / (2 * count)
    spread = _Z * math.sqrt(share * (1 - share) / count + _Z**2 / (4 * count**2))
    scale = 100 / (1 + _Z**2 / count)
    return Figure(
        name, round(100 * share, 2), "%", count, (max(0.0, scale * (centre - spread)), scale * (centre + spread))
    )


def mean_of_rates(name: str, rates: list[Figure]) -> Figure:
    """Each rate counts equally. The interval combines theirs, side by side (Zou and Donner)."""
    mean = sum(each.value for each in rates) / len(rates)
    below, above = (
        math.hypot(*(each.value - each.interval[side] for each in rates if each.interval)) / len(rates)
        for side in (0, 1)
    )
    return Figure(name, round(mean, 2), "%", sum(each.n for each in rates), (mean - below, mean + above))


def per_hour(name: str, events: int, hours: float) -> Figure:
    """With the Poisson interval, by Byar's approximation."""
    low = events * (1 - 1 / (9 * events) - _Z / (3 * math.sqrt(events))) ** 3 if events else 0.0
    high = (events + 1) * (1 - 1 / (9 * (events + 1)) + _Z / (3 * math.sqrt(events + 1))) ** 3
    return Figure(
        f"{name}, in {hours:.2f} hours", round(events / hours, 2), " an hour", events, (low / hours, high / hours)
    )
