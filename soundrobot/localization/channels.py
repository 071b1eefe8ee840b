"""Faults of the microphones that would give a confident, wrong bearing."""

from soundrobot.core.types import Array


def channel_fault(samples: Array) -> str:
    """Empty if there is none. `samples` must hold some sound."""
    centred = samples.astype(float)
    centred -= centred[0]
    products = centred.T @ centred
    powers = products.diagonal()
    if powers.min() <= 1e-4 * powers.max():
        return f"microphone {powers.argmin()} is dead"
    if (products**2 / powers / powers[:, None]).min() > 1 - 1e-7:
        return "the microphones carry the same signal"
    return ""
