"""Takes a goal back from Nav2."""

import math
from collections.abc import Callable
from typing import Protocol

_EAGER_S = 2.0
_EAGER_EVERY_S = 0.1
_LATER_EVERY_S = 0.5
_GOAL_IN_FLIGHT_S = 1.0


class Canceller(Protocol):
    @property
    def ready(self) -> bool: ...

    def cancel(self, goal_id: str, on_gone: Callable[[], None]) -> None:
        """Calls back if Nav2 answers that it follows no such goal."""


class Cancellation:
    """Never gives up: a Nav2 that is out of reach would carry on with the goal when the link returns."""

    def __init__(self, canceller: Canceller, goal_id: str, now_s: float) -> None:
        self._canceller = canceller
        self.goal_id = goal_id
        self._began_s = now_s
        self._asked_s = -math.inf
        self.done = False
        self.may_drive = True

    def overdue(self, now_s: float) -> bool:
        return now_s - self._began_s > _EAGER_S

    def pursue(self, now_s: float) -> bool:
        """Returns whether Nav2 may still be driving, so that the wheels should be told zero."""
        if self.done:
            self.may_drive = False
            return False
        ready = self._canceller.ready
        overdue = self.overdue(now_s)
        if ready and now_s - self._asked_s >= (_LATER_EVERY_S if overdue else _EAGER_EVERY_S):
            self._asked_s = now_s
            self._canceller.cancel(self.goal_id, self._on_gone)
        self.may_drive = ready or not overdue
        return self.may_drive

    def _on_gone(self) -> None:
        # An early request may have overtaken the goal itself.
        self.done = self._asked_s - self._began_s >= _GOAL_IN_FLIGHT_S
