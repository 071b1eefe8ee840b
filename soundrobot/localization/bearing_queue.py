"""Adds each sound's bearing, once the audio and heading that cover it have arrived."""

from collections import deque
from dataclasses import replace

from soundrobot.core.commands import STOP
from soundrobot.core.records import Sound
from soundrobot.localization.localizer import Localizer

_LONGEST_WAIT_S = 0.5


class BearingQueue:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Sound, float]] = deque()

    def add(self, sound: Sound, now_s: float) -> None:
        self._waiting.append((sound, now_s))

    def ready(self, localizer: Localizer | None, now_s: float) -> list[Sound]:
        """In the order heard, so that no earlier command can follow a `stop`, which waits for nothing."""
        placed = []
        while self._waiting:
            sound, added_s = self._waiting[0]
            covered = localizer is None or localizer.mapped_until_s >= sound.end_s
            urgent = any(waiting.command == STOP for waiting, _ in self._waiting)
            if not (covered or urgent or abs(now_s - added_s) >= _LONGEST_WAIT_S):
                break
            self._waiting.popleft()
            is_call = sound.command is not None
            bearing = localizer.bearing(sound.start_s, sound.end_s) if localizer else None
            if localizer and bearing and is_call:
                bearing = localizer.as_call(bearing)
            placed.append(replace(sound, bearing=bearing))
        return placed
