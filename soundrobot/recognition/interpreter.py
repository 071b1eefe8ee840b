"""Runs the listeners on every stream, and lets the arbiter say what was heard."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from soundrobot.audio.framing import Chunk
from soundrobot.audio.streams import Stream
from soundrobot.audio.trigger import Trigger
from soundrobot.core.commands import STOP
from soundrobot.core.records import Sound
from soundrobot.recognition.arbiter import Arbiter, Proposal
from soundrobot.recognition.listener import Hypothesis, Listener
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.sounds.event_stream import OnFrame
from soundrobot.recognition.sounds.everyday_listener import EverydayListener
from soundrobot.recognition.sounds.onset_listener import OnsetListener
from soundrobot.recognition.sounds.taught.pattern_listener import PatternListener
from soundrobot.recognition.sounds.taught.texture_listener import TextureListener
from soundrobot.recognition.speech.glances import Glances
from soundrobot.recognition.speech.grammar.meanings import Meaning
from soundrobot.recognition.speech.sentence_listener import SentenceListener
from soundrobot.recognition.speech.stop_listener import StopListener, window_for

_CUT_SHORT = "its end was not heard"


@dataclass
class _Followed:
    stream: Stream
    stop: Listener  # Also the first of `speech`
    speech: list[Listener]
    sounds: list[Listener]


class Interpreter:
    def __init__(self, recognizer: Recognizer, trigger: Trigger) -> None:
        self._recognizer = recognizer
        self.trigger = trigger
        self._arbiter = Arbiter(recognizer)
        self._followed: dict[int, _Followed] = {}
        self._heard_s = -math.inf
        self._has_gaps = False
        self.on_frame: OnFrame | None = None

    def update(self, chunk: Chunk, streams: Sequence[Stream]) -> list[Sound]:
        """The streams end with this chunk. One of them is all that the microphones hear."""
        sounds = self._after_a_gap(chunk) if chunk.follows_gap else []
        self._heard_s = chunk.start_s
        gone = self._followed.keys() - {stream.id for stream in streams}
        ended = [each for number in gone for each in _ended(self._followed.pop(number))]
        proposals = [(_cut_short(heard), stream) for heard, stream in ended]
        for stream in streams:
            if stream.id not in self._followed:
                self._followed[stream.id] = self._follow(stream, chunk)
            followed = self._followed[stream.id]
            followed.stream = stream
            for listener in (*followed.speech, *followed.sounds):
                proposals += [(heard, stream) for heard in listener.hear(chunk, stream)]
        self._arbiter.lost_s = self.trigger.lost_s
        speech_s = min(listener.settled_s for each in self._followed.values() for listener in each.speech)
        sounds_s = min(listener.settled_s for each in self._followed.values() for listener in each.sounds)
        return sounds + self._arbiter.decide(proposals, chunk.start_s, speech_s, sounds_s)

    def flush(self) -> list[Sound]:
        """Ends the audio."""
        proposals = [each for followed in self._followed.values() for each in _ended(followed)]
        if self._has_gaps:
            # A short recording may be one steady sound. The last piece of a broken one is not.
            proposals = [each for each in proposals if each[0].spoken or each[0].start_s > each[1].start_s]
        self._followed = {}
        return self._arbiter.decide(proposals, math.inf, math.inf, math.inf)

    def _follow(self, stream: Stream, chunk: Chunk) -> _Followed:
        recognizer = self._recognizer
        stops = recognizer.decoder.pronunciations.stops
        glances = Glances(recognizer.models.encoder, window_for(stops), self.trigger.settings.start_db)
        # Only the start of the audio itself is known to be no middle of a sentence.
        cut_s = stream.start_s if stream.id or self._has_gaps else -math.inf
        stop = StopListener(glances, stops, recognizer.settings.spot_stop_score)
        speech: list[Listener] = [stop, SentenceListener(glances, recognizer, cut_s)]
        has_patterns = [bool(each.patterns) for _, each in recognizer.taught_sounds.learnt]
        if stream.id:
            return _Followed(stream, stop, speech, [] if all(has_patterns) else [TextureListener(recognizer)])
        sounds: list[Listener] = [OnsetListener(self.trigger, recognizer)]
        if any(has_patterns):
            sounds.append(PatternListener(recognizer.taught_sounds.learnt))
        for kind in recognizer.listeners:
            sounds.append(kind({label: Meaning.of(recognizer.untaught[label]) for label in kind.labels}))
        if model := recognizer.models.events:
            known = list(recognizer.everyday.values())
            everyday = EverydayListener(model, known, recognizer.settings.events, chunk.start_s, self.on_frame)
            self._arbiter.everyday = everyday
            sounds.append(everyday)
        return _Followed(stream, stop, speech, sounds)

    def _after_a_gap(self, chunk: Chunk) -> list[Sound]:
        """What the arbiter remembers outlasts a gap, but not a clock that goes back."""
        everyday = self._arbiter.everyday
        events = everyday.catch_up() + everyday.close_by(math.inf) if everyday else []
        # The last moments have not been looked at yet, and may hold a `stop`.
        stops = [(heard, each.stream) for each in self._followed.values() for heard in each.stop.end(each.stream)]
        sounds = self._arbiter.cut([(event, self._followed[0].stream) for event in events] + stops)
        if chunk.start_s < self._heard_s:
            self._arbiter = Arbiter(self._recognizer)
        self._followed = {}
        self._has_gaps = True
        return sounds


def _ended(followed: _Followed) -> list[Proposal]:
    listeners = (*followed.speech, *followed.sounds)
    return [(heard, followed.stream) for listener in listeners for heard in listener.end(followed.stream)]


def _cut_short(heard: Hypothesis) -> Hypothesis:
    """The talker may be going on, and "go forward" is not "go forward a bit". Another stream may hear it whole."""
    if not heard.spoken or heard.meaning is None or STOP in heard.meaning.commands:
        return heard
    if heard.meaning.sound.wakes:
        return replace(heard, reason=_CUT_SHORT)
    return replace(heard, meaning=None, text=None, woken=False, reason=_CUT_SHORT)
