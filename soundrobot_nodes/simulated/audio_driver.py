"""A user's audio driver and their subscriber, for benchmarks. It plays a file on `mic`, as best effort.

It prints a line as it begins. Then, for each sound, its start and its arrival, in seconds of the file.
"""

import json
from dataclasses import replace

import soundfile
from std_msgs.msg import String

from soundrobot.audio.framing import CHUNK_S, CHUNK_SAMPLES
from soundrobot.core.records import AudioBlock, Sound
from soundrobot.graph import topics
from soundrobot.graph.json_records import from_json
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import audio_message


class AudioDriver(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("audio_driver")
        samples = soundfile.read(self.settings.microphone.files[0], dtype="float32", always_2d=True)[0]
        self._blocks = AudioBlock(samples, 0.0).split(CHUNK_SAMPLES)
        self._audio = self.advertise(replace(topics.AUDIO, name="mic", reliable=False))
        self._began_s = 0.0
        self.listen(topics.EVENTS, self._on_event)
        self._waiting = self.every_s(1.0, self._begin)

    def _begin(self) -> None:
        if self._audio.get_subscription_count() and not self.awaited():
            self._waiting.cancel()
            print("begun", flush=True)
            self._began_s = self.now_s()
            self.every_s(CHUNK_S, self._play)

    def _play(self) -> None:
        # A timer that runs late skips its turn.
        for block in self._blocks:
            self._audio.publish(audio_message(AudioBlock(block.samples, self._began_s + block.start_s)))
            if self._began_s + block.end_s + CHUNK_S > self.now_s():
                return
        self.finished = True

    def _on_event(self, message: String) -> None:
        start_s = from_json(Sound, message.data).start_s
        print(json.dumps([start_s - self._began_s, self.now_s() - self._began_s]), flush=True)


def main() -> int:
    return run(AudioDriver)
