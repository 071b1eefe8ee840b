"""Listens all the time, and gives each sound its start, end, label and command."""

import math

from soundrobot.audio.framing import CHUNK_S, Chunk, Framer
from soundrobot.audio.recent import RecentAudio
from soundrobot.audio.trigger import Interval, Trigger, TriggerSettings
from soundrobot.core.commands import STOP
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.recognition.gate import Gate
from soundrobot.recognition.recognizer import Match, Recognizer
from soundrobot.recognition.sounds.event_stream import OnFrame
from soundrobot.recognition.timeline import Timeline
from soundrobot.recognition.utterance import Utterance

_SPOT_WINDOW_S, _SPOT_EVERY_S = 0.9, 0.15
_SHORTEST_STOP_S = 0.25


class Interpreter:
    """A command is an utterance by itself. Only `stop` also counts inside other sound, and waits for no quiet."""

    def __init__(self, recognizer: Recognizer, settings: TriggerSettings) -> None:
        self._recognizer = recognizer
        self.framer = Framer.for_levels()
        self.trigger = Trigger(settings, self.framer.frequencies_hz)
        self._audio = RecentAudio(kept_s=settings.longest_s + 2)
        self._gate = Gate(recognizer.vocabulary, recognizer.settings.wake_s)
        self._timeline: Timeline | None = None
        self.on_frame: OnFrame | None = None
        self._looked_s = self._stop_heard_s = -math.inf

    def update(self, block: AudioBlock) -> list[Sound]:
        sounds = []
        for chunk in self.framer.push(block):
            if self._timeline is None or chunk.follows_gap:
                sounds += self._timeline.cut() if self._timeline else []
                self._timeline = self._start_again(chunk.start_s)
            sounds += self._hear(chunk, self._timeline)
        return sounds

    def flush(self) -> list[Sound]:
        """Ends the stream."""
        if self._timeline is None:
            return []
        sounds = self._name_each(self.trigger.flush(), self._timeline)
        return sounds + (self._timeline.cut() if self.framer.gaps else self._timeline.end())

    def _start_again(self, start_s: float) -> Timeline:
        """What the gate remembers outlasts a gap, but not a clock that goes back."""
        if self._timeline and start_s < self._audio.end_s:
            self._gate = Gate(self._recognizer.vocabulary, self._recognizer.settings.wake_s)
        self._looked_s = self._stop_heard_s = -math.inf
        return Timeline(self._recognizer, self._gate, self._audio, start_s, self.on_frame)

    def _hear(self, chunk: Chunk, timeline: Timeline) -> list[Sound]:
        return (
            timeline.update(chunk)
            + self._name_each(self.trigger.update(chunk), timeline)
            + self._listen_for_stop(timeline)
        )

    def _name_each(self, intervals: list[Interval], timeline: Timeline) -> list[Sound]:
        # A short sound in which `stop` was spotted was that word, and has been reported.
        fresh = [
            each
            for each in intervals
            if each.start_s > self._stop_heard_s or each.end_s - each.start_s > _SPOT_WINDOW_S
        ]
        return [sound for interval in fresh for sound in self._name(interval, timeline)]

    def _name(self, interval: Interval, timeline: Timeline) -> list[Sound]:
        start_s, end_s, match = max(interval.start_s, 0.0), interval.end_s, Match(None, 0.0, ())
        kept = self._audio.start_s <= start_s + CHUNK_S and end_s <= self._audio.end_s
        if interval.whole and kept and start_s > self._stop_heard_s:
            match = self._recognizer.match(Utterance.cut(self._audio.between, start_s, end_s))
        if match.sound is None:
            timeline.add_unknown(Sound(start_s, end_s, None, match.score, None, nearest=match.nearest))
            return []
        named = Sound(
            start_s, end_s, match.sound.label, match.score, match.sound.command, None, match.nearest, match.concept
        )
        return timeline.add_named(named, match)

    def _listen_for_stop(self, timeline: Timeline) -> list[Sound]:
        now_s = self._audio.end_s
        if not self.trigger.active or now_s - self._looked_s < _SPOT_EVERY_S - CHUNK_S / 2:
            return []
        sound = self.trigger.so_far()
        if sound is None or now_s - max(sound.start_s, self._stop_heard_s) < _SHORTEST_STOP_S:
            return []
        self._looked_s = now_s
        clip_s = max(now_s - _SPOT_WINDOW_S, self._stop_heard_s, self._audio.start_s)
        spotted = self._recognizer.spot_stop(self._audio.between(clip_s, now_s), sound.start_s - clip_s)
        # The encoder guesses how a word that the window cuts off will end.
        if spotted is None or clip_s + spotted.end_s > now_s - CHUNK_S:
            return []
        # The tail of the last `stop` can pass for another.
        if clip_s + spotted.end_s < self._stop_heard_s + _SHORTEST_STOP_S:
            return []
        self._stop_heard_s = clip_s + spotted.end_s
        start_s = max(sound.start_s, clip_s + spotted.start_s - 0.15, 0.0)
        stop = Sound(start_s, self._stop_heard_s, spotted.sound.label, spotted.score, STOP)
        return timeline.add_named(stop, Match(spotted.sound, spotted.score, ()))
