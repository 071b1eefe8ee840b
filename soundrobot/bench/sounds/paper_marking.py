"""The temporal localization of AttentiveNet's paper, which the benchmarks set beside `Marker`."""

import numpy as np

from soundrobot.core.types import Array

_NEIGHBOURHOOD = 10
_FEWEST_OTHERS = 2


def paper_marks(activations: Array, threshold: float) -> Array:
    """Each frame's class, or -1, from (frame, class). The threshold is 150% of the highest activation in silence."""
    active = activations.max(axis=1) > threshold
    kept = np.convolve(active, np.ones(_NEIGHBOURHOOD), "same") - active >= _FEWEST_OTHERS
    classes = np.full(len(kept), -1)
    for frames in np.split(np.arange(len(kept)), np.flatnonzero(np.diff(kept)) + 1):
        if kept[frames[0]]:
            classes[frames] = activations[frames].sum(axis=0).argmax()
    return classes
