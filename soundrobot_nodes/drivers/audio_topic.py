"""Audio from someone else's driver, in whichever type and quality of service it offers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.bags.pcm import INFO_TYPE, PCM_TYPES, SELF_DESCRIBING_TYPES, ByteRate, PcmDecoder, PcmFormat
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.graph import topics
from soundrobot.graph.decoding import audio_from
from soundrobot.graph.topics import Topic
from soundrobot_nodes.common.base import SoundrobotNode, message_class
from soundrobot_nodes.drivers.offers import AsOffered

_READABLE = (topics.AUDIO.type, *PCM_TYPES)
_SILENT_S = 2.0
_STARTING_S = 4.0
_SURVEYED_S = 3.0
_FORMAT_OPTION = "microphone.format:"


class AudioTopic:
    def __init__(
        self, node: SoundrobotNode, array: MicrophoneArray | None, on_block: Callable[[AudioBlock], None]
    ) -> None:
        settings = node.settings.microphone
        self._node = node
        self._array = array
        self._on_block = on_block
        self._topic = replace(topics.AUDIO, name=str(settings.topic), in_order=False)
        self.name: str = node.resolve_topic_name(self._topic.name)
        # Then the other nodes read it themselves.
        self.is_ours = self.name == node.resolve_topic_name(topics.AUDIO.name)
        self._pcm = PcmFormat.parse(settings.format) if settings.format else None
        self._decoder = PcmDecoder(self._pcm)
        self._input: AsOffered | None = None
        self._arrivals: list[tuple[float, Any]] | None = []
        self._arrived_s = node.steady_s() + _STARTING_S
        self.frame = ""
        self._trouble = self._wrong_format = ""
        node.chores.append(self._find)

    @property
    def fault(self) -> str:
        silent = self._node.steady_s() - self._arrived_s > _SILENT_S
        return self._wrong_format or self._trouble or f"no audio is arriving on {self.name}" * silent

    def _find(self) -> None:
        if self._input or not (offers := self._node.get_publishers_info_by_topic(self.name)):
            return
        kind = offers[0].topic_type
        readable = (topics.AUDIO.type,) if self.is_ours else _READABLE
        if kind not in readable:
            self._trouble = f"{self.name} is a {kind}. Under that name, audio must be one of {', '.join(readable)}."
            return
        self._topic = replace(self._topic, type=kind)
        self._decoder = PcmDecoder(None if kind in SELF_DESCRIBING_TYPES else self._pcm)
        try:
            message_class(self._topic)
        except (ImportError, AttributeError):
            self._trouble = f"{self.name} is a {kind}, which is not installed here. Source its driver's workspace."
            return
        self._input = AsOffered(self._node, self._topic, self._on_message, needed=False)
        self._trouble = ""
        if kind in PCM_TYPES and kind not in SELF_DESCRIBING_TYPES and not self._pcm:
            # ros-drivers' `audio_capture` says its format there.
            info = Topic(f"{self.name.rpartition('/')[0]}/audio_info", INFO_TYPE, depth=1, latched=True)
            self._node.listen(info, self._on_info, needed=False)

    def _on_info(self, info: Any) -> None:
        try:
            self._pcm = PcmFormat.from_info(info)
            self._decoder = PcmDecoder(self._pcm)
            self._wrong_format = ""
        except SoundrobotError as error:
            self._wrong_format = f"Cannot read {self.name}. {error}"

    def _on_message(self, message: Any) -> None:
        self._arrived_s = self._node.steady_s()
        self.frame = message.header.frame_id if hasattr(message, "header") else ""
        try:
            if (block := self._decode(message)) and len(block.samples):
                if self._array and not self.is_ours:
                    block = replace(block, samples=self._array.pick(block.samples, self.name))
                self._on_block(block)
            self._trouble = ""
        except SoundrobotError as error:
            self._trouble = f"Cannot read {self.name}. {error}"

    def _decode(self, message: Any) -> AudioBlock | None:
        if self._topic.type == topics.AUDIO.type and (self.is_ours or not self._pcm):
            if (block := audio_from(message)).start_s == 0 and not self._node.follows_clock:
                raise SoundrobotError("Its messages have no stamp. Stamp each with the time of its first sample.")
            return block
        if self._topic.type not in SELF_DESCRIBING_TYPES:
            self._survey(message)
            if not self._pcm:
                return None
        return self._decoder.decode(message, self._node.now_s())

    def _survey(self, message: Any) -> None:
        """Bare bytes in another format would only be noise, so the first seconds' rate is checked."""
        if self._arrivals is None:
            return
        self._arrivals.append((self._arrived_s, message))
        if self._arrived_s - self._arrivals[0][0] < _SURVEYED_S:
            return
        arrivals = self._arrivals
        self._arrivals = None
        try:
            byte_rate = ByteRate(arrivals, _FORMAT_OPTION)
            if not self._pcm:
                raise SoundrobotError(f"It does not say what format it has. {byte_rate.advice()}")
            byte_rate.check(self._pcm)
        except SoundrobotError as error:
            self._wrong_format = self._wrong_format or f"Cannot read {self.name}. {error}"
