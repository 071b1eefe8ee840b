"""From the encoder's frames to what was meant, or to why nothing was."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

from pydantic import Field

from soundrobot.core.commands import STOP
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.recognition.known_sounds import Vocabulary
from soundrobot.recognition.listener import NOT_IN_THE_VOCABULARY, Hypothesis
from soundrobot.recognition.sounds.taught.likeness import likeness
from soundrobot.recognition.speech.ctc import Spot, merge_blanks, spot
from soundrobot.recognition.speech.doubts import UNCLEAR, Doubts
from soundrobot.recognition.speech.encoder import FRAME_S, Encoder
from soundrobot.recognition.speech.grammar.grammar import Grammar, recorded_word
from soundrobot.recognition.speech.grammar.meanings import Meaning
from soundrobot.recognition.speech.pronunciations import Pronunciations
from soundrobot.recognition.speech.search import Candidate, Search
from soundrobot.recognition.taught import Learnt

_MOST_MEANINGS = 24
_GAIN_A_LIKENESS = 24.0
_WIDEST_MARGIN = 0.15
_CLOSE_SECOND = 0.5
_PLAUSIBLE_SCORE = 0.2
_INSIDE_SPEECH = 1.5  # Log odds against, as talk gives a word many chances to fit
_STOP_WEIGHT = 4.0  # To take `stop` for a move is the worst mistake there is.
_STOP_LENIENCE = 1.5  # Log odds, as a missed `stop` costs more than a false one
_WAKING_LENIENCE = 1.5
_WORD_WEIGHT = 0.7
_FAINTEST_WAKE_WORD = 1e-4


class DecoderSettings(Settings):
    accept_score: float = Field(default=0.5, gt=0, lt=1, description="The least score that names a sound")


@dataclass(frozen=True)
class _Option:
    candidate: Candidate  # The best way to say it
    meaning: Meaning
    gain: float
    weight: float


class Decoder:
    """Holds no stream's state, so many can share one. Times are from the first frame."""

    def __init__(
        self, vocabulary: Vocabulary, learnt: Mapping[str, Learnt], encoder: Encoder, settings: DecoderSettings
    ) -> None:
        self.grammar = Grammar(vocabulary)
        self.pronunciations = Pronunciations(vocabulary, self.grammar, learnt, encoder)
        self._search = Search(self.grammar, self.pronunciations.of)
        self._doubts = Doubts(encoder)
        self._settings = settings
        self._wake_word = vocabulary.wake_word
        self._examples = {
            recorded_word(sound): (learnt[sound.label].examples, learnt[sound.label].threshold)
            for sound in vocabulary
            if sound.label in learnt and learnt[sound.label].pronunciations
        }

    def decode(self, frames: Array, embedding: Array | None = None) -> Hypothesis:
        """All that the frames hold must be one sentence. The score is the best one's, even when it is refused."""
        merged, firsts = merge_blanks(frames)
        candidates = self._search.candidates(merged)
        options = self._options([each for each in candidates if each.finished], embedding)
        heard = Hypothesis(0.0, len(frames) * FRAME_S, reason=NOT_IN_THE_VOCABULARY)
        if options:
            heard = self._judged(options, merged, firsts)
        if heard.meaning is None and candidates and not candidates[0].finished:
            begun = candidates[0]
            if _score(self._doubts.of(begun.words, merged).signs.log_odds_against) >= _PLAUSIBLE_SCORE:
                return replace(heard, reason="the sentence was not finished", unfinished=True)
        return heard

    def wake_word_in(self, frames: Array) -> Hypothesis | None:
        """The last time that it was said, whatever came before and after."""
        if self._wake_word is None:
            return None
        merged, firsts = merge_blanks(frames)
        spotted = self.pronunciations.spotted(self._wake_word)
        found: list[tuple[Spot, str]] = [
            (each, phonemes)
            for phonemes in spotted
            for each in spot(merged, phonemes)
            if each.fit >= _FAINTEST_WAKE_WORD
        ]
        while found:
            latest = max(each.last for each, _ in found)
            best, phonemes = max(each for each in found if each[0].last > latest - len(each[1]))
            found = [each for each in found if each[0].last < best.first]
            label = spotted[phonemes]
            signs = self._doubts.of([(label, phonemes)], merged[best.first : best.last + 1]).signs
            score = _score(signs.log_odds_against + _INSIDE_SPEECH)
            if score >= self._settings.accept_score:
                start_s = firsts[best.first] * FRAME_S
                end_s = (firsts[best.last] + 1) * FRAME_S
                return Hypothesis(start_s, end_s, score, Meaning.of(self._wake_word), text=label)
        return None

    def _options(self, candidates: list[Candidate], embedding: Array | None) -> list[_Option]:
        """One for each meaning, the most probable first."""
        by_sound: dict[str, list[tuple[Candidate, Meaning]]] = {}
        for candidate in candidates[:_MOST_MEANINGS]:
            if meaning := self.grammar.meaning(candidate.texts):
                by_sound.setdefault(candidate.phonemes, []).append((candidate, meaning))
        options: dict[Hashable, _Option] = {}
        for alike in by_sound.values():
            # In "go for two metres", nobody said "four two".
            plainest = min((bool(meaning.fault), meaning.number_words) for _, meaning in alike)
            for candidate, meaning in alike:
                if (bool(meaning.fault), meaning.number_words) == plainest:
                    gain = self._gain(candidate, embedding)
                    weight = gain * candidate.fit * _WORD_WEIGHT ** len(candidate.words)
                    weight *= _STOP_WEIGHT if STOP in meaning.commands else 1.0
                    option = options.get(meaning.gist, _Option(candidate, meaning, gain, 0.0))
                    options[meaning.gist] = replace(option, weight=option.weight + weight)
        return sorted(options.values(), key=lambda option: -option.weight)

    def _gain(self, candidate: Candidate, embedding: Array | None) -> float:
        """A pronunciation that was worked out from recordings counts as much as the utterance is like them."""
        if embedding is None or len(candidate.words) > 1 or candidate.texts[0] not in self._examples:
            return 1.0
        examples, threshold = self._examples[candidate.texts[0]]
        return math.exp(_GAIN_A_LIKENESS * min(float(likeness(embedding, examples)) - threshold, _WIDEST_MARGIN))

    def _briefest(self, option: _Option) -> int:
        """Else "don't find it" would pass as "cone and find it"."""
        lengths = {text: len(phonemes) for text, phonemes in option.candidate.words}
        steps = option.meaning.steps
        return min(sum(lengths[word] for word in step.words) for step in steps) if len(steps) > 1 else 0

    def _judged(self, options: list[_Option], frames: Array, firsts: Array) -> Hypothesis:
        best, *others = options
        odds_of_others = sum(each.weight for each in others) / best.weight
        doubt = self._doubts.of(best.candidate.words, frames, odds_of_others, self._briefest(best))
        torn = odds_of_others > _CLOSE_SECOND and STOP not in best.meaning.commands
        lenience = math.log(best.gain) + _STOP_LENIENCE * (STOP in best.meaning.commands)
        score = _score(doubt.signs.log_odds_against - lenience)
        nearest: dict[str, float] = {}
        for each in options:
            nearest.setdefault(each.meaning.sound.label, round(score * each.weight / best.weight, 4))
        heard = Hypothesis(
            firsts[doubt.first] * FRAME_S,
            (firsts[doubt.last] + 1) * FRAME_S,
            score,
            nearest=tuple(nearest.items())[:3],
        )
        if score < self._settings.accept_score and best.meaning.sound.wakes and not torn:
            # Waking does nothing by itself, so a little doubt is allowed.
            waking = _score(doubt.signs.log_odds_against - lenience - _WAKING_LENIENCE)
            if waking >= self._settings.accept_score:
                return replace(heard, meaning=best.meaning, text=_text(best), reason=UNCLEAR)
        if torn or score < self._settings.accept_score:
            torn = torn and score >= _PLAUSIBLE_SCORE
            return replace(heard, reason=f"'{_text(best)}' was too like '{_text(others[0])}'" if torn else doubt.reason)
        if best.meaning.fault:
            return replace(heard, text=_text(best), reason=best.meaning.fault, woken=best.meaning.woken)
        return replace(heard, meaning=best.meaning, text=_text(best), woken=best.meaning.woken)


def _score(log_odds_against: float) -> float:
    return 1 / (1 + math.exp(min(log_odds_against, 100.0)))


def _text(option: _Option) -> str:
    return " ".join(text.removeprefix("(").removesuffix(")") for text in option.candidate.texts)
