"""Decides when there is something to cancel, and keeps a voice for each such background."""

import itertools
import math

import numpy as np

from soundrobot.audio.framing import CHUNK_S, Chunk
from soundrobot.audio.streams import LEVEL_S, Origin, Stream
from soundrobot.core.types import Array
from soundrobot.localization.localizer import Localizer
from soundrobot.separation.background import Background, foreignness, two_backgrounds
from soundrobot.separation.motion import Motion, Surroundings
from soundrobot.separation.spatial import TELLING_BINS, TINY, WINDOW, as_frames, power
from soundrobot.separation.voice import Voice

_CHUNKS_A_REVIEW = 5
_CHUNKS_A_COHERENCE = 20
_LASTING_S = 1.25
_LIVELY_DB = 6.0
_LIVELY_SHARE = 0.5
_COHERENT = 0.3
_OVER_AFTER_S = 3.0
_YOUNG_S = 5.0
_FITTED_FRAMES = 50
_BEFORE_S = 0.5
_RIVAL_AFTER_S = 5.0
_RIVAL_WITHIN_DB = 20.0
_RIVAL_OVER_AFTER_S = 2.0


class Separator:
    """A sound that goes on is a background: a television, a talker, gears. Whoever talks over it gets a voice.

    Where two begin together, or both go on, either may be the caller. Each then gets a voice, until one falls silent.
    """

    def __init__(self) -> None:
        self._surroundings: Surroundings | None = None
        self._ids = itertools.count(1)
        self._good: list[int] = []
        self._chunks = 0
        self._began_s = 0.0
        self._lasted_s = 0.0
        self._moved_s = -math.inf
        self.voices: list[Voice] = []

    def use(self, localizer: Localizer) -> None:
        """Without one there are no bearings, and the robot counts as still."""
        self._surroundings = Surroundings(localizer)

    def update(self, chunk: Chunk, mixture: Stream) -> None:
        """The mixture ends with the chunk."""
        good = [number for number in range(chunk.samples.shape[1]) if number not in chunk.faults]
        if chunk.follows_gap or good != self._good:
            self._good = good
            self._chunks = 0
            self._moved_s = -math.inf
            self.voices = []
        if len(good) < 2:
            return
        self._chunks += 1
        motion = self._surroundings.motion(chunk.start_s, good) if self._surroundings else Motion()
        if motion.is_felt:
            self._moved_s = chunk.start_s
        if self.voices:
            frame = as_frames(WINDOW.spectra(chunk)[:, good])
            for voice in self.voices:
                voice.update(frame, motion)
        if self._chunks % _CHUNKS_A_REVIEW == 0 and self._chunks * CHUNK_S >= _LASTING_S:
            self._review(mixture)

    def _review(self, mixture: Stream) -> None:
        lasting = self._is_lasting(mixture)
        if lasting:
            self._lasted_s = mixture.end_s
        if not self.voices:
            if lasting:
                self._begin(mixture)
        elif abs(mixture.end_s - self._lasted_s) > _OVER_AFTER_S:
            self.voices = []
        if len(self.voices) == 2:
            self._drop_rival()
        elif self.voices and mixture.end_s - self._moved_s > _RIVAL_AFTER_S:
            self._look_for_rival(mixture)

    def _is_lasting(self, mixture: Stream) -> bool:
        """Talk and music rise and fall. Gears and a near fan are steadier, but come from one place."""
        if np.mean(mixture.levels_db(mixture.end_s - _LASTING_S) > _LIVELY_DB) > _LIVELY_SHARE:
            return True
        if self._chunks % _CHUNKS_A_COHERENCE != _CHUNKS_A_REVIEW:
            return False
        frames = self._frames(mixture, _LASTING_S)[TELLING_BINS]
        phases = frames / (np.abs(frames) + TINY)
        coherence = power(phases @ phases.conj().swapaxes(1, 2) / frames.shape[2]).mean(axis=0)
        return bool(coherence.min() > _COHERENT)

    def _begin(self, mixture: Stream) -> None:
        self._began_s = mixture.end_s - _LASTING_S - _BEFORE_S
        frames = self._frames(mixture, _LASTING_S + _BEFORE_S)
        self.voices = [self._voice(Background(frames[..., -round(_LASTING_S / CHUNK_S) :].copy()), frames, mixture)]

    def _look_for_rival(self, mixture: Stream) -> None:
        (voice,) = self.voices
        if voice.talked_s >= _RIVAL_AFTER_S:
            frames = self._frames(mixture, _FITTED_FRAMES * CHUNK_S)
            rival, _ = two_backgrounds(frames, _shares_of(voice, frames))
            self.voices = [voice, self._voice(rival, frames, mixture)]
            return
        age_s = mixture.end_s - self._began_s
        if (
            self._surroundings is None
            or age_s > _YOUNG_S
            or voice.levels_db(self._began_s + _BEFORE_S + _LASTING_S).any()
        ):
            return
        if (phases := self._surroundings.two_sources(mixture.end_s, self._good)) is not None:
            # They began together, so the background was learnt from both.
            frames = self._frames(mixture, age_s)
            fitted = frames[..., -_FITTED_FRAMES:].copy()
            first, second = power(phases.conj().transpose(2, 0, 1) @ fitted).swapaxes(0, 1)
            backgrounds = two_backgrounds(fitted, np.where(first > second, 0.95, 0.05))
            self.voices = [self._voice(background, frames, mixture) for background in backgrounds]
            self._began_s = -math.inf

    def _drop_rival(self) -> None:
        """A voice that is silent is the other's background, so the other has nothing left to cancel."""
        quieter = max(self.voices, key=lambda voice: voice.quiet_s)
        if quieter.quiet_s > _RIVAL_OVER_AFTER_S:
            self.voices = [quieter]

    def _frames(self, mixture: Stream, duration_s: float) -> Array:
        """Up to now."""
        chunks = min(self._chunks, round(duration_s / CHUNK_S + len(WINDOW.taper) / WINDOW.hop - 1))
        reach_s = chunks * CHUNK_S
        return as_frames(WINDOW.sliding(mixture.between(mixture.end_s - reach_s, mixture.end_s)[:, self._good]))

    def _voice(self, background: Background, frames: Array, mixture: Stream) -> Voice:
        return Voice(next(self._ids), background, frames, mixture, self._good, self._locate)

    def _locate(self, heard: Array, voice: Array, start_s: float) -> Origin:
        if self._surroundings is None:
            return None, None
        return self._surroundings.localizer.origin_of_voice(heard, voice, start_s)


def _shares_of(voice: Voice, frames: Array) -> Array:
    """Roughly where it sounds in its latest frames."""
    levels_db = voice.levels_db(voice.end_s - frames.shape[2] * CHUNK_S)[:: round(CHUNK_S / LEVEL_S)]
    loud = levels_db > max(0.0, levels_db.max() - _RIVAL_WITHIN_DB)
    return np.where(loud & (foreignness(frames, voice.background.whitened_power(frames)) == 1), 0.98, 0.02)
