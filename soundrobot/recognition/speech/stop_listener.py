"""Finds what stops the robot anywhere, inside other speech and over noise, and waits for no pause."""

import math
from collections.abc import Mapping

from soundrobot.audio.framing import Chunk
from soundrobot.audio.streams import Stream
from soundrobot.recognition.known_sounds import KnownSound
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.speech.ctc import probability, spot
from soundrobot.recognition.speech.encoder import FRAME_S
from soundrobot.recognition.speech.glances import Glance, Glances
from soundrobot.recognition.speech.grammar.meanings import Meaning
from soundrobot.recognition.speech.phonemes import to_ids

_LEAD_S = 0.08
_TAIL_S = 0.04
_GUESSED_FRAMES = 2
_UNDER_WAY_FRAMES = 14
_SAME_WORD_S = 0.2


def window_for(stops: Mapping[str, KnownSound]) -> float:
    """A glance must hold the longest of them whole."""
    return min(3.0, max(0.96, 0.4 + 0.12 * max(map(len, stops), default=0)))


class StopListener:
    def __init__(self, glances: Glances, stops: Mapping[str, KnownSound], least_score: float) -> None:
        """`stops` are by their phonemes."""
        self._glances = glances
        self._stops = stops
        self._least_score = least_score
        self._heard_s = -math.inf
        self.settled_s = math.inf  # Nothing waits for it: the sentence that it is part of ends later.

    def hear(self, chunk: Chunk, stream: Stream) -> list[Hypothesis]:
        self._glances.update(stream)
        return self._in_latest(_GUESSED_FRAMES)

    def end(self, stream: Stream) -> list[Hypothesis]:
        self._glances.finish(stream)
        return self._in_latest(guessed_frames=0)

    def _in_latest(self, guessed_frames: int) -> list[Hypothesis]:
        found = []
        for glance in self._glances.latest:
            for phonemes, sound in self._stops.items():
                if stop := self._find(glance, phonemes, sound, guessed_frames):
                    self._heard_s = stop.end_s
                    found.append(stop)
        return found

    def _find(self, glance: Glance, phonemes: str, sound: KnownSound, guessed_frames: int) -> Hypothesis | None:
        frames = glance.frames
        if frames[:, to_ids(phonemes[:-1] or phonemes)].max(axis=0).prod() < self._least_score / 100:
            return None
        fresh = [
            each
            for each in spot(frames[: len(frames) - guessed_frames], phonemes)
            if glance.start_s + each.last * FRAME_S > self._heard_s + _SAME_WORD_S
        ]
        if best := max(fresh, default=None):
            score = probability(frames[best.first : best.last + 1], phonemes) ** 0.5 * best.fit**0.5
            if score >= self._least_score:
                start_s = glance.start_s + best.first * FRAME_S - _LEAD_S
                end_s = glance.start_s + best.last * FRAME_S + _TAIL_S
                return Hypothesis(start_s, end_s, score, Meaning.of(sound), text=sound.label)
        begun = spot(frames, phonemes[:-1] or phonemes)[-_UNDER_WAY_FRAMES:]
        if max(begun).fit >= self._least_score:
            self._glances.ask_again()
        return None
