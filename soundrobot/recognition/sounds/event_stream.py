"""Slides the event model along a stream, and gives each frame's scores to the marking rule once."""

from collections import deque
from collections.abc import Callable, Iterable

import numpy as np

from soundrobot.audio.framing import CHUNK_S, Chunk, Framer
from soundrobot.audio.gammatone import gammatone_weights
from soundrobot.audio.recent import RecentAudio
from soundrobot.core.types import Array
from soundrobot.recognition.sounds.event_model import FRAME_S, WINDOW_FRAMES, WINDOW_SAMPLES, EventModel, softmax
from soundrobot.recognition.sounds.marking import EventSettings, Frame, Mark, Marker

OnFrame = Callable[[Frame], None]
_HOP_FRAMES = 8
_LOOK_AHEAD_FRAMES = 4
_KEPT_FRAMES = 200
_CHUNKS_A_FRAME = round(FRAME_S / CHUNK_S)
_BANDS = gammatone_weights(Framer.for_levels().frequencies_hz, 16, 60, 7000).T


class EventStream:
    """For one stretch of audio with no gap, which starts at `start_s`. Its chunks are those of `Framer.for_levels`.

    It adds them to `audio`, which a caller who needs them too may give.
    """

    def __init__(
        self,
        model: EventModel,
        settings: EventSettings,
        start_s: float,
        on_frame: OnFrame,
        audio: RecentAudio | None = None,
    ) -> None:
        self._model = model
        self._on_frame = on_frame
        self._known_score = settings.known_score
        self.marker = Marker(settings)
        self.frames: deque[Frame] = deque(maxlen=_KEPT_FRAMES)
        self._audio = audio or RecentAudio(kept_s=(WINDOW_FRAMES + 2) * FRAME_S)
        self._unscored: list[Array] = []  # Each chunk's powers
        self.scored_until_s = start_s

    def update(self, chunk: Chunk) -> list[Mark]:
        """A frame is judged once some of what follows it has been heard."""
        self._audio.add(chunk)
        self._unscored.append(chunk.power.mean(axis=0) @ _BANDS)
        return self._score(_HOP_FRAMES) if self._unscored_frames >= _HOP_FRAMES + _LOOK_AHEAD_FRAMES else []

    def catch_up(self) -> list[Mark]:
        """Judges all that has been heard, without waiting for what follows."""
        return self._score(self._unscored_frames) if self._unscored_frames else []

    def close(self) -> list[Mark]:
        """Ends the event that is under way."""
        return self._known(self.marker.close())

    def end(self) -> list[Mark]:
        return self.catch_up() + self._known(self.marker.end())

    def _known(self, marks: list[Mark]) -> list[Mark]:
        familiarity = self._model.familiarity
        if familiarity is None or not self._known_score:
            return marks
        return [
            mark
            for mark in marks
            if (mark.score + familiarity.of(features_of(mark, self.frames))[mark.number]) / 2 >= self._known_score
        ]

    @property
    def _unscored_frames(self) -> int:
        return len(self._unscored) // _CHUNKS_A_FRAME

    def _score(self, count: int) -> list[Mark]:
        # Counting back from the newest stamp follows a sound card's drift.
        start_s = self._audio.end_s - len(self._unscored) * CHUNK_S
        outputs = self._model.outputs(self._window(start_s + self._unscored_frames * FRAME_S))
        scores = softmax(outputs["activations"][-self._unscored_frames :])
        features = outputs["features"][-self._unscored_frames :].copy() if "features" in outputs else [None] * count
        powers = np.reshape(self._unscored[: count * _CHUNKS_A_FRAME], (count, _CHUNKS_A_FRAME, -1)).mean(axis=1)
        frames = [
            Frame(start_s + number * FRAME_S, scores[number], powers[number], features[number])
            for number in range(count)
        ]
        del self._unscored[: count * _CHUNKS_A_FRAME]
        self.scored_until_s = start_s + count * FRAME_S
        for frame in frames:
            self._on_frame(frame)
        self.frames.extend(frames)
        return self._known(self.marker.update(frames))

    def _window(self, end_s: float) -> Array:
        heard = self._audio.between(max(self._audio.start_s, end_s - WINDOW_FRAMES * FRAME_S), end_s)
        # Silence in front would make the room's own noise look like a sound that starts.
        return np.pad(heard, [(WINDOW_SAMPLES - len(heard), 0), (0, 0)], "symmetric")


def features_of(mark: Mark, frames: Iterable[Frame]) -> Array:
    """Frames count by their loudness, so the pauses and the background count for little."""
    own = [frame for frame in frames if mark.start_s < frame.start_s + FRAME_S / 2 < mark.end_s]
    loudness = np.sqrt([frame.powers.sum() for frame in own]) + 1e-12
    features: Array = loudness @ np.array([frame.features for frame in own]) / loudness.sum()
    return features.astype(np.float32)
