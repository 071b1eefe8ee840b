"""Pairs what happened with what was heard."""

import bisect
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

_SLACK_S = 0.25  # People place a label roughly, and a point label has no length.


class Timed(Protocol):
    @property
    def start_s(self) -> float: ...

    @property
    def end_s(self) -> float: ...


First = TypeVar("First", bound=Timed)
Second = TypeVar("Second", bound=Timed)


def pair_up(
    firsts: Sequence[First], seconds: Sequence[Second], agree: Callable[[First, Second], float]
) -> list[tuple[First | None, Second | None]]:
    """Each item once, in time order. Of those that overlap, the pairs that agree most are made first."""
    order = sorted(range(len(seconds)), key=lambda index: seconds[index].start_s)
    starts_s = [seconds[index].start_s for index in order]
    longest_s = max((second.end_s - second.start_s for second in seconds), default=0.0)
    candidates = []
    for one, first in enumerate(firsts):
        near = slice(
            bisect.bisect(starts_s, first.start_s - longest_s - _SLACK_S),
            bisect.bisect(starts_s, first.end_s + _SLACK_S),
        )
        for other in order[near]:
            overlap_s = min(first.end_s, seconds[other].end_s) - max(first.start_s, seconds[other].start_s)
            if overlap_s > -_SLACK_S:
                candidates.append((agree(first, seconds[other]), overlap_s, one, other))
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for _, _, one, other in sorted(candidates, reverse=True):
        if one not in partners and other not in taken:
            partners[one] = other
            taken.add(other)
    pairs: list[tuple[float, First | None, Second | None]] = [
        (first.start_s, first, seconds[partners[one]] if one in partners else None) for one, first in enumerate(firsts)
    ]
    pairs += [(second.start_s, None, second) for other, second in enumerate(seconds) if other not in taken]
    return [(first, second) for _, first, second in sorted(pairs, key=lambda pair: pair[0])]
