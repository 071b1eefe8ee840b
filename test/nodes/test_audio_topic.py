"""Someone else's audio driver. No wheel has either `audio_common_msgs`, so plain objects stand for their messages."""

import array
from types import SimpleNamespace as Message

import numpy as np
import pytest
import rclpy
from scenes import RATE

from soundrobot.audio.arrays import load_array
from soundrobot_nodes.common.base import SoundrobotNode
from soundrobot_nodes.drivers import audio_topic

TONE = (8000 * np.sin(np.arange(5 * 48_000)[:, None] / 48_000 * 2 * np.pi * np.array([440, 880]))).astype("<i2")


class Driver:
    """A real node with its clock and its subscriptions in the test's hands."""

    def __init__(self, monkeypatch, kind, *parameters):
        rclpy.init(
            args=[
                "--ros-args",
                *(word for each in ("microphone.topic:=/mic/audio", *parameters) for word in ("-p", each)),
            ]
        )
        node = SoundrobotNode("microphone")
        self.now_s = 100.0
        self.callbacks = {}
        self.blocks = []
        node.now_s = node.steady_s = lambda: self.now_s
        node.listen = lambda topic, callback, **_: self.callbacks.update({topic.name: callback})
        node.get_publishers_info_by_topic = lambda _: [Message(topic_type=kind)]
        monkeypatch.setattr(audio_topic, "message_class", lambda _: Message)
        self.input = audio_topic.AudioTopic(node, load_array("stereo"), self.blocks.append)
        node.chores[0]()

    def play(self, wrap):
        for part in TONE.reshape(-1, 960 * 2):
            self.now_s += 0.02
            self.callbacks["/mic/audio"](wrap(part))

    def pitches_hz(self):
        assert all(a.end_s == pytest.approx(b.start_s) for a, b in zip(self.blocks, self.blocks[1:], strict=False))
        samples = np.concatenate([block.samples for block in self.blocks])[-RATE:]
        return np.abs(np.fft.rfft(samples, axis=0)).argmax(axis=0).tolist()


@pytest.fixture
def driver(monkeypatch):
    yield lambda kind, *parameters: Driver(monkeypatch, kind, *parameters)
    rclpy.shutdown()


def bare(part):
    return Message(data=array.array("B", part.tobytes()))


def test_messages_that_say_their_format_are_heard_and_a_silence_is_reported(driver):
    mic = driver("audio_common_msgs/msg/AudioStamped")
    info = Message(format=8, channels=2, rate=48_000)
    mic.play(lambda part: Message(audio=Message(info=info, audio_data=Message(int16_data=array.array("h", part)))))
    assert (mic.pitches_hz(), mic.input.fault) == ([440, 880], "")
    mic.now_s += 3
    assert mic.input.fault == "no audio is arriving on /mic/audio"


@pytest.mark.parametrize("given", [True, False])
def test_bare_bytes_take_their_format_from_the_setting_or_the_driver(driver, given):
    mic = driver("audio_common_msgs/msg/AudioData", *["microphone.format:=48000:2:s16le"] * given)
    if not given:
        mic.callbacks["/mic/audio_info"](
            Message(coding_format="wave", sample_rate=48_000, channels=2, sample_format="S16LE")
        )
    mic.play(bare)
    assert (mic.pitches_hz(), mic.input.fault) == ([440, 880], "")


@pytest.mark.parametrize("parameters", [(), ("microphone.format:=16000:2:s16le",)])
def test_a_missing_or_wrong_format_is_reported_with_the_likely_one(driver, parameters):
    mic = driver("audio_common_msgs/msg/AudioData", *parameters)
    mic.play(bare)
    assert "48000:2:s16le" in mic.input.fault


def test_a_topic_that_is_no_audio_is_named(driver):
    assert "/mic/audio is a std_msgs/msg/String" in driver("std_msgs/msg/String").input.fault
