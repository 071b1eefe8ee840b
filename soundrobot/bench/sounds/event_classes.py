"""Cross-validated error in naming a whole clip."""

from collections.abc import Iterator

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.bench.run import Run
from soundrobot.bench.sounds.fold_models import fold_models
from soundrobot.core.progress import progress
from soundrobot.core.types import Array, samples_in
from soundrobot.recognition.sounds.event_model import SILENT_SHARE_OF_PEAK, WINDOW_SAMPLES, EventModel, softmax
from soundrobot.scoring.figures import Figure, rate

_HOP = samples_in(0.5)


def measure(run: Run) -> Iterator[Figure]:
    errors: list[bool] = []
    for fold in fold_models(run):
        clips = progress(run.some(fold.clips, run.count), "Naming clips")
        wrong = [name_clip(fold.model, read_mono(clip.path)) != clip.label for clip in clips]
        errors += wrong
        yield rate(f"Error, fold {fold.number}", wrong)
    yield rate("Error", errors)


def name_clip(model: EventModel, clip: Array) -> str:
    """As EnvNet does: every window that is not silent votes, with the mean of its activations."""
    padded = np.pad(clip, WINDOW_SAMPLES // 2)
    windows = np.lib.stride_tricks.sliding_window_view(padded, WINDOW_SAMPLES)[::_HOP]
    sounding = [window for window in windows if np.abs(window).max() >= SILENT_SHARE_OF_PEAK * np.abs(clip).max()]
    votes = np.sum([softmax(model.activations(window[:, None])[:, :-1].mean(axis=0)) for window in sounding], axis=0)
    return model.labels[int(votes.argmax())]
