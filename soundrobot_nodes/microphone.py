"""A sound card, a topic or files, to stamped 16 kHz blocks."""

import threading
from collections.abc import Iterator
from typing import Any

from std_msgs.msg import UInt32

from soundrobot.audio.capture import SoundCard, in_real_time, rescan_devices
from soundrobot.audio.files import file_blocks, read_mono
from soundrobot.audio.levels import Meter
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.graph import topics
from soundrobot.graph.frames import on_mount
from soundrobot.runtime.equipment import array_if_any
from soundrobot_nodes.common.base import SoundrobotNode, run
from soundrobot_nodes.common.messages import AUDIO_FRAME, audio_message, json_message
from soundrobot_nodes.drivers.audio_topic import AudioTopic
from soundrobot_nodes.drivers.placements import Placements


class Microphone(SoundrobotNode):
    def __init__(self) -> None:
        super().__init__("microphone")
        self._array = None if self.settings.microphone.mono else array_if_any(self.settings)
        self._topic = AudioTopic(self, self._array, self._on_block) if self.settings.microphone.topic else None
        self._audio: Any = None if self._topic and self._topic.is_ours else self.advertise(topics.AUDIO)
        self._closing = threading.Event()
        self._fault = self._misplaced = ""
        self._card: SoundCard | None = None
        self._device = self.settings.device
        self._meter = Meter(self.settings.trigger.start_db)
        self._thread = threading.Thread(target=self._stream, daemon=True)
        if self._array:
            self._arrays = self.advertise(topics.ARRAY)
            self._arrays.publish(json_message(self._array))
            self._placed = self._array
            self._frames = Placements(self).frames
            self.chores.append(self._place_array)
        if self.settings.microphone.wait_for_cue:
            self._clips = [read_mono(path) for path in self.settings.microphone.files]
            self.listen(topics.CUE, self._on_cue)
            return
        if self._topic:
            return
        if not self.settings.microphone.files:
            self._card = SoundCard(self._device, self._array)
            self._device = self._card.lasting_name
        self._failure: BaseException | None = None
        threading.excepthook = self._keep_failure
        self.every_wall_s(0.5, self._watch_stream)
        self._thread.start()

    def _place_array(self) -> None:
        """By TF, in place of the robot's file. The array's own `yaw_deg` counts from its frame."""
        frame = (self._topic and self._topic.frame) or AUDIO_FRAME
        if not (self._array and self._frames) or frame in ("base_link", "base_footprint"):
            return
        try:
            root = self._frames.root_of(frame)
            mount = self._frames.mount(frame, "base_link") or (root != frame and self._frames.mount(frame, root))
            self._misplaced = ""
        except SoundrobotError as error:
            self._misplaced = f"The array is placed by the robot's file. {error}"
            return
        if mount and (placed := on_mount(self._array, mount, self.wiring.body.array_yaw_deg)) != self._placed:
            self._arrays.publish(json_message(placed))
            self._placed = placed

    def _on_cue(self, number: UInt32) -> None:
        if number.data >= len(self._clips):
            raise SoundrobotError(f"there is no file number {number.data}")
        self._audio.publish(audio_message(AudioBlock(self._clips[number.data][:, None], self.now_s())))

    def _stream(self) -> None:
        if files := self.settings.microphone.files:
            self._publish(
                in_real_time((block for path in files for block in file_blocks(path, self._array)), self.now_s)
            )
        # A sound card carries on by itself when it is plugged in again.
        while not self._closing.is_set():
            try:
                if self._card is None:
                    rescan_devices()
                    self._card = SoundCard(self._device, self._array)
                self._publish(self._card.blocks(self.now_s))
            except SoundrobotError as error:
                self._set_fault(self._fault or str(error))
                self._card = None
                self._closing.wait(0.5)

    def _publish(self, blocks: Iterator[AudioBlock]) -> None:
        for block in blocks:
            if self._closing.is_set():
                return
            self._on_block(block)
            self._fault = ""

    def _on_block(self, block: AudioBlock) -> None:
        if self._audio:
            self._audio.publish(audio_message(block))
        self._meter.update(block.samples)

    def _set_fault(self, fault: str) -> None:
        if fault and fault != self._fault:
            self.get_logger().error(fault)
        self._fault = fault

    def _watch_stream(self) -> None:
        """A fault in the thread must end the node."""
        if self._failure:
            raise self._failure

    def _keep_failure(self, arguments: threading.ExceptHookArgs) -> None:
        self._failure = arguments.exc_value

    def status(self) -> tuple[str, dict[str, object]]:
        if self._topic:
            self._set_fault(self._topic.fault)
        overflows = {"overflows": self._card.overflows} if self._card else {}
        return self._fault or self._misplaced, {} if self._fault else {**overflows, **self._meter.readings()}

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(timeout=1.0)


def main() -> int:
    return run(Microphone)
