"""Tells the terminal what a real robot hears and does."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from soundrobot.core.records import Sound, TaskResult
from soundrobot.graph.reports import describe_result, describe_sound
from soundrobot.recognition.known_sounds import Vocabulary

LISTENING = "The robot is listening."
CONNECTED = "The drivers are connected."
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
    def __init__(self, enabled: bool, clock: Callable[[], float], introduction: Sequence[str] = ()) -> None:
        self._enabled = enabled
        self._clock = clock
        self._began_s = clock()
        self._hears = False
        self._introduction = list(introduction)

    def on_hearing(self, hears: bool) -> None:
        if hears != self._hears:
            self._hears = hears
            self._show(LISTENING if hears else _DEAF)
            while self._introduction:
                self._show(self._introduction.pop(0))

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
