"""A vocabulary with the models that hear it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from pydantic import Field

from soundrobot.audio.streams import Stream
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.known_sounds import KnownSound, Vocabulary, sound_name
from soundrobot.recognition.learning import Learner
from soundrobot.recognition.listener import Hypothesis, ListenerKind
from soundrobot.recognition.sounds.alarm_listener import AlarmListener
from soundrobot.recognition.sounds.event_model import EventModel
from soundrobot.recognition.sounds.marking import EventSettings
from soundrobot.recognition.sounds.taught.likeness import SoundSpace
from soundrobot.recognition.sounds.taught.taught_sounds import TaughtSounds
from soundrobot.recognition.speech.concepts import ConceptModel
from soundrobot.recognition.speech.decoder import Decoder, DecoderSettings
from soundrobot.recognition.speech.encoder import Encoder
from soundrobot.recognition.taught import Learnt, Recorded
from soundrobot.recognition.utterance import LONGEST_S, Utterance


class RecognizerSettings(DecoderSettings):
    encoder: str = Field(default="encoder", description="The model that hears speech: a shipped name or a folder")
    pause_s: float = Field(
        default=0.46, ge=0.3, le=2, description="An utterance ends when no phoneme has come for this long"
    )
    spot_stop_score: float = Field(default=0.2, gt=0, le=1, description="The least score for `stop` inside other sound")
    wake_s: float = Field(default=6.0, gt=0, le=600, description="How long after the wake word a command may start")
    wake_to_move: bool | None = Field(
        default=None,
        description="Motion waits for the wake word, even if the vocabulary names none. A real base sets it.",
    )
    events: EventSettings = EventSettings()


class Models:
    """Each is loaded when it is first needed, and can serve many vocabularies."""

    def __init__(self, settings: RecognizerSettings) -> None:
        self._settings = settings
        self.encoder = Encoder(settings.encoder)

    @cached_property
    def events(self) -> EventModel | None:
        return EventModel(self._settings.events.model) if self._settings.events.enabled else None

    @cached_property
    def sound_space(self) -> SoundSpace:
        """Always the default model's, so that a taught vocabulary works with any that marks events."""
        shared = self.events if self._settings.events.model == EventSettings().model else None
        return SoundSpace(shared or EventModel())

    @cached_property
    def learner(self) -> Learner:
        return Learner(self.encoder, self.sound_space)

    def learnt(self, recorded: Recorded) -> Learnt:
        """What other models taught is learnt again, from the stored audio."""
        if recorded.learnt.models_id == self.learner.models_id:
            return recorded.learnt
        return self.learner.learn(self.learner.examine(recorded.utterances))


class Recognizer:
    """Holds no stream's state, so many can share one."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        settings: RecognizerSettings,
        models: Models | None = None,
        concepts: ConceptModel | None = None,
        listeners: Sequence[ListenerKind] = (),
    ) -> None:
        self.vocabulary = concepts.completed(vocabulary) if concepts else vocabulary
        self.settings = settings
        self.models = models or Models(settings)
        self._concepts = concepts
        learnt = [(sound, self.models.learnt(sound.recorded)) for sound in self.vocabulary if sound.recorded]
        self.decoder = Decoder(
            self.vocabulary, {sound.label: each for sound, each in learnt}, self.models.encoder, settings
        )
        unspoken = [(sound, each) for sound, each in learnt if not each.pronunciations]
        self.taught_sounds = TaughtSounds(unspoken, lambda: self.models.sound_space, settings.accept_score)
        self.listeners: tuple[ListenerKind, ...] = (AlarmListener, *listeners)
        events = self.models.events.labels if self.models.events else ()
        self.untaught = self._bound([*events, *(label for kind in self.listeners for label in kind.labels)])
        self.everyday = {label: self.untaught[label] for label in events}

    def match(self, utterance: Utterance) -> Hypothesis:
        """What one clip is, as speech or as a taught sound."""
        options = [self.taught_sounds.match(utterance)] if len(self.taught_sounds) else []
        if utterance.duration_s <= LONGEST_S or not options:
            encoding = self.models.encoder.encode(utterance.clip)
            options.append(self.decoder.decode(encoding.frames, encoding.embedding))
        return max(options, key=lambda heard: heard.score)

    def with_concept(self, heard: Hypothesis, stream: Stream) -> Hypothesis:
        """The policy's own interpreter cannot refuse a sound, so the two must agree. Only its concept steers."""
        meaning = heard.meaning
        if not (self._concepts and meaning and len(meaning.steps) == 1 and self._concepts.knows(meaning.sound)):
            return heard
        if heard.spoken and heard.text not in (*meaning.sound.phrases, meaning.sound.label):
            return heard  # It was trained on the word alone.
        interpreted = self._concepts.interpret(Utterance.cut(stream.between, heard.start_s, heard.end_s).clip)
        if interpreted.command not in (None, meaning.sound.command):
            return replace(heard, meaning=None, reason=f"the policy's interpreter took it for `{interpreted.command}`")
        return replace(heard, concept=interpreted.concept)

    def _bound(self, labels: list[str]) -> dict[str, KnownSound]:
        """Each sound that is known with no teaching, with the vocabulary's command for it."""
        sounds = {label: KnownSound(label) for label in labels}
        by_plain_name = {sound_name(label): label for label in labels}
        for sound in self.vocabulary:
            if not (sound.is_typed or sound.recordings):
                if (label := by_plain_name.get(sound_name(sound.label))) is None:
                    raise SoundrobotError(
                        f"'{sound.label}' has no words and no recordings. Write `words: [{sound.label}]`, or name "
                        f"an everyday sound: {', '.join(labels)}."
                        + ("" if self.models.events else " The others need `recognizer.events.enabled`.")
                    )
                sounds[label] = sound
        return sounds
