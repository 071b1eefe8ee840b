"""Arrays, vocabularies and settings, as people write them."""

import h5py
import numpy as np
import pytest

from soundrobot.audio.arrays import load_array
from soundrobot.audio.responses import ArrayResponse
from soundrobot.checkup.calibrating import write_values
from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.settings import read_yaml
from soundrobot.recognition.known_sounds import plain
from soundrobot.recognition.recognizer import Recognizer, RecognizerSettings
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import as_parameters, resolve


@pytest.fixture
def written(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "file.yaml").write_bytes(text.encode(encoding))
        return tmp_path / "file.yaml"

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_vocabulary_saved_on_windows_reads_the_same(written, encoding):
    text = "# Mine\r\n\r\nsounds:\r\n  home: {words: [' House '], command: 'Go_To  CUBE'}\r\n"
    home = load_vocabulary(written(text, encoding)).sounds[0]
    assert (home.label, home.phrases, str(home.command)) == ("home", ("house",), "go_to cube")


def test_a_vocabulary_with_capitals_and_a_web_pages_spaces_reads_the_same(written):
    text = "Wake_Word: Marvin.\nSounds:\n\xa0\xa0Home:\xa0{WORDS: [House!], Command: come}\n  marvin: {words: marvin}"
    home, marvin, _ = load_vocabulary(written(text))
    assert (home.label, home.phrases, str(home.command), marvin.wakes) == ("Home", ("house",), "come", True)


def test_an_accent_is_the_same_however_it_is_composed():
    assert plain("Cafe\N{COMBINING ACUTE ACCENT}") == plain("café")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_array_saved_on_windows_can_be_calibrated(written, encoding):
    path = written("Microphones_m: [[0, 0.1, 0], [0, -0.1, 0]]\r\nYaw_deg: 3  # Mine\r\n", encoding)
    write_values({"yaw_deg": 20.0, "channels": [1, 0]}, path, path)
    assert (load_array(path).yaw_deg, load_array(path).channels) == (20, (1, 0))
    assert "# Mine" in path.read_text()


def test_words_that_yaml_would_turn_into_something_else_stay_words(written):
    sounds = load_vocabulary(written("sounds:\n  no: {words: [no]}\n  on: {words: on}\n  1: {words: [1]}"))
    assert [sound.phrases for sound in sounds.sounds[:3]] == [("no",), ("on",), ("1",)]
    Recognizer(sounds, RecognizerSettings())


def test_every_vocabulary_can_stop_the_robot(written):
    sounds = load_vocabulary(written("sounds: {halt: {words: [freeze], command: stop}}"))
    assert [sound.phrases for sound in sounds if sound.command == STOP] == [("freeze",), ("stop",)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sounds: {a: {words: [house], command: fly}}", "Unknown command 'fly'"),
        ("sounds:\n  a: {words: [house]}\n  a: {words: [tree]}", "line 3: 'a' is given twice"),
        ("sounds: {a: {word: [house]}}", "sounds.a.word: unknown key"),
        ("sounds: {a: {words: the bus stop, command: come}}", "'a' has the sound of 'stop' in it"),
        ("sounds: {a: {words: tree}, A: {words: house}}", "'a' and 'A' are the same name"),
        ("sounds: {a: {command: stop}}", "'a' has no words"),
        ("sounds: {a: {words: [hoouuse]}}", "'hoouuse' is not among"),
        ("sounds: {a: {words: [right]}, b: {words: [write]}}", "'a' and 'b' sound the same"),
        ("sounds: {a: {words: [stop], command: go_to cube}}", "no word stops the robot"),
        ("sound: {a: {words: [house]}}", "sound: unknown key"),
        ("sounds: {a: {words: house, Words: tree}}", "given twice"),
        ("sounds:\n  a:\n    words: house, tree", "one phrase or several"),
        ("skip_words: please, thanks\nsounds: {a: {words: house}}", "skip_words: .* one phrase or several"),
        ("sounds:\n  a:\n    sentences: [turn {degrees} degrees]", "Put quotes round"),
        ("sounds:\n  a:\n    sentences:\n      - [please] turn left", "Put quotes round"),
        ("sounds:\n  a: house", "sounds.a: needs `key: value` lines"),
        ("sounds:\n\ta: {words: house}", r"line 2\). Use spaces, not tabs"),
        ("sounds:\n" + "".join(f"  s{number}: {{}}\n" for number in range(501)), "the limit is 500"),
        ("sounds: {a: [", "not valid YAML"),
        ("sounds: " + "[" * 5000 + "]" * 5000, "nest(ed|ing)"),
        ("sounds: &loop {a: *loop}", "nested"),
        ("", "sounds"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_vocabulary_names_the_cause(written, text, cause):
    with pytest.raises(SoundrobotError, match=cause):
        Recognizer(load_vocabulary(written(text)), RecognizerSettings())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("microphones_m: [[0, 87.5, 0], [0, -87.5, 0]]", "metres, not mm"),
        ("microphones_m: [[0, 0,1, 0], [0, -0,1, 0]]", "decimal points"),
        (f"microphones_m: {[[0, place / 10, 0] for place in range(9)]}", "the limit is 8"),
        ("microphones_m: [[0, 0.1, 0], [0, 0.1, 0]]", "its own position"),
        ("microphones_m: [[0, 0, 0], [0, 0, 0.1]]", "above one another"),
        ("microphones_m: [[0, 0.1, 0], [0, .nan, 0]]", "microphones_m.1.1"),
        ("microphones_m: [[0, 0.1, 0], [0, 0, 0]]\nchannels: [1, 1]", "2 different channels"),
    ],
)
def test_an_implausible_array_names_the_cause(written, text, cause):
    with pytest.raises(SoundrobotError, match=cause):
        load_array(written(text))


def test_options_override_the_config_file_and_survive_as_ros_parameters(written):
    settings = resolve(written("sim: {seed: 4, from_deg: -20}\ntrigger: {start_db: 9}"), {"sim.seed": 5, "array": None})
    assert as_parameters(settings) == {"sim.seed": 5, "sim.from_deg": -20, "trigger.start_db": 9}
    assert resolve(None, as_parameters(settings)) == settings


def test_an_unknown_setting_is_named(written):
    with pytest.raises(SoundrobotError, match=r"trigger\.strat_db: unknown key"):
        resolve(written("trigger: {strat_db: 9}"), {})


def test_a_path_in_a_settings_file_may_start_with_a_tilde(written, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    written("record: ~/bag\nmicrophone: {files: [~/a.wav]}\nsim: {video: ~not-a-user.mp4}")
    settings = resolve("~/file.yaml", {})
    assert (settings.record, *settings.microphone.files) == (tmp_path / "bag", tmp_path / "a.wav")
    assert str(settings.sim.video) == "~not-a-user.mp4"


NINEFOLD = ", ".join(f"&a{level + 1} [{', '.join([f'*a{level}'] * 9)}]" for level in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"? [&a0 [x, x, x], {NINEFOLD}]\n: 1", "line 1: a key must be plain text"),
        ("a: &list [x]\n*list : 1", "line 2: a key must be plain text"),
        (f"a: [&a0 [x, x, x], {NINEFOLD}]", "over 100,000 keys and values"),
        (f"a: &long {'x' * 100_000}\nb: [{'*long, ' * 10_000}]", "characters, with its aliases"),
        ("a: *nothing", "not defined"),
        ("a: 1\n---\nb: 2", "second document"),
        ("# " + "x" * 256_000, "256 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_yaml_that_would_grow_without_bound_or_be_misread_is_refused(written, text, cause):
    with pytest.raises(SoundrobotError, match=cause):
        read_yaml(written(text))


def test_yaml_with_aliases_and_thousands_of_places_is_read(written):
    places = "".join(f"  - {{in: room {number}, out: {number} 0 90}}\n" for number in range(5000))
    values = read_yaml(written(f"a: &same {{b: [1, ~, 'null']}}\nc: *same\nplaces:\n{places}"))
    assert values["c"] == values["a"] == {"b": ["1", None, "null"]}
    assert values["places"][-1] == {"in": "room 4999", "out": "4999 0 90"}


def test_a_measured_head_with_equal_ears_is_named(written, tmp_path):
    with h5py.File(tmp_path / "flat.sofa", "w") as sofa:
        sofa.attrs["SOFAConventions"] = np.bytes_("SimpleFreeFieldHRIR")
        sofa["Data.IR"] = np.random.default_rng(0).normal(size=(8, 1, 64)).repeat(2, axis=1)
        sofa["Data.SamplingRate"] = [48_000.0]
        sofa["Data.Delay"] = np.zeros((1, 2))
        sofa["SourcePosition"] = [[45.0 * step, 0, 1] for step in range(8)]
        sofa["SourcePosition"].attrs["Type"] = np.bytes_("spherical")
    array = load_array(written("microphones_m: [[0, 0.1, 0], [0, -0.1, 0]]\nhrir: flat.sofa"))
    with pytest.raises(SoundrobotError, match=r"flat\.sofa has the same response"):
        ArrayResponse(array, np.ones(1))
