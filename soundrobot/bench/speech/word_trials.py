"""Says clips to one vocabulary, each as a stream of its own, and counts what is heard."""

import itertools
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.bench.bearings.scenes import Word, sound_of_word
from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_scenes import clean
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, mean_of_rates, rate
from soundrobot.teaching.teacher import learn_vocabulary

Condition = Callable[[Array, np.random.Generator], Array]


@dataclass(frozen=True)
class Answer:
    best: str | None  # None if the word was missed, or reported twice
    named: tuple[str, ...]  # At the shipped thresholds


def typed(words: Iterable[str]) -> str:
    """A vocabulary of those words, each with a command of its own."""
    return json.dumps(
        {
            "sounds": {
                word: {"words": [word], "command": "stop" if word == "stop" else f"turn {number}"}
                for number, word in enumerate(words, 1)
            }
        }
    )


def spelt_out(run: Run, values: dict[str, Any]) -> str:
    """That vocabulary as `teach` leaves it, with the words that the lexicon lacks."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "mine.yaml"
        path.write_text(json.dumps(values), encoding="utf-8")
        return json.dumps(learn_vocabulary(path, run.settings.recognizer)[1].values())


class Trials:
    def __init__(self, run: Run, vocabulary: str, condition: Condition = clean) -> None:
        self._condition = condition
        self._rng = run.rng()
        self._settings = run.settings.model_copy(update={"vocabulary": vocabulary})
        self._recognizer = load_recognizer(self._settings)

    def sounds(self, clip: Array, scene: Array | None = None) -> list[Sound]:
        """`scene` is the clip in its condition, if that has been made already."""
        return self.heard_in(self._condition(clip, self._rng) if scene is None else scene)

    def heard_in(self, scene: Array) -> list[Sound]:
        return list(Hearing(self._settings, recognizer=self._recognizer).listen([AudioBlock(scene, 0.0)]))

    def answer(self, clip: Array, scene: Array | None = None) -> Answer:
        sounds = self.sounds(clip, scene)
        sound = sound_of_word(sounds, Word.of(np.pad(clip, (SAMPLE_RATE, 0))))
        best = None if sound is None else sound.nearest[0][0] if sound.nearest else sound.label
        return Answer(best, tuple(each.label for each in sounds if each.label and each.command))

    def answers(self, clips: Mapping[str, list[Path]]) -> dict[str, list[Answer]]:
        return {
            word: [self.answer(read_mono(path)) for path in paths]
            for word, paths in progress(clips.items(), "Listening")
            if paths
        }


def unheard(run: Run, words: Iterable[str], most: int | None) -> dict[str, list[Path]]:
    commands = SpeechCommands(run.data)
    return {word: run.some(commands.held_out(word, run.part), run.count or most) for word in words}


def other_words(run: Run, known: Iterable[str], most: int) -> dict[str, list[Path]]:
    """Every vocabulary has `stop`."""
    return unheard(run, sorted(set(SpeechCommands(run.data).words) - {*known, "stop"}), most)


def as_shipped(word: str, answers: Iterable[Answer]) -> Figure:
    return rate(word, (answer == Answer(word, (word,)) for answer in answers))


def accuracy(name: str, answers: Mapping[str, list[Answer]]) -> Iterator[Figure]:
    """Each is the mean over the words."""
    forced = [rate(word, (answer.best == word for answer in each)) for word, each in answers.items()]
    shipped = [as_shipped(word, each) for word, each in answers.items()]
    yield mean_of_rates(f"{name}, forced choice", forced)
    yield mean_of_rates(f"{name}, as shipped", shipped)
    worst = min(shipped, key=lambda figure: figure.value)
    yield worst.named(f"{name}, the worst word, '{worst.name}'")


def wrong_words(name: str, answers: Mapping[str, list[Answer]]) -> Iterator[Figure]:
    accepted = {word: [bool(answer.named) for answer in each] for word, each in answers.items()}
    rates = [rate(word, outcomes) for word, outcomes in accepted.items()]
    worst = max(rates, key=lambda figure: figure.value)
    yield rate(f"{name}, wrong word accepted", itertools.chain(*accepted.values()))
    yield mean_of_rates(f"{name}, the same with each word counting equally", rates)
    yield worst.named(f"{name}, the worst of them, '{worst.name}'")
