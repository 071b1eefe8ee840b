"""Runs the sound interpreter that a policy was trained with, if it has one."""

from dataclasses import dataclass, replace
from pathlib import Path

from soundrobot.audio.features import MfccSettings, mfcc
from soundrobot.core.commands import Command
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.models import INTERPRETER, ModelFolder
from soundrobot.core.records import Concept
from soundrobot.core.settings import validate
from soundrobot.core.types import Array
from soundrobot.recognition.known_sounds import KnownSound, Vocabulary, sound_name


@dataclass(frozen=True)
class Interpretation:
    concept: Concept
    command: Command | None  # What L_s takes the sound for. None if that loss was off.


class ConceptModel:
    def __init__(self, folder: ModelFolder) -> None:
        described = folder.manifest["interpreter"]
        self._id = folder.id
        self._session = folder.session(INTERPRETER, ["mfccs"], ["concept", "logits"])
        self._features = validate(MfccSettings, described["features"], folder.path)
        self._guesses = [
            _going_to(target) if described["names_them"] else None for target in folder.manifest["concepts"]
        ]
        self._commands = {sound_name(name): _going_to(target) for name, target in described["sounds"].items()}
        self.names: tuple[str, ...] = tuple(described["sounds"])
        self.fold: int = described["fold"]  # Of its sounds, the one that did not train it
        self._words: list[str] = described["words"]

    @classmethod
    def of(cls, policy: str | Path) -> "ConceptModel | None":
        folder = ModelFolder.find(policy, "policy")
        return cls(folder) if "interpreter" in folder.manifest else None

    def interpret(self, clip: Array) -> Interpretation:
        concepts, logits = self._session.run(None, {"mfccs": mfcc(clip, self._features)[None]})
        values = tuple(concepts[0].astype(float).round(4).tolist())
        return Interpretation(Concept(self._id, values), self._guesses[int(logits.argmax())])

    def knows(self, sound: KnownSound) -> bool:
        """Not if any of its words is new to it, as nothing says which was spoken."""
        return all(name in self._commands for name in _names(sound))

    def completed(self, vocabulary: Vocabulary) -> Vocabulary:
        """With the words that it was trained on."""
        meanings = {name: sound.command for sound in vocabulary if not sound.open_command for name in _names(sound)}
        for name, command in self._commands.items():
            if meanings.get(name, command) != command:
                raise SoundrobotError(
                    f"This model learnt that '{name}' means `{command}`, and the vocabulary says otherwise. "
                    "Change the vocabulary, or use a model with no interpreter of its own."
                )
        lacking = [KnownSound(word, (word,), self._commands[word]) for word in self._words if word not in meanings]
        return replace(vocabulary, sounds=(*vocabulary.sounds, *lacking))


def _names(sound: KnownSound) -> tuple[str, ...]:
    """A typed sound goes by its words, whatever its label."""
    return sound.phrases or (sound_name(sound.label),)


def _going_to(target: str) -> Command:
    return Command("go_to", (target,))
