"""Finds the sound in each of a user's recordings, or says what is wrong with it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from soundrobot.audio.files import read_audio, read_unresampled
from soundrobot.audio.levels import audible_spans, frame_powers, strongest_channel
from soundrobot.audio.recent import excerpt
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.types import SAMPLE_RATE, Array, samples_in
from soundrobot.recognition.utterance import CONTEXT_S, LONGEST_S, Utterance

LONGEST_RECORDING_S = 30
_LONGEST_TAKE_S = 9.0  # Two rounds of an alarm
_PAUSE_S = 0.26
_MOST_UTTERANCES = 4
_LEAST_SHARE_OF_THE_STRONGEST = 0.2
_STEADY_DB = 8.0
_HISS_DB = -33.0
_SILENT_DB = -85.0
_CLIPPED_SHARE = 0.04  # A low, pure tone spends 3% of its time within a thousandth of its peak.


def read_utterances(path: Path) -> list[Utterance]:
    # Resampling would round the flat tops of a clipped recording off.
    if (samples := read_unresampled(path, LONGEST_RECORDING_S)) is None:
        raise SoundrobotError(f"{path} is too long to learn from: the limit is {LONGEST_RECORDING_S} s.")
    check_recording(samples, path)
    return utterances_in(read_audio(path))


def check_recording(samples: Array, name: object) -> None:
    """Takes any rate."""
    channel = strongest_channel(np.nan_to_num(samples))
    floor_db, peak_db = _range_db(channel - channel.mean())
    if peak_db < _SILENT_DB or (peak_db < _HISS_DB and peak_db - floor_db < _STEADY_DB):
        raise SoundrobotError(f"{name} is silent: nothing in it rises above the background. Record it again.")
    sizes = np.abs(channel)
    limit = min(sizes.max(), 1.0)
    sounding = np.repeat(frame_powers(channel) > 10 ** (peak_db / 10 - 2), samples_in(0.01))[: len(sizes)]
    at_limit = sizes >= 0.999 * limit
    if (share := (at_limit & np.roll(at_limit, 1))[sounding].mean()) > _CLIPPED_SHARE:
        raise SoundrobotError(f"{name} is clipped, in {share:.0%} of its samples. Record it again with less gain.")


def utterances_in(samples: Array) -> list[Utterance]:
    """The strongest stretches between pauses: a word without the click of the key, or each of a few knocks."""
    channel = strongest_channel(samples)
    channel = channel - channel.mean()
    floor_db, peak_db = _range_db(channel)
    faintest_db = max(peak_db - 26, min(floor_db + 6, peak_db - 12))
    spans = audible_spans(channel, 10 ** (faintest_db / 10), _PAUSE_S)
    strengths = np.array([np.abs(channel[span]).sum() for span in spans])
    chosen = [
        number
        for number in np.argsort(-strengths)
        if strengths[number] >= _LEAST_SHARE_OF_THE_STRONGEST * strengths.max()
    ]
    levelled = (channel * np.float32(0.5 / np.abs(channel).max()))[:, None]
    strongest, *others = [
        Utterance.cut(
            lambda start_s, end_s: excerpt(levelled, start_s, end_s - start_s),
            spans[number].start / SAMPLE_RATE,
            spans[number].stop / SAMPLE_RATE,
        )
        for number in chosen[:_MOST_UTTERANCES]
    ]
    if others or strongest.duration_s > LONGEST_S:
        start_s = spans[min(chosen)].start / SAMPLE_RATE - CONTEXT_S
        length_s = min(spans[max(chosen)].stop / SAMPLE_RATE + 2 * CONTEXT_S - start_s, _LONGEST_TAKE_S)
        strongest = replace(strongest, take=excerpt(levelled, start_s, length_s))
    return [strongest, *others]


def _range_db(channel: Array) -> tuple[float, float]:
    """The background's level, and the peak's."""
    levels_db = 10 * np.log10(frame_powers(channel).astype(float) + 1e-30)
    return float(np.quantile(levels_db, 0.15)), float(levels_db.max())
