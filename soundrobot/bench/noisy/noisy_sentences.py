"""A real wake word and then a real sentence, over another talker. And the synthetic robot sentences."""

import itertools
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import loud_span, rms
from soundrobot.bench.noisy.noisy_words import Ears, level_name
from soundrobot.bench.noisy.scenes import NoisyRooms, both_arrays
from soundrobot.bench.run import Run
from soundrobot.bench.speech.sentences import coffee_orders, numbers, robot_sentences
from soundrobot.bench.speech.word_trials import spelt_out
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound
from soundrobot.core.types import Array, samples_in
from soundrobot.datasets import picovoice
from soundrobot.datasets.speech_corpora import Transcribed, an4
from soundrobot.scoring.figures import Figure, rate

_TRIALS = 60
_MARGIN_SAMPLES = samples_in(0.1)
_PAUSES_S = (0.0, 0.4)  # Besides the margins


@dataclass(frozen=True)
class Call:
    clip: Array
    ears: Ears
    is_right: Callable[[list[Sound]], bool]


def measure(run: Run) -> Iterator[Figure]:
    real = real_calls(run)
    synthetic = _synthetic_calls(run)
    head, four = both_arrays(run)
    for rooms in (head, four):
        for below_db in (10, 0):
            name = f"{rooms.name}, over a talker {level_name(below_db)}"
            yield rate(f"{name}, wake word and sentence", outcomes(rooms, real, below_db))
        name = f"{rooms.name}, over a talker 10 dB down"
        yield rate(f"{name}, synthetic robot sentences", outcomes(rooms, synthetic, 10))
    yield rate("One microphone, over a talker 20 dB down, wake word and sentence", outcomes(head, real, 20, mono=True))


def outcomes(rooms: NoisyRooms, calls: list[Call], below_db: float, mono: bool = False) -> Iterator[bool]:
    for trial, call in enumerate(progress(calls, rooms.name)):
        samples = rooms.scene(call.clip, "a talker", below_db, trial).samples
        yield call.is_right(
            call.ears.commands(samples[:, :1], None) if mono else call.ears.commands(samples, rooms.array)
        )


def real_calls(run: Run) -> list[Call]:
    """Coffee orders and AN4's numbers by turns, each after one of the six wake words. Neither counts without it."""
    count = run.count or _TRIALS
    by_word = picovoice.wake_words(run.data, run.part)
    wakes = run.some(list(itertools.chain(*by_word.values())), count)
    coffee = _woken_ears(run, picovoice.coffee_vocabulary(run.data), list(by_word))
    keypad = _woken_ears(run, json.loads(numbers.VOCABULARY), list(by_word))
    orders = [
        (order.path, coffee, partial(coffee_orders.is_right, order=order))
        for order in run.some(picovoice.coffee_orders(run.data, run.part), None)
    ]
    entries = [
        (each.path, keypad, partial(_is_that_number, said=each, wake_words=list(by_word)))
        for each in run.some(an4(run.data, run.part), None)
        if numbers.is_number(each)
    ]
    sentences = itertools.chain.from_iterable(zip(orders, itertools.cycle(entries)))
    rng = run.rng()
    calls = []
    for wake, (path, ears, is_right) in zip(wakes, sentences, strict=False):
        pause = np.zeros(samples_in(rng.uniform(*_PAUSES_S)))
        clip = np.concatenate([_trimmed(read_mono(wake)), pause, _trimmed(read_mono(path))])
        calls.append(Call(clip, ears, is_right))
    return calls


def _synthetic_calls(run: Run) -> list[Call]:
    ears = Ears(run, "default")
    meant = (each for each in robot_sentences.spoken_sentences(replace(run, count=None)) if each.commands)
    return [
        Call(each.clip, ears, partial(_gives_its_commands, sentence=each))
        for each in itertools.islice(meant, run.count or _TRIALS)
    ]


def _gives_its_commands(sounds: list[Sound], sentence: robot_sentences.RobotSentence) -> bool:
    return robot_sentences.obeyed(sounds, sentence.text) == sentence.commands


def _is_that_number(sounds: list[Sound], said: Transcribed, wake_words: list[str]) -> bool:
    """The text of a sentence that was said in one breath begins with the wake word."""
    wake = re.compile("|".join(wake_words))
    return numbers.is_right([replace(sound, text=wake.sub("", sound.text or "")) for sound in sounds], said)


def _woken_ears(run: Run, vocabulary: dict[str, Any], wake_words: list[str]) -> Ears:
    sounds = {**vocabulary["sounds"], "robot": {"words": wake_words}}
    return Ears(run, spelt_out(run, {**vocabulary, "sounds": sounds, "wake_word": "robot"}))


def _trimmed(clip: Array) -> Array:
    """At one level, as if one person said both."""
    span = loud_span(clip)
    trimmed: Array = clip[max(0, span.start - _MARGIN_SAMPLES) : span.stop + _MARGIN_SAMPLES] / rms(clip[span])
    return trimmed
