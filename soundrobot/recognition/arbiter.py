"""Every rule between the listeners: each sound is reported once, and obeyed only if it should be."""

import math
from collections import deque
from dataclasses import replace

from soundrobot.audio.streams import Stream
from soundrobot.core.commands import STOP
from soundrobot.core.records import Bearing, Sound
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.sounds.everyday_listener import EverydayListener
from soundrobot.recognition.speech.grammar.meanings import Meaning
from soundrobot.recognition.speech.sentence_listener import LONGEST_S
from soundrobot.recognition.wake import Wake

_SURELY_NO_WORD = 0.9
_LIKELY_NO_WORD = 0.5
_SAME_RINGING_S = 1.5
_ALERT_EVERY_S = 2.5
_SLACK_S = 0.1
_LOSS_SPOILS_S = 0.3
# How long a hypothesis waits for a better account of its sound
_NAMED_WAITS_S = 0.7
_SPEECH_WAITS_S = 2.0
_UNKNOWN_WAITS_S = LONGEST_S + 1
_LOST = "some of its audio was lost"
_REPEATED = "it repeats the last one"
Proposal = tuple[Hypothesis, Stream]


class Arbiter:
    """A sentence or a `stop` passes at once. Then come other named sounds, other speech, and the unknown."""

    def __init__(self, recognizer: Recognizer) -> None:
        self._vocabulary = recognizer.vocabulary
        self._wake_to_move = bool(recognizer.settings.wake_to_move)
        self._wake = Wake(recognizer.settings.wake_s)
        self._waiting: list[Proposal] = []
        self._reported: deque[Hypothesis] = deque(maxlen=40)
        self._stopped_s = -math.inf
        self._obeyed_s = -math.inf
        self._rings_until_s: dict[str, float] = {}
        self._alerted_s: dict[str, float] = {}
        self._everyday_sounds = set(recognizer.everyday.values())
        self._may_complain = False
        self.everyday: EverydayListener | None = None
        self.lost_s = -math.inf  # When audio was last lost

    def decide(
        self, proposals: list[Proposal], now_s: float, speech_settled_s: float, sounds_settled_s: float
    ) -> list[Sound]:
        sounds = []
        self._waiting += [each for each in proposals if not _is_urgent(each[0])]
        urgent = [each for each in proposals if _is_urgent(each[0])]
        for heard, stream in sorted(
            urgent, key=lambda each: (not _is_stop(each[0]), round(each[0].end_s), -each[0].score)
        ):
            sounds += self._at_once(heard, stream)
        settled_s = min(speech_settled_s, self.everyday.settled_s) if self.everyday else speech_settled_s
        # A beep may yet turn out to be part of an alarm. Speech does not wait for that.
        all_settled_s = min(settled_s, sounds_settled_s)
        due = [
            each
            for each in self._waiting
            if self._is_due(each[0], now_s, speech_settled_s, settled_s if each[0].spoken else all_settled_s)
        ]
        return sounds + self._release(due)

    def cut(self, proposals: list[Proposal]) -> list[Sound]:
        """Audio was lost, so what was under way may have been part of anything, and gives no command."""
        self._waiting += proposals
        self._waiting = [(replace(heard, reason=heard.reason or _LOST), stream) for heard, stream in self._waiting]
        return self._release(self._waiting)

    def _at_once(self, heard: Hypothesis, stream: Stream) -> list[Sound]:
        """Gives all that came before it, too."""
        if self._is_reported(heard):
            return []
        if self.everyday:
            self._waiting += [(each, stream) for each in self.everyday.catch_up()]
            # A bark can pass for a word.
            if not _is_stop(heard) and self._chance_of_an_event(heard) >= _SURELY_NO_WORD:
                self._waiting.append((replace(heard, meaning=None, text=None, reason="it was not speech"), stream))
                return []
            self._waiting += [(each, stream) for each in self.everyday.close_by(heard.end_s)]
        # A wake word counts for what follows it. An event's command is overtaken by the word that ends it.
        calls = self._release([each for each in self._waiting if each[0].spoken and each[0].end_s <= heard.start_s])
        sound = self._report(heard, stream)
        earlier = self._release([each for each in self._waiting if each[0].end_s <= heard.end_s + 2 * _SLACK_S])
        return [*sorted(calls + earlier, key=lambda each: each.end_s), sound]

    def _is_due(self, heard: Hypothesis, now_s: float, speech_settled_s: float, settled_s: float) -> bool:
        waited_s = now_s - heard.end_s
        if heard.meaning and not (heard.spoken or heard.meaning.sound.recordings):
            return True
        if heard.meaning or heard.woken:
            return speech_settled_s >= heard.end_s or waited_s >= _NAMED_WAITS_S
        # One that seems far ahead is from before the clock jumped back.
        if settled_s >= heard.end_s or abs(waited_s) >= _UNKNOWN_WAITS_S:
            return True
        # The first of many barks may seem to be speech, and waits for the last like any unknown sound.
        return heard.spoken and abs(waited_s) >= _SPEECH_WAITS_S and self._chance_of_an_event(heard) < _LIKELY_NO_WORD

    def _chance_of_an_event(self, heard: Hypothesis) -> float:
        return self.everyday.chance_of_an_event(heard.start_s, heard.end_s) if self.everyday else 0.0

    def _release(self, due: list[Proposal]) -> list[Sound]:
        self._waiting = [each for each in self._waiting if not any(each is other for other in due)]
        sounds = []
        for heard, stream in sorted(due, key=lambda each: self._rank(each[0])):
            better = [
                each for each, _ in self._waiting if self._rank(each) < self._rank(heard) and heard.meaning is None
            ]
            if not (self._is_reported(heard) or _is_covered(heard, better)):
                missed = [each for each, _ in (*self._waiting, *due) if each.nearest and _shared_s(each, heard) > 0]
                nearest = heard.nearest or max(
                    (each.nearest for each in missed), key=lambda each: each[0][1], default=()
                )
                sounds.append(self._report(replace(heard, nearest=nearest), stream))
        return sorted(sounds, key=lambda sound: sound.end_s)

    def _is_reported(self, heard: Hypothesis) -> bool:
        """One utterance may reach two streams, or two listeners."""
        if heard.meaning is None:
            return _is_covered(heard, [each for each in self._reported if each.meaning or not heard.woken])
        named = [each for each in self._reported if each.meaning]
        alike = [each for each in named if each.meaning and each.meaning.gist == heard.meaning.gist]
        if any(_shared_s(each, heard) > 0 and (heard.reason or not each.reason) for each in alike):
            return True
        return not _is_urgent(heard) and _is_covered(
            heard, [each for each in named if self._rank(each) <= self._rank(heard)]
        )

    def _rank(self, heard: Hypothesis) -> int:
        """The lowest is the best account of a sound."""
        if heard.meaning is None:
            return 3 if heard.woken else 4 if heard.spoken else 5
        if heard.spoken or heard.meaning.sound.recordings:
            return 0
        return 2 if heard.meaning.sound in self._everyday_sounds else 1

    def _report(self, heard: Hypothesis, stream: Stream) -> Sound:
        # NumPy's numbers would give NumPy's booleans, which JSON cannot hold.
        heard = replace(heard, start_s=float(heard.start_s), end_s=float(heard.end_s))
        self._reported.append(heard)
        source, bearing = stream.origin(heard.start_s, heard.end_s)
        is_fresh = heard.start_s >= self._stopped_s - _SLACK_S
        called = is_fresh and self._wake.lasts_at(heard.start_s) and self._wake.may_be_the_caller(bearing)
        start_s = max(heard.start_s, 0.0)
        sound = Sound(
            start_s, heard.end_s, None, heard.score, None, bearing, heard.nearest, text=heard.text, source=source
        )
        if heard.meaning is None:
            # Once for each call, so that a television gets no answers.
            addressed = heard.spoken and is_fresh and (heard.woken or (called and self._may_complain))
            self._may_complain &= not addressed
            return replace(sound, reason=heard.reason, addressed=addressed)
        meaning = heard.meaning
        reason = self._why_not(heard, meaning, bearing)
        sound = replace(
            sound,
            label=meaning.sound.label,
            slots=meaning.steps[0].slots,
            addressed=called or heard.woken,
            reason=reason,
        )
        if reason is None:
            self._on_obeyed(heard, meaning)
            sound = replace(sound, command=meaning.commands[0], then=meaning.commands[1:], concept=heard.concept)
        if meaning.sound.wakes and is_fresh:
            self._wake.begin(heard.end_s, bearing)
            self._may_complain = heard.reason is None
        return sound

    def _why_not(self, heard: Hypothesis, meaning: Meaning, bearing: Bearing | None) -> str | None:
        if _is_stop(heard):
            return None
        label = meaning.sound.label
        # Ding and dong are one doorbell.
        goes_on = not heard.spoken and heard.start_s < self._rings_until_s.get(label, -math.inf)
        if not heard.spoken:
            self._rings_until_s[label] = heard.end_s + max(_SAME_RINGING_S, heard.rest_s)
        if heard.reason or not meaning.commands:
            return heard.reason or "it has no command"
        if heard.start_s - _LOSS_SPOILS_S < self.lost_s < heard.end_s + _LOSS_SPOILS_S:
            return _LOST
        if meaning.sound.is_alert:
            # It undoes no other command, and is given again for as long as it lasts.
            too_soon = goes_on and heard.end_s < self._alerted_s.get(label, -math.inf) + _ALERT_EVERY_S
            return _REPEATED if too_soon else self._why_asleep(heard, meaning, bearing)
        # A `stop` hides the start of whatever it is said over, which then seems to begin just after it.
        if heard.start_s < self._stopped_s + (-_SLACK_S if heard.spoken else _SAME_RINGING_S):
            return "`stop` was said during it, or since"
        if heard.start_s < self._obeyed_s - _SLACK_S:
            return "another command was given during it, or since"
        if goes_on:
            return _REPEATED
        return None if heard.woken else self._why_asleep(heard, meaning, bearing)

    def _why_asleep(self, heard: Hypothesis, meaning: Meaning, bearing: Bearing | None) -> str | None:
        vocabulary = self._vocabulary
        waits = any(vocabulary.needs_waking(step.sound, self._wake_to_move) for step in meaning.steps)
        if not (waits and vocabulary.wake_word):
            return None
        if not self._wake.lasts_at(heard.start_s):
            return f"there was no wake word: say '{vocabulary.wake_word.label}' first"
        if heard.spoken and not self._wake.may_be_the_caller(bearing):
            return "it came from someone else than the caller"
        return None

    def _on_obeyed(self, heard: Hypothesis, meaning: Meaning) -> None:
        if meaning.sound.is_alert:
            self._alerted_s[meaning.sound.label] = heard.end_s
            if not meaning.sound.needs_wake_word:
                return  # Someone may be giving a command over it.
        self._wake.end()
        self._obeyed_s = max(self._obeyed_s, heard.end_s)
        if _is_stop(heard):
            self._stopped_s = max(self._stopped_s, heard.end_s)


def _is_stop(heard: Hypothesis) -> bool:
    return heard.meaning is not None and STOP in heard.meaning.commands


def _is_urgent(heard: Hypothesis) -> bool:
    return _is_stop(heard) or (heard.spoken and heard.meaning is not None and heard.reason is None)


def _shared_s(one: Hypothesis, other: Hypothesis) -> float:
    return min(one.end_s, other.end_s) - max(one.start_s, other.start_s)


def _is_covered(heard: Hypothesis, others: list[Hypothesis]) -> bool:
    """Whether most of it lies within the others."""
    widened = [
        replace(each, start_s=each.start_s - _SLACK_S, end_s=each.end_s + _SLACK_S)
        for each in others
        if _shared_s(each, heard) > 0
    ]
    return sum(_shared_s(each, heard) for each in widened) > (heard.end_s - heard.start_s) / 2
