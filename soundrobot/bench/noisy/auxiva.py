"""Beside pyroomacoustics' AuxIVA, which has the whole recording, with soundrobot's recognizer on each output."""

import time
from collections.abc import Iterator

import numpy as np
import pyroomacoustics
from scipy.signal import istft, stft

from soundrobot.bench.bearings.scenes import word_in
from soundrobot.bench.noisy.noisy_words import Ears, is_right, said
from soundrobot.bench.noisy.scenes import both_arrays
from soundrobot.bench.run import Run
from soundrobot.bench.speech.recorded_words import RECORDED
from soundrobot.bench.speech.word_trials import typed
from soundrobot.core.progress import progress
from soundrobot.core.types import Array
from soundrobot.scoring.figures import Figure, rate

_WINDOW = 2048
_ITERATIONS = 30
_MODEL = "gauss"


def measure(run: Run) -> Iterator[Figure]:
    """Bare words, over a talker as loud. The peer is right if either of its outputs is, which no robot could know."""
    ears = Ears(run, typed(RECORDED))
    words = said(run, RECORDED)
    for rooms in both_arrays(run):
        scenes = [
            (word, rooms.scene(clip, "a talker", 0, trial, loud=word_in(clip, 25)).samples)
            for trial, (word, clip) in enumerate(words)
        ]
        began_s = time.process_time()
        ours = [is_right(ears.commands(samples, rooms.array), word) for word, samples in progress(scenes, "soundrobot")]
        between_s = time.process_time()
        theirs = [
            word
            in [sounds[0].label for output in separated(samples) if len(sounds := ears.commands(output, None)) == 1]
            for word, samples in progress(scenes, "AuxIVA")
        ]
        ratio = (between_s - began_s) / (time.process_time() - between_s)
        yield rate(f"{rooms.name}, soundrobot", ours)
        yield rate(f"{rooms.name}, AuxIVA", theirs)
        yield Figure(f"{rooms.name}, soundrobot's CPU time against AuxIVA's", round(ratio, 2), " times", len(scenes))


def separated(samples: Array) -> list[Array]:
    spectra = stft(samples.T, nperseg=_WINDOW, noverlap=3 * _WINDOW // 4)[2].T
    outputs = pyroomacoustics.bss.auxiva(spectra.astype(complex), n_src=2, n_iter=_ITERATIONS, model=_MODEL)
    signals = istft(outputs.T, nperseg=_WINDOW, noverlap=3 * _WINDOW // 4)[1]
    return [np.asarray(signal[:, None], np.float32) for signal in signals]
