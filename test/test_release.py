"""What users stored with an earlier release opens whole, and gives the commands that it gave then."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from scenes import RATE, from_direction, silence, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.bags.reading import Bag
from soundrobot.bodies.body import load_body
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.core.settings import read_yaml
from soundrobot.evaluation.evaluating import Evaluation
from soundrobot.graph import topics
from soundrobot.runtime.hearing import Hearing
from soundrobot.runtime.migration import migrated
from soundrobot.runtime.settings import StackSettings, dotted, resolve

STORED = Path(__file__).with_name("release")


def commands(vocabulary, samples):
    hearing = Hearing(StackSettings(vocabulary=str(STORED / vocabulary)))
    sounds = hearing.listen([AudioBlock(with_noise(samples)[:, None], 0.0)])
    return [str(sound.command) for sound in sounds if sound.command]


def test_a_taught_file_knows_its_recorded_sound_its_recorded_word_and_its_typed_one():
    time_s = np.arange(round(0.6 * RATE)) / RATE
    whistle = 0.3 * np.sin(2 * np.pi * np.cumsum(1460 + 900 * time_s) / RATE) * np.hanning(len(time_s)) ** 0.3
    samples = np.concatenate([silence(1.5), whistle, silence(1), spoken("marvin", 2, "house", 2, "stop")])
    assert commands("mine.taught", samples) == ["come", "turn 45", "go_to cube", "stop"]


def test_a_vocabulary_gives_each_kind_of_command_after_its_wake_word():
    said = [part for word in ("house", "dog", "left", "back", "bird") for part in ("marvin", 0.8, word, 1.5)]
    assert commands("vocabulary.yaml", spoken("house", 1, *said, "stop")) == [
        "go_to cube",
        "navigate 2.5 -1 90",
        "turn 90",
        "drive -0.3",
        "publish hall/lights Turn ON",
        "stop",
    ]


def test_settings_with_every_key_and_a_calibrated_array_give_the_command_and_its_bearing():
    settings = resolve(STORED / "settings.yaml", {})
    assert migrated(dotted(read_yaml(STORED / "settings.yaml"))).keys() <= dotted(settings.model_dump()).keys()
    array = load_array(STORED / "array.yaml")
    swapped = with_noise(from_direction(spoken("house"), array.microphones_m, 20))[:, ::-1]
    (sound,) = Hearing(settings, array).listen([AudioBlock(array.pick(swapped, "the scene"), 0.0)])
    assert str(sound.command) == "go_to cube"
    assert np.degrees(sound.bearing.azimuth_rad) == pytest.approx(20 + 10, abs=3)


@pytest.mark.parametrize(("kind", "verb"), [("base", "navigate"), ("head", "home"), ("arm", "go_to")])
def test_a_robot_file_keeps_every_value(kind, verb):
    body = load_body(STORED / f"{kind}.yaml")
    assert (body.allows(verb), body.allows("fly")) == (True, False)
    loaded = dotted(body.model_dump())
    for name, text in dotted(read_yaml(STORED / f"{kind}.yaml")).items():
        if isinstance(loaded[name], float):
            assert loaded[name] == float(text)


def test_a_bag_is_heard_again_with_its_own_vocabulary_and_array(tmp_path):
    path = shutil.copytree(STORED / "bag", tmp_path / "bag")
    (recorded,) = Bag(path).records(topics.EVENTS, Sound)
    (rehearing,) = Evaluation(None, {}).of(path, None, None)
    (again,) = (moment.sound for moment in rehearing.moments)
    assert rehearing.whole
    assert not [note for note in rehearing.notes if "left out" in note]
    assert str(again.command) == str(recorded.command) == "go_to sphere"
    assert again.bearing.azimuth_rad == pytest.approx(recorded.bearing.azimuth_rad, abs=0.05)
