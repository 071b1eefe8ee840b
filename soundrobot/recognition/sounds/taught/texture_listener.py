"""Names a taught sound in a separated stream, where talk leaves no quiet for the trigger."""

import math

import numpy as np

from soundrobot.audio.framing import Chunk
from soundrobot.audio.levels import runs_of
from soundrobot.audio.streams import LEVEL_S, Stream
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.utterance import Utterance

_SOUNDING_DB = 6.0
_WITHIN_DB = 20.0
_QUIET_S = 0.26
_SHORTEST_S = 0.1
_LONGEST_S = 6.0


class TextureListener:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._done_s = -math.inf
        self.settled_s = math.inf  # Nothing waits for it.

    def hear(self, chunk: Chunk, stream: Stream) -> list[Hypothesis]:
        return self._named(stream, stream.end_s - _QUIET_S)

    def end(self, stream: Stream) -> list[Hypothesis]:
        return self._named(stream, math.inf)

    def _named(self, stream: Stream, ended_by_s: float) -> list[Hypothesis]:
        first_s = max(self._done_s, stream.start_s)
        levels_db = stream.levels_db(first_s)
        loud = np.flatnonzero(levels_db > max(_SOUNDING_DB, levels_db.max(initial=0) - _WITHIN_DB))
        if not len(loud):
            self._done_s = stream.end_s - LEVEL_S
            return []
        start_s, end_s = first_s + LEVEL_S * runs_of(loud, _QUIET_S / LEVEL_S)[0][[0, -1]]
        if end_s > ended_by_s and end_s - start_s < _LONGEST_S:
            return []
        self._done_s = min(end_s + _QUIET_S, stream.end_s)
        if end_s - start_s < _SHORTEST_S:
            return []
        heard = self._recognizer.taught_sounds.match_texture(Utterance.cut(stream.between, start_s, end_s))
        return [self._recognizer.with_concept(heard.later_by(start_s), stream)] if heard.meaning else []
