"""Isolated words from speech synthesizers, kept on disk so that a killed run carries on."""

from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
import soundfile
import wordfreq

from soundrobot.audio.levels import loud_span
from soundrobot.core.progress import progress
from soundrobot.core.settings import Settings
from soundrobot.core.types import SAMPLE_RATE
from soundrobot.recognition.speech.phonemes import from_ipa, one_edit_apart
from soundrobot.training.speech.voices import Espeak, Kokoro, Piper, Voices, transcribe

LEXICON_WORDS = 40_000
_WORDS_A_CALL = 6


class SynthesisSettings(Settings):
    kokoro_voices: Path
    clips: dict[str, int]
    focus_words: dict[str, float]
    focus_share: float = 0.25
    neighbour_share: float = 0.2
    common_words: int = 5_000


@cache
def pronounce(word: str) -> str:
    """Alone, the article is read as the letter, so it is given a noun. The letter is a capital."""
    if word == "a":
        return from_ipa(transcribe("a cat"))[:1]
    return from_ipa(transcribe(word))


def common_words(count: int) -> list[str]:
    """English words, the most frequent first."""
    return [word for word in wordfreq.top_n_list("en", count) if word.isascii() and word.replace("'", "").isalpha()]


def synthesize(settings: SynthesisSettings, folder: Path, seed: int, workers: int) -> None:
    """Writes `folder/SYNTHESIZER/WORD/*`."""
    words, shares = _word_shares(settings)
    calls = []
    for name, count in settings.clips.items():
        draws = np.random.default_rng([seed, *name.encode()]).choice(
            words, (count // _WORDS_A_CALL, _WORDS_A_CALL), p=shares
        )
        calls += [(name, number, [str(word) for word in draw]) for number, draw in enumerate(draws)]
    with ProcessPoolExecutor(workers) as pool:
        work = partial(_say, settings.kokoro_voices, folder, seed)
        for _ in progress(pool.map(work, calls), "Synthesizing words", len(calls)):
            pass


def synthetic_clips(folder: Path, synthesizer: str) -> Iterator[tuple[str, Path]]:
    return ((path.parent.name, path) for path in sorted((folder / synthesizer).glob("*/*")))


def _word_shares(settings: SynthesisSettings) -> tuple[list[str], list[float]]:
    """The shipped commands, the words most like them, and common words with a lean to the short and frequent."""
    common = [word for word in common_words(settings.common_words) if len(word) > 1 and 2 <= len(pronounce(word)) <= 9]
    neighbours = {
        word: weight
        for focus, weight in settings.focus_words.items()
        for word in common_words(3 * settings.common_words)
        if len(word) > 2 and one_edit_apart(pronounce(word), pronounce(focus))
    }
    general = {word: (rank + 200) ** -0.5 / max(len(pronounce(word)), 4) for rank, word in enumerate(common)}
    groups = [
        (settings.focus_words, settings.focus_share),
        (neighbours, settings.neighbour_share),
        (general, 1 - settings.focus_share - settings.neighbour_share),
    ]
    words = [word for group, _ in groups for word in group]
    return words, [
        weight / total * share
        for group, share in groups
        for total in [sum(group.values())]
        for weight in group.values()
    ]


@cache
def _voices(name: str, kokoro_voices: Path) -> Voices:
    makers: dict[str, Callable[[], Voices]] = {
        "kokoro": lambda: Kokoro(kokoro_voices),
        "piper": Piper,
        "espeak": Espeak,
    }
    return makers[name]()


def _say(kokoro_voices: Path, folder: Path, seed: int, call: tuple[str, int, list[str]]) -> None:
    name, number, words = call
    # The human recordings went through Opus. Its traces must not tell them from these.
    suffix, options = (".ogg", {"subtype": "OPUS", "compression_level": 0.93}) if number % 2 else (".flac", {})
    targets = [folder / name / word / f"{number}-{place}{suffix}" for place, word in enumerate(words)]
    if targets[-1].exists():
        return
    clips = _voices(name, kokoro_voices).say(words, np.random.default_rng([seed, number]))
    for clip, target in zip(clips, targets, strict=True):
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished = folder / f"{name}-{target.name}"
        soundfile.write(unfinished, 0.7 * clip[loud_span(clip, 45)] / np.abs(clip).max(), SAMPLE_RATE, **options)
        unfinished.replace(target)
