"""How each word of a vocabulary sounds."""

from collections.abc import Mapping

from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.known_sounds import KnownSound, Vocabulary, words_in
from soundrobot.recognition.speech.encoder import Encoder
from soundrobot.recognition.speech.grammar.grammar import Grammar, recorded_word
from soundrobot.recognition.taught import Learnt

_SHORTEST_SPOTTED = 3


class Pronunciations:
    """Refuses a vocabulary that could not be heard as it is written."""

    def __init__(
        self, vocabulary: Vocabulary, grammar: Grammar, learnt: Mapping[str, Learnt], encoder: Encoder
    ) -> None:
        self._typed = {word: encoder.pronounce(word, vocabulary.spellings) for word in sorted(grammar.typed_words)}
        self._recorded = {
            recorded_word(sound): learnt[sound.label].pronunciations for sound in vocabulary if sound.label in learnt
        }
        self.stops = {
            phonemes: sound for sound in vocabulary if sound.command == STOP for phonemes in self.spotted(sound)
        }
        self._refuse_twins(vocabulary)
        for sound in vocabulary:
            if sound.command != STOP:
                self._refuse_stops_within(sound.label, [*sound.phrases, *sorted(grammar.words[sound.label])])
        self._refuse_stops_within("skip_words", list(grammar.skip_words))

    def of(self, word: str) -> tuple[str, ...]:
        """Of a word of the grammar. A recorded one has several, the best first, or none if it is not speech."""
        return self._recorded[word] if word in self._recorded else (self.of_phrase(word),)

    def of_phrase(self, phrase: str) -> str:
        return "".join(self._typed[word] for word in words_in(phrase))

    def spotted(self, sound: KnownSound) -> dict[str, str]:
        """What to look for inside other speech: each string of phonemes, and its text."""
        recorded = self._recorded.get(recorded_word(sound), ())
        whole = [each for each in recorded if len(each) >= max(_SHORTEST_SPOTTED, len(recorded[0]))]
        return dict.fromkeys(whole, sound.label) | {self.of_phrase(phrase): phrase for phrase in sound.phrases}

    def _refuse_twins(self, vocabulary: Vocabulary) -> None:
        owners: dict[str, KnownSound] = {}
        for sound in vocabulary:
            for phrase in sound.phrases:
                if (owner := owners.setdefault(self.of_phrase(phrase), sound)) is not sound:
                    raise SoundrobotError(f"'{owner.label}' and '{sound.label}' sound the same. Change one of them.")

    def _refuse_stops_within(self, owner: str, phrases: list[str]) -> None:
        for phrase in phrases:
            if held := [sound for phonemes, sound in self.stops.items() if phonemes in self.of_phrase(phrase)]:
                raise SoundrobotError(
                    f"'{owner}' has the sound of '{held[0].label}' in it, in '{phrase}', so it would stop the robot."
                )
