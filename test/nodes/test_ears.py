"""Hearing alone, fed by a user's own best-effort driver."""

import json
import re
import subprocess
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
import rclpy
from scenes import command_line, from_direction, spoken, with_noise

from soundrobot.audio.arrays import load_array
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.graph import topics
from soundrobot.graph.typed_records import definitions
from soundrobot_nodes.client import Client
from soundrobot_nodes.common.base import message_class, qos
from soundrobot_nodes.common.messages import audio_message

ROOT = Path(__file__).parents[2]


def play_over_and_over(publisher, samples, ended):
    start_s = time.time()
    while not ended.is_set():
        for block in AudioBlock(samples, start_s).split(512):
            if ended.wait(block.end_s - time.time()):
                return
            publisher.publish(audio_message(block))
        start_s = block.end_s


def test_a_program_hears_a_word_with_its_bearing_and_can_pause_and_command(tmp_path):
    microphones_m = load_array("stereo").microphones_m
    settings = {"microphone": {"topic": "audio/raw"}, "array": {"microphones_m": microphones_m}}
    (tmp_path / "settings.yaml").write_text(json.dumps(settings))
    rclpy.init()
    driver = rclpy.create_node("driver", namespace="own")
    topic = replace(topics.AUDIO, reliable=False)
    audio = driver.create_publisher(message_class(topic), topic.name, qos(topic))
    samples = with_noise(from_direction(spoken(0.5, "house", 0.5), microphones_m, 40))
    talker = threading.Thread(target=play_over_and_over, args=[audio, samples, ended := threading.Event()])
    talker.start()
    command = command_line("robot", "--robot=ears", "--namespace=own", f"--config={tmp_path / 'settings.yaml'}")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as ears:
        try:
            with Client("own") as robot:
                sound = robot.wait_for_sound("house", timeout_s=30)
                assert sound.bearing.azimuth_rad == pytest.approx(0.7, abs=0.05)
                assert robot.run("publish lights on").outcome == "done"
                assert robot.run("drive 1").outcome == "failed"
                with pytest.raises(SoundrobotError, match="Unknown vocabulary"):
                    robot.change("vocabulary", "nonesuch")
                with robot.not_listening():
                    while robot.wait_for_sound(timeout_s=0.3):
                        pass
                    assert robot.wait_for_sound(timeout_s=2.5) is None
                assert robot.wait_for_sound("house", timeout_s=30)
        finally:
            ended.set()
            talker.join()
            rclpy.shutdown()
            ears.terminate()
        said = ears.stdout.read()
    assert "The robot is listening" in said
    assert not re.search("ERROR|Traceback", said)


def test_the_typed_messages_are_those_of_the_records():
    assert {path.name: path.read_text() for path in (ROOT / "soundrobot_msgs" / "msg").iterdir()} == definitions()
