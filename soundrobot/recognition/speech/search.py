"""A beam search for the sentences of a grammar that fit the encoder's frames."""

import heapq
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from soundrobot.core.types import Array
from soundrobot.recognition.speech.grammar.grammar import Grammar, States
from soundrobot.recognition.speech.phonemes import BLANK, to_ids

_WIDTH = 56
_OF_ONE_NODE = 6  # More would fill the beam with one sentence's small variations.
_TEMPER = 0.6  # The encoder is surer than it should be, and one misheard sound would drop a sentence from the beam.
_NEAR_THE_BEST = 1e-7
_HOPELESS = 1e-22
_MOST_ROOTS = 5000

Word = tuple[str, str]  # As written, and its phonemes


@dataclass(frozen=True)
class Candidate:
    words: tuple[Word, ...]
    fit: float  # Its probability, against the best single path through the frames
    finished: bool

    @property
    def texts(self) -> list[str]:
        return [text for text, _ in self.words]

    @property
    def phonemes(self) -> str:
        return "".join(phonemes for _, phonemes in self.words)


class _Node:
    """A place within the words that may come next. Words that begin alike share their nodes."""

    def __init__(self, phoneme: int, root_of: Callable[[States], "_Node"]) -> None:
        self.phoneme = phoneme
        self.children: dict[int, _Node] = {}
        self.endings: list[tuple[int, States]] = []  # The words that end here, by number, and where each leads
        self._root_of = root_of

    @cached_property
    def arcs(self) -> list[tuple[int, "_Node", tuple[int, ...]]]:
        """Each with its phoneme, and the word that taking it completes."""
        onward: list[tuple[_Node, tuple[int, ...]]] = [(self, ())]
        onward += [(self._root_of(states), (word,)) for word, states in self.endings]
        return [(phoneme, child, word) for node, word in onward for phoneme, child in node.children.items()]


# The words so far and the place in the next, with the probabilities of being after its phoneme and within it
_Beam = dict[tuple[tuple[int, ...], _Node], list[float]]


class Search:
    """The grammar is unfolded only where a search goes, and what has been unfolded is kept."""

    def __init__(self, grammar: Grammar, pronunciations: Callable[[str], Sequence[str]]) -> None:
        self._grammar = grammar
        self._pronunciations = pronunciations
        self._roots: dict[States, _Node] = {}
        self._numbers: dict[Word, int] = {}

    def candidates(self, frames: Array) -> list[Candidate]:
        """The best first. One that is not finished is the start of a sentence."""
        if len(self._roots) > _MOST_ROOTS:
            self._roots.clear()
        beam: _Beam = {((), self._root(self._grammar.start)): [1.0, 0.0]}
        best = 1.0
        for frame in ((frames / frames.max(axis=1, keepdims=True)) ** _TEMPER).tolist():
            beam, best = _pruned(_advanced(beam, frame, best * _NEAR_THE_BEST))
            if best < _HOPELESS:
                return []
        words = list(self._numbers)
        found = [
            Candidate(tuple(words[number] for number in (*said, word)), sum(fits), self._grammar.may_end(states))
            for (said, node), fits in beam.items()
            for word, states in node.endings
        ]
        return sorted(found, key=lambda candidate: -candidate.fit)

    def _root(self, states: States) -> _Node:
        if states not in self._roots:
            self._roots[states] = root = _Node(BLANK, self._root)
            for text, following in self._grammar.following(states).items():
                for phonemes in self._pronunciations(text):
                    node = root
                    for phoneme in to_ids(phonemes):
                        if phoneme not in node.children:
                            node.children[phoneme] = _Node(phoneme, self._root)
                        node = node.children[phoneme]
                    # "Metre" and "meter" need only one place in the beam.
                    if all(following != states for _, states in node.endings):
                        node.endings.append((self._numbers.setdefault((text, phonemes), len(self._numbers)), following))
        return self._roots[states]


def _advanced(beam: _Beam, frame: list[float], least: float) -> _Beam:
    advanced: _Beam = {
        (said, node): [(after + within) * frame[BLANK], within * frame[node.phoneme]]
        for (said, node), (after, within) in beam.items()
    }
    for (said, node), (after, within) in beam.items():
        either = after + within
        for phoneme, child, word in node.arcs:
            # A doubled phoneme needs a blank between its two halves.
            fit = (after if phoneme == node.phoneme else either) * frame[phoneme]
            if fit > least:
                advanced.setdefault((said + word, child), [0.0, 0.0])[1] += fit
    return advanced


def _pruned(beam: _Beam) -> tuple[_Beam, float]:
    """Also gives the best one's fit."""
    ranked = heapq.nlargest(3 * _WIDTH, beam.items(), key=lambda item: item[1][0] + item[1][1])
    best = sum(ranked[0][1])
    kept: _Beam = {}
    counts: Counter[_Node] = Counter()
    for key, fits in ranked:
        if len(kept) == _WIDTH or fits[0] + fits[1] < best * _NEAR_THE_BEST:
            break
        counts[key[1]] += 1
        if counts[key[1]] <= _OF_ONE_NODE:
            kept[key] = fits
    return kept, best
