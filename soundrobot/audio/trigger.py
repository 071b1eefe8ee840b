"""Finds when each sound starts and ends, from its power over the noise floor."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from soundrobot.audio.framing import CHUNK_S, Chunk
from soundrobot.audio.gammatone import gammatone_weights
from soundrobot.audio.noise_floor import SILENCE, NoiseFloor
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array

_BANDS = 14
# A recording may begin in the middle of a word, so the floor is not known until some of it has passed.
PRIMING_S = 1.0
_ECHO_DECAY_DB_S = 25.0
_SMOOTHED_FRAMES = 3
_EDGES_WITHIN_DB = 26.0
_ABOVE_BABBLE_DB = 14.0
_PIECE_DB = 16.0
_PIECE_WITHIN_S = 0.7
_FAINT_TAIL_S = 0.3  # How much longer faint sound may put off the end
_CUT_OFF_WITHIN_DB = 12.0
_LONGEST_DROP_OUT_S = 1.0


class TriggerSettings(Settings):
    start_db: float = Field(default=7.0, gt=0, description="A sound starts this far above the noise floor")
    hold_db: float = Field(default=5.0, gt=0, description="A sound lasts while it is this far above the floor.")
    hold_share: float = Field(
        default=0.45,
        ge=0,
        lt=1,
        description="It must also stay above this share of its peak's dB over the floor, up to 14 dB.",
    )
    range_db: float = Field(default=36.0, ge=26, description="It must also stay within this of its peak.")
    quiet_s: float = Field(default=0.26, gt=0, le=1, description="A sound is over after this much quiet.")
    shortest_s: float = Field(default=0.06, ge=0, description="Shorter clicks are ignored.")
    longest_s: float = Field(default=10.0, ge=3, le=20, description="A longer sound is reported in pieces")


@dataclass(frozen=True)
class Interval:
    start_s: float
    end_s: float
    whole: bool = True  # False when it is part of something longer, or audio was lost


class Trigger:
    def __init__(self, settings: TriggerSettings, frequencies_hz: Array) -> None:
        self.settings = settings
        self._weights = gammatone_weights(frequencies_hz, _BANDS, 180, 6500).T
        self._floor = NoiseFloor(_BANDS, length=round(3 / CHUNK_S), quantile=0.25)
        self._priming: list[tuple[Chunk, Array]] | None = []
        self._recent: deque[float] = deque(maxlen=_SMOOTHED_FRAMES)
        self._frames: list[tuple[float, float]] = []  # The open sound's times and levels
        self._peak_db = self._echo_db = self._held_s = self._loud_s = self._cut_s = self._dropped_s = -math.inf
        self._ended_s = -math.inf
        self.lost_s = -math.inf  # When audio was last lost
        self.zero_chunks = 0
        self.level_db = -math.inf

    @property
    def active(self) -> bool:
        return bool(self._frames)

    @property
    def floor_db(self) -> float:
        return 10 * math.log10(self._floor.power.mean())

    def so_far(self) -> Interval | None:
        """The sound that is under way."""
        times_s, levels_db = np.reshape(self._frames, (-1, 2)).T
        held = np.flatnonzero(levels_db >= self._hold_threshold_db())
        if not len(held):
            return None
        # Something faint that came before a pause is no part of a louder sound.
        pauses = np.flatnonzero(np.diff(times_s[held]) > self.settings.quiet_s)
        held = held[pauses[-1] + 1 if len(pauses) else 0 :]
        # A faint `s` holds a sentence together, but the edges are where a listener would put them.
        loud_s = times_s[held[levels_db[held] >= levels_db[held].max() - _EDGES_WITHIN_DB]]
        start_s = float(loud_s[0]) - 0.02
        # Talk with no pauses lifts the floor, and then only its peaks show. They are no utterances by themselves.
        a_piece = self._peak_db < _PIECE_DB and abs(start_s - self._ended_s) < _PIECE_WITHIN_S
        return Interval(start_s, float(loud_s[-1]), whole=not a_piece and start_s > self._cut_s + self.settings.quiet_s)

    def update(self, chunk: Chunk) -> list[Interval]:
        """Returns the sounds that ended."""
        power = chunk.power @ self._weights
        self._floor.update(power.mean(axis=0))
        self.level_db = 10 * math.log10(power.mean() + SILENCE)
        if self._priming is None:
            return self._follow(chunk, power)
        self._priming.append((chunk, power))
        return self._end_priming() if len(self._priming) * CHUNK_S >= PRIMING_S else []

    def flush(self) -> list[Interval]:
        """Ends the stream."""
        if self._priming:
            # A file that short may hold nothing but its word.
            self._floor.power = np.min([power.mean(axis=0) for _, power in self._priming], axis=0) + SILENCE
        return self._end_priming() + self._close()

    def _end_priming(self) -> list[Interval]:
        held = self._priming or []
        self._priming = None
        return [interval for chunk, power in held for interval in self._follow(chunk, power)]

    def _follow(self, chunk: Chunk, power: Array) -> list[Interval]:
        ended = []
        if chunk.follows_gap or self._dropped_out(chunk):
            self.lost_s = chunk.start_s
            ended = self._cut(chunk.start_s)
        # A band that the background leaves empty must not make a whisper of a sound look loud.
        floor = self._floor.power + 0.01 * self._floor.power.mean()
        frame_s = CHUNK_S / len(power)
        for number, ratio in enumerate((power / floor).mean(axis=1).tolist()):
            self._recent.append(ratio)
            level_db = 10 * math.log10(sum(self._recent) / len(self._recent) + 1e-9)
            ended += self._step(chunk.start_s + number * frame_s, level_db, frame_s)
        return ended

    def _dropped_out(self, chunk: Chunk) -> bool:
        """Zeros that cut a loud sound off, where the background is not zero, are lost audio and no pause."""
        if chunk.samples.any():
            return False
        self.zero_chunks += 1
        cut_off = any(level_db > self._peak_db - _CUT_OFF_WITHIN_DB for _, level_db in self._frames[-4:])
        if cut_off and self._floor.power.max() > 2 * SILENCE:
            self._dropped_s = chunk.start_s
        return 0 <= chunk.start_s - self._dropped_s < _LONGEST_DROP_OUT_S

    def _step(self, time_s: float, level_db: float, frame_s: float) -> list[Interval]:
        settings = self.settings
        if not self._frames:
            self._echo_db -= _ECHO_DECAY_DB_S * frame_s
            if level_db < max(settings.start_db, self._echo_db):
                return []
        self._frames.append((time_s, level_db))
        self._peak_db = max(self._peak_db, level_db)
        if level_db >= self._hold_threshold_db():
            self._held_s = time_s
        if level_db >= self._peak_db - _EDGES_WITHIN_DB:
            self._loud_s = time_s
        if time_s - min(self._held_s, self._loud_s + _FAINT_TAIL_S) >= settings.quiet_s:
            return self._close()
        return self._cut(time_s) if time_s - self._frames[0][0] >= settings.longest_s else []

    def _hold_threshold_db(self) -> float:
        settings = self.settings
        above_floor_db = min(settings.hold_db, settings.start_db)
        return max(
            above_floor_db,
            min(settings.hold_share * self._peak_db, _ABOVE_BABBLE_DB),
            self._peak_db - settings.range_db,
        )

    def _cut(self, time_s: float) -> list[Interval]:
        self._cut_s = time_s
        return [Interval(interval.start_s, interval.end_s, whole=False) for interval in self._close()]

    def _close(self) -> list[Interval]:
        interval = self.so_far()
        self._ended_s = interval.end_s if interval else self._ended_s
        self._echo_db = max(self._hold_threshold_db(), self._peak_db - _EDGES_WITHIN_DB) + 3
        self._frames = []
        self._peak_db = -math.inf
        return [interval] if interval and interval.end_s - interval.start_s >= self.settings.shortest_s else []
