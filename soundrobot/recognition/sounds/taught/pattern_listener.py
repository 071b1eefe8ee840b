"""Slides the taught patterns along the audio, so that they need no quiet before them, and are found each time."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from soundrobot.audio.framing import Chunk, mean_power
from soundrobot.audio.streams import Stream
from soundrobot.core.commands import STOP
from soundrobot.core.types import Array
from soundrobot.recognition.known_sounds import KnownSound
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.sounds.taught.patterns import FRAME_S, LEAST_FIT, MARGIN_FRAMES, WINDOW, Pattern
from soundrobot.recognition.sounds.taught.taught_sounds import taught_as
from soundrobot.recognition.taught import Learnt

_LOOK_FRAMES = 8
_SAME_RINGING_S = 1.8  # A smoke alarm rests for a little less.


@dataclass(frozen=True)
class _Found:
    sound: KnownSound
    heard: Hypothesis
    weight: float
    due_s: float

    def overlaps(self, other: "_Found") -> bool:
        return min(self.heard.end_s, other.heard.end_s) > max(self.heard.start_s, other.heard.start_s)


class PatternListener:
    def __init__(self, learnt: Sequence[tuple[KnownSound, Learnt]]) -> None:
        self._patterns = [(sound, each, pattern) for sound, each in learnt for pattern in each.patterns]
        self._waits_s = [self._wait_s(sound, pattern) for sound, _, pattern in self._patterns]
        kept = max(pattern.frames for _, _, pattern in self._patterns) + _LOOK_FRAMES
        self._silence = np.zeros((_LOOK_FRAMES, len(WINDOW.frequencies_hz)), np.float32)
        self._powers: deque[Array] = deque([self._silence[0]] * kept, maxlen=kept)
        self._unseen = 0
        self._found: list[_Found] = []
        self._given: deque[_Found] = deque(maxlen=20)
        self.settled_s = -math.inf

    def hear(self, chunk: Chunk, stream: Stream) -> list[Hypothesis]:
        return self._add(mean_power(WINDOW.spectra(chunk)), stream.end_s)

    def end(self, stream: Stream) -> list[Hypothesis]:
        """Silence stands in for the last margin."""
        heard = self._look(stream.end_s)
        for added in range(_LOOK_FRAMES, MARGIN_FRAMES + 2 * _LOOK_FRAMES, _LOOK_FRAMES):
            heard += self._add(self._silence, stream.end_s + added * FRAME_S)
        return heard + self._give(math.inf)

    def _wait_s(self, sound: KnownSound, pattern: Pattern) -> float:
        """One beep waits to see if it is the first of three, where both were taught."""
        longer = [
            other.frames - pattern.frames
            for rival, _, other in self._patterns
            if rival is not sound and sound.command != STOP and other.shares_a_tone_with(pattern)
        ]
        return FRAME_S * (max([0, *longer]) + _LOOK_FRAMES / 2)

    def _add(self, powers: Array, now_s: float) -> list[Hypothesis]:
        self._powers.extend(powers)
        self._unseen += len(powers)
        return self._look(now_s) if self._unseen >= _LOOK_FRAMES else []

    def _look(self, now_s: float) -> list[Hypothesis]:
        self._unseen = 0
        powers = np.array(self._powers)
        for (sound, learnt, pattern), wait_s in zip(self._patterns, self._waits_s, strict=True):
            fits = pattern.fits(powers[-(pattern.frames + _LOOK_FRAMES) :])
            if (fit := float(fits.max())) >= LEAST_FIT:
                first_s = now_s - (pattern.frames + _LOOK_FRAMES - int(fits.argmax()) + 1) * FRAME_S
                start_s, end_s = first_s + FRAME_S * np.array([pattern.sounding[0], pattern.sounding[-1] + 1])
                meaning, reason = taught_as(sound, learnt)
                heard = Hypothesis(start_s, end_s, fit, meaning, reason=reason, spoken=False, rest_s=_SAME_RINGING_S)
                # Of two that fit, the one that explains more is the better.
                self._found.append(_Found(sound, heard, fit * len(pattern.sounding) ** 0.25, now_s + wait_s))
        self.settled_s = min([now_s - (len(powers) + 1) * FRAME_S, *(each.heard.start_s for each in self._found)])
        return self._give(now_s)

    def _give(self, now_s: float) -> list[Hypothesis]:
        heard = []
        for found in [each for each in self._found if each.due_s <= now_s]:
            rivals = [*self._given, *(each for each in self._found if each.weight > found.weight)]
            if found.sound.command == STOP:
                rivals = [each for each in rivals if each.sound is found.sound]
            self._found = [each for each in self._found if each is not found]
            if not any(map(found.overlaps, rivals)):
                self._given.append(found)
                heard.append(found.heard)
        return heard
