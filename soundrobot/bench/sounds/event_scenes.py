"""Marking events in a restaurant, cross-validated: the paper's scenes, and audible ones."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from soundrobot.audio.framing import Framer
from soundrobot.bench.run import Run
from soundrobot.bench.sounds.fold_models import Fold, fold_models
from soundrobot.bench.sounds.paper_marking import paper_marks
from soundrobot.bench.sounds.restaurant import SCENE_S, Restaurant, Scene
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import Array
from soundrobot.recognition.sounds.event_model import FRAME_S, EventModel
from soundrobot.recognition.sounds.event_stream import EventStream
from soundrobot.recognition.sounds.marking import EventSettings
from soundrobot.scoring.figures import Figure
from soundrobot.scoring.frames import NOTHING, Confusion, confusion, event_f1, frame_figures
from soundrobot.scoring.labels import Truth

_PAPER_SCENES = 1600
_AUDIBLE_SCENES = 800
_LEVELS_DB = (10, 20, 0)
_MIDDLES_S = np.arange(FRAME_S / 2, SCENE_S, FRAME_S)
_RULES = ("our rule", "the paper's filter")


@dataclass(frozen=True)
class _Marked:
    truths: list[Truth]
    by_rule: dict[str, list[Truth]]


def measure(run: Run) -> Iterator[Figure | Confusion]:
    folds = fold_models(run)
    labels = list(folds[0].model.labels)
    for snr_db in _LEVELS_DB:
        scenes = _scenes(run, folds, Restaurant.paper_scene, snr_db, run.count or _PAPER_SCENES)
        true = np.array([_frames(scene.truths, labels) for scene in scenes])
        for rule in _RULES:
            name = f"The paper's scenes at {snr_db} dB, {rule}"
            marked = np.array([_frames(scene.by_rule[rule], labels) for scene in scenes])
            yield from frame_figures(name, true, marked)
            if snr_db == _LEVELS_DB[0]:
                yield confusion(name, true, marked, labels)
        scenes = _scenes(run, folds, Restaurant.audible_scene, snr_db, run.count or _AUDIBLE_SCENES)
        for rule in _RULES:
            pairs = [(scene.truths, scene.by_rule[rule]) for scene in scenes]
            yield event_f1(f"Audible scenes at {snr_db} dB, {rule}, event F1", pairs)


def _scenes(
    run: Run,
    folds: list[Fold],
    make: Callable[[Restaurant, float, np.random.Generator], Scene],
    snr_db: int,
    count: int,
) -> list[_Marked]:
    marked = []
    for first, fold in enumerate(folds):
        restaurant = Restaurant(run.data, fold.clips)
        for number in progress(range(first, count, len(folds)), f"Fold {fold.number} at {snr_db} dB"):
            marked.append(mark(make(restaurant, snr_db, run.rng(number)), fold.model, run.settings.recognizer.events))
    return marked


def mark(scene: Scene, model: EventModel, settings: EventSettings) -> _Marked:
    frames: list[Array] = []
    stream = EventStream(model, settings, 0.0, lambda frame: frames.append(frame.probabilities))
    chunks = Framer.for_levels().push(AudioBlock(scene.samples[:, None], 0.0))
    marks = [mark for chunk in chunks for mark in stream.update(chunk)] + stream.end()
    ours = [Truth(mark.start_s, mark.end_s, model.labels[mark.number]) for mark in marks]
    # A model's last class is its threshold: the paper's, unless it learnt one.
    logits = np.log(np.array(frames) + 1e-30)
    theirs = _events(paper_marks(logits[:, :-1] - logits[:, -1:], 0.0), model.labels)
    return _Marked(scene.truths, dict(zip(_RULES, (ours, theirs), strict=True)))


def _frames(events: list[Truth], labels: list[str]) -> Array:
    classes = np.full(len(_MIDDLES_S), NOTHING)
    for event in events:
        classes[(event.start_s <= _MIDDLES_S) & (event.end_s > _MIDDLES_S)] = labels.index(str(event.label))
    return classes


def _events(classes: Array, labels: tuple[str, ...]) -> list[Truth]:
    runs = np.split(np.arange(len(classes)), np.flatnonzero(np.diff(classes)) + 1)
    return [
        Truth(run[0] * FRAME_S, (run[-1] + 1) * FRAME_S, labels[classes[run[0]]])
        for run in runs
        if classes[run[0]] != NOTHING
    ]
