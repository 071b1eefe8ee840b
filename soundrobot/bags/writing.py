"""Writes serialized messages to a rosbag2 bag."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection, Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore

from soundrobot.core.errors import SoundrobotError
from soundrobot.core.records import AudioBlock
from soundrobot.graph.decoding import AUDIO_ENCODING, to_pcm
from soundrobot.graph.json_records import to_json
from soundrobot.graph.topics import AUDIO, Topic

_FOR_EVER = QosTime(9223372036, 854775807)


class BagWriter:
    """After a failed write it does nothing more. The bag then has no metadata, and is read as one cut short."""

    def __init__(self, path: Path, namespace: str) -> None:
        self._namespace = namespace.rstrip("/")
        self._types = get_typestore(Stores.ROS2_JAZZY)
        self._connections: dict[Topic, Connection] = {}
        if set("?#%") & set(str(path)):
            raise SoundrobotError(f"Cannot record to {path}: SQLite would misread the ?, # or % in its name.")
        self._path = path
        self._failed = False
        self._writer = Writer(path, version=8)
        with self._reporting():
            self._writer.open()

    def write(self, topic: Topic, time_ns: int, serialized: bytes) -> None:
        if self._failed:
            return
        with self._reporting():
            if topic not in self._connections:
                name = f"{self._namespace}/{topic.name}"
                self._connections[topic] = self._writer.add_connection(
                    name, topic.type, typestore=self._types, offered_qos_profiles=[_qos(topic)]
                )
            self._writer.write(self._connections[topic], time_ns, serialized)

    def write_record(self, topic: Topic, time_s: float, record: object) -> None:
        self._write_message(topic, time_s, data=to_json(record))

    def write_audio(self, block: AudioBlock) -> None:
        pcm = to_pcm(block.samples)
        types = self._types.types
        stamp = types["builtin_interfaces/msg/Time"](*divmod(round(block.start_s * 1e9), 10**9))
        fields = {
            "header": types["std_msgs/msg/Header"](stamp, "microphones"),
            "height": len(pcm),
            "width": pcm.shape[1],
        }
        layout = {"encoding": AUDIO_ENCODING, "is_bigendian": 0, "step": pcm[0].nbytes}
        self._write_message(AUDIO, block.end_s, **fields, **layout, data=pcm.ravel().view("u1"))

    def _write_message(self, topic: Topic, time_s: float, **fields: Any) -> None:
        message = self._types.types[topic.type](**fields)
        self.write(topic, round(time_s * 1e9), bytes(self._types.serialize_cdr(message, topic.type)))

    def __enter__(self) -> "BagWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def commit(self) -> None:
        """Makes what has been written survive a crash. rosbags itself commits only when it closes."""
        storage: Any = self._writer.storage
        if not self._failed:
            with self._reporting():
                storage.conn.commit()

    def close(self) -> None:
        if not self._failed:
            with self._reporting():
                self._writer.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            self._failed = True
            raise SoundrobotError(f"Cannot write the bag {self._path.name}: {error}.") from error


def _qos(topic: Topic) -> Qos:
    return Qos(
        history=QosHistory.KEEP_LAST,
        depth=topic.depth,
        reliability=QosReliability.RELIABLE if topic.reliable else QosReliability.BEST_EFFORT,
        durability=QosDurability.TRANSIENT_LOCAL if topic.latched else QosDurability.VOLATILE,
        deadline=_FOR_EVER,
        lifespan=_FOR_EVER,
        liveliness=QosLiveliness.AUTOMATIC,
        liveliness_lease_duration=_FOR_EVER,
        avoid_ros_namespace_conventions=False,
    )
