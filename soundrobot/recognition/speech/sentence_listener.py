"""Waits for a talker to finish, then hears the whole utterance again and decodes it."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from soundrobot.audio.framing import Chunk
from soundrobot.audio.levels import runs_of
from soundrobot.audio.streams import Stream
from soundrobot.core.commands import STOP
from soundrobot.core.types import Array
from soundrobot.recognition.listener import NOT_IN_THE_VOCABULARY, Hypothesis
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.speech.encoder import FRAME_S
from soundrobot.recognition.speech.glances import Glances
from soundrobot.recognition.speech.loudness import Loudness
from soundrobot.recognition.speech.phonemes import BLANK

LONGEST_S = 14.0
_MARGIN_S = 0.32
_HESITATION_S = 1.5
_MAY_GO_ON_S = 0.7
_SAME_TALK_S = 0.8
_SAME_TALK_DB = 6.0
_FEWEST_PHONEMES_OF_TALK = 5
_DRAWN_OUT_S = 0.9
_DRAWN_OUT_DB = 6.0
_SHORT_PAUSE_S = 0.3
_OVERLAP_S = 1.5
_TOO_QUIET_DB = 9.0


@dataclass(frozen=True)
class _Clip:
    """What the encoder made of a stretch of the stream."""

    start_s: float
    frames: Array

    def since(self, time_s: float) -> "_Clip":
        first = max(0, round((time_s - self.start_s) / FRAME_S))
        return _Clip(self.start_s + first * FRAME_S, self.frames[first:])

    def until(self, time_s: float) -> "_Clip":
        return _Clip(self.start_s, self.frames[: round((time_s - self.start_s) / FRAME_S)])

    @property
    def phonemes_s(self) -> Array:
        return self.start_s + FRAME_S * np.flatnonzero(self.frames[:, BLANK] < 0.5)


class SentenceListener:
    def __init__(self, glances: Glances, recognizer: Recognizer, cut_s: float) -> None:
        """Speech that is under way at `cut_s` may have begun earlier."""
        self._glances = glances
        self._recognizer = recognizer
        self._decoder = recognizer.decoder
        self._pause_s = recognizer.settings.pause_s
        self._done_s = -math.inf
        self._look_again_s = -math.inf
        self._cut_s = cut_s
        self._talk = (-math.inf, 0.0)  # The last phoneme of speech that was not understood, and its level
        self._begun: list[Hypothesis] = []  # What to give if a sentence that was left unfinished does not go on
        self.settled_s = -math.inf

    def hear(self, chunk: Chunk, stream: Stream) -> list[Hypothesis]:
        self._glances.update(stream)
        heard = self._at_a_pause(stream) if len(self._pending_s()) else []
        pending_s = self._pending_s()
        next_s = min([*pending_s[:1], self._glances.seen_s if self._glances.is_behind else stream.end_s])
        if self._begun and next_s - self._begun[-1].end_s > self._patience_s:
            heard = self._give_up() + heard
        self.settled_s = min([next_s - _MARGIN_S, *(each.start_s for each in self._begun)])
        return heard

    def end(self, stream: Stream) -> list[Hypothesis]:
        self._glances.finish(stream)
        heard = []
        if len(pending_s := self._pending_s()):
            loudness = Loudness(stream, pending_s[0] - _MARGIN_S)
            heard = self._decode(stream, runs_of(loudness.of_the_talker(pending_s), self._pause_s)[-1])
        self.settled_s = math.inf
        return heard + self._give_up()

    @property
    def _patience_s(self) -> float:
        return _MAY_GO_ON_S if self._begun[-1].meaning else _HESITATION_S

    def _pending_s(self) -> Array:
        self._glances.phonemes_s = [each for each in self._glances.phonemes_s if each > self._done_s]
        return np.array(self._glances.phonemes_s)

    def _at_a_pause(self, stream: Stream) -> list[Hypothesis]:
        """A glance may come after a pause that has ended already, so every run of phonemes is looked at."""
        now_s = stream.end_s
        if now_s < self._look_again_s and not self._glances.latest:
            return []
        pending_s = self._pending_s()
        loudness = Loudness(stream, pending_s[0] - _MARGIN_S)
        run, *later = runs_of(loudness.of_the_talker(pending_s), self._pause_s)
        self._look_again_s = run[-1] + self._pause_s
        self._glances.ask_by(self._look_again_s)
        if later:
            return self._decode(stream, run, until_s=min(later[0][0] - 0.1, run[-1] + self._pause_s))
        if now_s - run[0] >= LONGEST_S:
            return self._cut(stream, run)
        if now_s < self._look_again_s:
            return []
        if self._glances.is_behind and self._glances.seen_s < self._look_again_s:
            self._glances.ask_again()
            return []
        still_sounding = loudness.now_db() > max(loudness.near(run).max() - _DRAWN_OUT_DB, _TOO_QUIET_DB)
        return [] if still_sounding and now_s - run[-1] < _DRAWN_OUT_S else self._decode(stream, run)

    def _cut(self, stream: Stream, run: Array) -> list[Hypothesis]:
        """In talk that has no pause, only what follows the wake word can be a command."""
        clip = self._encoded(stream, run[0] - _MARGIN_S, stream.end_s)[0]
        wake = self._wake_word_in(clip)
        self._done_s = stream.end_s - _OVERLAP_S
        called = []
        if wake and wake.start_s > run[0] + _OVERLAP_S:
            self._done_s = min(self._done_s, wake.start_s - _MARGIN_S)  # Its sentence may yet end.
        elif wake:
            called = [_inside_speech(wake)]
        self._cut_s = self._done_s
        return [*self._give_up(), *called, Hypothesis(run[0], self._done_s, reason="it was too long for a command")]

    def _decode(self, stream: Stream, run: Array, until_s: float | None = None) -> list[Hypothesis]:
        until_s = until_s or stream.end_s
        heard = self._utterance(stream, min(self._begun[0].start_s, run[0]), run[-1], until_s) if self._begun else []
        given_up = []
        # A sentence that was whole is not lost to something after it that leads nowhere.
        keeps_on = bool(heard) and heard[-1].unfinished and not any(each.meaning for each in self._begun)
        if not (keeps_on or any(each.meaning and not each.reason for each in heard)):
            given_up = self._give_up()
            heard = self._utterance(stream, run[0], run[-1], until_s)
        self._done_s = run[-1] + self._pause_s / 2
        self._look_again_s = -math.inf
        self._begun = heard if heard and _goes_on(heard[-1]) else []
        return given_up + ([] if self._begun else heard)

    def _give_up(self) -> list[Hypothesis]:
        begun = self._begun
        self._begun = []
        return begun

    def _utterance(self, stream: Stream, first_s: float, last_s: float, until_s: float) -> list[Hypothesis]:
        start_s = first_s - _MARGIN_S
        clip, embedding = self._encoded(stream, start_s, until_s)
        if not len(clip.phonemes_s):
            return []
        loudness = Loudness(stream, start_s)
        peak_db = loudness.near(np.arange(first_s, last_s + FRAME_S, 0.1)).max()
        # A far fainter talker's words may be passed over. This one's own faint words still count.
        faint = loudness.is_faint(clip.start_s + FRAME_S * np.arange(len(clip.frames)), peak_db)
        clip.frames[faint, BLANK] = clip.frames[faint].max(axis=1)
        whole = self._decoded(clip, embedding)
        doubt = self._why_not_whole(first_s, peak_db)
        is_cut = doubt is not None
        if (
            is_cut
            and whole.meaning
            and not (whole.woken or whole.meaning.sound.wakes or STOP in whole.meaning.commands)
        ):
            whole = replace(whole, meaning=None, text=None, reason=doubt)
        heard = [whole] if whole.meaning else [] if is_cut else self._one_after_another(clip)
        heard = heard or self._after_the_wake_word(clip, whole)
        if heard == [whole] and not whole.meaning:
            quiet = peak_db < _TOO_QUIET_DB and whole.text is None
            reason = "it was too quiet, against the background" if quiet else whole.reason
            heard = [replace(whole, start_s=first_s, end_s=last_s, reason=reason)]
        if heard[-1].meaning is None and not heard[-1].unfinished and len(clip.phonemes_s) >= _FEWEST_PHONEMES_OF_TALK:
            self._talk = (last_s, peak_db)
        placed = []
        for each in heard:
            start_s, end_s = loudness.edges_s(each.start_s, each.end_s)
            placed.append(self._recognizer.with_concept(replace(each, start_s=start_s, end_s=end_s), stream))
        return placed

    def _why_not_whole(self, first_s: float, peak_db: float) -> str | None:
        if first_s - self._cut_s < self._pause_s:
            return "its start was not heard"
        talk_s, talk_db = self._talk
        if 0 < first_s - talk_s < _SAME_TALK_S and talk_db > peak_db - _SAME_TALK_DB:
            return "it followed other talk too closely"
        return None

    def _one_after_another(self, clip: _Clip) -> list[Hypothesis]:
        """Commands with only a short pause between them, if all that was said is commands."""
        runs = runs_of(clip.phonemes_s, _SHORT_PAUSE_S)
        if len(runs) < 2:
            return []
        joins_s = [(before[-1] + after[0]) / 2 for before, after in itertools.pairwise(runs)]
        heard = []
        for start_s, end_s in itertools.pairwise([clip.start_s, *joins_s, math.inf]):
            heard.append(self._decoded(clip.since(start_s) if end_s == math.inf else clip.until(end_s).since(start_s)))
            if heard[-1].meaning is None:
                return []
        return heard

    def _after_the_wake_word(self, clip: _Clip, whole: Hypothesis) -> list[Hypothesis]:
        if (wake := self._wake_word_in(clip)) is None:
            return [whole]
        rest = self._decoded(clip.since(wake.start_s)) if (clip.phonemes_s < wake.start_s - 0.1).any() else whole
        if rest.meaning and rest.woken:
            return [rest]
        later_s = clip.phonemes_s[clip.phonemes_s > wake.end_s + 0.1]
        if not len(later_s):
            return [_inside_speech(wake)]
        missed = replace(rest, start_s=later_s[0], end_s=later_s[-1], meaning=None, woken=True)
        return [_inside_speech(wake), replace(missed, reason=missed.reason or NOT_IN_THE_VOCABULARY)]

    def _encoded(self, stream: Stream, start_s: float, end_s: float) -> tuple[_Clip, Array]:
        start_s = max(start_s, stream.start_s)
        encoding = self._recognizer.models.encoder.encode(stream.between(start_s, end_s))
        return _Clip(start_s, encoding.frames), encoding.embedding

    def _wake_word_in(self, clip: _Clip) -> Hypothesis | None:
        wake = self._decoder.wake_word_in(clip.frames)
        return wake.later_by(clip.start_s) if wake else None

    def _decoded(self, clip: _Clip, embedding: Array | None = None) -> Hypothesis:
        return self._decoder.decode(clip.frames, embedding).later_by(clip.start_s)


def _goes_on(heard: Hypothesis) -> bool:
    """Motion starts promptly, and can be replaced. A text that is sent cannot, so it waits for an afterthought.

    So does the robot's name, as turning to it would drown the rest in the noise of the gears.
    """
    if heard.meaning is None or heard.reason:
        return heard.unfinished
    last = heard.meaning.steps[-1].sound
    return last.wakes or (heard.meaning.may_go_on and not last.moves and last.command != STOP)


def _inside_speech(wake: Hypothesis) -> Hypothesis:
    """It wakes the robot, but gives no command of its own."""
    return replace(wake, reason="it was not said by itself")
