"""Alarms that need no teaching, and what a lasting alert does."""

import json

import numpy as np
import pytest
from scenes import RATE, from_direction, sample, silence, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.bench.sounds.beeps import beeps, chime
from soundrobot.core.records import AudioBlock
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings


def smoke(groups, pitch_hz=3100):
    return beeps(pitch_hz, 3, 0.5, 0.5, 1.5, groups)


def hear(samples, sounds=None, array=None, **more):
    vocabulary = json.dumps({"sounds": sounds, **more}) if sounds else "default"
    block = AudioBlock(with_noise(samples).reshape(len(samples), -1), 0.0)
    return list(Hearing(StackSettings(vocabulary=vocabulary), array).listen([block]))


def commands(*arguments, **more):
    return [str(sound.command) for sound in hear(*arguments, **more) if sound.command]


def test_each_group_of_pulses_is_one_sound():
    sounds = hear(np.concatenate([silence(2), smoke(2), silence(2), beeps(3300, 4, 0.1, 0.1, 3.0)]))
    assert [sound.label for sound in sounds] == ["smoke_alarm", "smoke_alarm", "co_alarm"]
    times_s = [(sound.start_s, sound.end_s) for sound in sounds]
    assert times_s == [pytest.approx(each, abs=0.06) for each in ((2, 4.5), (6, 8.5), (12, 12.7))]


def test_a_low_sounder_counts_from_its_second_group():
    alarms = [sound for sound in hear(np.concatenate([silence(1), smoke(2, 520)])) if sound.label == "smoke_alarm"]
    assert [round(sound.start_s) for sound in alarms] == [5]


@pytest.mark.parametrize(
    "samples",
    [
        beeps(3100, 1, 0.08, 0.5),
        beeps(3100, 3, 0.1, 0.9),
        beeps(2000, 3, 0.5, 0.5),
        beeps(3100, 6, 0.5, 0.5),
        beeps(3100, 4, 0.08, 0.08, 0.5, groups=3),
        chime(3000, 3000, 3000, apart_s=1.0),
    ],
    ids=["one beep", "three short ones", "a microwave", "a lorry", "an alarm clock", "a bell"],
)
def test_other_beeps_are_no_alarm(samples):
    assert not {"smoke_alarm", "co_alarm"} & {sound.label for sound in hear(np.pad(samples, RATE))}


def test_an_alert_that_began_before_the_start_is_repeated_over_talk_with_no_wake_word():
    alarm = smoke(4)[round(1.2 * RATE) :]
    talk = 0.3 * np.resize(np.concatenate([sample(word) for word in ("bed", "five", "eight")]), len(alarm))
    sounds = {"Smoke alarm": {"command": "publish alerts smoke", "needs_wake_word": False}}
    assert commands(alarm + talk, sounds, wake_word="computer") == ["publish alerts smoke"] * 3


def test_an_alert_tells_its_bearing_and_its_score():
    array = load_array("stereo")
    sounds = {"smoke_alarm": {"command": 'publish alerts {"deg": {azimuth_deg}, "score": {score}}'}}
    alarm = np.concatenate([silence(1), smoke(1)])
    (placed,) = hear(from_direction(alarm, array.microphones_m, 10), sounds, array)
    assert json.loads(placed.command.arguments[1]) == {
        "deg": round(np.degrees(placed.bearing.azimuth_rad)),
        "score": round(placed.score, 2),
    }
    assert json.loads(hear(alarm, sounds)[0].command.arguments[1])["deg"] is None


def test_a_lasting_alarm_moves_the_robot_once():
    assert commands(np.concatenate([silence(1), smoke(3)]), {"smoke_alarm": {"command": "come"}}) == ["come"]


def test_an_alert_between_the_wake_word_and_a_command_cancels_neither():
    sounds = {
        "co_alarm": {"command": "publish alerts co", "needs_wake_word": False},
        "house": {"words": "house", "command": "come"},
    }
    samples = np.concatenate([spoken("marvin"), beeps(3100, 4, 0.1, 0.1, 2.2), spoken("house")])
    assert commands(samples, sounds, wake_word="marvin") == ["publish alerts co", "come"]
