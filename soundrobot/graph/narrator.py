"""Tells the terminal what a real robot hears and does."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from soundrobot.core.records import Sound, TaskResult
from soundrobot.graph.reports import describe_result, describe_sound
from soundrobot.recognition.known_sounds import Vocabulary

LISTENING = "The robot is listening."
CONNECTED = "The drivers are connected."
NO_ARRAY = "no array is given, so sounds have no bearing"
_PAUSED = "Listening is paused."
_DEAF = "The robot cannot hear, so it will not move. Run `soundrobot doctor`."


def introduction(vocabulary: Vocabulary, wake_to_move: bool) -> list[str]:
    """What to call the robot, and what can move it without that."""
    moving = [sound for sound in vocabulary if sound.moves]
    free = [sound.label for sound in moving if not (sound.wakes or vocabulary.needs_waking(sound, wake_to_move))]
    wake_word = vocabulary.wake_word
    if wake_word is None:
        lines = ["It has no wake word."]
    else:
        name = (*wake_word.phrases, wake_word.label)[0]
        lines = [
            f'Call it "{name}".' + (f" That alone gives `{wake_word.command_form}`." if wake_word.command_form else "")
        ]
    if free:
        return [*lines, f"These can move it with no wake word: {', '.join(free)}."]
    return [*lines, 'Nothing else that it hears can move it without that. "Stop" always works.']


class Narrator:
    def __init__(self, enabled: bool, clock: Callable[[], float]) -> None:
        self._enabled = enabled
        self._clock = clock
        self._began_s = clock()
        self._hearing = _DEAF
        self._introduction: list[str] = []
        self._unsaid: list[str] = []

    def introduce(self, lines: Sequence[str]) -> None:
        """They are shown once the robot listens, and again whenever they change."""
        if list(lines) != self._introduction:
            self._introduction = list(lines)
            self._unsaid = list(lines)

    def on_hearing(self, hears: bool, paused: bool = False) -> None:
        hearing = LISTENING if hears else _PAUSED if paused else _DEAF
        # After a pause, hearing takes a moment to return.
        if hearing != self._hearing and (self._hearing, hearing) != (_PAUSED, _DEAF):
            self._hearing = hearing
            self._show(hearing)
        while hears and self._unsaid:
            self._show(self._unsaid.pop(0))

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
