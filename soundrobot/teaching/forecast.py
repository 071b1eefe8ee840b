"""How well each sound will do, from examples that did not teach it."""

import difflib
import itertools
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.core.types import samples_in
from soundrobot.recognition.known_sounds import KnownSound, words_in
from soundrobot.recognition.learning import Example
from soundrobot.recognition.listener import Hypothesis
from soundrobot.recognition.recognizer import Recognizer
from soundrobot.recognition.speech.grammar.grammar import recorded_word
from soundrobot.recognition.speech.grammar.meanings import Meaning
from soundrobot.recognition.speech.phonemes import one_edit_apart, to_ipa
from soundrobot.recognition.utterance import CONTEXT_S
from soundrobot.teaching import synthesizers

_FOLDS = 5
_VOICES = 8
_SENTENCES = 4
_NEARLY_TAKEN = 0.2
_SAID_ALIKE = 0.7


@dataclass
class Forecast:
    label: str
    heard_as: str  # words, speech, sound or everyday
    tried: int = 0
    right: int = 0
    synthetic: int = 0  # How many of the tries were in synthetic voices, and how many of those were right
    synthetic_right: int = 0
    takes: int = 0
    missed: list[str] = field(default_factory=list)  # The recordings that the others did not explain
    strays: list[str] = field(default_factory=list)  # Recordings of a sound that do not agree with the others
    in_pieces: list[str] = field(default_factory=list)  # Recordings of speech whose every piece counts by itself
    mispronounced: list[str] = field(default_factory=list)  # What the synthesizer says otherwise, and did not try
    guessed: dict[str, str] = field(default_factory=dict)  # In IPA, what the lexicon did not give
    too_like: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Try:
    sound: KnownSound
    meant: Meaning
    heard: Hypothesis
    recording: str = ""  # Empty for a synthetic voice


def forecast(recognizer: Recognizer, spoken: Collection[str] | None = None) -> list[Forecast]:
    """A recording is tried on what the others teach, and typed words in synthetic voices: all, or those `spoken`."""
    _refuse_unsafe_motions(recognizer)
    sounds = {sound.label: sound for sound in recognizer.vocabulary}
    forecasts = {label: _what_is_known(sound, recognizer) for label, sound in sounds.items()}
    confusions: Counter[tuple[str, str]] = Counter()
    for each in itertools.chain(_held_back(recognizer), _synthetic(recognizer, forecasts, spoken)):
        right = each.heard.meaning is not None and each.heard.meaning.gist == each.meant.gist
        own = forecasts[each.sound.label]
        own.tried += 1
        own.right += right
        own.synthetic += not each.recording
        own.synthetic_right += right and not each.recording
        own.missed += [each.recording] if each.recording and not right else []
        confusions.update((own.label, label) for label, score in each.heard.nearest if score >= _NEARLY_TAKEN)
    confused = [pair for pair, count in confusions.items() if count >= _NEARLY_TAKEN * forecasts[pair[0]].tried]
    for pair in sorted({*confused, *_one_sound_apart(recognizer)}):
        for one, other in () if _mean_the_same(*(sounds[label] for label in pair)) else (pair, pair[::-1]):
            if other not in forecasts[one].too_like:
                forecasts[one].too_like.append(other)
    return list(forecasts.values())


def _refuse_unsafe_motions(recognizer: Recognizer) -> None:
    for sound, learnt in recognizer.taught_sounds.learnt:
        if sound.moves and learnt.weakness:
            raise SoundrobotError(
                f"'{sound.label}' cannot give `{sound.command_form}`: {learnt.weakness}. "
                "Record a longer sound or a tune, or give it a command that moves nothing."
            )


def _what_is_known(sound: KnownSound, recognizer: Recognizer) -> Forecast:
    spellings = recognizer.vocabulary.spellings
    guessed = {
        word: to_ipa(spellings[word])
        for word in sorted(recognizer.decoder.grammar.words[sound.label] & spellings.keys())
    }
    if sound.recorded is None:
        return Forecast(sound.label, "words" if sound.is_typed else "everyday", guessed=guessed)
    pieces = Counter(each.recording for each in sound.recorded.utterances)
    known = Forecast(sound.label, "sound", takes=len(pieces), guessed=guessed)
    known.strays = [_file_name(recording) for recording in sound.recorded.learnt.strays]
    if learnt := sound.recorded.learnt.pronunciations:
        known.heard_as = "speech"
        known.guessed["the recordings"] = to_ipa(learnt[0])
        known.in_pieces = [_file_name(recording) for recording, count in pieces.items() if count > 1]
    return known


def _mean_the_same(one: KnownSound, other: KnownSound) -> bool:
    return Meaning.of(one).gist == Meaning.of(other).gist


def _file_name(recording: str) -> str:
    return recording.partition(": ")[2]


def _held_back(recognizer: Recognizer) -> Iterator[_Try]:
    """Each fold leaves some recordings of every sound out."""
    vocabulary = recognizer.vocabulary
    recorded = {sound: sound.recorded for sound in vocabulary if sound.recorded}
    examples = {sound: recognizer.models.learner.examine(each.utterances) for sound, each in recorded.items()}
    for fold in progress(range(_FOLDS if examples else 0), "Trying recordings"):
        held = {sound: _recordings_of(fold, each) for sound, each in examples.items()}
        fewer = tuple(
            _without(sound, [each for each in examples[sound] if each.recording not in held[sound]], recognizer)
            if held.get(sound)
            else sound
            for sound in vocabulary
        )
        trial = Recognizer(replace(vocabulary, sounds=fewer), recognizer.settings, recognizer.models)
        for sound, recordings in held.items():
            for recording in recordings:
                strongest = next(each for each in recorded[sound].utterances if each.recording == recording)
                yield _Try(sound, Meaning.of(sound), trial.match(strongest.utterance()), _file_name(recording))


def _recordings_of(fold: int, examples: list[Example]) -> list[str]:
    recordings = list(dict.fromkeys(example.recording for example in examples))
    return recordings[fold::_FOLDS] if len(recordings) > 1 else []


def _without(sound: KnownSound, rest: list[Example], recognizer: Recognizer) -> KnownSound:
    assert sound.recorded is not None
    return replace(sound, recorded=sound.recorded.model_copy(update={"learnt": recognizer.models.learner.learn(rest)}))


def _synthetic(
    recognizer: Recognizer, forecasts: dict[str, Forecast], spoken: Collection[str] | None
) -> Iterator[_Try]:
    decoder = recognizer.decoder
    sounds = [sound for sound in recognizer.vocabulary if spoken is None or sound.label in spoken]
    for sound in progress(sounds if synthesizers.can_speak() else (), "Trying typed words"):
        texts = decoder.grammar.examples(sound, len(sound.phrases) + _SENTENCES)
        for text in texts:
            if wrong := [word for word in words_in(text) if not _is_said_as_expected(word, recognizer)]:
                forecasts[sound.label].mispronounced = sorted({*forecasts[sound.label].mispronounced, *wrong})
                continue
            meant = decoder.grammar.understand(text) or Meaning.of(sound)
            for clip in itertools.islice(synthesizers.spoken(text), max(2, _VOICES // len(texts))):
                encoding = recognizer.models.encoder.encode(np.pad(clip, samples_in(CONTEXT_S)))
                yield _Try(sound, meant, decoder.decode(encoding.frames, encoding.embedding))


def _is_said_as_expected(word: str, recognizer: Recognizer) -> bool:
    """Two dictionaries often differ in a vowel, and people differ as much."""
    expected = recognizer.decoder.pronunciations.of_phrase(word)
    said = synthesizers.phonemes_spoken(word)
    return one_edit_apart(expected, said) or difflib.SequenceMatcher(None, expected, said).ratio() >= _SAID_ALIKE


def _one_sound_apart(recognizer: Recognizer) -> Iterator[tuple[str, str]]:
    """Synthetic voices keep "tree" and "three" apart. People do not."""
    pronunciations = recognizer.decoder.pronunciations
    main = [
        (sound.label, pronunciations.of_phrase(phrase)) for sound in recognizer.vocabulary for phrase in sound.phrases
    ]
    for sound in recognizer.vocabulary:
        main += [(sound.label, best) for best in pronunciations.of(recorded_word(sound))[:1]] if sound.recorded else []
    for (one, first), (other, second) in itertools.combinations(main, 2):
        if first == second or one_edit_apart(first, second):
            yield one, other
