"""How well each sound will do, from examples that did not teach it."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from soundrobot.core.progress import progress
from soundrobot.recognition.learning import Example
from soundrobot.recognition.recognizer import Match, Recognizer
from soundrobot.recognition.speech.phonemes import one_edit_apart
from soundrobot.recognition.vocabulary import KnownSound
from soundrobot.teaching import synthesizers
from soundrobot.teaching.recordings import utterances_in

_FOLDS, _VOICES = 5, 8
_NEARLY_TAKEN = 0.2


@dataclass
class Forecast:
    label: str
    heard_as: str  # words, speech, sound or everyday
    tried: int = 0
    right: int = 0
    missed: list[str] = field(default_factory=list)  # The recordings that the others did not explain
    too_like: list[str] = field(default_factory=list)


def forecast(recognizer: Recognizer) -> list[Forecast]:
    """A recording is tried on what the others teach, and a typed word in synthetic voices."""
    vocabulary = recognizer.vocabulary
    forecasts = [Forecast(sound.label, _heard_as(sound)) for sound in vocabulary]
    numbers = {sound.label: number for number, sound in enumerate(vocabulary)}
    confusions: Counter[tuple[int, int]] = Counter()
    for number, recording, match in itertools.chain(_held_back(recognizer), _synthetic(recognizer)):
        right = match.sound is not None and _mean_the_same(match.sound, vocabulary[number])
        forecasts[number].tried += 1
        forecasts[number].right += right
        forecasts[number].missed += [recording] if recording and not right else []
        confusions.update((number, numbers[label]) for label, score in match.nearest if score >= _NEARLY_TAKEN)
    confused = [pair for pair, count in confusions.items() if count >= _NEARLY_TAKEN * forecasts[pair[0]].tried]
    for pair in sorted({*confused, *_one_sound_apart(recognizer)}):
        for one, other in () if _mean_the_same(*(vocabulary[each] for each in pair)) else (pair, pair[::-1]):
            if vocabulary[other].label not in forecasts[one].too_like:
                forecasts[one].too_like.append(vocabulary[other].label)
    return forecasts


def _heard_as(sound: KnownSound) -> str:
    if sound.recorded:
        return "speech" if sound.recorded.learnt.pronunciations else "sound"
    return "words" if sound.phrases else "everyday"


def _mean_the_same(one: KnownSound, other: KnownSound) -> bool:
    return one.label == other.label or (one.command is not None and one.command == other.command)


def _held_back(recognizer: Recognizer) -> Iterator[tuple[int, str, Match]]:
    """Each fold leaves some recordings of every sound out."""
    recorded = {number: sound.recorded for number, sound in enumerate(recognizer.vocabulary) if sound.recorded}
    examples = {number: recognizer.models.learner.examine(each.utterances) for number, each in recorded.items()}
    for fold in progress(range(_FOLDS if examples else 0), "Trying recordings"):
        held = {number: _recordings_of(fold, each) for number, each in examples.items()}
        fewer = [
            _without(sound, [each for each in examples[number] if each.recording not in held[number]], recognizer)
            if held.get(number)
            else sound
            for number, sound in enumerate(recognizer.vocabulary)
        ]
        trial = Recognizer(fewer, recognizer.settings, recognizer.models)
        for number, recordings in held.items():
            for recording in recordings:
                strongest = next(each for each in recorded[number].utterances if each.recording == recording)
                yield number, recording.partition(": ")[2], trial.match(strongest.utterance())


def _recordings_of(fold: int, examples: list[Example]) -> list[str]:
    recordings = list(dict.fromkeys(example.recording for example in examples))
    return recordings[fold::_FOLDS] if len(recordings) > 1 else []


def _without(sound: KnownSound, rest: list[Example], recognizer: Recognizer) -> KnownSound:
    assert sound.recorded is not None
    return replace(sound, recorded=sound.recorded.model_copy(update={"learnt": recognizer.models.learner.learn(rest)}))


def _synthetic(recognizer: Recognizer) -> Iterator[tuple[int, str, Match]]:
    vocabulary = recognizer.vocabulary if synthesizers.can_speak() else []
    for number, sound in enumerate(progress(vocabulary, "Trying typed words")):
        for phrase in sound.phrases:
            for clip in itertools.islice(synthesizers.spoken(phrase), max(2, _VOICES // len(sound.phrases))):
                yield number, "", recognizer.match(utterances_in(clip[:, None])[0])


def _one_sound_apart(recognizer: Recognizer) -> Iterator[tuple[int, int]]:
    """Synthetic voices keep "tree" and "three" apart. People do not."""
    main = [
        each
        for each in recognizer.words.pronunciations
        if not each.woken and (not each.learnt or each.phonemes == each.learnt.pronunciations[0])
    ]
    for one, other in itertools.combinations(main, 2):
        if one.phonemes == other.phonemes or one_edit_apart(one.phonemes, other.phonemes):
            yield one.sound, other.sound
