"""Names an utterance, or rejects it."""

import itertools
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.recognition.ctc import PhonemeTree, spot
from soundrobot.recognition.encoder import FRAME_S, Encoder
from soundrobot.recognition.phonemes import BLANK
from soundrobot.recognition.vocabulary import KnownSound

_RIVAL_WORDS = 3000
_LONGEST_PHRASE = 28  # Phonemes: about what can be said in an utterance


class RecognizerSettings(Settings):
    encoder: str = "encoder"
    accept_score: float = Field(default=0.5, gt=0, lt=1, description="The least score that names a sound")
    rival_weight: float = Field(
        default=0.005, ge=0, description="How probable another English word is, against one of the vocabulary"
    )
    chance_per_phoneme: float = Field(
        default=0.04, gt=0, lt=1, description="That a sound which is no word fits a phoneme"
    )
    spot_stop_score: float = Field(default=0.5, gt=0, le=1, description="The least score for `stop` inside other sound")


@dataclass(frozen=True)
class Match:
    sound: KnownSound | None
    score: float
    nearest: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Spotted:
    sound: KnownSound
    score: float
    start_s: float
    end_s: float


class Recognizer:
    """Scores the vocabulary's pronunciations against those of common words, so a new word needs only its spelling."""

    def __init__(self, vocabulary: list[KnownSound], settings: RecognizerSettings) -> None:
        self._settings = settings
        self._encoder = Encoder(settings.encoder)
        self._vocabulary = vocabulary
        spoken = _pronunciations(vocabulary, self._encoder)
        self._known = PhonemeTree(list(spoken))
        self._owners = np.array([vocabulary.index(sound) for sound in spoken.values()])
        # Noise fits a short word by chance far more easily than a long one.
        self._chances = np.bincount(self._owners, [settings.chance_per_phoneme ** len(each) for each in spoken])
        self._stops = {phonemes: sound for phonemes, sound in spoken.items() if sound.command == STOP}
        common = dict.fromkeys(itertools.islice(self._encoder.lexicon.values(), _RIVAL_WORDS))
        self._rivals = PhonemeTree([phonemes for phonemes in common if phonemes not in spoken])

    def match(self, clip: Array) -> Match:
        """The score is that of the vocabulary's best sound, even when it is rejected."""
        settings, frames = self._settings, self._encoder.phonemes(clip)
        probabilities = np.bincount(self._owners, self._known.probabilities(frames), len(self._vocabulary))
        nothing_said = frames[:, BLANK].prod()
        total = probabilities.sum() + nothing_said + self._chances[probabilities.argmax()]
        if probabilities.max() / total >= 0.01:
            total += settings.rival_weight * self._rivals.probabilities(frames).sum()
        score = float(probabilities.max() / total)
        best = np.argsort(-probabilities)[:3]
        nearest = tuple(
            (self._vocabulary[index].label, round(float(probabilities[index] / total), 4)) for index in best
        )
        return Match(
            self._vocabulary[probabilities.argmax()] if score >= settings.accept_score else None, score, nearest
        )

    def spot_stop(self, clip: Array) -> Spotted | None:
        """Looks for `stop` anywhere in the clip. Times are from the clip's start."""
        frames = self._encoder.phonemes(clip)
        for phonemes, sound in self._stops.items():
            score, first, last = spot(frames, phonemes)
            if score >= self._settings.spot_stop_score:
                return Spotted(sound, score, first * FRAME_S, (last + 1) * FRAME_S)
        return None


def _pronunciations(vocabulary: list[KnownSound], encoder: Encoder) -> dict[str, KnownSound]:
    spoken: dict[str, KnownSound] = {}
    for sound in vocabulary:
        for phrase in sound.phrases:
            phonemes = encoder.pronounce(phrase)
            if len(phonemes) > _LONGEST_PHRASE:
                raise SoundrobotError(f"'{phrase}' is too long for a command. Keep it to about five words.")
            if spoken.setdefault(phonemes, sound) is not sound:
                raise SoundrobotError(
                    f"'{spoken[phonemes].label}' and '{sound.label}' sound the same. Change one of them."
                )
    return spoken
