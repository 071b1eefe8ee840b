"""Array types, and the sample rate that everything after the microphone runs at."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

SAMPLE_RATE = 16_000


def samples_in(duration_s: float) -> int:
    return round(duration_s * SAMPLE_RATE)
