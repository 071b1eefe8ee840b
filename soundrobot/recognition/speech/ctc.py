"""How probable each of many phoneme strings is, given the encoder's frames."""

import itertools
from collections.abc import Sequence

import numpy as np

from soundrobot.core.types import Array
from soundrobot.recognition.speech.phonemes import BLANK, PHONEMES, to_ids


class PhonemeTree:
    """The CTC forward pass for many strings at once. Strings that begin alike share their nodes."""

    def __init__(self, strings: Sequence[str]) -> None:
        self.strings, nodes = strings, {"": 0}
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
            saying, said = arriving * frame[self._phonemes], (saying + said) * frame[BLANK]
            saying[0] = 0.0
        total: Array = (saying + said)[self._ends]
        return total


def likely_strings(frames: Array, draws: int = 40) -> list[str]:
    """What the best path says, and what some paths drawn at random do."""
    noise = np.random.default_rng(0).gumbel(size=(draws, *frames.shape)) * np.linspace(0, 1.3, draws)[:, None, None]
    paths = (np.log(frames + 1e-30) + noise).argmax(axis=2).tolist()
    return ["".join(PHONEMES[phoneme] for phoneme, _ in itertools.groupby(path) if phoneme != BLANK) for path in paths]


def spot(frames: Array, phonemes: str) -> tuple[float, int, int]:
    """Finds a word anywhere in the frames: its best path's probability relative to the best of any, and its frames."""
    states = np.array([state for phoneme in to_ids(phonemes) for state in (phoneme, BLANK)][:-1])
    relative = (frames[:, states] / frames.max(axis=1, keepdims=True)).tolist()
    paths = [(0.0, 0)] * len(states)  # For each state: the best path's probability, and its first frame
    best = (0.0, 0, 0)
    for frame, row in enumerate(relative):
        before = [(1.0, frame), (0.0, 0), *paths]
        # A phoneme follows itself, the blank before it or the last phoneme. A blank cannot skip a phoneme.
        arriving = [max(before[state + state % 2 : state + 3]) for state in range(len(states))]
        paths = [(probability * fit, first) for (probability, first), fit in zip(arriving, row, strict=True)]
        best = max(best, (*paths[-1], frame))
    return best
