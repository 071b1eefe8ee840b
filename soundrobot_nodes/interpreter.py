"""Publishes each sound's start, end, label, score, command and bearing, and its audio with other sources cancelled."""

from sensor_msgs.msg import Image
from std_msgs.msg import String

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.core.records import AudioBlock, Odometry, Sound
from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from
from soundrobot.graph.json_records import from_json
from soundrobot.localization.inference import Prior
from soundrobot.runtime.hearing import Hearing
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import audio_message, header, json_message

_HEARTBEAT_S = 0.09


class InterpreterNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("interpreter")
        self._hearing = Hearing(self.settings)
        self._detections = self.advertise(topics.DETECTIONS)
        self._voice = self.advertise(topics.VOICE)
        self._interpreted = self.advertise(topics.INTERPRETED)
        self._beat_s = 0.0
        self._prior = self.settings.localizer.prior
        self.listen(topics.ARRAY, self._on_array, needed=False)
        self.listen(topics.PRIOR, self._on_prior, needed=False)
        self.follow_robot(self._on_odometry, needed=False)
        self.listen(topics.AUDIO, self._on_audio)

    def _on_array(self, message: String) -> None:
        self._hearing.set_array(from_json(MicrophoneArray, message.data))
        self._hearing.set_prior(self._prior)

    def _on_prior(self, message: String) -> None:
        self._prior = from_json(Prior, message.data)
        self._hearing.set_prior(self._prior)

    def _on_odometry(self, odometry: Odometry, _arrived_s: float) -> None:
        self._hearing.on_odometry(odometry)

    def _on_voice(self, _sound: Sound, voice: AudioBlock) -> None:
        self._voice.publish(audio_message(voice))

    def _on_audio(self, message: Image) -> None:
        self.poll()
        block = audio_from(message)
        # Filtering a voice again is worth it only if someone wants it.
        self._hearing.voice_observers = [self._on_voice] if self._voice.get_subscription_count() else []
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
            "separated_streams": len(self._hearing.front_end.streams[1:]),
            "audio_gaps": self._hearing.front_end.framer.gaps,
        }


def main() -> int:
    return run(InterpreterNode)
