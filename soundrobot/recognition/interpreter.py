"""Listens all the time, and gives each sound its start, end, label and command."""

import math
from collections import deque

import numpy as np

from soundrobot.audio.framing import CHUNK_S, Chunk, Framer
from soundrobot.audio.trigger import Interval, Trigger, TriggerSettings
from soundrobot.core.commands import STOP
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.types import Array, samples_in
from soundrobot.recognition.recognizer import Recognizer

_LONGEST_UTTERANCE_S = 2.5
_CONTEXT_S = 0.22
_SHORTEST_CLIP_S = 0.72
_KEPT_S = 4.5
_SPOT_WINDOW_S, _SPOT_EVERY_S = 0.9, 0.15
_SHORTEST_STOP_S = 0.25


class Interpreter:
    """A command is an utterance by itself. Only `stop` also counts inside other sound, and waits for no quiet."""

    def __init__(self, recognizer: Recognizer, settings: TriggerSettings) -> None:
        self._recognizer = recognizer
        self.framer = Framer(window_samples=320, frames_a_chunk=5)
        self.trigger = Trigger(settings, self.framer.frequencies_hz)
        self._chunks: deque[Chunk] = deque(maxlen=round(_KEPT_S / CHUNK_S))
        self._looked_s = self._stop_heard_s = -math.inf

    def update(self, block: AudioBlock) -> list[Sound]:
        sounds = []
        for chunk in self.framer.push(block):
            if chunk.follows_gap:
                self._chunks.clear()
                self._looked_s = self._stop_heard_s = -math.inf
            self._chunks.append(chunk)
            sounds += self._name_each(self.trigger.update(chunk)) + self._listen_for_stop(chunk.start_s + CHUNK_S)
        return sounds

    def flush(self) -> list[Sound]:
        """Ends the stream."""
        return self._name_each(self.trigger.flush())

    def _name_each(self, intervals: list[Interval]) -> list[Sound]:
        # A short sound in which `stop` was spotted was that word, and has been reported.
        fresh = [
            each
            for each in intervals
            if each.start_s > self._stop_heard_s or each.end_s - each.start_s > _SPOT_WINDOW_S
        ]
        return [self._name(interval) for interval in fresh]

    def _name(self, interval: Interval) -> Sound:
        start_s, end_s = max(interval.start_s, 0.0), interval.end_s
        whole = interval.whole and self._chunks[0].start_s <= start_s + CHUNK_S
        if not whole or end_s - start_s > _LONGEST_UTTERANCE_S or start_s <= self._stop_heard_s:
            return Sound(start_s, end_s, None, 0.0, None)
        first_s, last_s = min(start_s - _CONTEXT_S, end_s + _CONTEXT_S - _SHORTEST_CLIP_S), end_s + _CONTEXT_S
        clip, clip_s = self._audio(first_s, last_s)
        # A file may be trimmed to its word, but the encoder expects some quiet round it.
        missing = samples_in(clip_s - first_s), max(0, samples_in(last_s - clip_s) - len(clip))
        match = self._recognizer.match(np.pad(clip, [missing, (0, 0)]))
        label, command = (match.sound.label, match.sound.command) if match.sound else (None, None)
        return Sound(start_s, end_s, label, match.score, command, nearest=match.nearest)

    def _listen_for_stop(self, now_s: float) -> list[Sound]:
        if not self.trigger.active or now_s - self._looked_s < _SPOT_EVERY_S - CHUNK_S / 2:
            return []
        sound = self.trigger.so_far()
        if sound is None or now_s - max(sound.start_s, self._stop_heard_s) < _SHORTEST_STOP_S:
            return []
        self._looked_s = now_s
        clip, clip_s = self._audio(max(now_s - _SPOT_WINDOW_S, self._stop_heard_s), now_s)
        spotted = self._recognizer.spot_stop(clip)
        # The encoder guesses how a word that the window cuts off will end.
        if spotted is None or clip_s + spotted.end_s > now_s - CHUNK_S:
            return []
        self._stop_heard_s = clip_s + spotted.end_s
        start_s = max(sound.start_s, clip_s + spotted.start_s - 0.15, 0.0)
        return [Sound(start_s, self._stop_heard_s, spotted.sound.label, spotted.score, STOP)]

    def _audio(self, start_s: float, end_s: float) -> tuple[Array, float]:
        """As much of that time as has been heard, and when it starts."""
        chunks = [chunk for chunk in self._chunks if start_s - CHUNK_S < chunk.start_s < end_s]
        first_s = max(start_s, chunks[0].start_s)
        samples = np.concatenate([chunk.samples for chunk in chunks])
        return samples[samples_in(first_s - chunks[0].start_s) : samples_in(end_s - chunks[0].start_s)], first_s
