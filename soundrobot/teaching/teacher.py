"""Teaches a vocabulary. Nothing is written until all of it has been learnt."""

from dataclasses import dataclass
from pathlib import Path

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.progress import progress
from soundrobot.graph.checks import check_writable
from soundrobot.recognition.recognizer import Models, Recognizer, RecognizerSettings
from soundrobot.recognition.speech.encoder import Encoder, words_in
from soundrobot.recognition.taught import SUFFIX, Recorded, StoredUtterance, Taught
from soundrobot.recognition.vocabulary import (
    KnownSound,
    fingerprints,
    parse_sounds,
    read_written,
    recording_files,
    recording_places,
    taught_sounds,
)
from soundrobot.teaching.forecast import Forecast, forecast
from soundrobot.teaching.recordings import read_utterances
from soundrobot.teaching.synthesizers import spell


@dataclass(frozen=True)
class Lesson:
    path: Path | None  # None for a shipped vocabulary, which needs no file
    forecasts: list[Forecast]


def teach(name: str | Path, settings: RecognizerSettings) -> Lesson:
    recognizer, taught, path = learn_vocabulary(name, settings)
    lesson = Lesson(path, forecast(recognizer))
    if path:
        taught.write(path)
    return lesson


def learn_vocabulary(name: str | Path, settings: RecognizerSettings) -> tuple[Recognizer, Taught, Path | None]:
    """Also gives the file to keep the result in."""
    if str(name).lower().endswith(SUFFIX):
        raise SoundrobotError(f"{name} is taught already. To change it, teach the YAML file that it was made from.")
    values, source = read_written(name)
    source = Path(source)
    path = None if source.parent == paths.shipped_root() / "config" / "vocabularies" else source.with_suffix(SUFFIX)
    if path:
        check_writable(path)
    sounds, models = parse_sounds(values, source), Models(settings)
    with_recordings = [sound for sound in sounds if sound.recordings]
    taught = Taught(
        vocabulary=values,
        spellings=_spellings(sounds, models.encoder),
        recorded={sound.label: _recorded(sound, source, models) for sound in progress(with_recordings, "Learning")},
    )
    return Recognizer(taught_sounds(taught, source), settings, models), taught, path


def _spellings(sounds: list[KnownSound], encoder: Encoder) -> dict[str, str]:
    words = {word for sound in sounds for phrase in sound.phrases for word in words_in(phrase)}
    return {word: phonemes for word in sorted(words - encoder.lexicon.keys()) if (phonemes := spell(word))}


def _recorded(sound: KnownSound, source: Path, models: Models) -> Recorded:
    # The robot may have only the taught file's copy of the audio.
    if not any(place.exists() for place in recording_places(sound, source)) and (kept := _kept(sound, source)):
        return kept.model_copy(update={"learnt": models.learnt(kept)})
    files = recording_files(sound, source)
    stored, faults = [], []
    for number, file in enumerate(files, 1):
        try:
            stored += [StoredUtterance.of(f"{number}: {file.name}", each) for each in read_utterances(file)]
        except SoundrobotError as error:
            faults.append(str(error))
    if faults:
        raise SoundrobotError("\n".join(faults))
    learnt = models.learner.learn(models.learner.examine(stored))
    return Recorded(fingerprints=fingerprints(files), utterances=tuple(stored), learnt=learnt)


def _kept(sound: KnownSound, source: Path) -> Recorded | None:
    if not source.with_suffix(SUFFIX).exists():
        return None
    earlier = taught_sounds(Taught.read(source.with_suffix(SUFFIX)), source)
    return next((each.recorded for each in earlier if each.recordings == sound.recordings), None)
