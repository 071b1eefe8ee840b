"""Puts the trigger's sounds and the everyday events in one order, so that each is reported once."""

from collections import deque
from dataclasses import replace

import numpy as np

from soundrobot.audio.framing import Chunk
from soundrobot.audio.recent import RecentAudio
from soundrobot.core.commands import STOP
from soundrobot.core.records import Sound
from soundrobot.recognition.gate import Gate
from soundrobot.recognition.recognizer import Match, Recognizer
from soundrobot.recognition.sounds.event_model import FRAME_S
from soundrobot.recognition.sounds.event_stream import EventStream, OnFrame
from soundrobot.recognition.sounds.marking import Frame, Mark
from soundrobot.recognition.utterance import LONGEST_S

_SLACK_S = 0.2
_SURELY_NO_WORD = 0.9


class Timeline:
    """For one stretch of audio with no gap. A named sound passes at once; an unknown one may yet be an event."""

    def __init__(
        self, recognizer: Recognizer, gate: Gate, audio: RecentAudio, start_s: float, on_frame: OnFrame | None
    ) -> None:
        model, settings = recognizer.models.events, recognizer.settings
        self._events = EventStream(model, settings.events, start_s, self._keep_frame, audio) if model else None
        self._audio, self._on_frame = audio, on_frame
        self._frames: deque[Frame] = deque(maxlen=round(2 * LONGEST_S / FRAME_S))
        self._everyday = list(recognizer.everyday.values())
        self._gate = gate
        self._unknown: list[Sound] = []
        self._named: deque[Sound] = deque(maxlen=20)

    def add_unknown(self, sound: Sound) -> None:
        self._unknown.append(sound)

    def add_named(self, sound: Sound, match: Match) -> list[Sound]:
        """Gives all that came before it, too."""
        marks = self._events.catch_up() if self._events else []
        if match.spoken and sound.command != STOP and self._is_an_event(sound):
            self._unknown.append(replace(sound, label=None, command=None))
            return self._settle(marks)
        self._named.append(sound)
        if self._events and (open_s := self._open_s) and open_s[1] < sound.end_s + _SLACK_S:
            marks += self._events.marker.close()
        # First, so that its command overtakes those of the events that it ends.
        admitted = self._gate.admit(sound, match)
        return [*self._settle(marks, all_unknown=True), admitted]

    def update(self, chunk: Chunk) -> list[Sound]:
        """Adds the chunk to the recent audio, too."""
        if self._events:
            return self._settle(self._events.update(chunk))
        self._audio.add(chunk)
        return self._settle([])

    def cut(self) -> list[Sound]:
        """Audio was lost, so what was under way may have been part of anything, and gives no command."""
        marks = self._events.catch_up() + self._events.marker.close() if self._events else []
        return [replace(sound, command=None) for sound in self._settle(marks, all_unknown=True)]

    def end(self) -> list[Sound]:
        return self._settle(self._events.end() if self._events else [], all_unknown=True)

    @property
    def _open_s(self) -> tuple[float, float] | None:
        return self._events.marker.open_s if self._events else None

    def _keep_frame(self, frame: Frame) -> None:
        self._frames.append(frame)
        if self._on_frame:
            self._on_frame(frame)

    def _is_an_event(self, word: Sound) -> bool:
        """A bark can pass for a word. One that is said over the rain is still a word."""
        if self._open_s is None or self._open_s[0] < word.start_s - 2 * _SLACK_S:
            return False
        during = [each.probabilities for each in self._frames if word.start_s < each.start_s + FRAME_S / 2 < word.end_s]
        return bool(during) and bool(np.mean(during, axis=0)[:-1].max() >= _SURELY_NO_WORD)

    def _settle(self, marks: list[Mark], all_unknown: bool = False) -> list[Sound]:
        sounds = []
        for mark in marks:
            known = self._everyday[mark.number]
            event = Sound(
                max(mark.start_s, 0.0),
                mark.end_s,
                known.label,
                mark.score,
                known.command,
                nearest=self._nearest_miss(mark),
            )
            if not self._is_reported(event):
                self._named.append(event)
                sounds.append(self._gate.admit(event, Match(known, mark.score, (), spoken=False)))
        while self._unknown and (all_unknown or self._is_judged(self._unknown[0])):
            if not self._is_reported(unknown := self._unknown.pop(0)):
                sounds.append(unknown)
        return sorted(sounds, key=lambda sound: sound.end_s)

    def _nearest_miss(self, mark: Mark) -> tuple[tuple[str, float], ...]:
        """What the vocabulary made of the sounds that the event takes the place of."""
        within = [
            each.nearest
            for each in self._unknown
            if each.nearest and mark.start_s < each.end_s and each.start_s < mark.end_s
        ]
        return max(within, key=lambda nearest: nearest[0][1], default=())

    def _is_judged(self, sound: Sound) -> bool:
        # One that seems far ahead is from before the clock jumped back.
        scored = self._events is None or not 0 < sound.end_s - self._events.scored_until_s < LONGEST_S
        return scored and (self._open_s is None or not self._open_s[0] < sound.end_s <= self._open_s[1] + LONGEST_S)

    def _is_reported(self, sound: Sound) -> bool:
        """Whether most of it lies within sounds that have a name."""
        shared_s = sum(
            min(sound.end_s, each.end_s + FRAME_S) - max(sound.start_s, each.start_s - FRAME_S)
            for each in self._named
            if each.start_s < sound.end_s and sound.start_s < each.end_s
        )
        return shared_s > (sound.end_s - sound.start_s) / 2
