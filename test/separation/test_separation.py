import math

import numpy as np
import pytest
from scenes import LEVEL, RATE, during, rattle, sample, scene, talk

from soundrobot.audio.arrays import load_array
from soundrobot.audio.levels import loud_span, rms
from soundrobot.audio.recent import excerpt
from soundrobot.core.angles import for_people
from soundrobot.core.poses import Pose
from soundrobot.core.records import AudioBlock, Odometry
from soundrobot.localization.localizer import LocalizerSettings
from soundrobot.separation.front_end import FrontEnd

PAIR = load_array("stereo")
SQUARE = load_array("respeaker")


def heard(array, samples, yaw_deg=None):
    front_end = FrontEnd(array, LocalizerSettings())
    for time_s in np.arange(0, len(samples) / RATE + 0.1, 0.05) if yaw_deg else []:
        front_end.localizer.on_odometry(Odometry(Pose(yaw_rad=math.radians(yaw_deg(time_s))), time_s))
    list(front_end.push(AudioBlock(samples, 0.0)))
    return front_end


def sounding_s(stream):
    levels_db = stream.levels_db(stream.start_s)
    return stream.end_s + 0.01 * (np.flatnonzero(levels_db > max(5, levels_db.max() - 20)) - len(levels_db))


def likeness(voice, wanted):
    """Of their loudness, 20 ms at a time."""
    envelopes = [np.abs(each[: len(voice) // 320 * 320]).reshape(-1, 320).mean(axis=1) for each in (voice, wanted)]
    return np.corrcoef(envelopes)[0, 1]


@pytest.mark.parametrize("seed", range(4))
def test_any_array_gives_the_caller_a_stream_without_a_talker_as_loud(seed):
    rng = np.random.default_rng(seed)
    places_m = rng.uniform(-0.07, 0.07, (2 + 2 * (seed % 3), 3)) * [1, 1, 0]
    array = PAIR if len(places_m) == 2 else SQUARE.model_copy(update={"microphones_m": places_m.tolist()})
    word = during(4.5, 3, sample("house"))
    front_end = heard(array, scene(array, (word, 40), (talk(4.5, seed), -50)))
    _, voice = front_end.streams
    span = loud_span(word)
    assert sounding_s(voice)[[0, -1]] == pytest.approx([span.start / RATE, span.stop / RATE], abs=0.15)
    separated = voice.between(2.5, 4.2)[:, 0]
    assert likeness(separated, word[round(2.5 * RATE) :]) > 0.95
    assert rms(separated[: RATE // 4]) < LEVEL / 30
    assert rms(separated) == pytest.approx(rms(excerpt(word[:, None], 2.5, 1.7)), rel=0.3)
    assert for_people(front_end.origin(3, 3.6)[1].azimuth_rad) == pytest.approx(40, abs=5)


def test_a_quiet_room_has_only_the_mixture_and_so_has_one_that_falls_quiet():
    assert len(heard(SQUARE, scene(SQUARE, (during(4, 2, sample("house")), 40))).streams) == 1
    assert len(heard(SQUARE, scene(SQUARE, (during(8, 0, talk(3)), 40))).streams) == 1


def test_two_who_start_together_each_get_a_stream():
    first = during(3.5, 1, talk(1.5, words=("house", "marvin", "cylinder")))
    second = during(3.5, 1, talk(2.5))
    _, *voices = heard(SQUARE, scene(SQUARE, (first, 40), (second, -80))).streams
    for dry, azimuth_deg in ((first, 40), (second, -80)):
        voice = max(voices, key=lambda each, dry=dry: likeness(each.between(1, 3)[:, 0], dry[RATE:]))
        assert likeness(voice.between(1, 3)[:, 0], dry[RATE:]) > 0.9
        assert for_people(voice.origin(1, 2.5)[1].azimuth_rad) == pytest.approx(azimuth_deg, abs=5)


def test_someone_who_spoke_before_the_television_came_on_is_still_heard_over_it():
    caller = during(10, 0.5, talk(2, words=("house", "marvin"))) + during(10, 9, sample("house"))
    _, *voices = heard(PAIR, scene(PAIR, (caller, 40), (during(10, 2.6, talk(8)), -60))).streams
    assert max(likeness(voice.between(8.5, 9.9)[:, 0], caller[round(8.5 * RATE) :]) for voice in voices) > 0.9


def test_a_talker_stays_cancelled_while_the_robot_turns():
    def yaw_deg(time_s):
        return 40 * np.clip(time_s - 2, 0, 5)

    word = during(5, 4, sample("house"))
    turned_deg = yaw_deg(np.arange(len(word)) / RATE)
    front_end = heard(SQUARE, scene(SQUARE, (word, 40 - turned_deg), (talk(5), -80 - turned_deg)), yaw_deg)
    assert likeness(front_end.streams[1].between(3.7, 4.8)[:, 0], word[round(3.7 * RATE) :]) > 0.9
    assert for_people(front_end.origin(4, 4.6)[1].world_rad) == pytest.approx(40, abs=5)


def test_noise_that_turns_with_the_robot_is_no_source_and_has_no_bearing():
    def yaw_deg(time_s):
        return 50 * np.clip(time_s - 1, 0, 3)

    turned_deg = yaw_deg(np.arange(4 * RATE) / RATE)
    gears = during(4, 1, rattle(3))
    on_the_robot = heard(SQUARE, scene(SQUARE, (gears, -120)), yaw_deg)
    assert on_the_robot.localizer.sources().sources == ()
    assert on_the_robot.origin(3, 3.6) == (None, None)
    in_the_room = heard(SQUARE, scene(SQUARE, (gears, -120 - turned_deg)), yaw_deg)
    (source,) = in_the_room.localizer.sources().sources
    assert for_people(source.bearing.world_rad) == pytest.approx(-120, abs=5)


@pytest.mark.parametrize("seed", range(3))
def test_silence_clipping_gaps_and_bad_channels_leave_the_streams_finite_and_recover(seed):
    rng = np.random.default_rng(seed)
    word = during(10, 9, sample("house"))
    samples = scene(SQUARE, (word, 40), (talk(10, seed), -80))
    harms = [
        np.zeros_like,
        lambda part: np.clip(300 * part, -1, 1),
        lambda part: part * np.nan,
        lambda part: part * [1, 0, 1, 1],
        lambda part: part[:, [0, 0, 2, 3]],
        lambda part: 1e-9 * part,
    ]
    for start, harm in zip(range(2 * RATE, 5 * RATE, RATE // 2), rng.permutation(harms), strict=True):
        samples[start : start + RATE // 2] = harm(samples[start : start + RATE // 2])
    front_end = FrontEnd(SQUARE, LocalizerSettings())
    lost = rng.integers(2, 16)
    for number, block in enumerate(AudioBlock(samples, 0.0).split(RATE // 4)):
        list(front_end.push(block) if number != lost else ())
        for stream in front_end.streams[1:]:
            assert np.isfinite(stream.levels_db(stream.start_s)).all()
            assert np.abs(stream.between(stream.end_s - 0.5, stream.end_s)).max() < 4
    assert likeness(front_end.cleaned(9, 9.6).samples[:, 0], word[round(8.75 * RATE) :]) > 0.9
