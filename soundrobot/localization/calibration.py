"""Finds how an array is turned and wired, from one sound straight ahead and one from the left."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.channels import describe
from soundrobot.audio.framing import faults_in
from soundrobot.core.angles import for_people
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.core.types import Array
from soundrobot.localization.evidence import rotated
from soundrobot.localization.localizer import Localizer, LocalizerSettings

LONGEST_RECORDING_S = 20
_LEAST_STRENGTH = 3.0
_LEAST_AGREEMENT = 0.8
# A square turned by a quarter fits as well as one that is rewired, so the wiring changes only if that fits better.
_REWIRING_GAIN = 1.03
_LEFT_WITHIN_DEG = 20


@dataclass(frozen=True)
class Calibration:
    yaw_deg: float
    channels: tuple[int, ...]


@dataclass(frozen=True)
class _Fit:
    calibration: Calibration
    score: float
    agreement: float  # One when each sound is best explained by the direction that it should have


def calibrate(array: MicrophoneArray, front: Array, left: Array) -> Calibration:
    """The recordings have one column for each microphone, as the array's present `channels` pick them."""
    for samples in (front, left):
        if faults := faults_in(samples, array):
            raise SoundrobotError(f"Cannot calibrate: {describe(faults)}.")
    # Any elevation but zero makes a line sweep them all, and the talker may well be standing.
    unturned = array.model_copy(update={"yaw_deg": 0.0, "talker_elevation_deg": 1.0})
    present, *others = [_fit(unturned, order, front, left) for order in _orders(len(array.microphones_m))]
    best = max(others, key=lambda fit: fit.score)
    if array.line_rad is not None:
        # Back to front and left for right are the same to a line, and crossed wires are far likelier.
        alike = [fit for fit in (present, *others) if fit.score * _REWIRING_GAIN >= max(best.score, present.score)]
        best = min(alike, key=lambda fit: abs(fit.calibration.yaw_deg) > 90)
    elif best.score < _REWIRING_GAIN * present.score:
        best = present
    if best.agreement < _LEAST_AGREEMENT:
        raise SoundrobotError(
            "The two sounds are not a quarter turn apart. Speak from straight ahead, then from the robot's left."
        )
    return best.calibration


def _orders(count: int) -> list[tuple[int, ...]]:
    """The present order first. Beyond four microphones: the reverse, and each swap of two."""
    present = tuple(range(count))
    if count <= 4:
        return list(itertools.permutations(present))
    swaps = [tuple({a: b, b: a}.get(place, place) for place in present) for a, b in itertools.combinations(present, 2)]
    return [present, present[::-1], *swaps]


def _fit(array: MicrophoneArray, order: tuple[int, ...], front: Array, left: Array) -> _Fit:
    ahead = _votes(array, front[:, order], "ahead")
    beside = rotated(_votes(array, left[:, order], "the left"), -math.pi / 2)
    # Nobody stands at exactly 90°, so the second sound only chooses among the directions that fit the first.
    roughly = np.max(
        [np.roll(beside, shift, axis=1) for shift in range(-_LEFT_WITHIN_DEG, _LEFT_WITHIN_DEG + 1)], axis=0
    )
    # Both are taken to come from one height, which is the row.
    best = np.unravel_index((ahead + roughly + 0.05 * beside).argmax(), ahead.shape)
    agreement = min((votes[best] - votes.mean()) / (votes.max() - votes.mean()) for votes in (ahead, roughly))
    channels = tuple(array.device_channels[place] for place in order)
    return _Fit(
        Calibration(for_people(math.radians(-int(best[1]))), channels),
        ahead[best] + roughly[best],
        agreement,
    )


def _votes(array: MicrophoneArray, samples: Array, where: str) -> Array:
    localizer = Localizer(array, LocalizerSettings())
    localizer.on_audio(AudioBlock(samples, 0.0))
    localizer.flush()
    # The first chunks have no noise floor to stand out from.
    evidence = localizer.evidence(0.2, math.inf)
    if evidence is None or evidence.strength < _LEAST_STRENGTH:
        raise SoundrobotError(f"Too little was heard from {where}. Say a whole sentence, about a metre away.")
    return evidence.votes
