"""Bayes' rule: from evidence and prior knowledge to a probability for each bearing."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from soundrobot.core.angles import wrap
from soundrobot.core.records import Bearing
from soundrobot.core.settings import FromParameter, Settings
from soundrobot.core.types import Array
from soundrobot.localization.beams import AZIMUTHS_RAD, Beams
from soundrobot.localization.evidence import Evidence

CONFIDENT_WITHIN_DEG = 10
# A strong sound in a room falls about this many nats, at the 4° where `Beams` measures a clean one.
_NATS_AT_4_DEG = 8.0
_HALF_STRENGTH = 4.0
_AROUND_DEG = np.arange(-25, 26)
_SAME_TALKER = 0.9
_RULED_OUT = 0.05


class LikelyPlace(Settings):
    azimuth_deg: float = Field(description="In the world frame, `odom`")
    width_deg: float = Field(default=5.0, ge=1, le=90, description="A standard deviation")
    weight: float = Field(default=1.0, gt=0, le=1e6)


class Prior(Settings):
    places: Annotated[tuple[LikelyPlace, ...], FromParameter] = Field(
        default=(), max_length=360, description="Likely places"
    )
    elsewhere: float = Field(
        default=0.1, ge=1e-6, le=1, description="The chance that a sound is at none of the likely places"
    )

    def probabilities(self) -> Array:
        flat = np.full(len(AZIMUTHS_RAD), 1 / len(AZIMUTHS_RAD))
        bumps = [
            place.weight
            / place.width_deg
            * np.exp(-0.5 * (wrap(AZIMUTHS_RAD - math.radians(place.azimuth_deg)) / math.radians(place.width_deg)) ** 2)
            for place in self.places
        ]
        return flat * self.elsewhere + _normalized(np.sum(bumps, axis=0)) * (1 - self.elsewhere) if bumps else flat


class Inference:
    def __init__(self, beams: Beams, prior: Array) -> None:
        self.scale = _NATS_AT_4_DEG / beams.fall_at_4_deg
        self._elevations = np.exp(beams.elevation_log_prior)
        self._line_rad = beams.line_rad
        self.prior = prior

    def log_likelihood(self, evidence: Evidence) -> Array:
        """Zero at its best."""
        scaled: Array = (evidence.votes - evidence.votes.max()) * (self.scale / (evidence.strength + _HALF_STRENGTH))
        return scaled

    def posterior(self, evidence: Evidence, earlier: Array | None = None, recall: float = 1.0) -> Array:
        """Over (row, azimuth). `earlier` is the posterior of a sound that may have come from the same place."""
        prior = _normalized(self._elevations * self.prior)
        if earlier is not None:
            prior += _SAME_TALKER * recall * (earlier - prior)
        return _normalized(prior * np.exp(np.maximum(self.log_likelihood(evidence), -60)))

    def bearing(self, posterior: Array, evidence: Evidence) -> Bearing:
        """In the frame of the evidence."""
        yaw_rad = evidence.yaw_rad
        probabilities = posterior.sum(axis=0)
        world_rad = _peak_rad(probabilities)
        mirror_rad = None
        if self._line_rad is not None:
            beside = np.sin(AZIMUTHS_RAD - yaw_rad - self._line_rad) * (-1 if math.sin(self._line_rad) > 0 else 1)
            in_front = probabilities[beside > 0].sum()
            if _RULED_OUT < in_front < 1 - _RULED_OUT:
                world_rad, other_rad = (_peak_rad(probabilities, side * beside > -0.01) for side in (1, -1))
                mirror_rad = wrap(other_rad - yaw_rad) if abs(wrap(world_rad - other_rad)) > math.radians(2) else None
        near = round(math.degrees(world_rad)) + np.arange(-CONFIDENT_WITHIN_DEG, CONFIDENT_WITHIN_DEG + 1)
        confidence = float(probabilities.take(near, mode="wrap").sum()) * _not_an_echo(evidence.strength)
        return Bearing(float(wrap(world_rad - yaw_rad)), world_rad, confidence, mirror_rad)


def apart_rad(first: Bearing, second: Bearing) -> float:
    """In the world, at the least: either may be at its mirror."""
    return float(min(abs(wrap(one - other)) for one in _places_rad(first) for other in _places_rad(second)))


def _places_rad(bearing: Bearing) -> list[float]:
    mirrored = [] if bearing.mirror_rad is None else [bearing.world_rad - bearing.azimuth_rad + bearing.mirror_rad]
    return [bearing.world_rad, *mirrored]


def _not_an_echo(strength: float) -> float:
    return 0.99 * strength / (strength + 0.08)


def _normalized(values: Array) -> Array:
    normalized: Array = values / values.sum()
    return normalized


def _peak_rad(probabilities: Array, allowed: Array | float = 1.0) -> float:
    """The median round the highest peak. Near a line's axis the peak is lopsided, and its top is a worse guess."""
    masked = probabilities * allowed
    degrees = masked.argmax() + _AROUND_DEG
    cumulative = masked.take(degrees, mode="wrap").cumsum()
    return math.radians(np.interp(cumulative[-1] / 2, cumulative, degrees + 0.5))
