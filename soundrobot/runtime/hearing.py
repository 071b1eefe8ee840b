"""The front end and the interpreter in one process, with no ROS."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.trigger import Trigger
from soundrobot.bodies.body import load_body
from soundrobot.core.records import AudioBlock, Odometry, Sound
from soundrobot.localization.inference import Prior
from soundrobot.localization.localizer import Localizer
from soundrobot.recognition.alerts import with_its_slots
from soundrobot.recognition.interpreter import Interpreter
from soundrobot.recognition.listener import ListenerKind
from soundrobot.recognition.recognizer import Models, Recognizer
from soundrobot.recognition.speech.concepts import ConceptModel
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import StackSettings
from soundrobot.separation.front_end import FrontEnd

Inputs = Iterable[AudioBlock | Odometry | Prior]


def load_recognizer(
    settings: StackSettings, models: Models | None = None, listeners: Sequence[ListenerKind] = ()
) -> Recognizer:
    # A concept steers only a policy, so a robot that goes to nothing needs no policy's folder.
    concepts = ConceptModel.of(settings.model) if load_body(settings.robot).targets else None
    return Recognizer(load_vocabulary(settings.vocabulary), settings.recognizer, models, concepts, listeners)


class Hearing:
    """Takes blocks with one column for each microphone. With no array, sounds have no bearing.

    A recognizer holds no state, so many instances can share one.
    """

    def __init__(
        self, settings: StackSettings, array: MicrophoneArray | None = None, recognizer: Recognizer | None = None
    ) -> None:
        self._settings = settings
        self._array = array
        self.recognizer = recognizer or load_recognizer(settings)
        # Each gets every sound, with its audio as one channel and other sources cancelled.
        self.voice_observers: list[Callable[[Sound, AudioBlock], None]] = []
        self.reset()

    @property
    def localizer(self) -> Localizer | None:
        return self.front_end.localizer

    def reset(self) -> None:
        """Forgets all that was heard, for a new stream."""
        self.front_end = FrontEnd(self._array, self._settings.localizer)
        trigger = Trigger(self._settings.trigger, self.front_end.framer.frequencies_hz)
        self.interpreter = Interpreter(self.recognizer, trigger)
        self.heard_until_s = 0.0
        self._interrupted = False

    def change(self, settings: StackSettings, recognizer: Recognizer | None = None) -> None:
        """Goes on with other settings. What was being said, and any wake, are forgotten."""
        self._settings = settings
        self.recognizer = recognizer or self.recognizer
        self.reset()
        self._interrupted = True

    def set_array(self, array: MicrophoneArray) -> None:
        """Where it becomes known only after the audio has begun."""
        self._array = array
        self.front_end.set_array(array)

    def set_prior(self, prior: Prior) -> None:
        if self.localizer:
            self.localizer.set_prior(prior)

    def on_odometry(self, odometry: Odometry) -> None:
        if self.localizer:
            self.localizer.on_odometry(odometry)

    def on_audio(self, block: AudioBlock) -> list[Sound]:
        self.heard_until_s = max(self.heard_until_s, block.end_s)
        sounds: list[Sound] = []
        for chunk in self.front_end.push(block) if self._settings.listening else ():
            # What follows an interruption may be the end of a sentence that meant something else.
            marked = replace(chunk, follows_gap=True) if self._interrupted else chunk
            self._interrupted = False
            sounds += map(self._finished, self.interpreter.update(marked, self.front_end.streams))
        return sounds

    def flush(self) -> list[Sound]:
        """Ends the stream."""
        if self.localizer:
            self.localizer.flush()
        return [self._finished(sound) for sound in self.interpreter.flush()]

    def listen(self, inputs: Inputs) -> Iterator[Sound]:
        for item in inputs:
            if isinstance(item, Odometry):
                self.on_odometry(item)
            elif isinstance(item, AudioBlock):
                yield from self.on_audio(item)
            else:
                self.set_prior(item)
        yield from self.flush()

    def _finished(self, sound: Sound) -> Sound:
        if self.localizer and sound.bearing and sound.command:
            bearing = self.localizer.as_call(sound.bearing)
            sound = replace(sound, bearing=bearing, source=self.localizer.source_at(bearing))
        sound = with_its_slots(sound)
        if self.voice_observers and (voice := self.front_end.cleaned(sound.start_s, sound.end_s)):
            for observe in self.voice_observers:
                observe(sound, voice)
        return sound
