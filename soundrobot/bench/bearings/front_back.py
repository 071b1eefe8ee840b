"""Front-back errors with two ears, still and after a turn of 20° during three seconds of speech."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import loud_span
from soundrobot.bench.bearings.scenes import error_deg
from soundrobot.bench.bearings.turning_head import TurningHead, head_localizer
from soundrobot.bench.run import Run
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE
from soundrobot.datasets import librispeech
from soundrobot.scoring.figures import Figure, rate

_SPEECH_S = 3
# So near the ears' axis, the front answer and the back one are the same, so those bearings are left out.
_NO_SIDE_DEG = 10


def measure(run: Run) -> Iterator[Figure]:
    head = TurningHead(run)
    azimuths_rad = run.some(np.radians(np.arange(0.0, 360, 5)).tolist(), run.count)
    trials = list(
        enumerate(zip(azimuths_rad, run.some(librispeech.utterances(run.data, test=True), None), strict=False))
    )
    for case, turn_deg in (("still", 0), ("after a 20° turn", 20)):
        confused = []
        errors_deg = []
        for number, (truth_rad, path) in progress(trials, case):
            rng = run.rng(number)
            speech = read_mono(path)
            localizer = head_localizer(run.settings.localizer)
            turn_rad = math.radians(turn_deg) * rng.choice([-1, 1])
            head.place_talker(truth_rad, 1.5, rng)
            yaw_rad = partial(np.interp, xp=[0.5, 2.5], fp=[0, turn_rad])
            list(head.hear(np.resize(speech[loud_span(speech)], _SPEECH_S * SAMPLE_RATE), yaw_rad, [localizer]))
            bearing = localizer.bearing(0, _SPEECH_S)
            found_rad = bearing.world_rad if bearing else None
            errors_deg.append(error_deg(found_rad, truth_rad))
            mirror_rad = math.pi + turn_rad - truth_rad
            if error_deg(mirror_rad, truth_rad) > 2 * _NO_SIDE_DEG:
                confused.append(errors_deg[-1] >= error_deg(found_rad, mirror_rad))
        yield rate(f"Front-back errors, {case}", confused)
        yield Figure(f"Mean error all round, {case}", round(float(np.mean(errors_deg)), 2), "°", len(errors_deg))
