"""CPU time during continuous speech, with ten updates a second, beside pyroomacoustics' methods in the same run."""

import time
from collections.abc import Callable, Iterator

import numpy as np
from scipy.signal import fftconvolve

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import noise_at, rms
from soundrobot.bench.bearings import scenes
from soundrobot.bench.bearings.peers import PEERS, array_peer, head_peer
from soundrobot.bench.run import Run
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, Odometry
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.datasets import librispeech
from soundrobot.localization.localizer import Localizer
from soundrobot.scoring.figures import Figure

_UPDATE_S = 0.1


def measure(run: Run) -> Iterator[Figure]:
    seconds = run.count or 30
    speech = np.resize(
        np.concatenate([read_mono(path) for path in run.some(librispeech.utterances(run.data, test=True), 8)]),
        seconds * SAMPLE_RATE,
    )
    for case, array in (("Two microphones", load_array("stereo")), ("Four microphones", load_array("respeaker"))):
        (response,) = scenes.bare_responses(array, 0.5, 1.2, [(0.6, 2.0, 1.2)], run.rng())
        scene = fftconvolve(speech[:, None], response, axes=0)[: len(speech)]
        scene += noise_at(scenes.bare_diffuse_noise(array, len(scene), run.rng()), 20, rms(scene))
        blocks = [
            AudioBlock(samples, number * _UPDATE_S)
            for number, samples in enumerate(np.split(scene.astype(np.float32), len(scene) // samples_in(_UPDATE_S)))
        ]
        ours = _core_share(_updater(Localizer(array, run.settings.localizer)), blocks)
        peers = [
            head_peer(name) if array.line_rad is not None else array_peer(name, array.positions_m) for name in PEERS
        ]
        theirs = [_core_share(_on_samples(peer.azimuth_rad), blocks) for peer in peers]
        for name, share in zip(("soundrobot", *PEERS), (ours, *theirs), strict=True):
            yield Figure(f"{case}, {name}", round(100 * share, 3), "% of a core", len(blocks))
        yield Figure(f"{case}, against the faster peer", round(min(theirs) / ours, 1), " times less", len(blocks))


def _updater(localizer: Localizer) -> Callable[[AudioBlock], object]:
    def update(block: AudioBlock) -> object:
        # A robot that turns slowly, with the driver's 20 Hz odometry
        for stamp_s in (block.end_s - _UPDATE_S / 2, block.end_s):
            localizer.on_odometry(Odometry(Pose(yaw_rad=0.01 * stamp_s), stamp_s))
        localizer.on_audio(block)
        return localizer.sources()

    return update


def _on_samples(locate: Callable[[Array], float]) -> Callable[[AudioBlock], object]:
    return lambda block: locate(block.samples)


def _core_share(update: Callable[[AudioBlock], object], blocks: list[AudioBlock]) -> float:
    began_s = time.process_time()
    for block in blocks:
        update(block)
    return (time.process_time() - began_s) / (len(blocks) * _UPDATE_S)
