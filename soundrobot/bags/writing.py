"""Writes serialized messages to a rosbag2 bag."""

from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection, Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2 import Writer
from rosbags.typesys import Stores, get_typestore

from soundrobot.core.errors import SoundrobotError
from soundrobot.runtime.topics import Topic

_FOR_EVER = QosTime(9223372036, 854775807)


class BagWriter:
    def __init__(self, path: Path, namespace: str) -> None:
        self._namespace = namespace.rstrip("/")
        self._types = get_typestore(Stores.ROS2_JAZZY)
        self._connections: dict[Topic, Connection] = {}
        if set("?#%") & set(str(path)):
            raise SoundrobotError(f"Cannot record to {path}: SQLite would misread the ?, # or % in its name.")
        self._writer = Writer(path, version=8)
        self._writer.open()

    def write(self, topic: Topic, time_ns: int, serialized: bytes) -> None:
        if topic not in self._connections:
            self._connections[topic] = self._writer.add_connection(
                f"{self._namespace}/{topic.name}", topic.type, typestore=self._types, offered_qos_profiles=[_qos(topic)]
            )
        self._writer.write(self._connections[topic], time_ns, serialized)

    def commit(self) -> None:
        """Makes what has been written survive a crash. rosbags itself commits only when it closes."""
        storage: Any = self._writer.storage
        storage.conn.commit()

    def close(self) -> None:
        self._writer.close()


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
