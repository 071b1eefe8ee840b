"""What a taught sound is set against: stored vectors of speech and of other sounds, and the space that they span."""

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.core.progress import progress
from soundrobot.core.types import Array
from soundrobot.datasets.event_sets import Clip
from soundrobot.recognition.sounds.event_model import EventModel
from soundrobot.recognition.sounds.taught.likeness import OTHERS, pooled_features, unit
from soundrobot.teaching.recordings import utterances_in
from soundrobot.training.sounds.event_windows import EventWindows

_DIRECTIONS = 192
_WHITENING = 0.2  # 0.5 would make every direction count equally, and most of the weak ones are noise.


def store_other_sounds(model: EventModel, clips: list[Clip], windows: EventWindows, count: int) -> None:
    features, is_speech = other_features(model, clips, windows, count)
    mean = features.mean(axis=0)
    spread = features.std(axis=0) + 1e-6
    _, strengths, directions = np.linalg.svd((features - mean) / spread, full_matrices=False)
    projection = (directions * (strengths[:, None] + 1e-3) ** (-2 * _WHITENING) / spread)[:_DIRECTIONS].T
    projection = (projection / np.abs(projection).max()).astype(np.float16)
    vectors = unit((features - mean) @ projection).astype(np.float16)
    np.savez_compressed(model.path / OTHERS, mean=mean, projection=projection, vectors=vectors, is_speech=is_speech)


def other_features(model: EventModel, clips: list[Clip], windows: EventWindows, count: int) -> tuple[Array, Array]:
    recordings = [(read_mono(clip.path), False) for clip in clips[:: 1 + len(clips) // count]]
    recordings += [windows.other_sound() for _ in range(count)]
    features = [
        pooled_features(model, utterances_in(windows.as_recorded(recording)[:, None])[0])
        for recording, _ in progress(recordings, "Storing other sounds")
    ]
    return np.stack(features).astype(np.float32), np.array([is_speech for _, is_speech in recordings])
