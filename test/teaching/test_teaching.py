"""Teaching, with made-up sounds and synthetic voices where it can, and real people where it must."""

import itertools
import json
import shutil
import subprocess

import numpy as np
import pytest
import soundfile
from lessons import commands, in_a_room, save, taught, whistle
from scenes import RATE, command_line, sample, silence, soundrobot, spoken, with_noise

from soundrobot.audio.files import read_mono
from soundrobot.bench.speech.word_scenes import with_its_own_floor
from soundrobot.core.errors import SoundrobotError
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.recognizer import RecognizerSettings
from soundrobot.recognition.taught import Taught
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.teaching import synthesizers
from soundrobot.teaching.teacher import teach

VOCABULARY = """
sounds:
  whistle:  {recordings: [whistle/], command: come}
  doorbell: {recordings: [doorbell/], command: face_sound}
  house:    {words: [house], command: go_to cube}
"""


def doorbell(seed):
    """Ding, a pause, and dong."""
    time_s = np.arange(RATE) / RATE
    ding, dong = (
        sum(np.sin(2 * np.pi * pitch_hz * partial * time_s) / partial for partial in (1, 2.7)) * np.exp(-7 * time_s)
        for pitch_hz in (660, 520)
    )
    return np.random.default_rng(seed).uniform(0.1, 0.3) * np.concatenate([ding, dong])


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    for make in (whistle, doorbell):
        save(folder / make.__name__, map(make, range(5)))
    return folder, taught(folder, VOCABULARY)


@pytest.fixture
def mine(lesson, tmp_path):
    return shutil.copytree(lesson[0], tmp_path / "copy") / "mine.yaml"


@pytest.fixture
def voices():
    if not (synthesizers.can_speak() and shutil.which("espeak-ng")):
        pytest.skip("needs synthetic voices: apt install flite espeak-ng")
    return lambda phrase, count: list(itertools.islice(synthesizers.spoken(phrase), count))


def test_taught_sounds_give_their_commands_once_each_and_others_give_none(lesson, mine):
    beep = 0.2 * np.sin(2 * np.pi * 3100 * np.arange(RATE // 2) / RATE)
    heard = commands(mine, in_a_room(whistle(7), sample("dog"), doorbell(7), beep, sample("house")))
    assert heard == ["come", "face_sound", "go_to cube"]
    assert [(each.heard_as, each.right, each.tried) for each in list(lesson[1].values())[:2]] == [("sound", 5, 5)] * 2


def test_the_taught_file_works_by_itself_and_beside_its_yaml_with_no_recordings(mine):
    for folder in ("whistle", "doorbell"):
        shutil.rmtree(mine.parent / folder)
    assert commands(mine, in_a_room(whistle(8))) == ["come"]
    taught(mine.parent, VOCABULARY.replace("come", "turn 90"))
    mine.unlink()
    assert commands(mine.with_suffix(".taught"), in_a_room(whistle(8))) == ["turn 90"]


def stored_takes(mine, label="whistle"):
    return len({each.recording for each in Taught.read(mine.with_suffix(".taught")).recorded[label].utterances})


def test_a_new_take_joins_the_stored_ones_until_they_are_forgotten(mine):
    shutil.rmtree(mine.parent / "whistle")
    save(mine.parent / "whistle", [whistle(20)])  # It has the name of a stored one.
    for _ in range(2):
        assert teach(mine, RecognizerSettings()).only_stored == {"whistle": 5}
        assert stored_takes(mine) == 6
    assert commands(mine, in_a_room(whistle(8))) == ["come"]
    assert teach(mine, RecognizerSettings(), forget=["Whistle"]).only_stored == {}
    assert stored_takes(mine) == 1


def test_stored_takes_follow_a_renamed_sound_and_leave_only_when_asked(mine):
    shutil.rmtree(mine.parent / "whistle")
    taught(mine.parent, VOCABULARY.replace("whistle: ", "call: "))
    assert stored_takes(mine, "call") == 5
    with pytest.raises(SoundrobotError, match="only copy here of 5 takes of 'call'"):
        taught(mine.parent, "sounds: {house: {words: house}}")
    assert stored_takes(mine, "call") == 5
    teach(mine, RecognizerSettings(), forget=["call"])
    assert Taught.read(mine.with_suffix(".taught")).recorded == {}


def test_a_taught_file_that_cannot_be_read_is_set_aside(mine):
    mine.with_suffix(".taught").write_text('{"format_version": 99}')
    teach(mine, RecognizerSettings())
    assert mine.with_suffix(".taught.unreadable").read_text() == '{"format_version": 99}'


def test_a_tilde_that_is_no_home_folder_is_a_missing_file(tmp_path):
    with pytest.raises(SoundrobotError, match=r"no file .*~whistle"):
        taught(tmp_path, "sounds: {a: {recordings: [~whistle/], command: come}}")


def test_other_models_learn_it_again_from_the_stored_audio(mine):
    path = mine.with_suffix(".taught")
    values = Taught.read(path).model_dump()
    values["recorded"]["whistle"]["learnt"] |= {"models_id": "earlier", "vectors": [[1.0, 0.0]], "threshold": 2.0}
    Taught(**values).write(path)
    assert commands(mine, in_a_room(whistle(8))) == ["come"]


def test_adding_a_sound_leaves_the_others_as_they_were(mine):
    before = Taught.read(mine.with_suffix(".taught")).recorded
    save(mine.parent / "tree", [sample("tree")] * 2)
    taught(mine.parent, VOCABULARY + "  tree: {recordings: tree, command: turn 9}")
    assert before.items() < Taught.read(mine.with_suffix(".taught")).recorded.items()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda path: path.write_text(VOCABULARY.replace("come", "drive 1")), "mine.yaml has changed since"),
        (lambda path: save(path.parent / "doorbell", [whistle(0)]), "recordings of 'doorbell' have changed"),
        (lambda path: path.with_suffix(".taught").unlink(), "'whistle' has recordings, which are not learnt"),
        (lambda path: path.with_suffix(".taught").write_text('{"format_version": 1, "ta'), "is damaged"),
        (lambda path: path.with_suffix(".taught").write_text('{"format_version": 3}'), "has format 3"),
    ],
)
def test_a_vocabulary_that_has_changed_is_not_used(mine, change, cause):
    mine.write_text(f"# A comment changes nothing.\r\n{VOCABULARY}")
    load_vocabulary(mine)
    change(mine)
    with pytest.raises(SoundrobotError, match=cause):
        load_vocabulary(mine)


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (silence(1), "bad.wav is silent"),
        (with_noise(silence(1)), "bad.wav is silent"),
        (np.clip(30 * sample("house"), -1, 1), "bad.wav is clipped"),
        (np.tile(whistle(0), 60), "bad.wav is too long"),
        (None, "bad.wav is not audio"),
    ],
    ids=["zeros", "hiss", "clipped", "long", "text"],
)
def test_a_bad_recording_is_named_and_the_old_vocabulary_stays(mine, samples, cause):
    bad = mine.parent / "whistle" / "bad.wav"
    before = mine.with_suffix(".taught").read_bytes()
    bad.write_text("not a sound") if samples is None else soundfile.write(bad, samples, RATE)
    with pytest.raises(SoundrobotError, match=cause):
        teach(mine, RecognizerSettings())
    assert mine.with_suffix(".taught").read_bytes() == before


def test_sounds_that_are_too_alike_are_named(mine):
    save(mine.parent / "again", map(whistle, range(5, 10)))
    more = "  again: {recordings: again, command: turn 9}\n  mouse: {words: mouse, command: turn 8}\n"
    alike = {label: each.too_like for label, each in taught(mine.parent, VOCABULARY + more).items() if each.too_like}
    assert alike == {"whistle": ["again"], "again": ["whistle"], "house": ["mouse"], "mouse": ["house"]}


def test_stop_wins_a_tie(mine):
    taught(mine.parent, VOCABULARY + "  halt: {recordings: whistle, command: stop}")
    assert commands(mine, in_a_room(whistle(8))) == ["stop"]


def test_a_phrase_counts_only_whole_and_a_new_word_is_spelt_out(tmp_path, voices):
    taught(
        tmp_path, "sounds: {a: {words: go to the kitchen, command: navigate 1 2 0}, b: {words: zorblat, command: come}}"
    )
    said = ["go to the kitchen", "go to the garden", "we should not go to the kitchen", "kitchen", "zorblat"]
    heard = commands(tmp_path / "mine.yaml", in_a_room(*(voices(phrase, 2)[1] for phrase in said)))
    assert heard == ["navigate 1 2 0", "come"]


def test_a_recorded_word_that_stops_the_robot_counts_inside_speech(tmp_path, voices):
    *examples, other = voices("basta", 6)
    save(tmp_path / "basta", examples)
    assert taught(tmp_path, "sounds: {basta: {recordings: basta, command: stop}}")["basta"].heard_as == "speech"
    assert commands(tmp_path / "mine.yaml", in_a_room(np.concatenate([sample("tree"), other, sample("dog")]))) == [
        "stop"
    ]


def test_five_people_teach_a_word_for_everyone(tmp_path, data):
    clips = SpeechCommands(data)
    rng = np.random.default_rng(0)
    by_speaker = list({clip.stem.split("_")[0]: clip for clip in clips.unheard("happy")}.values())
    taught(tmp_path, json.dumps({"sounds": {"h": {"recordings": list(map(str, by_speaker[:5])), "command": "come"}}}))
    right, wrong = (
        commands(tmp_path / "mine.yaml", np.concatenate([with_its_own_floor(read_mono(clip), rng) for clip in said]))
        for said in (by_speaker[5:17], clips.unheard("cat")[:12])
    )
    assert len(right) >= 9
    assert wrong == []


@pytest.mark.parametrize(
    ("said", "obeyed"),
    [
        (["house"], []),
        (["marvin", 1, "house", 1, "tree"], ["go_to cube"]),
        (["marvin", "house"], ["go_to cube"]),
        (["marvin", 7, "house"], []),
        (["stop"], ["stop"]),
        (["marvin", 1, "stop", 1, "house"], ["stop"]),
    ],
    ids=str,
)
def test_a_wake_word_lets_one_command_through_and_stop_needs_none(said, obeyed):
    sounds = {"house": {"words": "house", "command": "go_to cube"}, "tree": {"words": "tree", "command": "come"}}
    assert commands(json.dumps({"wake_word": "Marvin", "sounds": sounds}), with_noise(spoken(*said))) == obeyed


def test_recording_at_the_microphone_teaches_a_sound(sound_card, tmp_path):
    (tmp_path / "mine.yaml").write_text("sounds: {whistle: {recordings: [whistle/], command: come}}")
    command = command_line("teach", tmp_path / "mine.yaml", "--record", "whistle", "--takes", 2)
    with subprocess.Popen(command, stderr=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for number, _ in enumerate(line for line in process.stderr if "now." in line):
            sound_card(np.pad(whistle(number), RATE // 4))
        assert "2 of 2 held-back takes" in process.stdout.read()
    assert sorted(path.name for path in (tmp_path / "whistle").iterdir()) == ["01.flac", "02.flac"]
    assert commands(tmp_path / "mine.yaml", in_a_room(whistle(5))) == ["come"]


def test_a_bag_keeps_its_taught_sounds(mine, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    soundfile.write(tmp_path / "ring.wav", doorbell(6), RATE)
    options = ["--robot", "head", "--headless", "--json", "--say", tmp_path / "ring.wav", "--record", tmp_path / "bag"]
    assert json.loads(soundrobot("sim", "--vocabulary", mine, *options).stdout)["command"] == "face_sound"
    shutil.rmtree(mine.parent)
    assert soundrobot("listen", tmp_path / "bag").stdout.count("-> face_sound") == 1
    replayed = soundrobot("replay", tmp_path / "bag")
    assert (replayed.stdout + replayed.stderr).count("-> face_sound") == 1
