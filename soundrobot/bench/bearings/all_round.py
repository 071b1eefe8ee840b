"""Four bare microphones in rooms from pyroomacoustics: a level talker, then one who stands over a small robot."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from soundrobot.audio.arrays import load_array
from soundrobot.bench.bearings import scenes
from soundrobot.bench.bearings.peers import PEERS, array_peer
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.core.records import AudioBlock
from soundrobot.localization.inference import CONFIDENT_WITHIN_DEG
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.scoring.figures import Figure, rate

_RT60_S = 0.5
_SNR_DB = 10


def measure(run: Run) -> Iterator[Figure]:
    array = load_array("respeaker")
    recognizer = load_recognizer(run.settings)
    peers = {name: array_peer(name, array.positions_m) for name in PEERS}
    azimuths_rad = run.some(np.radians(np.arange(0.0, 360, 5)).tolist(), run.count)
    trials = list(enumerate(zip(azimuths_rad, run.unheard_words(len(azimuths_rad)), strict=True)))
    claims = []
    for case, standing in (("Level talker", False), ("Standing talker", True)):
        errors = defaultdict(list)
        for number, (truth_rad, path) in progress(trials, case):
            rng = run.rng(number)
            talker = (truth_rad, rng.uniform(0.7, 3), rng.uniform(1.2, 1.8)) if standing else (truth_rad, 2.0, 1.2)
            (response,) = scenes.bare_responses(array, _RT60_S, 0.2 if standing else 1.2, [talker], rng)
            scene, word = scenes.word_scene(
                path, response, scenes.bare_diffuse_noise(array, scenes.SCENE_SAMPLES, rng), _SNR_DB
            )
            bearing = scenes.bearing_of_word(
                list(Hearing(run.settings, array, recognizer).listen([AudioBlock(scene, 0.0)])), word
            )
            errors["soundrobot"].append(scenes.error_deg(bearing.azimuth_rad if bearing else None, truth_rad))
            claims += [(bearing.confidence, errors["soundrobot"][-1] <= CONFIDENT_WITHIN_DEG)] if bearing else []
            for name, peer in peers.items():
                errors[name].append(scenes.error_deg(peer.of_word(scene, word.span), truth_rad))
        for name, values in errors.items():
            yield from scenes.error_figures(f"{case}, {name}", values)
    for name, group in {
        "under 0.9": [each for each in claims if each[0] < 0.9],
        "0.9 or more": [each for each in claims if each[0] >= 0.9],
    }.items():
        if group:
            claimed = np.mean([confidence for confidence, _ in group])
            yield rate(
                f"Within {CONFIDENT_WITHIN_DEG}° when confidence is {name} (mean {claimed:.2f})",
                (right for _, right in group),
            )
