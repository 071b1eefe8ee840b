"""Publishes each sound's start, end, label, score, command and bearing, and its audio with other sources cancelled."""

from typing import Any

from rclpy.parameter import Parameter
from sensor_msgs.msg import Image
from std_msgs.msg import String
from std_srvs.srv import SetBool

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Odometry, Sound, Task, TaskResult
from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from
from soundrobot.graph.json_records import from_json
from soundrobot.graph.run_info import vocabulary_contents
from soundrobot.localization.inference import Prior
from soundrobot.runtime.hearing import Hearing, load_recognizer
from soundrobot.runtime.settings import StackSettings
from soundrobot.tasks.task_watch import TaskWatch
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import audio_message, header, json_message
from soundrobot_nodes.drivers.offers import AsOffered

_HEARTBEAT_S = 0.09


class InterpreterNode(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("interpreter")
        self.hearing = Hearing(self.settings)
        self._detections = self.advertise(topics.DETECTIONS)
        self._voice = self.advertise(topics.VOICE)
        self._interpreted = self.advertise(topics.INTERPRETED)
        self._beat_s = 0.0
        self._prior = self.settings.localizer.prior
        self.listen(topics.ARRAY, self._on_array, needed=False)
        self.listen(topics.PRIOR, self._on_prior, needed=False)
        self.follow_robot(self._on_odometry, needed=False)
        AsOffered(self, topics.AUDIO, self._on_audio)
        self._tasks = TaskWatch()
        self.listen(topics.TASK, self._on_task, needed=False, polled=True)
        self.listen(topics.RESULT, self._on_result, needed=False, polled=True)
        self.create_service(SetBool, topics.LISTEN_SERVICE, self._on_listen)
        self._vocabulary = vocabulary_contents(self.settings)
        self.share_settings(vocabulary=self._vocabulary)

    def change(self, settings: StackSettings, names: set[str]) -> None:
        if names != {"listening"}:
            self.poll()
            # While it loads, it could not hear `stop`.
            if task := self._tasks.running(self.steady_s()):
                raise SoundrobotError(f"`{task.command}` is running. Change this between tasks.")
            # Only `vocabulary` reads the file again.
            loaded = settings if "vocabulary" in names else settings.model_copy(update={"vocabulary": self._vocabulary})
            recognizer = load_recognizer(loaded, self.hearing.recognizer.models)
            self._vocabulary = vocabulary_contents(loaded)
            self.hearing.change(settings, recognizer)
        elif settings.listening != self.settings.listening:
            self.hearing.change(settings)
        self.hearing.set_prior(self._prior)
        self.settings = settings
        self.share_settings(vocabulary=self._vocabulary)

    def _on_listen(self, request: Any, response: Any) -> Any:
        response.success = self.set_parameters_atomically([Parameter("listening", value=request.data)]).successful
        return response

    def _on_task(self, message: String) -> None:
        self._tasks.on_task(from_json(Task, message.data), self.steady_s())

    def _on_result(self, message: String) -> None:
        self._tasks.on_result(from_json(TaskResult, message.data))

    def _on_array(self, message: String) -> None:
        self.hearing.set_array(from_json(MicrophoneArray, message.data))
        self.hearing.set_prior(self._prior)

    def _on_prior(self, message: String) -> None:
        self._prior = from_json(Prior, message.data)
        self.hearing.set_prior(self._prior)

    def _on_odometry(self, odometry: Odometry, _arrived_s: float) -> None:
        self.hearing.on_odometry(odometry)

    def _on_voice(self, _sound: Sound, voice: AudioBlock) -> None:
        self._voice.publish(audio_message(voice))

    def _on_audio(self, message: Image) -> None:
        self.poll()
        block = audio_from(message)
        # Filtering a voice again is worth it only if someone wants it.
        self.hearing.voice_observers = [self._on_voice] if self._voice.get_subscription_count() else []
        for sound in self.hearing.on_audio(block):
            self._detections.publish(json_message(sound))
        due = self.settings.listening and abs(block.end_s - self._beat_s) >= _HEARTBEAT_S
        if due and not self.settings.microphone.is_muted(block):
            self._interpreted.publish(header(block.end_s))
            self._beat_s = block.end_s

    def status(self) -> tuple[str, dict[str, object]]:
        self.poll()
        if not self.settings.listening:
            return "listening is paused", {}
        trigger = self.hearing.interpreter.trigger
        levels = {"level_db": f"{trigger.level_db:.0f}", "noise_floor_db": f"{trigger.floor_db:.0f}"}
        return "the audio is all zero: is the microphone muted?" if trigger.level_db < -130 else "", {
            **levels,
            "triggered": trigger.active,
            "all_zero_chunks": trigger.zero_chunks,
            "separated_streams": len(self.hearing.front_end.streams[1:]),
            "audio_gaps": self.hearing.front_end.framer.gaps,
        }


def main() -> int:
    return run(InterpreterNode)
