"""Bearing error in the four Surrey rooms, beside pyroomacoustics' methods."""

import math
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np

from soundrobot.audio.arrays import load_array
from soundrobot.audio.levels import pink
from soundrobot.bench.bearings import scenes
from soundrobot.bench.bearings.peers import PEERS, head_peer
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.datasets import surrey
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, rate


def measure(run: Run) -> Iterator[Figure]:
    recognizer = load_recognizer(run.settings)
    peers = {name: head_peer(name) for name in PEERS}
    rooms = [surrey.responses(run.data, room) for room in surrey.ROOMS]
    noises = [_diffuse_noise(room, run.rng(number)) for number, room in enumerate(rooms)]
    places = run.some([(number, azimuth_deg) for number, room in enumerate(rooms) for azimuth_deg in room], run.count)
    trials = list(zip(places, run.unheard_words(len(places)), strict=True))
    with tempfile.NamedTemporaryFile(suffix=".sofa") as sofa:
        _write_sofa(surrey.responses(run.data, "Anechoic"), Path(sofa.name))
        arrays = {
            "Head model": load_array("head"),
            "Measured head": load_array("head").model_copy(update={"hrir": Path(sofa.name)}),
        }
        for snr_db in (20, 5):
            errors = defaultdict(list)
            rng = run.rng()
            for (number, azimuth_deg), path in progress(trials, f"{snr_db} dB"):
                noise = np.roll(noises[number], rng.integers(scenes.SCENE_SAMPLES), axis=0)
                truth_rad = math.radians(azimuth_deg)
                scene, word = scenes.word_scene(path, rooms[number][azimuth_deg], noise, snr_db)
                for name, array in arrays.items():
                    bearing = scenes.bearing_of_word(
                        list(Hearing(run.settings, array, recognizer).listen([AudioBlock(scene, 0.0)])), word
                    )
                    errors[name].append(scenes.error_deg(bearing.azimuth_rad if bearing else None, truth_rad))
                for name, peer in peers.items():
                    errors[name].append(scenes.error_deg(peer.of_word(scene, word.span), truth_rad))
            for name, values in errors.items():
                yield from scenes.error_figures(f"{name} at {snr_db} dB", values)
            yield rate(
                f"Missed or doubled at {snr_db} dB", (value == scenes.MISSED_DEG for value in errors["Head model"])
            )


def _diffuse_noise(room: dict[int, Array], rng: np.random.Generator) -> Array:
    """Independent pink noise from every measured direction."""
    size = scenes.SCENE_SAMPLES
    spectra = [
        np.fft.rfft(rng.normal(size=(size, 1)), axis=0) * np.fft.rfft(each, size, axis=0) for each in room.values()
    ]
    return pink(np.sum(spectra, axis=0))


def _write_sofa(responses: dict[int, Array], path: Path) -> None:
    with h5py.File(path, "w") as sofa:
        sofa.attrs["SOFAConventions"] = "SimpleFreeFieldHRIR"
        sofa["Data.IR"] = [response.T for response in responses.values()]
        sofa["Data.SamplingRate"] = [SAMPLE_RATE]
        sofa["Data.Delay"] = [[0.0, 0.0]]
        sofa["SourcePosition"] = [[azimuth_deg, 0.0, 1.5] for azimuth_deg in responses]
        sofa["SourcePosition"].attrs["Type"] = "spherical"
