"""Scores a vocabulary's pronunciations against those of common words, so a new word needs only its spelling."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.recognition.sounds.likeness import likeness
from soundrobot.recognition.speech.ctc import PhonemeTree
from soundrobot.recognition.speech.encoder import Encoder, Encoding
from soundrobot.recognition.speech.phonemes import BLANK
from soundrobot.recognition.taught import Learnt
from soundrobot.recognition.vocabulary import KnownSound

_LONGEST_PHRASE = 28  # Phonemes: about what can be said in an utterance
_SHORTEST_SPOTTED = 3
_WORTH_CHECKING = 0.01
_GAIN_A_LIKENESS, _WIDEST_MARGIN = 40.0, 0.15


class WordSettings(Settings):
    rival_weight: float = Field(
        default=0.005, ge=0, description="How probable another English word is, against one of the vocabulary"
    )
    chance_per_phoneme: float = Field(
        default=0.04, gt=0, lt=1, description="That a sound which is no word fits a phoneme"
    )
    other_phrase_weight: float = Field(
        default=1e-5, ge=0, description="How probable the best fit of all is, against a phrase of the vocabulary"
    )


@dataclass(frozen=True)
class Pronunciation:
    sound: int  # Its place in the vocabulary
    phonemes: str
    learnt: Learnt | None = None  # None if it was typed
    woken: bool = False  # It starts with the wake word.


class Words:
    def __init__(
        self, vocabulary: list[KnownSound], learnt: dict[int, Learnt], encoder: Encoder, settings: WordSettings
    ) -> None:
        self._encoder, self._settings, self._vocabulary = encoder, settings, vocabulary
        alone = _typed(vocabulary, encoder) + [
            Pronunciation(number, phonemes, each) for number, each in learnt.items() for phonemes in each.pronunciations
        ]
        self.pronunciations = alone + _after_the_wake_word(alone, vocabulary)
        self._refuse_stops_within(alone)
        self._tree = PhonemeTree([each.phonemes for each in self.pronunciations])
        self._owners = np.array([each.sound for each in self.pronunciations])
        self._examples = {number: each.examples for number, each in learnt.items() if each.pronunciations}
        known = set(self._tree.strings)
        self._is_rival = np.array([phonemes not in known for phonemes in encoder.common_words.strings])
        # Two sounds with the same command do not compete: either will do.
        meanings = [sound.command or number for number, sound in enumerate(vocabulary)]
        self._meanings = np.array([meanings.index(meaning) for meaning in meanings])

    @property
    def stops(self) -> dict[str, KnownSound]:
        """What to look for inside other sound."""
        return {
            each.phonemes: self._vocabulary[each.sound]
            for each in self.pronunciations
            if self._vocabulary[each.sound].command == STOP
            and not each.woken
            and (not each.learnt or len(each.phonemes) >= max(_SHORTEST_SPOTTED, len(each.learnt.pronunciations[0])))
        }

    def scores(self, encoding: Encoding) -> tuple[Array, Pronunciation]:
        """Each sound's probability, and the pronunciation that fits best."""
        frames, settings = encoding.frames, self._settings
        fits = self._tree.probabilities(frames) * self._gains(encoding.embedding)
        best, sounds = self.pronunciations[fits.argmax()], np.bincount(self._owners, fits, len(self._vocabulary))
        alike = self._meanings == self._meanings[best.sound]
        # Noise fits a short word by chance far more easily than a long one, but no phrase is safe from other phrases.
        chance = max(
            settings.chance_per_phoneme ** len(best.phonemes), settings.other_phrase_weight * frames.max(axis=1).prod()
        )
        total = sounds[best.sound] + sounds[~alike].sum() + frames[:, BLANK].prod() + chance
        if fits.max() / total >= _WORTH_CHECKING:
            total += settings.rival_weight * self._encoder.common_words.probabilities(frames) @ self._is_rival
        return np.minimum(sounds, sounds[best.sound]) / total * self._trust(best, encoding.embedding), best

    def _refuse_stops_within(self, pronunciations: list[Pronunciation]) -> None:
        stops = self.stops
        for each in pronunciations:
            sound = self._vocabulary[each.sound]
            if (
                not each.learnt
                and sound.command != STOP
                and (held := [stop for stop in stops if stop in each.phonemes])
            ):
                raise SoundrobotError(
                    f"'{sound.label}' has the sound of '{stops[held[0]].label}' in it, so it would stop the robot."
                )

    def _trust(self, best: Pronunciation, embedding: Array) -> float:
        """A word that the encoder guesses when in doubt must be near its usual embedding. A guessed `stop` is safe."""
        guessed = self._encoder.guessed.get(best.phonemes)
        if guessed is None or best.learnt or self._vocabulary[best.sound].command == STOP:
            return 1.0
        return float(1 / (1 + np.exp(_GAIN_A_LIKENESS * (guessed["least"] - embedding @ guessed["embedding"]))))

    def _gains(self, embedding: Array) -> Array:
        """A pronunciation that was worked out from recordings counts as much as the utterance is like them."""
        alike = {number: likeness(embedding, examples) for number, examples in self._examples.items()}
        margins = [
            alike[each.sound] - each.learnt.threshold if each.learnt and not each.woken else 0.0
            for each in self.pronunciations
        ]
        gains: Array = np.exp(_GAIN_A_LIKENESS * np.minimum(np.array(margins), _WIDEST_MARGIN))
        return gains


def _typed(vocabulary: list[KnownSound], encoder: Encoder) -> list[Pronunciation]:
    owners: dict[str, int] = {}
    for number, sound in enumerate(vocabulary):
        for phrase in sound.phrases:
            phonemes = encoder.pronounce(phrase, sound.spellings)
            if len(phonemes) > _LONGEST_PHRASE:
                raise SoundrobotError(f"'{phrase}' is too long for a command. Keep it to about five words.")
            if (owner := owners.setdefault(phonemes, number)) != number:
                raise SoundrobotError(
                    f"'{vocabulary[owner].label}' and '{sound.label}' sound the same. Change one of them."
                )
    return [Pronunciation(number, phonemes) for phonemes, number in owners.items()]


def _after_the_wake_word(alone: list[Pronunciation], vocabulary: list[KnownSound]) -> list[Pronunciation]:
    """People say "Marvin, go" in one breath."""
    wakes = [each.phonemes for each in alone if vocabulary[each.sound].wakes]
    return [
        Pronunciation(each.sound, wake + each.phonemes, each.learnt, woken=True)
        for wake in wakes
        for each in alone
        if not vocabulary[each.sound].wakes
    ]
