"""Marks the everyday sounds that the event model knows."""

from collections.abc import Sequence

import numpy as np

from soundrobot.audio.framing import Chunk
from soundrobot.audio.streams import Stream
from soundrobot.recognition.known_sounds import KnownSound
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.sounds.event_model import FRAME_S, EventModel
from soundrobot.recognition.sounds.event_stream import EventStream, OnFrame
from soundrobot.recognition.sounds.marking import EventSettings, Mark
from soundrobot.recognition.speech.grammar.meanings import Meaning

_SLACK_S = 0.2


class EverydayListener:
    def __init__(
        self,
        model: EventModel,
        sounds: Sequence[KnownSound],
        settings: EventSettings,
        start_s: float,
        on_frame: OnFrame | None,
    ) -> None:
        """`sounds` are in the order of the model's classes."""
        self._events = EventStream(model, settings, start_s, on_frame or (lambda frame: None))
        self._sounds = sounds

    @property
    def settled_s(self) -> float:
        open_s = self._events.marker.open_s
        return open_s[0] if open_s else self._events.scored_until_s

    def hear(self, chunk: Chunk, stream: Stream) -> list[Hypothesis]:
        return self._named(self._events.update(chunk))

    def end(self, stream: Stream) -> list[Hypothesis]:
        return self._named(self._events.end())

    def catch_up(self) -> list[Hypothesis]:
        """Judges all that has been heard, without waiting for what follows."""
        return self._named(self._events.catch_up())

    def close_by(self, time_s: float) -> list[Hypothesis]:
        """Ends an event that is under way, unless it has gone on since then."""
        open_s = self._events.marker.open_s
        return self._named(self._events.close()) if open_s and open_s[1] < time_s + _SLACK_S else []

    def chance_of_an_event(self, start_s: float, end_s: float) -> float:
        """That just this stretch is one. A word that is said over the rain is still a word."""
        open_s = self._events.marker.open_s
        during = [each.probabilities for each in self._events.frames if start_s < each.start_s + FRAME_S / 2 < end_s]
        if open_s is None or open_s[0] < start_s - 2 * _SLACK_S or not during:
            return 0.0
        return float(np.mean(during, axis=0)[:-1].max())

    def _named(self, marks: list[Mark]) -> list[Hypothesis]:
        return [
            Hypothesis(mark.start_s, mark.end_s, mark.score, Meaning.of(self._sounds[mark.number]), spoken=False)
            for mark in marks
        ]
