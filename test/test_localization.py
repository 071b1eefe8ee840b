import math

import numpy as np
import pytest
from scenes import RATE, bursts, from_direction, sample, silence, spoken, with_noise
from scipy.signal import fftconvolve

from soundrobot.audio.arrays import MicrophoneArray, load_array
from soundrobot.audio.responses import ArrayResponse, unit_vectors
from soundrobot.core.angles import for_people, wrap
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, Odometry
from soundrobot.datasets import surrey
from soundrobot.localization.localizer import Localizer, LocalizerSettings

PAIR = load_array("stereo")


def heard(array, samples, yaw_deg=None):
    localizer = Localizer(array, LocalizerSettings())
    for time_s in np.arange(0, len(samples) / RATE + 0.1, 0.05) if yaw_deg else []:
        localizer.on_odometry(Odometry(Pose(yaw_rad=wrap(math.radians(yaw_deg(time_s)))), time_s))
    localizer.on_audio(AudioBlock(np.asarray(samples, np.float32), 0.0))
    localizer.flush()
    return localizer


def bearing_of(array, samples):
    return heard(array, with_noise(samples)).bearing(0, len(samples) / RATE)


@pytest.mark.parametrize("azimuth_deg", [-70, -25, 0, 10, 55])
def test_a_pair_finds_the_angle_with_left_positive(azimuth_deg):
    bearing = bearing_of(PAIR, from_direction(spoken("house"), PAIR.microphones_m, azimuth_deg))
    assert for_people(bearing.azimuth_rad) == pytest.approx(azimuth_deg, abs=1)


def test_a_still_pair_gives_the_front_answer_and_its_mirror():
    bearing = bearing_of(PAIR, from_direction(spoken("house"), PAIR.microphones_m, 150))
    assert (for_people(bearing.azimuth_rad), for_people(bearing.mirror_rad)) == pytest.approx((30, 150), abs=1)


@pytest.mark.parametrize("seed", range(6))
def test_any_geometry_works_all_round_with_the_talker_above(seed):
    rng = np.random.default_rng(seed)
    microphones_m = (rng.uniform(-0.08, 0.08, (rng.integers(4, 7), 3)) * [1, 1, 0]).tolist()
    azimuth_deg, yaw_deg = rng.uniform(-180, 180, 2)
    samples = from_direction(spoken("house"), microphones_m, azimuth_deg - yaw_deg, elevation_deg=rng.uniform(0, 50))
    bearing = bearing_of(MicrophoneArray(microphones_m=microphones_m, yaw_deg=yaw_deg), samples)
    assert for_people(bearing.azimuth_rad - math.radians(azimuth_deg)) == pytest.approx(0, abs=4)
    assert bearing.mirror_rad is None


def test_turning_tells_front_from_back_even_when_the_audio_comes_late():
    dry = np.concatenate([silence(1), bursts(2)])

    def yaw_deg(time_s):
        return 170 + 15 * np.clip(time_s - 1, 0, 2)

    samples = from_direction(dry, PAIR.microphones_m, -50 - yaw_deg(np.arange(len(dry)) / RATE))
    bearing = heard(PAIR, with_noise(samples), yaw_deg).bearing(1, 3)
    assert for_people(bearing.world_rad) == pytest.approx(-50, abs=3)
    assert bearing.mirror_rad is None


def test_a_second_call_after_a_turn_is_placed_behind():
    dry = np.concatenate([silence(1), sample("marvin"), silence(2), sample("marvin"), silence(0.5)])

    def yaw_deg(time_s):
        return 30 * np.clip(time_s - 2.2, 0, 1)

    samples = from_direction(dry, PAIR.microphones_m, 150 - yaw_deg(np.arange(len(dry)) / RATE))
    bearing = heard(PAIR, with_noise(samples), yaw_deg).bearing(3.3, 6)
    assert for_people(bearing.azimuth_rad) == pytest.approx(120, abs=2)


def test_each_sound_gets_its_own_bearing():
    left = from_direction(np.concatenate([silence(1), 3 * bursts(1), silence(2)]), PAIR.microphones_m, 60)
    right = from_direction(np.concatenate([silence(3), bursts(0.4), silence(0.6)]), PAIR.microphones_m, -40)
    localizer = heard(PAIR, with_noise(left + right))
    found = [for_people(localizer.bearing(*interval).azimuth_rad) for interval in [(1, 2), (3, 3.4)]]
    assert found == pytest.approx([60, -40], abs=1)


@pytest.mark.parametrize(("gains", "fault"), [([1, 0], "microphone 1 is dead"), ([1, 1], "the same signal")])
def test_a_dead_or_copied_channel_gives_no_bearing(gains, fault):
    localizer = heard(PAIR, with_noise(spoken("house"))[:, None] * gains)
    assert localizer.bearing(0, 3) is None
    assert fault in localizer.fault


def test_silence_and_nan_leave_the_map_whole():
    samples = from_direction(spoken("house"), PAIR.microphones_m, 40)
    samples[:4000], samples[5000] = np.nan, np.inf
    posterior = heard(PAIR, samples).posterior()
    assert posterior.sum() == pytest.approx(1)
    assert posterior[35:46].sum() + posterior[135:146].sum() > 0.95


def test_a_sphere_delays_low_notes_by_three_radii():
    left, right = ArrayResponse(load_array("head"), np.array([100.0])).toward(unit_vectors(np.radians([90.0])))[0, :, 0]
    assert np.angle(left / right) / (2 * np.pi * 100) == pytest.approx(3 * 0.0875 / 343, rel=0.03)


@pytest.mark.parametrize("azimuth_deg", [-45, 20])
def test_the_sphere_model_fits_a_real_head_in_a_real_room(data, azimuth_deg):
    samples = fftconvolve(spoken("house")[:, None], surrey.responses(data, "Room_C")[azimuth_deg], axes=0)
    bearing = heard(load_array("head"), samples).bearing(1, 2)
    assert for_people(bearing.azimuth_rad) == pytest.approx(azimuth_deg, abs=5)


def test_measured_responses_find_their_own_head(data):
    import h5py
    import soxr

    sofa = data / "hrir" / "MIT_KEMAR_normal_pinna.sofa"
    with h5py.File(sofa) as file:
        index = np.flatnonzero((file["SourcePosition"][:, :2] == [65, 0]).all(axis=1))[0]
        response = soxr.resample(file["Data.IR"][index].T, 44_100, RATE)
    array = load_array("head").model_copy(update={"hrir": sofa})
    bearing = bearing_of(array, fftconvolve(spoken("house")[:, None], response, axes=0))
    assert for_people(bearing.azimuth_rad) == pytest.approx(65, abs=1)
