"""The stream of whoever talks over one background."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np

from soundrobot.audio.framing import CHUNK_S
from soundrobot.audio.streams import KEPT_S, LEVEL_S, Origin, Stream
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.separation.background import Background
from soundrobot.separation.extraction import extract
from soundrobot.separation.motion import Motion
from soundrobot.separation.presence import Presence, in_cells
from soundrobot.separation.spatial import WINDOW, as_frames

Locate = Callable[[Array, Array, float], Origin]  # From the mixture, a voice and their start

_LEVELS_A_FRAME = round(CHUNK_S / LEVEL_S)
_HALF_WINDOW_S = len(WINDOW.taper) / SAMPLE_RATE / 2
_MEMORY_S = 4.0
_MEMORY_RAD = math.radians(25)
_MEMORY_M = 0.25
_GUARD_FRAMES = 2  # A word's faint start comes before it is noticed.
_FRAMES_A_LESSON = 6
_FRAMES_A_LESSON_MOVING = 2
_LONGEST_TALK_S = 9.0
_LONGEST_TURN_RAD = math.radians(30)
_LONGEST_DRIVE_M = 0.4
_GEARS_START_S = 0.4
_LIKE_A_SOURCE = 0.5
_ABSORBING_MEMORY_S = 1.0
_ABSORBED_AFTER_S = 0.2


class Voice:
    """A `Stream`. The background goes on being learnt while nobody talks over it."""

    def __init__(
        self, number: int, background: Background, frames: Array, mixture: Stream, good: list[int], locate: Locate
    ) -> None:
        """It begins with `frames`, of the microphones in `good`. They reach to the mixture's end."""
        self.id = number
        self.background = background
        self._mixture = mixture
        self._good = good
        self._locate = locate
        along, across = map(in_cells, background.along_and_across(frames))
        self._presence = Presence(along, across)
        self._levels_db = deque(map(self._presence.level_db, along, across), maxlen=round(KEPT_S / CHUNK_S))
        self._steadying = deque([np.ones((*frames.shape[:2], 1), np.complex64)], maxlen=round(KEPT_S / CHUNK_S))
        self._guarded: deque[Array] = deque()
        self._lesson: list[Array] = []
        self._age = 0.0  # Of what was learnt, in memories
        self._overstay = 0.0  # At one, the voice is no caller: the background has changed.
        self._absorbing = False
        self._moving_s = 0.0
        self._last: tuple[tuple[float, float, float], Array] | None = None
        self.quiet_s = 0.0
        self.placed_ends_s: deque[float] = deque(maxlen=8)  # Of the sounds that were heard in it

    @property
    def start_s(self) -> float:
        return max(self._mixture.start_s, self.end_s - (len(self._levels_db) - 1) * CHUNK_S)

    @property
    def end_s(self) -> float:
        """The middle of the last frame."""
        return self._mixture.end_s - _HALF_WINDOW_S + LEVEL_S / 2

    @property
    def talked_s(self) -> float:
        """Lately, less the pauses. Zero once it is being learnt as background."""
        return 0.0 if self._absorbing else self._overstay * _LONGEST_TALK_S

    def levels_db(self, start_s: float) -> Array:
        count = max(0, round((self.end_s - start_s) / LEVEL_S))
        frames = min(len(self._levels_db), count // _LEVELS_A_FRAME + 2)
        newest_first = [self._levels_db[-1 - back] for back in range(frames)]
        return np.interp(np.arange(count)[::-1] / _LEVELS_A_FRAME, np.arange(frames), newest_first)

    def between(self, start_s: float, end_s: float) -> Array:
        asked = start_s, end_s, self.end_s
        if self._last is None or self._last[0] != asked:
            self._last = asked, self._filtered(start_s, end_s)
        return self._last[1]

    def origin(self, start_s: float, end_s: float) -> Origin:
        self.placed_ends_s.append(end_s)
        first_s = start_s - 2 * CHUNK_S
        return self._locate(self._mixture.between(first_s, end_s), self.between(first_s, end_s), first_s)

    def update(self, frame: Array, motion: Motion) -> None:
        self._steady(motion)
        frame = frame * self._steadying[-1]
        along, across = map(in_cells, self.background.along_and_across(frame))
        level_db = self._presence.level_db(along[0], across[0])
        self._levels_db.append(level_db)
        self.quiet_s = 0.0 if self._presence.present else self.quiet_s + CHUNK_S
        self._judge_stay(motion)
        moved = abs(motion.turned_rad) / _MEMORY_RAD + motion.driven_m / _MEMORY_M
        self._age += moved
        if self._presence.present and not self._absorbing:
            self._guarded.clear()
            return
        self._age += CHUNK_S / (_ABSORBING_MEMORY_S if self._absorbing else _MEMORY_S)
        self._presence.count_as_background()
        self._learn(frame, hurry=self._absorbing or motion.is_felt)

    def _steady(self, motion: Motion) -> None:
        """Undoes a turn's change to the background's direct sound, unless it comes from no source in the room."""
        steadying = self._steadying[-1]
        if motion.phases:
            before, after = motion.phases
            likeness = self.background.likeness(before * steadying.T)
            if likeness.max() > _LIKE_A_SOURCE:
                steadying = steadying * (before * after.conj())[likeness.argmax()].T[..., None]
        self._steadying.append(steadying)

    def _judge_stay(self, motion: Motion) -> None:
        self._moving_s = self._moving_s + CHUNK_S if motion.is_felt else 0.0
        if self._presence.present:
            # What starts with the motion is the gears.
            if 0 < self._moving_s < _GEARS_START_S and self._overstay < _GEARS_START_S / _LONGEST_TALK_S:
                self._overstay = 1.0
            moved = abs(motion.turned_rad) / _LONGEST_TURN_RAD + motion.driven_m / _LONGEST_DRIVE_M
            self._overstay = min(1.0, self._overstay + CHUNK_S / _LONGEST_TALK_S + moved)
            self._absorbing = self._overstay == 1 or self._absorbing
        elif self._absorbing and self.quiet_s >= _ABSORBED_AFTER_S:
            self._absorbing = False
            self._overstay = 0.0
        else:
            self._overstay = max(0.0, self._overstay - CHUNK_S / _LONGEST_TALK_S * (1 + self.quiet_s))

    def _learn(self, frame: Array, hurry: bool) -> None:
        self._guarded.append(frame)
        while len(self._guarded) > _GUARD_FRAMES:
            self._lesson.append(self._guarded.popleft())
        if len(self._lesson) >= (_FRAMES_A_LESSON_MOVING if hurry else _FRAMES_A_LESSON):
            self.background.learn(np.concatenate(self._lesson, axis=2), kept=math.exp(-min(self._age, 2.0)))
            self._lesson = []
            self._age = 0.0

    def _filtered(self, start_s: float, end_s: float) -> Array:
        margin = len(WINDOW.taper) - WINDOW.hop
        heard = self._mixture.between(start_s - margin / SAMPLE_RATE, end_s + len(WINDOW.taper) / SAMPLE_RATE)
        frames = as_frames(WINDOW.sliding(heard[:, self._good]))
        ages = round((self._mixture.end_s - start_s) / CHUNK_S) - 1 - np.arange(frames.shape[2])
        steadyings = [self._steadying[-1 - age] for age in np.clip(ages, 0, len(self._steadying) - 1)]
        frames *= steadyings[0] if steadyings[0] is steadyings[-1] else np.concatenate(steadyings, axis=2)
        voice = WINDOW.overlap_added(extract(frames, self.background).T)
        return voice[margin : margin + samples_in(end_s - start_s), None]
