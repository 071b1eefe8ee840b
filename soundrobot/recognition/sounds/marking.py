"""The one rule that turns each frame's class probabilities into events."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from soundrobot.audio.noise_floor import SILENCE
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.recognition.sounds.event_model import FRAME_S

_LONGEST_FRAMES = 100
_FLOOR_FRAMES = 200
_FLOOR_QUANTILE = 0.12
# A stream may start in the middle of an event, which shows only when it ends.
_STARTING_FRAMES = 55
_LEAD_FRAMES = 15
_LEAD_SHARE = 0.6
_EDGE_SHARE = 0.3
_EDGE_DB = 12.0
_EDGE_SCORE = 0.2
_FEWEST_FRAMES = 3
_FRAMES_OF_ANOTHER_CLASS = 3.0
_SURE_SCORE = 0.7
_SURE_LULL_SHARE = 0.3
_STEADY_SCORE = 0.9
_STEADY_DB = -50.0


class EventSettings(Settings):
    enabled: bool = Field(default=True, description="Name the ten everyday sounds. Alarms are heard either way.")
    model: str = Field(
        default="events", description="The model of everyday sounds: `events`, `attentivenet` or a folder"
    )
    over_floor_db: float = Field(default=2.0, ge=0, description="An event's frames are this far over the background")
    hold_score: float = Field(
        default=0.5, gt=0, lt=1, description="An event's frames have this probability of being some event"
    )
    accept_score: float = Field(
        default=0.6, gt=0, lt=1, description="An event is named if its class has this mean probability"
    )
    known_score: float = Field(
        default=0.59,
        ge=0,
        lt=1,
        description="The least mean of an event's score and its familiarity. 0 turns that test off.",
    )
    pause_s: float = Field(default=0.8, ge=0.1, le=3, description="An event is over after this much without it")


@dataclass(frozen=True)
class Frame:
    start_s: float
    probabilities: Array  # The last class is everything else.
    powers: Array  # In a few bands
    features: Array | None = None  # Only some models give them.


@dataclass(frozen=True)
class Mark:
    start_s: float
    end_s: float
    number: int  # Of its class
    score: float


class Marker:
    """An event is a run of frames that the model takes for one, and that stand out from the background.

    No model has heard every room, so the level keeps a room's own hum from being taken for rain.
    """

    def __init__(self, settings: EventSettings) -> None:
        self._settings = settings
        self._pause = round(settings.pause_s / FRAME_S)
        self._powers: deque[Array] = deque(maxlen=_FLOOR_FRAMES)
        self._undecided: list[Frame] = []
        self.open_s: tuple[float, float] | None = None  # The start and the end so far of a run that may go on

    def update(self, frames: list[Frame]) -> list[Mark]:
        """Returns the events that ended."""
        self._powers.extend(frame.powers for frame in frames)
        self._undecided += frames
        return self._decide(closing=False)

    def close(self) -> list[Mark]:
        """Ends the open run."""
        return self._decide(closing=True) if self._undecided else []

    def end(self) -> list[Mark]:
        """Ends the stream. A short recording may hold one steady sound, and no background to stand out from."""
        frames = self._undecided
        whole = len(self._undecided) == len(self._powers) > 0
        marks = self.close()
        if marks or not whole or 10 * np.log10(np.mean(self._powers) + SILENCE) < _STEADY_DB:
            return marks
        scores = np.mean([frame.probabilities[:-1] for frame in frames], axis=0)
        steady = Mark(frames[0].start_s, frames[-1].start_s + FRAME_S, int(scores.argmax()), float(scores.max()))
        return [steady] if steady.score >= _STEADY_SCORE else []

    def _decide(self, closing: bool) -> list[Mark]:
        frames = self._undecided
        self.open_s = None
        classes = np.array([frame.probabilities[:-1] for frame in frames])
        levels_db = self._levels_db(len(frames))
        active = (classes.sum(axis=1) >= self._settings.hold_score) & (levels_db >= self._settings.over_floor_db)
        # A lull in which the model stays sure of the sound is less of a pause.
        waited = np.cumsum(np.where(classes.max(axis=1) >= _SURE_SCORE, _SURE_LULL_SHARE, 1.0))
        numbers = np.flatnonzero(active)
        pauses = np.flatnonzero(np.diff(waited[numbers]) > self._pause)
        runs = np.split(numbers, pauses + 1) if len(numbers) else []
        unsure_from = len(frames)
        if runs and not closing and self._may_go_on(runs[-1], waited):
            *runs, lasting = runs
            unsure_from = lasting[0]
            self.open_s = (frames[lasting[0]].start_s, frames[lasting[-1]].start_s + FRAME_S)
        marks = []
        used = 0
        for part in (part for run in runs for part in _by_class(run, classes)):
            if event := _event(part, classes, levels_db, used, self._settings.accept_score):
                first, used, number, score = event
                marks.append(Mark(frames[first].start_s, frames[used - 1].start_s + FRAME_S, number, score))
        starting = len(self._powers) <= _STARTING_FRAMES
        self._undecided = frames[max(runs[-1][-1] + 1 if runs else 0, 0 if starting else unsure_from - _LEAD_FRAMES) :]
        return marks

    def _may_go_on(self, run: Array, waited: Array) -> bool:
        return bool(waited[-1] - waited[run[-1]] < self._pause and len(waited) - run[0] < _LONGEST_FRAMES)

    def _levels_db(self, count: int) -> Array:
        """Of the last frames, over the quietest of the last twenty seconds."""
        powers = np.array(self._powers)
        floor = np.quantile(powers, _FLOOR_QUANTILE, axis=0) + SILENCE
        levels_db = 10 * np.log10((powers / (floor + 0.01 * floor.mean())).mean(axis=1) + 1e-9)
        over: Array = levels_db[-count:] - max(0.0, np.quantile(levels_db, _FLOOR_QUANTILE))
        return over


def _event(
    run: Array, classes: Array, levels_db: Array, earliest: int, accept_score: float
) -> tuple[int, int, int, float] | None:
    """Its first frame, the frame after its last, its class and its score."""
    number = int(classes[run].sum(axis=0).argmax())
    usual_db = np.quantile(levels_db[run], 0.75)
    own = run[(levels_db[run] >= min(_EDGE_SHARE * usual_db, _EDGE_DB)) & (classes[run, number] >= _EDGE_SCORE)]
    # A sound of no class often has a few sure frames, but seldom stays sure. Missing frames count as zero.
    score = float(classes[run, number].sum() / max(len(run), _FEWEST_FRAMES))
    if score < accept_score or not len(own):
        return None
    # The model may need a while to be sure of a sound, but the level shows when it began.
    first = int(own[0])
    earliest = max(earliest, own[0] - _LEAD_FRAMES)
    while first > earliest and levels_db[first - 1] >= _LEAD_SHARE * usual_db:
        first -= 1
    return first, int(own[-1]) + 1, number, score


def _by_class(run: Array, classes: Array) -> Iterator[Array]:
    """Splits a run wherever two classes explain it much better than one."""
    before = np.cumsum(classes[run], axis=0)
    gains = before.max(axis=1) + (before[-1] - before).max(axis=1) - before[-1].max()
    if gains.max() <= _FRAMES_OF_ANOTHER_CLASS:
        yield run
    else:
        for part in np.split(run, [gains.argmax() + 1]):
            yield from _by_class(part, classes)
