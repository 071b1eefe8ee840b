"""Hears the standard rhythms of smoke and carbon-monoxide alarms, with no model and no teaching."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from soundrobot.audio.framing import CHUNK_S, Chunk
from soundrobot.audio.noise_floor import SILENCE
from soundrobot.audio.streams import LEVEL_S, Stream
from soundrobot.core.types import Array
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.speech.grammar.meanings import Meaning

_LOWEST_HZ = 400
_HIGHEST_HZ = 4500
# Few things but an alarm's horn beep at this pitch. At any other, the rhythm must come twice.
_HORN_HZ = (2700, 3700)
_SAME_PITCH_HZ = 120
_LOOK_CHUNKS = 10
_TOLERANCE = 0.13  # Of the beat. The standards allow a tenth.
_OVER_NEIGHBOURS_DB = 12.0
_FEWEST_TONE_FRAMES = 3
_NEIGHBOURS = np.array([-5, -4, -3, 3, 4, 5])
_ONSET_FRAMES = 6
_ONSET_DB = 8.0
_PULSES_WITHIN_DB = 7.0
_ECHO_DB = 6.0
_QUIET_DB = 9.0
_LEAST_LIKENESS = 0.75
_ROOM_RINGS_S = 0.3
_PAUSE_DB = 7.0
_BREAK_DB = 15.0
_MOST_BREAKS = 0.25  # Of a pulse. With more, it is a burst of short beeps.
_LEAST_SWING = 0.1


@dataclass(frozen=True)
class Rhythm:
    """Each pulse fills the first half of its beat."""

    pulses: int
    beat_s: float
    rest_s: float  # From the last pulse to the next group
    watched_s: float  # How much of the rest must be heard, on each side of the group

    @property
    def seen_s(self) -> float:
        """From a group's start until it can be judged."""
        return (self.pulses - 0.5) * self.beat_s * (1 + _TOLERANCE) + self.watched_s


RHYTHMS = {"smoke_alarm": Rhythm(3, 1.0, 1.5, 1.0), "co_alarm": Rhythm(4, 0.2, 5.0, 2.0)}
_KEPT_S = max(each.watched_s + each.seen_s for each in RHYTHMS.values()) + 2 * _LOOK_CHUNKS * CHUNK_S


class AlarmListener:
    """It follows one narrow band at a time, where talk has little power, so it needs no separation."""

    labels = tuple(RHYTHMS)

    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self._meanings = meanings
        self._powers: deque[Array] = deque(maxlen=round(_KEPT_S / CHUNK_S))
        self._chunks = 0
        self._bin_hz = 0.0
        self._tones: deque[tuple[float, int]] = deque()  # When each look found a tone, and its bin
        self._last: dict[str, tuple[float, float]] = {}  # The end and the pitch of each alarm's last group
        self.settled_s = math.inf

    def hear(self, chunk: Chunk, stream: Stream) -> list[Hypothesis]:
        self._bin_hz = chunk.window.frequencies_hz[1]
        return self._add(chunk.power, stream.end_s)

    def end(self, stream: Stream) -> list[Hypothesis]:
        """Silence stands in for the rest that was not heard."""
        count = self._powers.maxlen or 0
        silence = np.zeros_like(self._powers[-1])
        return [each for number in range(count) for each in self._add(silence, stream.end_s + (number + 1) * CHUNK_S)]

    def _add(self, power: Array, now_s: float) -> list[Hypothesis]:
        if not self._powers:
            self._powers.extend([np.zeros_like(power)] * (self._powers.maxlen or 0))
        self._powers.append(power)
        self._chunks += 1
        if self._chunks % _LOOK_CHUNKS:
            return []
        self._note_a_tone(now_s)
        return [heard for label in RHYTHMS for heard in self._look(label, now_s)]

    def _note_a_tone(self, now_s: float) -> None:
        powers = np.concatenate([self._powers[-1 - back] for back in range(_LOOK_CHUNKS)])
        spectrum = powers.sum(axis=0)
        bins = np.arange(round(_LOWEST_HZ / self._bin_hz), round(_HIGHEST_HZ / self._bin_hz))
        neighbours = np.median(spectrum[bins[:, None] + _NEIGHBOURS], axis=1) + SILENCE
        tones = bins[spectrum[bins] > _ratio(_OVER_NEIGHBOURS_DB) * neighbours]
        # The spectrum of one or two frames has peaks by chance.
        tones = tones[spectrum[tones] > _FEWEST_TONE_FRAMES * powers[:, tones].max(axis=0)]
        # A voice's low harmonics may be louder than a distant horn.
        for among in (tones[tones * self._bin_hz < _HORN_HZ[0]], tones[tones * self._bin_hz >= _HORN_HZ[0]]):
            if len(among):
                self._tones.append((now_s, int(among[spectrum[among].argmax()])))
        while self._tones and self._tones[0][0] < now_s - max(each.seen_s for each in RHYTHMS.values()):
            self._tones.popleft()
        self.settled_s = self._tones[0][0] - 2 * _LOOK_CHUNKS * CHUNK_S if self._tones else math.inf

    def _look(self, label: str, now_s: float) -> list[Hypothesis]:
        """For a group that began in the one stretch that has just become old enough to judge."""
        rhythm = RHYTHMS[label]
        look_s = _LOOK_CHUNKS * CHUNK_S
        first_s = now_s - rhythm.seen_s - look_s
        bins = {number for time_s, number in self._tones if first_s < time_s < first_s + 3.5 * look_s}
        if not bins:
            return []
        powers = np.concatenate(self._powers)
        starts = len(powers) - _frames(rhythm.seen_s + look_s) + np.arange(_frames(look_s))
        for number in sorted(bins, key=lambda each: -powers[starts[0] :, each].sum()):
            envelope = powers[:, number - 1 : number + 2].sum(axis=1, dtype=float) + SILENCE
            if group := _group(envelope, starts, rhythm):
                start_s = now_s - (len(powers) - group[0]) * LEVEL_S
                return self._alarm(label, start_s, start_s + group[1] * LEVEL_S, number * self._bin_hz, group[2])
        return []

    def _alarm(self, label: str, start_s: float, end_s: float, pitch_hz: float, score: float) -> list[Hypothesis]:
        rhythm = RHYTHMS[label]
        last_s, last_hz = self._last.get(label, (-math.inf, 0.0))
        if start_s < last_s:
            return []
        self._last[label] = end_s, pitch_hz
        cycle_s = end_s - start_s + rhythm.rest_s
        # One group may have been missed.
        goes_on = start_s - last_s < 1.3 * (cycle_s + rhythm.rest_s)
        if not (_HORN_HZ[0] <= pitch_hz <= _HORN_HZ[1] or (goes_on and abs(pitch_hz - last_hz) < _SAME_PITCH_HZ)):
            return []
        return [Hypothesis(start_s, end_s, score, self._meanings[label], spoken=False, rest_s=cycle_s + rhythm.rest_s)]


def _group(envelope: Array, starts: Array, rhythm: Rhythm) -> tuple[int, int, float] | None:
    """Its first frame, its length and its score, if one begins at one of `starts`."""
    sums = np.concatenate([[0], np.cumsum(envelope)])
    beat = _frames(rhythm.beat_s)
    level = (sums[starts + rhythm.pulses * beat] - sums[starts]) / (rhythm.pulses * beat)
    before = (sums[starts - 1] - sums[starts - 1 - beat // 2]) / (beat // 2)
    rises = (sums[starts + _ONSET_FRAMES] - sums[starts]) / _ONSET_FRAMES / (before + level / 30 + SILENCE)
    if rises.max() < _ratio(_ONSET_DB):
        return None
    start = int(starts[rises.argmax()])
    amplitudes = np.sqrt(envelope[start:])
    beats = range(math.ceil(beat * (1 - _TOLERANCE)), math.floor(beat * (1 + _TOLERANCE)) + 1)
    likeness, beat = max((_likeness(amplitudes[: rhythm.pulses * each], each), each) for each in beats)
    length = round((rhythm.pulses - 0.5) * beat)
    pulses = envelope[start:][: rhythm.pulses * beat].reshape(rhythm.pulses, beat)
    is_group = (
        likeness >= _LEAST_LIKENESS
        and _stands_alone(envelope, start, pulses, _frames(rhythm.watched_s))
        and _is_pulsed(pulses)
    )
    return (start, length, likeness) if is_group else None


def _likeness(amplitudes: Array, beat: int) -> float:
    """Of each beat with the next. A room changes a pulse's shape, but changes every one alike."""
    beats = amplitudes.reshape(-1, beat)
    beats = beats - beats.mean(axis=1, keepdims=True)
    return float((beats[1:] * beats[:-1]).sum() / (np.linalg.norm(beats[1:]) * np.linalg.norm(beats[:-1]) + SILENCE))


def _stands_alone(envelope: Array, start: int, pulses: Array, watched: int) -> bool:
    """Whether there are just that many pulses, with no more before or after."""
    beat = pulses.shape[1]
    powers = pulses.mean(axis=1)
    after = envelope[start + pulses.size :][: watched - beat // 2]
    echo = after[:beat].mean()
    outside = [envelope[start - watched : start - 2], after[min(beat, len(after) - 1) :]]
    # Talk comes and goes in a low band, so it is more pulses that are looked for, and no single peak.
    quiet = max(part.mean() for part in outside if len(part) > 1)
    return bool(
        powers.max() < _ratio(_PULSES_WITHIN_DB) * powers.min()
        and echo * _ratio(_ECHO_DB) < powers.mean()
        and quiet * _ratio(_QUIET_DB) < powers.mean()
    )


def _is_pulsed(pulses: Array) -> bool:
    """A room fills short pauses, and leaves only a swing at the beat. Long ones show how long a pulse is held."""
    shape = pulses.mean(axis=0)
    if len(shape) * LEVEL_S / 2 < _ROOM_RINGS_S:
        harmonics = np.abs(np.fft.rfft(np.sqrt(shape)))
        return bool(harmonics[1] > max(_LEAST_SWING * harmonics[0], 0.5 * harmonics[2:].max()) / 2)
    tenths = np.array([part.mean() for part in np.array_split(shape, 10)])
    early_db, late_db, pause_db = 10 * np.log10([tenths[1:3].mean(), tenths[3:5].mean(), tenths[7:9].mean()])
    held = pulses[:, len(shape) // 20 : 2 * len(shape) // 5]
    is_broken = np.mean(held * _ratio(_BREAK_DB) < held.mean()) > _MOST_BREAKS
    # A bell dies away as much while it rings as in the pause.
    return not is_broken and bool(late_db - pause_db > max(_PAUSE_DB, 3 * (early_db - late_db)))


def _frames(time_s: float) -> int:
    return round(time_s / LEVEL_S)


def _ratio(level_db: float) -> float:
    return float(10 ** (level_db / 10))
