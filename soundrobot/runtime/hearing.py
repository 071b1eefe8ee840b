"""The interpreter and the localizer in one process, with no ROS."""

import math
from collections.abc import Iterable, Iterator

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.framing import CHUNK_SAMPLES, Framer
from soundrobot.audio.mixture import Mixture
from soundrobot.audio.trigger import Trigger
from soundrobot.core.records import AudioBlock, Odometry, Sound
from soundrobot.localization.bearing_queue import BearingQueue
from soundrobot.localization.inference import Prior
from soundrobot.localization.localizer import Localizer
from soundrobot.recognition.interpreter import Interpreter
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.speech.concepts import ConceptModel
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import StackSettings

Inputs = Iterable[AudioBlock | Odometry | Prior]


def load_recognizer(settings: StackSettings) -> Recognizer:
    return Recognizer(
        load_vocabulary(settings.vocabulary), settings.recognizer, concepts=ConceptModel.of(settings.model)
    )


class Hearing:
    """Takes blocks with one column for each microphone. With no array, sounds have no bearing.

    A recognizer holds no state, so many instances can share one.
    """

    def __init__(
        self, settings: StackSettings, array: MicrophoneArray | None = None, recognizer: Recognizer | None = None
    ) -> None:
        self._settings, self._array, self.recognizer = settings, array, recognizer or load_recognizer(settings)
        self.reset()

    def reset(self) -> None:
        """Forgets all that was heard, for a new stream."""
        self.framer = Framer.for_levels(self._array)
        self._mixture = Mixture(self.framer.frequencies_hz)
        self.interpreter = Interpreter(self.recognizer, Trigger(self._settings.trigger, self.framer.frequencies_hz))
        self.localizer = Localizer(self._array, self._settings.localizer) if self._array else None
        self._bearing_queue = BearingQueue()
        self.heard_until_s = 0.0

    def on_odometry(self, odometry: Odometry) -> None:
        if self.localizer:
            self.localizer.on_odometry(odometry)

    def on_audio(self, block: AudioBlock) -> list[Sound]:
        sounds, self.heard_until_s = [], max(self.heard_until_s, block.end_s)
        # The localizer keeps only so much history, so it must not run far ahead of the interpreter.
        for part in block.split(20 * CHUNK_SAMPLES):
            if self.localizer:
                self.localizer.on_audio(part)
            sounds += self._placed(self._interpreted(part), part.end_s)
        return sounds

    def flush(self) -> list[Sound]:
        """Ends the stream."""
        if self.localizer:
            self.localizer.flush()
        return self._placed(self.interpreter.flush(), 0.0) + self._placed([], math.inf)

    def listen(self, inputs: Inputs) -> Iterator[Sound]:
        for item in inputs:
            if isinstance(item, Odometry):
                self.on_odometry(item)
            elif isinstance(item, AudioBlock):
                yield from self.on_audio(item)
            elif self.localizer:
                self.localizer.set_prior(item)
        yield from self.flush()

    def _interpreted(self, block: AudioBlock) -> list[Sound]:
        sounds = []
        for chunk in self.framer.push(block):
            if chunk.follows_gap:
                self._mixture = Mixture(self.framer.frequencies_hz)
            self._mixture.add(chunk)
            sounds += self.interpreter.update(chunk, [self._mixture])
        return sounds

    def _placed(self, sounds: list[Sound], now_s: float) -> list[Sound]:
        for sound in sounds:
            self._bearing_queue.add(sound, now_s)
        return self._bearing_queue.ready(self.localizer, now_s)
