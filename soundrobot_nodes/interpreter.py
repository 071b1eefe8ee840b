"""Publishes each sound's start, end, label, score and command."""

from sensor_msgs.msg import Image

from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from
from soundrobot.runtime.hearing import Hearing
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import header, json_message

_HEARTBEAT_S = 0.09


class InterpreterNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("interpreter")
        self._hearing = Hearing(self.settings)
        self._detections = self.advertise(topics.DETECTIONS)
        self._interpreted, self._beat_s = self.advertise(topics.INTERPRETED), 0.0
        self.listen(topics.AUDIO, self._on_audio)

    def _on_audio(self, message: Image) -> None:
        block = audio_from(message)
        for sound in self._hearing.on_audio(block):
            self._detections.publish(json_message(sound))
        if abs(block.end_s - self._beat_s) >= _HEARTBEAT_S and not self.settings.microphone.is_muted(block):
            self._interpreted.publish(header(block.end_s))
            self._beat_s = block.end_s

    def status(self) -> tuple[str, dict[str, object]]:
        trigger = self._hearing.interpreter.trigger
        levels = {"level_db": f"{trigger.level_db:.0f}", "noise_floor_db": f"{trigger.floor_db:.0f}"}
        return "the audio is all zero: is the microphone muted?" if trigger.level_db < -130 else "", {
            **levels,
            "triggered": trigger.active,
            "all_zero_chunks": trigger.zero_chunks,
            "audio_gaps": self._hearing.framer.gaps,
        }


def main() -> int:
    return run(InterpreterNode)
