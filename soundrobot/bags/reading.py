"""Reads a bag's topics, whatever namespace they were recorded in."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from soundrobot.audio.arrays import MicrophoneArray
from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock, Odometry
from soundrobot.runtime import topics
from soundrobot.runtime.decoding import audio_from
from soundrobot.runtime.json_records import from_json
from soundrobot.runtime.topics import Topic
from soundrobot.runtime.wiring import Wiring


class Bag:
    """The namespace of its audio decides which robot's topics are read."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # A recording that was cut short has no metadata.yaml, but its storage file can be read.
        unfinished = [] if (path / "metadata.yaml").exists() else sorted(path.glob("*.db3"))
        if unfinished:
            print(f"soundrobot: {path} was not closed, so its last seconds may be missing.", file=sys.stderr)
        self._storage = unfinished or [path]
        with self._reader() as reader:
            found = sorted({(each.topic, each.msgtype) for each in reader.connections})
        audio = [
            name for name, kind in found if f"/{name}".endswith(f"/{topics.AUDIO.name}") and kind == topics.AUDIO.type
        ]
        if len(audio) != 1:
            listing = ", ".join(name for name, _ in found) or "none"
            raise SoundrobotError(f"{path} must have one {topics.AUDIO.name} topic. Its topics are: {listing}.")
        self._names = {name for name, _ in found}
        self._prefix = audio[0].removesuffix(topics.AUDIO.name)

    def messages(self, *wanted: Topic) -> Iterator[tuple[Topic, Any]]:
        by_name = {self._prefix + topic.name: topic for topic in wanted}
        with self._reader() as reader:
            connections = [each for each in reader.connections if each.topic in by_name]
            # No connections would mean all of them.
            for connection, _, data in reader.messages(connections) if connections else ():
                yield by_name[connection.topic], reader.deserialize(data, connection.msgtype)

    def has(self, topic: Topic) -> bool:
        return self._prefix + topic.name in self._names

    def array(self) -> MicrophoneArray | None:
        return next((from_json(MicrophoneArray, message.data) for _, message in self.messages(topics.ARRAY)), None)

    def hearing_inputs(self, wiring: Wiring) -> Iterator[AudioBlock | Odometry]:
        """Stamped from the first audio sample."""
        origin_s = None
        for topic, message in self.messages(topics.AUDIO, wiring.state):
            if topic == topics.AUDIO:
                block = audio_from(message)
                origin_s = block.start_s if origin_s is None else origin_s
                yield replace(block, start_s=block.start_s - origin_s)
            elif origin_s is not None and (odometry := wiring.read_state(message)):
                yield replace(odometry, stamp_s=odometry.stamp_s - origin_s)
        if origin_s is None:
            raise SoundrobotError(f"No audio could be read from {self._path}.")

    @contextmanager
    def _reader(self) -> Iterator[AnyReader]:
        try:
            with AnyReader(self._storage, default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as reader:
                yield reader
        except SoundrobotError:
            raise
        except Exception as error:  # The errors of rosbags and its storage libraries share no narrower base.
            raise SoundrobotError(f"Cannot read {self._path} as a bag: {error}") from error
