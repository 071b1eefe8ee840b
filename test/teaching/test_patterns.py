"""A taught sound is known by its course in time."""

import numpy as np
import pytest
from lessons import commands, in_a_room, save, taught, whistle
from scenes import RATE, from_direction, sample, silence, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.audio.files import read_mono
from soundrobot.audio.levels import loud_span, rms
from soundrobot.bench.sounds.beeps import beeps, chime
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.datasets.librispeech import utterances
from soundrobot.recognition.taught import Taught
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings

VOCABULARY = """
wake_word: computer
sounds:
  smoke: {recordings: smoke, command: publish alerts smoke, needs_wake_word: false}
  oven: {recordings: oven, command: publish alerts oven, needs_wake_word: false}
  door: {recordings: door, command: publish alerts door, needs_wake_word: false}
  call: {recordings: call, command: come, needs_wake_word: false}
"""
THREE = beeps(3100, 3, 0.5, 0.5, 1.5)
DING_DONG = chime(660, 520)


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patterns")
    save(folder / "smoke", [THREE] * 2)
    save(folder / "oven", [beeps(3100, 1, 0.5, 0.5)] * 2)
    save(folder / "door", [DING_DONG, DING_DONG, chime(520, 660), DING_DONG])
    save(folder / "call", map(whistle, range(3)))
    return folder / "mine.yaml", taught(folder, VOCABULARY)


@pytest.mark.parametrize(
    ("sound", "obeyed"),
    [
        (THREE, ["publish alerts smoke"]),
        (beeps(3100, 1, 0.5, 0.5), ["publish alerts oven"]),
        (beeps(3100, 1, 0.08, 0.5), []),
        (beeps(2600, 3, 0.5, 0.5), []),
        (DING_DONG, ["publish alerts door"]),
        (chime(520, 660), []),
        (chime(660), []),
        (whistle(7), ["come"]),
        (whistle(7)[::-1], []),
    ],
    ids=["three", "one", "short", "lower", "ding-dong", "dong-ding", "ding", "rising", "falling"],
)
def test_the_same_tones_in_another_order_are_another_sound(lesson, sound, obeyed):
    assert commands(lesson[0], in_a_room(sound)) == obeyed


def test_a_doorbell_is_found_in_the_middle_of_talk(lesson):
    talk = np.resize(np.concatenate([sample(word) for word in ("bed", "five", "eight")]), 6 * RATE)
    bell = np.pad(DING_DONG, (2 * RATE, 4 * RATE - len(DING_DONG)))
    assert commands(lesson[0], with_noise(bell + 0.02 * talk / talk.std())) == ["publish alerts door"]


def test_an_alarm_that_began_before_the_start_goes_on_alerting_and_outranks_the_standard_one(lesson):
    samples = with_noise(np.tile(THREE, 4)[round(2.7 * RATE) :])
    sounds = Hearing(StackSettings(vocabulary=str(lesson[0]))).listen([AudioBlock(samples[:, None], 0.0)])
    assert [(sound.label, str(sound.command)) for sound in sounds] == [("smoke", "publish alerts smoke")] * 3


def test_the_take_that_disagrees_is_named(lesson):
    assert {label: each.strays for label, each in lesson[1].items() if each.strays} == {"door": ["2.wav"]}


def test_a_pattern_is_learnt_again_from_the_stored_audio(lesson, tmp_path):
    values = Taught.read(lesson[0].with_suffix(".taught")).model_dump()
    values["recorded"]["smoke"]["learnt"] |= {"models_id": "earlier", "patterns": []}
    Taught(**values).write(tmp_path / "old.taught")
    assert commands(tmp_path / "old.taught", in_a_room(THREE)) == ["publish alerts smoke"]


@pytest.mark.parametrize(
    ("sound", "cause"),
    [
        (beeps(2000, 1, 0.5, 0.1), "one plain note"),
        (np.random.default_rng(0).normal(0, 0.1, 1000) * np.exp(-np.arange(1000) / 300), "too short"),
    ],
    ids=["a beep", "a click"],
)
def test_a_plain_sound_may_not_move_the_robot(tmp_path, sound, cause):
    save(tmp_path / "takes", [np.concatenate([sound, silence(0.1)])] * 2)
    with pytest.raises(SoundrobotError, match=f"'plain' cannot give `come`: .*{cause}"):
        taught(tmp_path, "sounds: {plain: {recordings: takes, command: come}}")
    assert not (tmp_path / "mine.taught").exists()
    taught(tmp_path, "sounds: {plain: {recordings: takes, command: stop}}")


def test_a_whistle_is_found_over_a_talker_through_the_separated_streams(lesson, data):
    array = load_array("respeaker")
    reading = np.concatenate([clip[loud_span(clip)] for clip in map(read_mono, utterances(data, test=False)[:2])])
    talk = from_direction(0.05 * reading[: 8 * RATE] / rms(reading), array.microphones_m, -60)
    call = from_direction(np.resize(np.pad(0.5 * whistle(7), (5 * RATE, 3 * RATE)), 8 * RATE), array.microphones_m, 50)
    hearing = Hearing(StackSettings(vocabulary=str(lesson[0])), array)
    (sound,) = (each for each in hearing.listen([AudioBlock(with_noise(talk + call), 0.0)]) if each.command)
    assert (sound.label, np.degrees(sound.bearing.azimuth_rad)) == ("call", pytest.approx(50, abs=10))
