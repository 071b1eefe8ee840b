"""How well strings of phonemes fit the encoder's frames, which hold each phoneme's probability."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from soundrobot.core.types import Array
from soundrobot.recognition.speech.phonemes import BLANK, PHONEMES, to_ids

_SURELY_BLANK = 0.995
_MOST_MERGED = 4


class PhonemeTree:
    """The CTC forward pass for many strings at once. Strings that begin alike share their nodes."""

    def __init__(self, strings: Sequence[str]) -> None:
        self.strings = strings
        nodes = {"": 0}
        for string in strings:
            for length in range(1, len(string) + 1):
                nodes.setdefault(string[:length], len(nodes))
        prefixes = list(nodes)[1:]
        self._phonemes = np.array([BLANK, *to_ids("".join(prefix[-1] for prefix in prefixes))])
        self._parents = np.array([0, *(nodes[prefix[:-1]] for prefix in prefixes)])
        # A doubled phoneme needs a blank between its two halves.
        self._follows_directly = (self._phonemes != self._phonemes[self._parents]).astype(float)
        self._ends = np.array([nodes[string] for string in strings], dtype=int)

    def probabilities(self, frames: Array) -> Array:
        """`frames` holds each phoneme's probability, as (time, phoneme)."""
        saying, said = np.zeros((2, len(self._parents)))
        said[0] = 1.0
        for frame in frames.astype(float):
            arriving = saying + said[self._parents] + saying[self._parents] * self._follows_directly
            said = (saying + said) * frame[BLANK]
            saying = arriving * frame[self._phonemes]
            saying[0] = 0.0
        total: Array = (saying + said)[self._ends]
        return total


def likely_strings(frames: Array, draws: int = 40) -> list[str]:
    """What the best path says, and what some paths drawn at random do."""
    noise = np.random.default_rng(0).gumbel(size=(draws, *frames.shape)) * np.linspace(0, 1.3, draws)[:, None, None]
    paths = (np.log(frames + 1e-30) + noise).argmax(axis=2).tolist()
    return ["".join(PHONEMES[phoneme] for phoneme, _ in itertools.groupby(path) if phoneme != BLANK) for path in paths]


def probability(frames: Array, phonemes: str) -> float:
    return float(PhonemeTree([phonemes]).probabilities(frames)[0])


def merge_blanks(frames: Array) -> tuple[Array, Array]:
    """Most frames are blank, and a few in a row say no more than one. Also gives where each merged frame began."""
    blank = frames[:, BLANK] > _SURELY_BLANK
    follows_blank = np.r_[False, blank[:-1]] & (np.arange(len(frames)) % _MOST_MERGED > 0)
    firsts = np.flatnonzero(~(blank & follows_blank))
    return np.maximum.reduceat(frames, firsts), firsts


def align(frames: Array, phonemes: str) -> Array:
    """The best path that says just the string. For each frame: its phoneme's place in it, or -1 for a blank."""
    states = np.full(2 * len(phonemes) + 1, BLANK)
    states[1::2] = to_ids(phonemes)
    fits = np.log(frames[:, states] + 1e-30)
    may_skip = np.r_[False, False, states[2:] != states[:-2]]
    skipping = np.where(may_skip, 0.0, -np.inf)
    scores = np.full((len(frames) + 1, len(states) + 2), -np.inf)
    scores[0, 2] = 0.0
    for frame, (before, fit) in enumerate(zip(scores, fits, strict=False), 1):
        scores[frame, 2:] = np.maximum(np.maximum(before[2:], before[1:-1]), before[:-2] + skipping) + fit
    path = [len(states) - 1 - int(scores[-1, -2] > scores[-1, -1])]
    for before in scores[-2:0:-1]:
        state = path[-1]
        ways = (before[state + 2], before[state + 1], before[state] + skipping[state])
        path.append(state - ways.index(max(ways)))
    taken = np.array(path[::-1])
    return np.where(taken % 2, taken // 2, -1)


@dataclass(frozen=True, order=True)
class Spot:
    fit: float  # Its best path's probability, against the best path of all
    first: int
    last: int


def spot(frames: Array, phonemes: str) -> list[Spot]:
    """Looks for a word anywhere in the frames. Gives, for each frame, the best way for the word to end there."""
    states = np.array([state for phoneme in to_ids(phonemes) for state in (phoneme, BLANK)][:-1])
    relative = (frames[:, states] / frames.max(axis=1, keepdims=True)).tolist()
    paths = [(0.0, 0)] * len(states)  # For each state: the best path's probability, and its first frame
    spots = []
    for frame, row in enumerate(relative):
        before = [(1.0, frame), (0.0, 0), *paths]
        # A phoneme follows itself, the blank before it or the last phoneme. A blank cannot skip a phoneme.
        arriving = [max(before[state + state % 2 : state + 3]) for state in range(len(states))]
        paths = [(fit_so_far * fit, first) for (fit_so_far, first), fit in zip(arriving, row, strict=True)]
        spots.append(Spot(*paths[-1], frame))
    return spots
