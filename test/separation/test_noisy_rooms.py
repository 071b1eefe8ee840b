"""From a noisy room to commands, through all of hearing."""

import json

import numpy as np
import pytest
import soundfile
from scenes import LEVEL, RATE, during, rattle, sample, scene, soundrobot, talk

from soundrobot.audio.arrays import load_array
from soundrobot.audio.levels import rms
from soundrobot.core.angles import for_people
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.graph.json_records import from_json, to_json
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.settings import StackSettings
from soundrobot.separation.front_end import FrontEnd

PAIR = load_array("stereo")
SQUARE = load_array("respeaker")
DOWN_10_DB = 10**-0.5


def commands(samples, array, recognizer, block_samples=10 * RATE):
    sounds = Hearing(StackSettings(), array, recognizer).listen(AudioBlock(samples, 0.0).split(block_samples))
    return [sound for sound in sounds if sound.command]


def summary(sounds):
    return [(sound.label, pytest.approx(for_people(sound.bearing.azimuth_rad), abs=6)) for sound in sounds]


@pytest.mark.parametrize("array", [PAIR, SQUARE], ids=["two", "four"])
def test_each_command_is_heard_once_over_a_talker_as_loud_and_placed_at_the_caller(recognizer, array):
    caller = during(6.5, 2.5, sample("marvin")) + during(6.5, 5, sample("stop"))
    heard = commands(scene(array, (caller, 30), (talk(6.5), -70)), array, recognizer)
    assert summary(heard) == [("marvin", 30), ("stop", 30)]


def test_a_command_names_the_callers_source_whatever_the_size_of_the_blocks(recognizer):
    samples = scene(SQUARE, (during(4.5, 2.5, sample("house")), 30), (DOWN_10_DB * talk(4.5), -70))
    hearing = Hearing(StackSettings(), SQUARE, recognizer)
    (sound,) = [each for each in hearing.on_audio(AudioBlock(samples, 0.0)) if each.command]
    places = {source.id: for_people(source.bearing.azimuth_rad) for source in hearing.localizer.sources().sources}
    assert places.pop(sound.source) == pytest.approx(30, abs=5)
    assert list(places.values()) == pytest.approx([-70], abs=5)
    (again,) = commands(samples, SQUARE, recognizer, block_samples=333)
    assert (again.source, again.end_s) == (sound.source, pytest.approx(sound.end_s))


@pytest.mark.parametrize(("word", "azimuth_deg"), [("house", 30), ("marvin", 150)])
def test_gears_give_no_command_and_a_word_over_them_has_its_own_bearing(recognizer, word, azimuth_deg):
    samples = scene(SQUARE, (during(5, 3.5, sample(word)), azimuth_deg), (DOWN_10_DB * rattle(5), -120))
    assert summary(commands(samples, SQUARE, recognizer)) == [(word, azimuth_deg)]


@pytest.mark.parametrize("first", [rattle, talk])
def test_a_word_from_the_right_just_after_a_long_sound_from_the_left_has_its_own_bearing(recognizer, first):
    samples = scene(PAIR, (during(5.5, 1, 3 * first(2)), 60), (during(5.5, 4, sample("house")), -40))
    assert summary(commands(samples, PAIR, recognizer)) == [("house", -40)]


def test_listen_writes_each_sound_with_the_other_talker_cancelled(tmp_path):
    samples = scene(PAIR, (during(4.5, 3, sample("house")), 30), (talk(4.5), -70))
    soundfile.write(tmp_path / "room.wav", samples, RATE)
    arguments = ("listen", tmp_path / "room.wav", "--voices", tmp_path / "voices", "--json")
    sounds = [json.loads(line) for line in soundrobot(*arguments).stdout.splitlines()]
    files = dict(zip((sound["label"] for sound in sounds), sorted((tmp_path / "voices").iterdir()), strict=True))
    voice, rate_hz = soundfile.read(files["house"])
    assert (voice.ndim, rate_hz) == (1, RATE)
    assert rms(voice[: RATE // 10]) < LEVEL / 10 < np.abs(voice).max() / 10
    assert "is not empty" in soundrobot(*arguments).stderr


@pytest.mark.parametrize(("azimuth_deg", "obeyed"), [(30, ["marvin", "house"]), (150, ["marvin"])])
def test_after_the_wake_word_only_the_caller_commands_but_anyone_may_stop(azimuth_deg, obeyed):
    settings = StackSettings(recognizer={"wake_to_move": True})
    said = [(2.5, "marvin", 30), (4.2, "house", azimuth_deg), (5.8, "stop", 150)]
    sources = [(during(7, start_s, sample(word)), from_deg) for start_s, word, from_deg in said]
    samples = scene(SQUARE, *sources, (DOWN_10_DB * talk(7), -70))
    sounds = list(Hearing(settings, SQUARE).listen([AudioBlock(samples, 0.0)]))
    assert [from_json(Sound, to_json(sound)) for sound in sounds] == sounds
    assert [sound.label for sound in sounds if sound.command] == [*obeyed, "stop"]


def test_a_sound_from_before_a_gap_is_not_placed_at_a_voice_that_began_after_it():
    front_end = FrontEnd(PAIR, StackSettings().localizer)
    samples = scene(PAIR, (during(4, 2.5, talk(1.5, seed=1)), 30), (talk(4), -70))
    list(front_end.push(AudioBlock(samples[:RATE], 0.0)))
    list(front_end.push(AudioBlock(samples, 100.0)))
    mixture, *voices = front_end.streams
    assert voices
    # Its level at its oldest would be taken for that of all earlier times.
    for voice in voices:
        voice.levels_db = lambda start_s: np.full(100, 20.0)
    assert front_end.origin(0.2, 0.8) == front_end.localizer.origin(0.2, 0.8)
    assert np.array_equal(mixture.between(0.25, 0.75), np.zeros((RATE // 2, 2)))
