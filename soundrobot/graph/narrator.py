"""Tells the terminal what a real robot hears and does."""

from collections.abc import Callable
from dataclasses import replace

from soundrobot.core.records import Sound, TaskResult
from soundrobot.graph.reports import describe_result, describe_sound

LISTENING = "The robot is listening."
CONNECTED = "The drivers are connected."
_DEAF = "The robot cannot hear, so it will not move. Run `soundrobot doctor`."


class Narrator:
    def __init__(self, enabled: bool, clock: Callable[[], float]) -> None:
        self._enabled = enabled
        self._clock = clock
        self._began_s = clock()
        self._hears = False

    def on_hearing(self, hears: bool) -> None:
        if hears != self._hears:
            self._hears = hears
            self._show(LISTENING if hears else _DEAF)

    def on_connected(self) -> None:
        self._show(CONNECTED)

    def on_sound(self, sound: Sound) -> None:
        if sound.label or sound.not_understood:
            self._show(describe_sound(replace(sound, start_s=self._clock() - self._began_s)))

    def on_result(self, result: TaskResult) -> None:
        self._show(describe_result(result, self._clock() - self._began_s))

    def _show(self, line: str) -> None:
        if self._enabled:
            print(line, flush=True)
