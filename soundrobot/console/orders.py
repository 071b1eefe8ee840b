"""What the page may ask of the robot, and the rule that nothing is carried out late."""

import math
import time
from collections.abc import Sequence
from typing import Protocol

from soundrobot.core.commands import STOP, Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import Array
from soundrobot.recognition.known_sounds import words_in
from soundrobot.recognition.speech.grammar.grammar import Grammar
from soundrobot.scoring.outcomes import Move

FRESH_S = 1.0


class Robot(Protocol):
    """Each is called from the server's threads, and raises a `SoundrobotError` if nobody is there to take it."""

    def command(self, commands: Sequence[Command]) -> None: ...

    def emergency_stop(self, engaged: bool) -> None: ...

    def move(self, move: Move) -> None: ...

    def speak(self, samples: Array) -> None: ...

    def vocabulary(self) -> str:
        """The name or the file of the one in use."""

    def use_vocabulary(self, name: str) -> None: ...


class Tickets:
    """Each frame for the page carries the time, and each order gives back the last that the page saw.

    So an order that was held up anywhere, or that a stop overtook, shows its age on our own clock.
    """

    def __init__(self) -> None:
        self._stopped_s = -math.inf

    def issue(self) -> float:
        return time.monotonic()

    def on_stop(self) -> None:
        self._stopped_s = time.monotonic()

    def is_fresh(self, ticket: float) -> bool:
        return 0 <= time.monotonic() - ticket <= FRESH_S

    def check(self, ticket: float) -> None:
        if not self.is_fresh(ticket):
            raise SoundrobotError("That arrived late, so it was not carried out. The connection is slow.")
        if ticket <= self._stopped_s:
            raise SoundrobotError("That was sent before a stop, so it was not carried out.")


def commands_in(text: str, grammar: Grammar) -> tuple[Command, ...]:
    """A command, or a sentence of the vocabulary. Whatever else holds the word "stop" is a stop."""
    try:
        return (Command.parse(text),)
    except SoundrobotError as error:
        meaning = grammar.understand(text)
        if meaning and meaning.commands and not meaning.fault:
            return meaning.commands
        if "stop" in words_in(text):
            return (STOP,)
        if meaning:
            raise SoundrobotError(f"Understood, but {meaning.fault or 'it has no command'}.") from error
        raise SoundrobotError(f"That is no sentence of the vocabulary. {error}") from error
