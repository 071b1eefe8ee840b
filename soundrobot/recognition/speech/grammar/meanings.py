"""From the marks and words on a path through the grammar to commands."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace

from soundrobot.core.commands import FARTHEST_M, MOST_COMMANDS, Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.known_sounds import KnownSound
from soundrobot.recognition.speech.grammar.lists import SlotValue
from soundrobot.recognition.speech.grammar.numbers import value_of
from soundrobot.recognition.speech.grammar.templates import NUMBER_BEGINS, NumberSaid, ValueSaid

WOKEN = "woken"
SENTENCE_BEGINS = "sentence"


@dataclass(frozen=True)
class Word:
    text: str


@dataclass(frozen=True)
class Step:
    sound: KnownSound
    command: Command | None
    slots: dict[str, SlotValue] = field(default_factory=dict)
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Meaning:
    steps: tuple[Step, ...]
    woken: bool = False  # The wake word was said in the same breath.
    fault: str = ""  # Why it cannot be obeyed, though it fits the grammar
    number_words: int = 0
    may_go_on: bool = False  # Its last sentence is also the start of a longer one.

    @classmethod
    def of(cls, sound: KnownSound) -> "Meaning":
        return cls((Step(sound, sound.usual_command, dict(sound.defaults)),))

    @property
    def sound(self) -> KnownSound:
        return self.steps[0].sound

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(step.command for step in self.steps if step.command)

    @property
    def gist(self) -> Hashable:
        """Equal for two ways of asking the same. Two sounds with one command do not compete: either will do."""
        return self.fault or tuple(
            step.command or (step.sound.label, frozenset(step.slots.items())) for step in self.steps
        )


def meaning_of(path: Iterable[Hashable]) -> Meaning:
    """A sound is the mark at the end of its own sentence."""
    steps: list[Step] = []
    faults: list[str] = []
    said: list[tuple[str, SlotValue]] = []
    words: list[str] = []
    number_begins = 0
    number_words = 0
    woken = False
    for item in path:
        if isinstance(item, Word):
            words.append(item.text)
        elif item == SENTENCE_BEGINS:
            words = []
        elif item == NUMBER_BEGINS:
            number_begins = len(words)
        elif isinstance(item, ValueSaid):
            said.append((item.slot, item.value))
        elif isinstance(item, NumberSaid):
            number = value_of(words[number_begins:])
            number_words += len(words) - number_begins
            said.append((item.slot, item.within.slot_value(number)))
            if not item.within.holds(number):
                limits = f"{item.within.first:g} to {item.within.last:g}"
                faults.append(f"{number:g} is not in the vocabulary's range for {item.slot}, {limits}")
        elif isinstance(item, KnownSound):
            steps.append(replace(_step(item, said, faults), words=tuple(words)))
            said = []
        elif item == WOKEN:
            woken = True
    if len(steps) > MOST_COMMANDS:
        faults.append(f"it has more than {MOST_COMMANDS} commands")
    if sum(step.command.distance_m for step in steps if step.command) > FARTHEST_M:
        faults.append(f"it would drive more than {FARTHEST_M:g} m in all")
    return Meaning(tuple(steps), woken, faults[0] if faults else "", number_words)


def _step(sound: KnownSound, said: list[tuple[str, SlotValue]], faults: list[str]) -> Step:
    names = [name for name, _ in said]
    faults += [f"{name} was given twice" for name in names if names.count(name) > 1]
    slots = dict(sound.defaults) | dict(said)
    try:
        return Step(sound, sound.command_for(slots), slots)
    except SoundrobotError as error:
        faults.append(str(error))
        return Step(sound, None, slots)
