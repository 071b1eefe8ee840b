"""Bearing error in the four Surrey rooms, with a sphere for the head, beside pyroomacoustics' methods."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyroomacoustics
from scipy.signal import fftconvolve

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import frame_powers, noise_at, rms
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import surrey
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, rate

_MISSED_DEG = 90.0
_SCENE_SAMPLES = 3 * SAMPLE_RATE
# The peers know no head, so they get the free-field spacing and the band that suit this one.
_PEER_SPACING_M, _PEER_BAND_HZ = 0.24, [300, 4000]


def measure(run: Run) -> Iterator[Figure]:
    commands, array, recognizer = SpeechCommands(run.data), load_array("head"), load_recognizer(run.settings)
    clips = [clip for word in commands.words for clip in commands.unheard(word)]
    rooms = [surrey.responses(run.data, room) for room in surrey.ROOMS]
    noises = [_diffuse_noise(room, run.rng(number)) for number, room in enumerate(rooms)]
    places = run.some([(number, azimuth_deg) for number, room in enumerate(rooms) for azimuth_deg in room], run.count)
    for snr_db in (20, 5):
        errors, rng = defaultdict(list), run.rng()
        for (number, azimuth_deg), path in progress(
            list(zip(places, run.some(clips, len(places)), strict=True)), f"{snr_db} dB"
        ):
            clip = read_mono(path)
            scene = fftconvolve(
                np.pad(clip, (SAMPLE_RATE, 2 * SAMPLE_RATE))[:, None], rooms[number][azimuth_deg], axes=0
            )[:_SCENE_SAMPLES]
            word = _word_in(np.pad(clip, (SAMPLE_RATE, 0)))
            scene += noise_at(np.roll(noises[number], rng.integers(_SCENE_SAMPLES), axis=0), snr_db, rms(scene[word]))
            sounds = Hearing(run.settings, array, recognizer).listen([AudioBlock(scene, 0.0)])
            errors["soundrobot"].append(_error_deg(list(sounds), word, azimuth_deg))
            for peer in ("SRP", "NormMUSIC"):
                errors[peer].append(abs(_peer_deg(peer, scene[word.start - 512 : word.stop + 512]) - azimuth_deg))
        for name, values in errors.items():
            yield Figure(f"{name} at {snr_db} dB, mean error", round(float(np.mean(values)), 2), "°", len(values))
            yield rate(f"{name} at {snr_db} dB, within 5°", (value <= 5 for value in values))
        yield rate(
            f"soundrobot at {snr_db} dB, missed or doubled", (value == _MISSED_DEG for value in errors["soundrobot"])
        )


def _word_in(clip: Array) -> slice:
    """The longest stretch within 25 dB of the peak. Many clips also hold the click of the key that recorded them."""
    powers = frame_powers(clip)
    loud = np.flatnonzero(powers >= powers.max() * 10**-2.5)
    word = max(np.split(loud, np.flatnonzero(np.diff(loud) > 20) + 1), key=len)
    return slice(samples_in(word[0] / 100), samples_in((word[-1] + 1) / 100))


def _error_deg(sounds: list[Sound], word: slice, azimuth_deg: int) -> float:
    during = [
        sound for sound in sounds if sound.start_s < word.stop / SAMPLE_RATE and sound.end_s > word.start / SAMPLE_RATE
    ]
    if len(during) != 1 or during[0].bearing is None:
        return _MISSED_DEG
    return abs(math.degrees(during[0].bearing.azimuth_rad) - azimuth_deg)


def _peer_deg(name: str, word: Array) -> float:
    ears = np.array([[0, 0], [_PEER_SPACING_M / 2, -_PEER_SPACING_M / 2]])
    method = pyroomacoustics.doa.algorithms[name](ears, SAMPLE_RATE, 512, azimuth=np.radians(np.arange(-90.0, 91)))
    spectra = pyroomacoustics.transform.stft.analysis(word, 512, 256, win=np.hanning(512))
    method.locate_sources(spectra.transpose(2, 1, 0), freq_range=_PEER_BAND_HZ)
    return (math.degrees(method.grid.azimuth[method.grid.values.argmax()]) + 180) % 360 - 180


def _diffuse_noise(room: dict[int, Array], rng: np.random.Generator) -> Array:
    """Independent pink noise from every measured direction."""
    pink = 1 / np.sqrt(np.maximum(np.fft.rfftfreq(_SCENE_SAMPLES, 1 / SAMPLE_RATE), 100))[:, None]
    spectra = [
        np.fft.rfft(rng.normal(size=(_SCENE_SAMPLES, 1)), axis=0) * np.fft.rfft(response, _SCENE_SAMPLES, axis=0)
        for response in room.values()
    ]
    return np.fft.irfft(pink * np.sum(spectra, axis=0), axis=0)
