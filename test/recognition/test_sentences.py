"""Sentences and the wake word, as sound."""

import json
import shutil

import numpy as np
import pytest
from scenes import RATE, sample, silence, soundrobot, spoken, with_noise

from soundrobot import Hearing, StackSettings
from soundrobot.audio.files import read_mono
from soundrobot.core import paths
from soundrobot.core.records import AudioBlock
from soundrobot.graph.narrator import introduction
from soundrobot.recognition.recognizer import Recognizer, RecognizerSettings
from soundrobot.recognition.vocabulary import load_vocabulary
from soundrobot.runtime.settings import on_a_robot
from soundrobot.teaching import synthesizers

needs_flite = pytest.mark.skipif(not shutil.which("flite"), reason="needs a voice: apt install flite")
LAMP = {
    "go": {"words": "house", "command": "drive 0.5"},
    "lamp": {"words": "cylinder", "command": "publish hall on"},
    "free": {"words": "sphere", "command": "turn 10", "needs_wake_word": False},
}


def sentence(name):
    return read_mono(paths.find(name, "sentence", "resource/sentences", ".flac"))


def scene(*parts):
    return with_noise(np.concatenate([silence(part) if np.isscalar(part) else part for part in (1.2, *parts, 1.0)]))


@pytest.fixture
def hear(recognizer):
    def listen(samples, vocabulary="default", **settings):
        named = json.dumps(vocabulary) if isinstance(vocabulary, dict) else vocabulary
        chosen = Recognizer(load_vocabulary(named), RecognizerSettings(**settings), recognizer.models)
        return list(Hearing(StackSettings(), None, chosen).listen([AudioBlock(samples[:, None], 0.0)]))

    return listen


def commands(sounds):
    return [str(command) for sound in sounds if sound.command for command in (sound.command, *sound.then)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("marvin-please-go-to-the-cube", ["go_to cube"]),
        ("turn-left-ninety-degrees", ["turn 90"]),
        ("back-up-a-bit", ["drive -0.3"]),
        ("come-here", ["come"]),
        ("turn-right-and-then-go-forward-two-metres", ["turn -90", "drive 2"]),
    ],
)
def test_each_sample_sentence_gives_its_commands_once(hear, name, expected):
    (sound,) = hear(scene(sentence(name)))
    assert (sound.text, commands([sound])) == (name.replace("-", " "), expected)
    assert (sound.start_s, sound.end_s) == pytest.approx((1.2, 1.2 + len(sentence(name)) / RATE), abs=0.25)


def test_nothing_starts_until_the_utterance_has_ended(recognizer):
    said = sentence("turn-right-and-then-go-forward-two-metres")
    samples = scene(said)[:, None]
    ended = len(silence(1.2)) + len(said)
    hearing = Hearing(StackSettings(), None, recognizer)
    assert hearing.on_audio(AudioBlock(samples[:ended], 0.0)) == []
    assert commands(hearing.on_audio(AudioBlock(samples[ended:][: RATE // 2], ended / RATE))) == ["turn -90", "drive 2"]


def test_listen_gives_the_text_and_the_slots():
    ran = soundrobot("listen", paths.shipped_root() / "resource/sentences/turn-left-ninety-degrees.flac", "--json")
    assert json.loads(ran.stdout).items() >= {"text": "turn left ninety degrees", "slots": {"degrees": 90}}.items()


@pytest.mark.parametrize(
    ("wake_word", "real_base", "expected"),
    [
        (None, False, ["drive 0.5", "publish hall on", "turn 10", "stop"]),
        (None, True, ["publish hall on", "turn 10", "stop"]),
        ("marvin", False, ["turn 10", "stop"]),
        ("None", True, ["drive 0.5", "publish hall on", "turn 10", "stop"]),
    ],
)
def test_what_waits_for_the_wake_word(hear, wake_word, real_base, expected):
    said = with_noise(spoken("house", 0.8, "cylinder", 0.8, "sphere", 0.8, "stop"))
    sounds = hear(said, {"sounds": LAMP, "wake_word": wake_word}, wake_to_move=real_base)
    assert commands(sounds) == expected
    assert all("no wake word" in sound.reason for sound in sounds if not sound.command)


@pytest.mark.parametrize(("robot", "waits"), [("turtlebot", True), ("head", False)])
def test_a_node_is_on_a_real_robot_unless_told_otherwise(robot, waits):
    assert on_a_robot(StackSettings(robot=robot)).recognizer.wake_to_move is waits


def test_the_robot_says_what_to_call_it_and_what_needs_no_call():
    lines = introduction(load_vocabulary(json.dumps({"sounds": LAMP})), wake_to_move=True)
    assert lines == ['Call it "marvin".', "These can move it with no wake word: free."]


def test_one_call_buys_one_command_and_the_name_alone_turns_the_robot(hear):
    said = scene(sample("marvin"), 1.0, sentence("come-here"), 1.0, sentence("back-up-a-bit"))
    assert commands(hear(said, wake_to_move=True)) == ["face_sound", "come"]


def test_a_sentence_that_follows_other_talk_counts_from_the_wake_word(hear):
    talk = np.concatenate([sample(word) for word in ("five", "bed", "zero")])
    assert commands(hear(scene(talk, sentence("marvin-please-go-to-the-cube")), wake_to_move=True)) == ["go_to cube"]
    assert commands(hear(scene(talk, sentence("back-up-a-bit")))) == []


def test_a_call_that_is_not_understood_says_so_once(hear):
    sounds = hear(scene(sample("marvin"), sample("five"), sample("bed"), 1.5, sample("zero")))
    assert commands(sounds) == []
    assert [bool(sound.reason) for sound in sounds if sound.not_understood] == [True]


def test_the_wake_word_gets_through_a_far_quieter_talker(hear):
    talk = 0.1 * np.concatenate([sample(word) for word in ("five", "bed", "zero", "cat", "eight") * 3])
    said = sentence("marvin-please-go-to-the-cube")
    talk[3 * RATE :][: len(said)] += said
    assert commands(hear(scene(talk), wake_to_move=True)) == ["go_to cube"]


def test_a_hesitation_does_not_end_a_sentence_that_is_unfinished(hear):
    vocabulary = {"sounds": {"both": {"words": "house cylinder", "command": "come"}}}
    assert commands(hear(with_noise(spoken("house", 0.8, "cylinder")), vocabulary)) == ["come"]
    assert commands(hear(with_noise(spoken("house", 3, "cylinder")), vocabulary)) == []


@needs_flite
@pytest.mark.parametrize("manner", synthesizers.MANNERS[:2], ids=lambda manner: manner[2])
def test_opposites_negations_and_words_like_stop_do_nothing(hear, manner):
    phrases = {"lights": "lights on", "door": "lock the door", "left": "turn left"}
    vocabulary = {
        "sounds": {name: {"words": text, "command": f"publish home {name}"} for name, text in phrases.items()}
    }
    others = ("lights off", "unlock the door", "don't turn left", "where is my laptop", "go to the store", "Stella")
    said = [
        part for text in (*others, "lights on", "turn left") for part in (0.5 * synthesizers.speak(text, manner), 1.6)
    ]
    assert commands(hear(scene(*said), vocabulary)) == ["publish home lights", "publish home left"]
