"""Teaches made-up sounds, and plays them back."""

import itertools

import numpy as np
import soundfile
from scenes import RATE, silence, with_noise

from soundrobot.core.records import AudioBlock
from soundrobot.recognition.recognizer import RecognizerSettings
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot.teaching.teacher import teach


def whistle(seed):
    rng = np.random.default_rng(seed)
    time_s = np.arange(round(rng.uniform(0.6, 0.8) * RATE)) / RATE
    pitch_hz = rng.uniform(1400, 1550) + 900 * time_s
    return 0.3 * np.sin(2 * np.pi * np.cumsum(pitch_hz) / RATE) * np.hanning(len(time_s)) ** 0.3


def in_a_room(*sounds):
    parts = [silence(1.5), *itertools.chain(*((sound, silence(2)) for sound in sounds))]
    return with_noise(np.concatenate(parts), 0.002, seed=9)


def save(folder, clips):
    folder.mkdir(exist_ok=True)
    for number, clip in enumerate(clips):
        soundfile.write(folder / f"{number}.wav", with_noise(np.pad(clip, RATE // 2), seed=number), RATE)


def commands(vocabulary, samples):
    sounds = Hearing(StackSettings(vocabulary=str(vocabulary))).listen([AudioBlock(samples[:, None], 0.0)])
    return [str(sound.command) for sound in sounds if sound.command]


def taught(folder, text):
    (folder / "mine.yaml").write_text(text, encoding="utf-8")
    return {each.label: each for each in teach(folder / "mine.yaml", RecognizerSettings()).forecasts}
