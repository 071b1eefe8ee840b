"""Names an utterance, or rejects it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from pydantic import Field

from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import Concept
from soundrobot.core.types import Array
from soundrobot.recognition.learning import Learner
from soundrobot.recognition.sounds.event_model import EventModel
from soundrobot.recognition.sounds.likeness import SoundSpace, likeness
from soundrobot.recognition.sounds.marking import EventSettings
from soundrobot.recognition.speech.concepts import ConceptModel
from soundrobot.recognition.speech.ctc import spot
from soundrobot.recognition.speech.encoder import FRAME_S, Encoder, Encoding
from soundrobot.recognition.speech.words import Words, WordSettings
from soundrobot.recognition.taught import Learnt, Recorded
from soundrobot.recognition.utterance import LONGEST_S, Utterance
from soundrobot.recognition.vocabulary import KnownSound, sound_name

_LIKENESS_SCALE = 0.04
_IN_A_SENTENCE_S, _CLEAR_SCORE = 0.3, 0.5
_HISSY_DB, _HISSES = -46.0, "sʃf"


class RecognizerSettings(WordSettings):
    encoder: str = "encoder"
    accept_score: float = Field(default=0.5, gt=0, lt=1, description="The least score that names a sound")
    spot_stop_score: float = Field(default=0.1, gt=0, le=1, description="The least score for `stop` inside other sound")
    hissy_stop_score: float = Field(default=0.005, gt=0, le=1, description="The same, where noise would hide its `s`")
    wake_s: float = Field(default=6.0, gt=0, le=600, description="How long after the wake word a command may start")
    events: EventSettings = EventSettings()


@dataclass(frozen=True)
class Match:
    sound: KnownSound | None
    score: float
    nearest: tuple[tuple[str, float], ...]
    spoken: bool = True
    woken: bool = False  # The wake word was said in the same breath.
    concept: Concept | None = None


@dataclass(frozen=True)
class Spotted:
    sound: KnownSound
    score: float
    start_s: float
    end_s: float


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
    """Holds no state, so many streams can share one."""

    def __init__(
        self,
        vocabulary: list[KnownSound],
        settings: RecognizerSettings,
        models: Models | None = None,
        concepts: ConceptModel | None = None,
    ) -> None:
        vocabulary, self._concepts = concepts.completed(vocabulary) if concepts else vocabulary, concepts
        self.vocabulary, self.settings, self.models = vocabulary, settings, models or Models(settings)
        learnt = {number: self.models.learnt(each.recorded) for number, each in enumerate(vocabulary) if each.recorded}
        self.words = Words(vocabulary, learnt, self.models.encoder, settings)
        self._stops, self._is_stop = self.words.stops, np.array([sound.command == STOP for sound in vocabulary])
        self._unspoken = {
            number: (each.examples, each.threshold) for number, each in learnt.items() if not each.pronunciations
        }
        self.everyday = self._everyday_sounds()

    def match(self, utterance: Utterance) -> Match:
        """The score is that of the vocabulary's best sound, even when it is rejected."""
        spoken, woken, stop = np.zeros(len(self.vocabulary)), False, None
        if utterance.duration_s <= LONGEST_S:
            encoding = self.models.encoder.encode(utterance.clip)
            spoken, pronunciation = self.words.scores(encoding)
            woken, stop = pronunciation.woken, self._spot_stop(encoding)
        if stop:
            return Match(stop.sound, stop.score, ((stop.sound.label, 1.0),))
        scores = np.maximum(spoken, self._unspoken_scores(utterance))
        # Where `stop` fits well enough, nothing else is preferred.
        preference = scores + self._is_stop * (scores >= self.settings.accept_score)
        best, *_ = ranked = np.argsort(-preference, kind="stable")[:3]
        nearest = tuple(
            (self.vocabulary[number].label, round(float(scores[number]), 4)) for number in ranked if scores[number]
        )
        sound = self.vocabulary[best] if scores[best] >= self.settings.accept_score else None
        is_spoken = bool(scores[best] == spoken[best])
        return self._interpreted(Match(sound, float(scores[best]), nearest, is_spoken, woken and is_spoken), utterance)

    def spot_stop(self, clip: Array, began_s: float) -> Spotted | None:
        """Looks for `stop` anywhere in the clip, whose sound began at `began_s`. Times are from the clip's start."""
        return self._spot_stop(self.models.encoder.encode(clip), began_s + _IN_A_SENTENCE_S)

    def _interpreted(self, match: Match, utterance: Utterance) -> Match:
        """The policy's own interpreter cannot refuse a sound, so the two must agree. Only its concept steers."""
        if not (self._concepts and match.sound and self._concepts.knows(match.sound)):
            return match
        heard = self._concepts.interpret(utterance.clip)
        if heard.command not in (None, match.sound.command):
            return replace(match, sound=None)
        return replace(match, concept=heard.concept)

    def _spot_stop(self, encoding: Encoding, sentence_s: float = math.inf) -> Spotted | None:
        """Motors hide the `s`, and what is left sounds like "dog" or "up". So over motors, a hint of it is enough.

        The word before can hide it too, so from `sentence_s` on, a clear "top" counts.
        """
        hissy = encoding.hiss_db > _HISSY_DB
        least = min(self.settings.spot_stop_score, self.settings.hissy_stop_score if hissy else 1.0)
        for phonemes, sound in self._stops.items():
            for cut in range(1 + (phonemes[0] in _HISSES and len(phonemes) > 3)):
                score, first, last = spot(encoding.frames, phonemes[cut:])
                if score >= least and (hissy or not cut or (score >= _CLEAR_SCORE and first * FRAME_S > sentence_s)):
                    return Spotted(sound, score, first * FRAME_S, (last + 1) * FRAME_S)
        return None

    def _unspoken_scores(self, utterance: Utterance) -> Array:
        """Unless it is `stop`, a sound with a low threshold must not take what is more like another."""
        scores = np.zeros(len(self.vocabulary))
        if self._unspoken:
            vector = self.models.sound_space.vector(utterance)
            alike, thresholds = np.array([(likeness(vector, each), least) for each, least in self._unspoken.values()]).T
            raised = np.maximum(thresholds, thresholds[alike.argmax()]) + (alike.max() - alike)
            thresholds = np.where(self._is_stop[list(self._unspoken)], thresholds, raised)
            scores[list(self._unspoken)] = 1 / (1 + np.exp((thresholds - alike) / _LIKENESS_SCALE))
        return scores

    def _everyday_sounds(self) -> dict[str, KnownSound]:
        """Every sound that the event model can name, with the vocabulary's command for it."""
        labels = self.models.events.labels if self.models.events else ()
        sounds = {label: KnownSound(label, (), None) for label in labels}
        by_plain_name = {sound_name(label): label for label in labels}
        for sound in self.vocabulary:
            if not (sound.phrases or sound.recordings):
                if (label := by_plain_name.get(sound_name(sound.label))) is None:
                    raise SoundrobotError(
                        f"'{sound.label}' has no words and no recordings. Write `words: [{sound.label}]`, or name "
                        f"an everyday sound: {', '.join(labels) or 'none, as `recognizer.events.enabled` is false'}."
                    )
                sounds[label] = sound
        return sounds
