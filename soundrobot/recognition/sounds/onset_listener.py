"""Gives every sound that rises over the background, with its name if it was taught."""

import math

from soundrobot.audio.framing import CHUNK_S, Chunk
from soundrobot.audio.streams import Stream
from soundrobot.audio.trigger import Interval, Trigger
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.sounds.taught.taught_sounds import UNKNOWN
from soundrobot.recognition.utterance import Utterance


class OnsetListener:
    def __init__(self, trigger: Trigger, recognizer: Recognizer) -> None:
        self._trigger = trigger
        self._recognizer = recognizer
        self.settled_s = math.inf  # Nothing waits for it.

    def hear(self, chunk: Chunk, stream: Stream) -> list[Hypothesis]:
        return [self._named(interval, stream) for interval in self._trigger.update(chunk)]

    def end(self, stream: Stream) -> list[Hypothesis]:
        return [self._named(interval, stream) for interval in self._trigger.flush()]

    def _named(self, interval: Interval, stream: Stream) -> Hypothesis:
        start_s = max(interval.start_s, 0.0)
        kept = stream.start_s <= start_s + CHUNK_S and interval.end_s <= stream.end_s
        if not (len(self._recognizer.taught_sounds) and interval.whole and kept):
            return Hypothesis(start_s, interval.end_s, reason=UNKNOWN, spoken=False)
        heard = self._recognizer.taught_sounds.match_texture(Utterance.cut(stream.between, start_s, interval.end_s))
        return self._recognizer.with_concept(heard.later_by(start_s), stream)
