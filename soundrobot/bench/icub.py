"""The iCub experiment: which of four boxes plays a tone, for a head that stays, turns toward it or turns away."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from soundrobot.audio.framing import CHUNK_S
from soundrobot.bench.run import Run
from soundrobot.bench.turning_head import TurningHead, sphere_localizer
from soundrobot.core.angles import wrap
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE
from soundrobot.localization.inference import LikelyPlace, Prior
from soundrobot.localization.localizer import Localizer
from soundrobot.scoring.figures import Figure, rate

_BOXES_DEG = np.array([-23.0, -8, 8, 23])
_TONE_S, _BOX_M = 10, 0.8
_MOTIONS = {"stays": 0, "turns toward": 1, "turns away": -1}


def measure(run: Run) -> Iterator[Figure]:
    head, time_s = TurningHead(run), np.arange(_TONE_S * SAMPLE_RATE) / SAMPLE_RATE
    tone = np.sum([np.sin(2 * np.pi * 1000 * harmonic * time_s) / harmonic for harmonic in (1, 2, 3, 4)], axis=0)
    priors = {
        "with the prior": Prior(places=tuple(LikelyPlace(azimuth_deg=box) for box in _BOXES_DEG)),
        "without": Prior(),
    }
    right = defaultdict(list)
    for number in progress(range(run.count or 96), "Listening"):
        box = number % len(_BOXES_DEG)
        head.place_talker(math.radians(_BOXES_DEG[box]), _BOX_M, run.rng(number))
        for motion, sign in _MOTIONS.items():
            yaw_rad = partial(np.interp, xp=[0, 2], fp=[0, sign * math.copysign(math.radians(10), _BOXES_DEG[box])])
            localizers = [
                sphere_localizer(run.settings.localizer.model_copy(update={"prior": each})) for each in priors.values()
            ]
            answers = [
                [_box(each) == box for each in localizers]
                for now_s in head.hear(tone, yaw_rad, localizers)
                if now_s > 0.01
            ]
            for name, series in zip(priors, np.transpose(answers), strict=True):
                right[f"The head {motion}, {name}"].append(series)
    for name, trials in right.items():
        for at_s in (0.25, 2, _TONE_S):
            yield rate(f"{name}, right at {at_s} s", (bool(trial[round(at_s / CHUNK_S) - 1]) for trial in trials))
        unsettled = np.flatnonzero(~np.all(trials, axis=0))
        if len(unsettled) == 0 or unsettled[-1] + 1 < len(trials[0]):
            yield Figure(
                f"{name}, a stable 100% after", round((max(unsettled, default=-1) + 2) * CHUNK_S, 2), " s", len(trials)
            )


def _box(localizer: Localizer) -> int | None:
    """The box nearest to the strongest source. A source behind the head, or none, is wrong."""
    sources = localizer.sources().sources
    if not sources or abs(sources[0].bearing.world_rad) > math.radians(31):
        return None
    return int(np.abs(wrap(np.radians(_BOXES_DEG) - sources[0].bearing.world_rad)).argmin())
