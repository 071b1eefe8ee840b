"""A bag as this stack's topics, whatever names and namespace it was recorded with."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.audio.framing import STAMP_JITTER_S
from soundrobot.bags.pcm import INFO_TYPE, PCM_TYPES, SELF_DESCRIBING_TYPES, ByteRate, PcmDecoder, PcmFormat
from soundrobot.bags.storage import Storage, Stored
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.graph import topics
from soundrobot.graph.decoding import AUDIO_ENCODING, audio_from
from soundrobot.graph.json_records import from_json
from soundrobot.graph.topics import Topic
from soundrobot.runtime.settings import BagSettings

Record = TypeVar("Record")
# A bag's only topic of one of these types is taken for ours, whatever its name.
_KNOWN_BY_TYPE = (topics.ODOMETRY, topics.JOINT_STATES, topics.SCAN)


class Bag:
    """The namespace of its audio decides which robot's topics are read."""

    def __init__(self, path: Path, options: BagSettings | None = None) -> None:
        options = options or BagSettings()
        self.storage = Storage(path)
        self._renamed = dict(map(self._parse_renaming, options.renamed))
        self._audio = self._renamed[topics.AUDIO.name] = self._renamed.get(topics.AUDIO.name) or self._find_audio()
        self._prefix = self._audio.removesuffix(topics.AUDIO.name) if self._audio.endswith(topics.AUDIO.name) else "/"
        kind = self.storage.types[self._audio]
        self._is_pcm = kind in PCM_TYPES
        self._pcm = (
            self._find_format(options.audio_format) if self._is_pcm and kind not in SELF_DESCRIBING_TYPES else None
        )

    def name_of(self, topic: Topic) -> str | None:
        types = self.storage.types
        if topic.name in self._renamed:
            return self._renamed[topic.name]
        if types.get(self._prefix + topic.name) == topic.type:
            return self._prefix + topic.name
        alike = [name for name, kind in types.items() if kind == topic.type and topic in _KNOWN_BY_TYPE]
        return alike[0] if len(alike) == 1 else None

    def read(self, *wanted: Topic) -> Iterator[tuple[Topic, Stored]]:
        by_name = {name: topic for topic in wanted if (name := self.name_of(topic))}
        return ((by_name[stored.topic], stored) for stored in self.storage.read(by_name))

    def with_audio(self, *others: Topic) -> Iterator[tuple[Topic, Stored, AudioBlock | None]]:
        """Audio comes decoded. What is malformed or missing in it is noted as a loss."""
        decoder = PcmDecoder(self._pcm) if self._is_pcm else None
        expected_s = None
        for topic, stored in self.read(topics.AUDIO, *others):
            if topic != topics.AUDIO:
                yield topic, stored, None
                continue
            with self.tolerating(stored):
                block = decoder.decode(stored.message(), stored.time_s) if decoder else audio_from(stored.message())
                if expected_s is not None and abs(block.start_s - expected_s) > STAMP_JITTER_S:
                    self.storage.lose(
                        "The audio has gaps."
                        if block.start_s > expected_s
                        else "The audio's stamps jump back, so times overlap."
                    )
                expected_s = block.end_s
                if len(block.samples):
                    yield topic, stored, block

    @contextmanager
    def tolerating(self, stored: Stored) -> Iterator[None]:
        """Like the nodes, passes over a malformed message, and says so."""
        try:
            yield
        except SoundrobotError as error:
            self.storage.lose(f"Some messages on {stored.topic} were left out: {error}")

    def audio(self) -> Iterator[AudioBlock]:
        return (block for _, _, block in self.with_audio() if block)

    @cached_property
    def first_block(self) -> AudioBlock:
        """Every time that a user sees counts from its start."""
        block = next(self.audio(), None)
        if block is None:
            raise SoundrobotError(
                f"No audio could be read from {self._audio} in {self.storage.path}. {' '.join(self.storage.losses)}"
            )
        return block

    @cached_property
    def first_arrival_s(self) -> float:
        """The audio's start by the recorder's clock, which may differ from the microphone's."""
        arrived_s = next(stored.time_s for _, stored, _ in self.with_audio())
        return arrived_s - (self.first_block.end_s - self.first_block.start_s)

    def messages(self, *wanted: Topic) -> Iterator[tuple[Topic, Any]]:
        return ((topic, stored.message()) for topic, stored in self.read(*wanted))

    def records(self, topic: Topic, kind: type[Record]) -> Iterator[Record]:
        return (record for _, record in self._records(topic, kind))

    def timed_records(self, topic: Topic, kind: type[Record]) -> Iterator[tuple[float, Record]]:
        return ((time_s - self.first_arrival_s, record) for time_s, record in self._records(topic, kind))

    def _records(self, topic: Topic, kind: type[Record]) -> Iterator[tuple[float, Record]]:
        for _, stored in self.read(topic):
            with self.tolerating(stored):
                yield stored.time_s, from_json(kind, stored.message().data)

    @cached_property
    def array(self) -> MicrophoneArray | None:
        return next(self.records(topics.ARRAY, MicrophoneArray), None)

    def _parse_renaming(self, text: str) -> tuple[str, str]:
        ours, _, theirs = (part.strip() for part in text.partition("="))
        known = {topic.name: topic.type for topic in (topics.AUDIO, topics.CAMERA, *_KNOWN_BY_TYPE)}
        if ours not in known:
            raise SoundrobotError(f"'{text}' must be OURS=THEIRS, where ours is one of {', '.join(known)}.")
        name = theirs if theirs in self.storage.types else f"/{theirs}"
        if self.storage.types.get(name) not in (known[ours], *(PCM_TYPES if ours == topics.AUDIO.name else ())):
            raise SoundrobotError(f"{self.storage.path} has no topic '{theirs}' that can be {ours}. {self._listing()}")
        return ours, name

    def _find_audio(self) -> str:
        types = self.storage.types
        found = [
            name
            for name, kind in types.items()
            if kind == topics.AUDIO.type and f"/{name}".endswith(f"/{topics.AUDIO.name}")
        ]
        found = found or [
            name
            for name, kind in types.items()
            if kind in PCM_TYPES or (kind == topics.AUDIO.type and self._is_audio(name))
        ]
        if not found:
            raise SoundrobotError(
                " ".join([f"{self.storage.path} has no audio.", self._listing(), *self.storage.losses])
            )
        if len(found) > 1:
            raise SoundrobotError(
                f"{self.storage.path} has audio on {' and '.join(found)}. Choose with `--topic audio/raw=NAME`."
            )
        return found[0]

    def _is_audio(self, name: str) -> bool:
        first = next(self.storage.read([name]), None)
        return first is not None and bool(first.message().encoding == AUDIO_ENCODING)

    def _find_format(self, given: str | None) -> PcmFormat:
        info = next(self.storage.read([name for name, kind in self.storage.types.items() if kind == INFO_TYPE]), None)
        pcm = PcmFormat.parse(given) if given else None
        if pcm is None and info:
            return PcmFormat.from_info(info.message())
        byte_rate = ByteRate(self._audio_arrivals())
        if pcm is None:
            raise SoundrobotError(
                f"{self.storage.path} does not say what format {self._audio} has. {byte_rate.advice()}"
            )
        byte_rate.check(pcm)
        return pcm

    def _audio_arrivals(self) -> Iterator[tuple[float, Any]]:
        for stored in self.storage.read([self._audio]):
            with self.tolerating(stored):
                yield stored.time_s, stored.message()

    def _listing(self) -> str:
        listing = ", ".join(f"{name} ({kind})" for name, kind in sorted(self.storage.types.items()))
        return f"Its topics are: {listing or 'none'}."
