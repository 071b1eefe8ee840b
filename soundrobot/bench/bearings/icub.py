"""The iCub experiment: which of four boxes plays a tone, for a head that stays, turns toward it or turns away."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from soundrobot.audio.framing import CHUNK_S
from soundrobot.bench.bearings.turning_head import TurningHead, head_localizer
from soundrobot.bench.run import Run
from soundrobot.core.angles import wrap
from soundrobot.core.progress import progress
from soundrobot.core.types import SAMPLE_RATE, Array
from soundrobot.localization.inference import LikelyPlace, Prior
from soundrobot.localization.localizer import Localizer
from soundrobot.scoring.figures import Figure, rate

_BOXES_DEG = np.array([-23.0, -8, 8, 23])
_TONE_S = 10
_BOX_M = 0.8
_MOTIONS = {"stays": 0, "turns toward": 1, "turns away": -1}


def measure(run: Run) -> Iterator[Figure]:
    head = TurningHead(run)
    time_s = np.arange(_TONE_S * SAMPLE_RATE) / SAMPLE_RATE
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
            settings = [run.settings.localizer.model_copy(update={"prior": prior}) for prior in priors.values()]
            answers = _trial(head, tone, sign, [head_localizer(each) for each in settings]) == box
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


def _trial(head: TurningHead, tone: Array, sign: int, localizers: list[Localizer]) -> Array:
    """Each localizer's box after each chunk. The turn starts when the first finds a source, and goes by its side."""
    began_s = math.inf
    side = 0.0
    answers = []

    def yaw_rad(time_s: float) -> float:
        return sign * side * math.radians(5) * min(2.0, max(0.0, time_s - began_s))

    for now_s in head.hear(tone, yaw_rad, localizers):
        if not side and (sources := localizers[0].sources().sources):
            began_s = now_s
            side = math.copysign(1, sources[0].bearing.azimuth_rad)
        if now_s > CHUNK_S / 2:
            answers.append([_box(localizer) for localizer in localizers])
    return np.array(answers)


def _box(localizer: Localizer) -> int | None:
    """The box nearest to the strongest source. A source behind the head, or none, is wrong."""
    sources = localizer.sources().sources
    if not sources or abs(sources[0].bearing.world_rad) > math.radians(31):
        return None
    return int(np.abs(wrap(np.radians(_BOXES_DEG) - sources[0].bearing.world_rad)).argmin())
