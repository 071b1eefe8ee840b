"""What a listener is: it takes a stream, and gives hypotheses."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Protocol

from soundrobot.audio.framing import Chunk
from soundrobot.audio.streams import Stream
from soundrobot.core.records import Concept
from soundrobot.recognition.speech.grammar.meanings import Meaning

NOT_IN_THE_VOCABULARY = "it is not in the vocabulary"


@dataclass(frozen=True)
class Hypothesis:
    start_s: float
    end_s: float
    score: float = 0.0
    meaning: Meaning | None = None  # None for a sound that has no name
    text: str | None = None
    nearest: tuple[tuple[str, float], ...] = ()
    reason: str | None = None  # Why it has no name, or why its command must not be obeyed
    spoken: bool = True
    woken: bool = False  # The wake word was said in the same breath.
    unfinished: bool = False  # It is the start of a sentence.
    concept: Concept | None = None
    rest_s: float = 0.0  # The longest pause after which the same sound has only gone on

    def later_by(self, time_s: float) -> "Hypothesis":
        return replace(self, start_s=self.start_s + time_s, end_s=self.end_s + time_s)


class Listener(Protocol):
    """For one stream. Only the arbiter knows of the others, and of the wake word."""

    @property
    def settled_s(self) -> float:
        """It has given every hypothesis that starts before this."""

    def hear(self, chunk: Chunk, stream: Stream) -> list[Hypothesis]:
        """The stream ends with that chunk of the microphones' audio."""

    def end(self, stream: Stream) -> list[Hypothesis]:
        """Gives what is under way, as no more will come."""


class ListenerKind(Protocol):
    """A listener's class. One is made for each stretch of the microphones' audio that has no gap."""

    @property
    def labels(self) -> tuple[str, ...]:
        """The names that it gives, to which a vocabulary may bind commands."""

    def __call__(self, meanings: Mapping[str, Meaning]) -> Listener:
        """With what each of its labels means in the vocabulary."""
