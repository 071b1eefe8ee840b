"""Where an utterance begins and ends. Its phonemes show that, in noise and other talk that a level would follow."""

import numpy as np

from soundrobot.audio.streams import LEVEL_S, Stream
from soundrobot.core.types import Array

_AROUND = 10  # Levels on each side. A consonant is as loud as the vowel beside it.
_FAINTER_TALKER_DB = 16.0
_RECENT_S = 2.0
_EDGE_DB = 25.0
_EDGE_SHARE = 0.4
_LONGEST_LEAD = 25
_LONGEST_TAIL = 40


class Loudness:
    """Of a stream, from a time on."""

    def __init__(self, stream: Stream, start_s: float) -> None:
        self._start_s = max(start_s, stream.start_s)
        self._levels_db = stream.levels_db(self._start_s)

    def near(self, times_s: Array) -> Array:
        places = self._places(times_s)[:, None] + np.arange(-_AROUND, _AROUND + 1)
        highest: Array = self._levels_db.take(places, mode="clip").max(axis=1)
        return highest

    def of_the_talker(self, phonemes_s: Array) -> Array:
        """The phonemes that are not far fainter than the latest ones at their loudest."""
        levels_db = self.near(phonemes_s)
        peak_db = levels_db[phonemes_s > phonemes_s[-1] - _RECENT_S].max()
        loud: Array = phonemes_s[levels_db >= peak_db - _FAINTER_TALKER_DB]
        return loud

    def is_faint(self, times_s: Array, peak_db: float) -> Array:
        faint: Array = self.near(times_s) < peak_db - _FAINTER_TALKER_DB
        return faint

    def now_db(self) -> float:
        return float(self._levels_db[-_AROUND:].mean())

    def edges_s(self, first_s: float, last_s: float) -> tuple[float, float]:
        """From the first and last phonemes to where a listener would put the sound's start and end."""
        first, last = self._places(np.array([first_s, last_s]))
        peak_db = self._levels_db[max(0, first - _AROUND) : last + _AROUND].max()
        quiet = self._levels_db < max(peak_db - _EDGE_DB, _EDGE_SHARE * peak_db)
        lead = np.r_[quiet[:first][::-1][:_LONGEST_LEAD], True].argmax()
        tail = np.r_[quiet[last + 2 :][:_LONGEST_TAIL], True].argmax()
        return self._start_s + float(first - lead - 1) * LEVEL_S, self._start_s + float(last + 2 + tail) * LEVEL_S

    def _places(self, times_s: Array) -> Array:
        places: Array = np.clip(np.rint((times_s - self._start_s) / LEVEL_S), 0, len(self._levels_db) - 1).astype(int)
        return places
