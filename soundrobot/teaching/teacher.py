"""Teaches a vocabulary. Nothing is written until all of it has been learnt."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from soundrobot.core import paths
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.outputs import write_whole
from soundrobot.core.progress import progress
from soundrobot.graph.processes.checks import check_writable
from soundrobot.recognition.known_sounds import KnownSound, Vocabulary, parse_vocabulary, plain
from soundrobot.recognition.recognizer import Models, Recognizer, RecognizerSettings
from soundrobot.recognition.speech.encoder import Encoder
from soundrobot.recognition.speech.grammar.grammar import Grammar
from soundrobot.recognition.taught import SUFFIX, Recorded, StoredUtterance, Taught
from soundrobot.recognition.vocabulary import (
    fingerprints,
    read_written,
    recording_files,
    recording_places,
    taught_vocabulary,
)
from soundrobot.teaching.forecast import Forecast, forecast
from soundrobot.teaching.objects import ObjectForecast, ObjectLesson, teach_objects
from soundrobot.teaching.recordings import read_utterances
from soundrobot.teaching.synthesizers import spell
from soundrobot.vision.photos import as_jpeg


@dataclass(frozen=True)
class Lesson:
    path: Path | None  # None for a shipped vocabulary, which needs no file
    forecasts: list[Forecast]
    only_stored: dict[str, int]  # For each sound, how many of its takes have no file here
    objects: list[ObjectForecast]
    cutouts: Path | None


def teach(
    name: str | Path,
    settings: RecognizerSettings,
    forget: Collection[str] = (),
    finder_model: str = "finder",
    spoken: Collection[str] | None = None,
) -> Lesson:
    """With `spoken`, only those sounds are tried in synthetic voices, which is the slow part."""
    recognizer, taught, path, objects = learn_vocabulary(name, settings, forget, finder_model)
    forecasts = forecast(recognizer, spoken)
    if path is None:
        return Lesson(None, forecasts, {}, [], None)
    if path.exists() and _earlier(path) is None:
        # It cannot be read here, but may be the only copy of some takes.
        write_whole(path.with_suffix(f"{SUFFIX}.unreadable"), path.read_bytes())
    cutouts = None
    if objects.sheet is not None:
        cutouts = path.with_suffix(".cutouts.jpg")
        write_whole(cutouts, as_jpeg(objects.sheet))
    taught.write(path)
    counts = {sound.label: len(_takes_with_no_file(sound, path)) for sound in taught_vocabulary(taught, path)}
    return Lesson(
        path, forecasts, {label: count for label, count in counts.items() if count}, objects.forecasts, cutouts
    )


def learn_vocabulary(
    name: str | Path, settings: RecognizerSettings, forget: Collection[str] = (), finder_model: str = "finder"
) -> tuple[Recognizer, Taught, Path | None, ObjectLesson]:
    """Also gives the file to keep the result in. Only what is in `forget` may lose stored takes or photographs."""
    if str(name).lower().endswith(SUFFIX):
        raise SoundrobotError(f"{name} is taught already. To change it, teach the YAML file that it was made from.")
    values, source = read_written(name)
    source = Path(source)
    path = None if source.parent == paths.shipped_root() / "config" / "vocabularies" else source.with_suffix(SUFFIX)
    if path:
        check_writable(path)
    vocabulary = parse_vocabulary(values, source)
    with_recordings = [sound for sound in vocabulary if sound.recordings]
    earlier = _earlier(source.with_suffix(SUFFIX))
    forgotten = set(map(plain, forget))
    if unknown := forgotten - _names(vocabulary) - _names(earlier):
        raise SoundrobotError(
            f"There is no sound or object '{min(unknown)}' to forget in {source.with_suffix(SUFFIX)}."
        )
    kept = _takes_to_keep(with_recordings, list(earlier or ()), source.with_suffix(SUFFIX), forgotten)
    objects = teach_objects(vocabulary, source, earlier, forgotten, finder_model)
    models = Models(settings)
    taught = Taught(
        vocabulary=values,
        spellings=spellings_of(vocabulary, models.encoder),
        recorded={
            sound.label: _recorded(sound, source, kept.get(sound.label), models)
            for sound in progress(with_recordings, "Learning")
        },
        objects=objects.stored,
    )
    return Recognizer(taught_vocabulary(taught, source), settings, models), taught, path, objects


def _names(vocabulary: Vocabulary | None) -> set[str]:
    return {*(plain(sound.label) for sound in vocabulary), *vocabulary.objects} if vocabulary else set()


def spellings_of(vocabulary: Vocabulary, encoder: Encoder) -> dict[str, str]:
    words = Grammar(vocabulary).typed_words
    return {word: phonemes for word in sorted(words - encoder.lexicon.keys()) if (phonemes := spell(word))}


def _recorded(sound: KnownSound, source: Path, kept: Recorded | None, models: Models) -> Recorded:
    known = kept.fingerprints if kept else ()
    stored = list(kept.utterances) if kept else []
    files = [file for file in recording_files(sound, source) if fingerprints([file])[0] not in known]
    if kept and not files:
        return kept.model_copy(update={"learnt": models.learnt(kept)})
    faults = (
        [] if kept else [f"There is no file {each}." for each in recording_places(sound, source) if not each.exists()]
    )
    for number, file in enumerate(files, len(known) + 1):
        try:
            stored += [StoredUtterance.of(f"{number}: {file.name}", each) for each in read_utterances(file)]
        except SoundrobotError as error:
            faults.append(str(error))
    if faults or not stored:
        raise SoundrobotError("\n".join(faults) or f"There is no audio in {recording_places(sound, source)[0]}.")
    learnt = models.learner.learn(models.learner.examine(stored))
    return Recorded(fingerprints=tuple(sorted(known + fingerprints(files))), utterances=tuple(stored), learnt=learnt)


def _takes_to_keep(
    sounds: list[KnownSound], earlier: list[KnownSound], path: Path, forgotten: set[str]
) -> dict[str, Recorded]:
    """By their sounds' present names: the stored takes that could not be learnt again from files on this machine."""
    here = {each for sound in sounds for each in fingerprints(recording_files(sound, path))}
    kept: dict[str, Recorded] = {}
    for old in earlier:
        heirs = [sound for sound in sounds if sound.recordings == old.recordings and sound.label not in kept]
        heirs = heirs or [sound for sound in sounds if plain(sound.label) == plain(old.label)]
        lost = _takes_with_no_file(old, path) - here
        if not (old.recorded and lost) or forgotten & {plain(sound.label) for sound in [old, *heirs]}:
            continue
        if not heirs or kept.get(heirs[0].label, old.recorded) != old.recorded:
            raise SoundrobotError(
                f"{path} holds the only copy here of {len(lost)} takes of '{old.label}', which the vocabulary no "
                f"longer lists. List them again, or drop them with `--forget '{old.label}'`."
            )
        kept |= dict.fromkeys((heir.label for heir in heirs), old.recorded)
    return kept


def _takes_with_no_file(sound: KnownSound, path: Path) -> set[str]:
    stored = sound.recorded.fingerprints if sound.recorded else ()
    return set(stored) - set(fingerprints(recording_files(sound, path)))


def _earlier(path: Path) -> Vocabulary | None:
    try:
        return taught_vocabulary(Taught.read(path), path)
    except (FileNotFoundError, SoundrobotError):
        return None
