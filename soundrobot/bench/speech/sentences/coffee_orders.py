"""Picovoice's speech-to-intent benchmark, with its grammar typed as a vocabulary."""

from collections.abc import Iterator

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.bench.run import Run
from soundrobot.bench.speech.word_scenes import excerpt, tuning_noise
from soundrobot.bench.speech.word_trials import Trials, spelt_out
from soundrobot.core.progress import progress
from soundrobot.core.records import Sound
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets import picovoice
from soundrobot.scoring.figures import Figure, rate

LEVELS_DB = (24, 12, 6)
_FRAME = 2048


def measure(run: Run) -> Iterator[Figure]:
    trials = Trials(run, spelt_out(run, picovoice.coffee_vocabulary(run.data)))
    for snr_db in LEVELS_DB:
        outcomes = (is_right(trials.heard_in(scene), order) for order, scene in in_the_kitchen(run, snr_db))
        yield rate(f"Coffee orders at {snr_db} dB", outcomes)


def in_the_kitchen(run: Run, snr_db: float) -> Iterator[tuple[picovoice.Order, Array]]:
    """As Picovoice mixes them: the ratio is between the loudest frames of the order and of the noise."""
    kitchen = (
        tuning_noise(run.data, talkers=0) if run.part == "tuning" else read_mono(picovoice.kitchen_noise(run.data))
    )
    rng = run.rng()
    for order in progress(run.some(picovoice.coffee_orders(run.data, run.part), run.count), f"At {snr_db} dB"):
        speech = np.pad(read_mono(order.path), SAMPLE_RATE)
        noise = excerpt(kitchen, len(speech), rng)
        gain = np.sqrt(_loudest_frame(speech) / _loudest_frame(noise) / 10 ** (snr_db / 10))
        yield order, np.asarray(speech + gain * noise, np.float32)[:, None]


def is_right(sounds: list[Sound], order: picovoice.Order) -> bool:
    return [(sound.slots, sound.then) for sound in sounds if sound.command] == [(order.slots, ())]


def _loudest_frame(samples: Array) -> float:
    return float(np.square(samples[: len(samples) // _FRAME * _FRAME]).reshape(-1, _FRAME).sum(axis=1).max())
