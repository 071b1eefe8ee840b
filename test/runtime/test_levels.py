"""What a cheap sound card adds to its audio changes nothing that is heard."""

import numpy as np
import pytest
from scenes import RATE, from_direction, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.core.records import AudioBlock
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings

STEREO = load_array("stereo")
SCENE = with_noise(0.1 * from_direction(spoken("house", 2, "dog", 2, "stop"), STEREO.microphones_m, 40), 1e-4)


def heard(samples, recognizer):
    return list(Hearing(StackSettings(), STEREO, recognizer).listen([AudioBlock(samples.astype(np.float32), 0.0)]))


def assert_same(found, expected, within_s):
    assert [(sound.label, sound.command) for sound in found] == [(sound.label, sound.command) for sound in expected]
    for sound, plain in zip(found, expected, strict=True):
        assert (sound.start_s, sound.end_s) == pytest.approx((plain.start_s, plain.end_s), abs=within_s)
        assert sound.bearing.azimuth_rad == pytest.approx(plain.bearing.azimuth_rad, abs=0.03)


def with_automatic_gain(samples, most_db):
    """Brings each 10 ms toward one level. The gain falls at once, and rises by 20 dB a second."""
    frames = samples[: len(samples) // 160 * 160].reshape(-1, 160, samples.shape[1])
    gains_db = [most_db]
    for frame in frames:
        gains_db.append(min(most_db, gains_db[-1] + 0.2, 20 * np.log10(0.1 / frame.std())))
    return samples * 10 ** (np.interp(np.arange(len(samples)) / 160, np.arange(len(gains_db)), gains_db)[:, None] / 20)


@pytest.fixture(scope="module")
def plain(recognizer):
    sounds = heard(SCENE, recognizer)
    assert [sound.label for sound in sounds] == ["house", "dog", "stop"]
    return sounds


@pytest.mark.parametrize(
    "offset",
    [0.3, np.array([-0.05, 0.2]), 0.05 + 0.0002 * np.arange(len(SCENE))[:, None] / RATE],
    ids=["large", "one for each channel", "drifting"],
)
def test_a_dc_offset_changes_no_sound(recognizer, plain, offset):
    assert_same(heard(SCENE + offset, recognizer), plain, within_s=0.011)


def test_heavy_automatic_gain_changes_no_sound(recognizer, plain):
    assert_same(heard(with_automatic_gain(SCENE, most_db=45), recognizer), plain, within_s=0.2)
