"""Runs the encoder on the last second of a stream, again and again while anything sounds."""

import math
from dataclasses import dataclass

import numpy as np

from soundrobot.audio.streams import LEVEL_S, Stream
from soundrobot.core.types import Array
from soundrobot.recognition.speech.encoder import FRAME_S, Encoder
from soundrobot.recognition.speech.phonemes import BLANK

_UNDER_THE_TRIGGER_DB = 3.0  # A glance at noise costs only time.
_EVERY_S = 0.4
_SOONEST_S = 0.1
_AFTER_SOUND_S = 0.08
_EDGE_S = 0.24
_UNSURE_FLOOR_S = 1.0  # A recording may begin in the middle of a word.
# A word's end is worth a glance of its own, but talk that never stops must not pay for one at each.
_DIP_DB = 8.0
_EXTRA_A_SECOND = 0.7
_MOST_EXTRA = 4.0
_JITTER_S = 0.01


@dataclass(frozen=True)
class Glance:
    start_s: float
    frames: Array


class Glances:
    """`stop` is looked for in each glance, and their phonemes show where speech begins and pauses."""

    def __init__(self, encoder: Encoder, window_s: float, start_db: float) -> None:
        self._sounding_db = start_db - _UNDER_THE_TRIGGER_DB
        self._encoder = encoder
        self._window_s = window_s
        self._heard_s = -math.inf
        self._sounding_s = -math.inf
        self._peak_db = -math.inf  # Since the last glance
        self._extra = _MOST_EXTRA
        self._asked_s = math.inf
        self._due_s = math.inf
        self.seen_s = -math.inf
        self.latest: list[Glance] = []  # Of this chunk
        self.phonemes_s: list[float] = []  # When each was said. Whoever has dealt with them may drop them.

    def ask_again(self) -> None:
        self._asked_s = self.seen_s + _SOONEST_S

    def ask_by(self, time_s: float) -> None:
        """For a glance then, if there is sound that none has covered."""
        self._due_s = time_s

    def update(self, stream: Stream) -> None:
        """Does nothing if it has been given this much of the stream already."""
        now_s = stream.end_s
        if now_s == self._heard_s:
            return
        since_s = max(self._heard_s if now_s - stream.start_s > _UNSURE_FLOOR_S else self.seen_s, stream.start_s)
        levels_db = stream.levels_db(since_s)
        self._heard_s = now_s
        self._extra = min(_MOST_EXTRA, self._extra + _EXTRA_A_SECOND * (now_s - since_s))
        self.latest = []
        if len(sounding := np.flatnonzero(levels_db >= self._sounding_db)):
            self.seen_s = self.seen_s if self.is_behind else since_s + float(sounding[0]) * LEVEL_S
            self._sounding_s = now_s
        self._peak_db = levels_db.max(initial=self._peak_db)
        waited_s = now_s - self.seen_s + _JITTER_S
        dipped = levels_db[-3:].max(initial=-math.inf) < self._peak_db - _DIP_DB
        is_due = waited_s >= _EVERY_S or self.seen_s < self._due_s <= now_s
        if now_s + _JITTER_S >= self._asked_s or (self.is_behind and is_due):
            self._catch_up(stream)
        elif self.is_behind and dipped and waited_s >= _SOONEST_S and self._extra >= 1:
            self._extra -= 1
            self._catch_up(stream)

    @property
    def is_behind(self) -> bool:
        return self.seen_s < self._sounding_s + _AFTER_SOUND_S

    def finish(self, stream: Stream) -> None:
        if self.is_behind:
            self._catch_up(stream)

    def _catch_up(self, stream: Stream) -> None:
        self.seen_s = max(self.seen_s, stream.start_s)
        while self.seen_s < stream.end_s:
            self._glance(stream, min(stream.end_s, self.seen_s + self._window_s - _EDGE_S))
        self._peak_db = -math.inf
        self._asked_s = math.inf

    def _glance(self, stream: Stream, end_s: float) -> None:
        start_s = max(stream.start_s, end_s - self._window_s)
        frames = self._encoder.encode(stream.between(start_s, end_s)).frames
        # Near its end, the last glance had to guess.
        new_s = self.seen_s - _EDGE_S
        times_s = start_s + FRAME_S * np.flatnonzero(frames[:, BLANK] < 0.5)
        self.phonemes_s = [each for each in self.phonemes_s if each < new_s] + times_s[times_s >= new_s].tolist()
        self.latest.append(Glance(start_s, frames))
        self.seen_s = end_s
