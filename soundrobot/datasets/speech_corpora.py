"""Running speech from several public sets, each split by speaker or language into training, tuning and test."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from soundrobot.audio.files import audio_in
from soundrobot.core.errors import SoundrobotError

HeldOut = Literal["tuning", "test"]
Part = Literal["training", HeldOut]
_TUNING_SPEAKERS = 12
# Of every second language, these train, as their spelling gives their sounds. The rest of that half tunes.
_TRAINING_LANGUAGES = ("ca", "cs", "cy", "en", "es", "eu", "fi", "hu", "id", "lv", "mt", "pl", "ro", "sl", "tr")


@dataclass(frozen=True)
class Transcribed:
    path: Path
    text: str
    language: str = "en"


def an4(data: Path, part: Part) -> list[Transcribed]:
    """Numbers, spelling and dates (Carnegie Mellon University). A letter that is spelt out stays a capital."""
    folder = data / "an4"
    files = {path.stem: path for path in audio_in(folder)}
    listed = _lines(folder / "etc" / f"an4_{'test' if part == 'test' else 'train'}.transcription")
    by_speaker: dict[str, list[Transcribed]] = {}
    for line in listed:
        *words, name = re.sub(r"</?s>|[()]", " ", line).split()
        text = " ".join(word if len(word) == 1 else word.lower() for word in words)
        # The first letter is the speaker's sex, which must not decide the split.
        by_speaker.setdefault(name.split("-")[1][1:], []).append(Transcribed(files[name], text))
    return _of_part(by_speaker, part)


def speechocean(data: Path, part: Part) -> list[Transcribed]:
    """English with Mandarin accents, half of it from children (Zhang et al.)."""
    folder = data / "speechocean762"
    lists = folder / ("test" if part == "test" else "train")
    files = dict(line.split() for line in _lines(lists / "wav.scp"))
    by_speaker: dict[str, list[Transcribed]] = {}
    for line in _lines(lists / "text"):
        name, text = line.split(maxsplit=1)
        path = folder / files[name]
        # Speakers are numbered by age, so the last digits decide the split.
        by_speaker.setdefault(path.parent.name[::-1], []).append(Transcribed(path, text.lower()))
    return _of_part(by_speaker, part)


def common_voice(data: Path, part: Part) -> list[Transcribed]:
    """Sentences in many languages (Mozilla). Every second language, by name, is for testing."""
    folder = data / "common_voice"
    languages = sorted(table.parent.name for table in folder.glob("*/validated.tsv"))
    if not languages:
        raise SoundrobotError(f"Common Voice is not in {data}: there is no {folder}/LANGUAGE/validated.tsv.")
    chosen = {
        "training": [language for language in languages[::2] if language in _TRAINING_LANGUAGES],
        "tuning": [language for language in languages[::2] if language not in _TRAINING_LANGUAGES],
        "test": languages[1::2],
    }[part]
    listed = [
        Transcribed(folder / language / "clips" / row["path"], row["sentence"], language)
        for language in chosen
        for row in csv.DictReader(_lines(folder / language / "validated.tsv"), delimiter="\t", quoting=csv.QUOTE_NONE)
    ]
    return [each for each in listed if each.path.exists()]


def more_readers(data: Path, part: Literal["training", "tuning"]) -> list[Path]:
    """A little of each of many LibriSpeech speakers, as Resemblyzer gathered them. They have no transcripts."""
    subset = "train-clean-100" if part == "training" else "test-other"
    return audio_in(data / "resemblyzer" / "audio_data" / f"librispeech_{subset}")


def _of_part(by_speaker: dict[str, list[Transcribed]], part: Part) -> list[Transcribed]:
    speakers = sorted(by_speaker)
    chosen = {"training": speakers[:-_TUNING_SPEAKERS], "tuning": speakers[-_TUNING_SPEAKERS:], "test": speakers}[part]
    return [each for speaker in chosen for each in by_speaker[speaker]]


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8").strip().split("\n")
    except OSError as error:
        raise SoundrobotError(f"A set of speech is missing from the data folder: cannot read {path}.") from error
