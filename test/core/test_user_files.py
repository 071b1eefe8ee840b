"""Arrays, vocabularies and settings, as people write them."""

import pytest

from soundrobot.audio.array_editing import write_values
from soundrobot.audio.arrays import load_array
from soundrobot.core.commands import STOP
from soundrobot.core.errors import SoundrobotError
from soundrobot.recognition.recognizer import Recognizer, RecognizerSettings
from soundrobot.recognition.vocabulary import load_vocabulary, plain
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
    home = load_vocabulary(written(text, encoding))[0]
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
    assert [sound.phrases for sound in sounds[:3]] == [("no",), ("on",), ("1",)]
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
        ("sounds:\n  a: house", "sounds.a: needs `key: value` lines"),
        ("sounds:\n\ta: {words: house}", r"line 2\). Use spaces, not tabs"),
        ("sounds:\n" + "".join(f"  s{number}: {{}}\n" for number in range(501)), "the limit is 500"),
        ("sounds: {a: [", "not valid YAML"),
        ("sounds: " + "[" * 5000 + "]" * 5000, "nested"),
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
