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
from soundrobot.localization.inference import LikelyPlace, Prior
from soundrobot.localization.localizer import Localizer, LocalizerSettings

PAIR = load_array("stereo")
SQUARE = load_array("respeaker")


def heard(array, samples, yaw_deg=None, **settings):
    localizer = Localizer(array, LocalizerSettings(**settings))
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
    localizer = heard(PAIR, with_noise(samples), yaw_deg)
    assert localizer.as_call(localizer.bearing(1, 1.6)).mirror_rad is not None
    assert localizer.bearing(3.3, 6).mirror_rad is not None
    bearing = localizer.as_call(localizer.bearing(3.3, 6))
    assert bearing.mirror_rad is None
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


def test_mono_that_was_saved_as_stereo_with_dither_gives_no_bearing():
    assert heard(PAIR, with_noise(sample("house")[:, None] * [1, 1], 1.5e-5)).bearing(0, 1) is None


def test_silence_and_nan_leave_the_map_whole():
    samples = from_direction(spoken("house"), PAIR.microphones_m, 40)
    samples[:4000] = np.nan
    samples[5000] = np.inf
    posterior = heard(PAIR, samples).posterior()
    assert posterior.sum() == pytest.approx(1)
    assert posterior[35:46].sum() + posterior[135:146].sum() > 0.8


def test_a_sphere_delays_low_notes_by_three_radii():
    left, right = ArrayResponse(load_array("head"), np.array([100.0])).toward(unit_vectors(np.radians([90.0])))[0, :, 0]
    assert np.angle(left / right) / (2 * np.pi * 100) == pytest.approx(3 * 0.0875 / 343, rel=0.03)


@pytest.mark.parametrize("azimuth_deg", [-45, 20])
def test_the_head_model_fits_a_real_head_in_a_real_room(data, azimuth_deg):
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


def sources_deg(localizer):
    return {source.id: for_people(source.bearing.world_rad) for source in localizer.sources().sources}


def test_three_talkers_keep_their_ids_until_they_fall_silent():
    voices = [
        np.concatenate([silence(1 + 0.065 * turn), bursts(4, turn), silence(12)])[: 16 * RATE] for turn in range(3)
    ]
    scene = with_noise(
        sum(from_direction(voice, SQUARE.microphones_m, deg) for voice, deg in zip(voices, (20, 110, -95), strict=True))
    )
    early, late, after = (sources_deg(heard(SQUARE, scene[: seconds * RATE])) for seconds in (3, 5, 16))
    assert sorted(early.values()) == pytest.approx([-95, 20, 110], abs=6)
    assert late == pytest.approx(early, abs=3)
    assert after == {}


def test_a_tone_stays_a_source_and_a_fan_does_not():
    time_s = np.arange(10 * RATE) / RATE
    tone = 0.05 * sum(np.sin(2 * np.pi * 1000 * harmonic * time_s) for harmonic in (1, 2, 3, 4))
    fan = np.random.default_rng(0).normal(0, 0.05, 14 * RATE)
    with_tone, with_fan = (
        heard(PAIR, with_noise(from_direction(np.concatenate([silence(1), dry]), PAIR.microphones_m, 23)))
        for dry in (tone, fan)
    )
    (source,) = with_tone.sources().sources
    assert source.sounding
    assert for_people(source.bearing.world_rad) == pytest.approx(23, abs=2)
    assert sources_deg(with_fan) == {}


def test_a_word_is_located_over_the_robots_own_motor():
    dry = np.concatenate([silence(4), sample("house"), silence(0.5)])
    motor = with_noise(0.02 * np.sin(2 * np.pi * 420 * np.arange(len(dry)) / RATE), 0.015, seed=1)
    scene = from_direction(dry, PAIR.microphones_m, 50) + from_direction(motor, PAIR.microphones_m, -20)
    assert for_people(heard(PAIR, with_noise(scene)).bearing(4, 4.5).azimuth_rad) == pytest.approx(50, abs=2)


def test_prior_knowledge_settles_front_or_back():
    samples = with_noise(from_direction(spoken("house"), PAIR.microphones_m, 150))
    bearing = heard(PAIR, samples, prior=Prior(places=[LikelyPlace(azimuth_deg=148)])).bearing(1, 2)
    assert for_people(bearing.azimuth_rad) == pytest.approx(150, abs=2)
    assert bearing.confidence > 0.9


def test_a_pair_that_expects_standing_talkers_corrects_for_their_height():
    samples = from_direction(spoken("house"), PAIR.microphones_m, 55, elevation_deg=40)
    assert for_people(bearing_of(PAIR, samples).azimuth_rad) == pytest.approx(39, abs=1)
    low = PAIR.model_copy(update={"talker_elevation_deg": 40})
    assert for_people(bearing_of(low, samples).azimuth_rad) == pytest.approx(55, abs=5)


@pytest.mark.parametrize(
    ("pose", "expected_deg"), [(lambda time_s: Pose(), [40]), (lambda time_s: Pose(0.5 * time_s), [])]
)
def test_sources_fade_as_the_robot_drives_away(pose, expected_deg):
    localizer = Localizer(SQUARE, LocalizerSettings(memory_s=100))
    for time_s in np.arange(0, 7, 0.05):
        localizer.on_odometry(Odometry(pose(time_s), time_s))
    localizer.on_audio(AudioBlock(with_noise(from_direction(spoken("house", 4), SQUARE.microphones_m, 40)), 0.0))
    assert list(sources_deg(localizer).values()) == pytest.approx(expected_deg, abs=2)


def test_an_odometry_reset_turns_the_map_with_the_frame():
    samples = from_direction(np.concatenate([silence(1), bursts(2)]), SQUARE.microphones_m, 40)
    localizer = heard(SQUARE, with_noise(samples), lambda time_s: 100 if time_s < 2 else 0)
    assert list(sources_deg(localizer).values()) == pytest.approx([40], abs=2)
