"""New words in real voices: one recording, with its first or last consonants taken from others."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from soundrobot.audio.features import LogMelSettings, log_mel
from soundrobot.audio.levels import rms
from soundrobot.core.types import Array

_OBSTRUENTS = "pbtdkɡfvθszʃ"
_WORD = re.compile(f"([{_OBSTRUENTS}]*)(.+?)([{_OBSTRUENTS}]*)")
_HOP = 160
_VOICED_BANDS = slice(6, 32)  # About 250-1,250 Hz
# In the spectrogram's units, of 40 dB
_RISE = 0.3
_FALL = 0.42
_FADE = np.linspace(0, 1, 96, dtype=np.float32)
# Only what is loud enough to hide the consonant that it replaces
_ONSETS = ("f", "st", "k", "z")
_CODAS = ("ft", "t")
# A hiss is the same on either side of a vowel, if it is played backwards.
_HISSES = ("f", "z")
_Piece = tuple[Array, str]
_Item = TypeVar("_Item")


class Splicer:
    """Takes clips with their phonemes."""

    def __init__(self, clips: Iterable[_Piece], rng: np.random.Generator) -> None:
        self._rng = rng
        words: dict[str, list[list[_Piece]]] = defaultdict(list)
        for samples, phonemes in clips:
            pieces = _cut(samples)
            spelling = _WORD.fullmatch(phonemes)
            if spelling and min(map(len, pieces)) > 4 * len(_FADE):
                words[phonemes].append(list(zip(pieces, spelling.groups(), strict=True)))
        self._words = list(words.values())
        self._onsets = [first for clips in self._words for first, _, _ in clips if first[1] in _ONSETS]
        self._codas = [last for clips in self._words for _, _, last in clips if last[1] in _CODAS]
        self._hisses = [(samples[::-1], sounds) for samples, sounds in self._onsets if sounds in _HISSES]

    def word(self) -> _Piece:
        onset, middle, coda = self._any(self._any(self._words))
        choice = self._rng.random()
        if choice < 0.55 and middle[1][0] != "n":
            onset = self._any(self._onsets)
        if choice > 0.35:
            coda = self._any(self._any([self._codas, self._hisses]))
        word = onset[0]
        for piece, _ in (middle, coda):
            overlap = word[-len(_FADE) :] * _FADE[::-1] + piece[: len(_FADE)] * _FADE
            word = np.concatenate([word[: -len(_FADE)], overlap, piece[len(_FADE) :]])
        return word, onset[1] + middle[1] + coda[1]

    def _any(self, items: list[_Item]) -> _Item:
        return items[self._rng.integers(len(items))]


def _cut(samples: Array) -> list[Array]:
    """Before, during and after the voiced middle, which comes out at a level of one."""
    levels = log_mel(samples, LogMelSettings())[_VOICED_BANDS].max(axis=0)
    peak = int(levels.argmax())
    start = np.flatnonzero(np.r_[True, levels[:peak] < levels[peak] - _RISE])[-1]
    end = peak + np.flatnonzero(np.r_[levels[peak:] < levels[peak] - _FALL, True])[0]
    return np.split(samples / np.float32(rms(samples[start * _HOP : end * _HOP])), [start * _HOP, end * _HOP])
