"""A bag's messages, from ROS 1 or 2, sqlite3 or MCAP, whole, split, compressed or damaged."""

import re
import sys
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml
import zstandard
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from soundrobot.bags import SUFFIXES
from soundrobot.bags.salvage import has_journal, salvage, unpack
from soundrobot.core.errors import SoundrobotError

_MOST_LOSSES = 20
METADATA = "metadata.yaml"
# As ros-drivers/audio_common defines them
_AUDIO_TYPES = {
    "audio_common_msgs/msg/AudioData": "uint8[] data",
    "audio_common_msgs/msg/AudioDataStamped": "std_msgs/Header header\naudio_common_msgs/AudioData audio",
    "audio_common_msgs/msg/AudioInfo": (
        "uint8 channels\nuint32 sample_rate\nstring sample_format\nuint32 bitrate\nstring coding_format"
    ),
    # As mgonzs13/audio_common does. Its two inner types have the names of two above, so here they get others.
    "audio_common_msgs/msg/Samples": "\n".join(
        f"{kind}[] {kind}_data" for kind in ("float32", "int32", "int16", "int8", "uint8")
    ),
    "audio_common_msgs/msg/Format": "int32 format\nint32 channels\nint32 rate\nint32 chunk",
    "audio_common_msgs/msg/Audio": "audio_common_msgs/Samples audio_data\naudio_common_msgs/Format info",
    "audio_common_msgs/msg/AudioStamped": "std_msgs/Header header\naudio_common_msgs/Audio audio",
}


@cache
def _types(ros1: bool) -> Typestore:
    """Every type that we read is standard. A bag's own definitions may be missing, or beyond rosbags' parser."""
    types = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)
    for name, definition in _AUDIO_TYPES.items():
        types.register(get_types_from_msg(definition, name))
    return types


def is_bag(path: Path) -> bool:
    """A folder with no metadata is one bag if its storage files are the numbered parts of one recording."""
    if not path.is_dir():
        return path.suffix.lower() in SUFFIXES
    stems = {re.sub(r"_\d+$", "", file.name.split(".")[0]) for file in _storage_files(path)}
    return (path / METADATA).is_file() or len(stems) == 1


@dataclass(frozen=True)
class Stored:
    topic: str
    type: str
    time_s: float
    _data: bytes
    _is_ros1: bool

    def message(self) -> Any:
        types = _types(self._is_ros1)
        with self._as_damage():
            return (types.deserialize_ros1 if self._is_ros1 else types.deserialize_cdr)(self._bytes(), self.type)

    def cdr(self) -> bytes:
        """As ROS 2 sends it."""
        with self._as_damage():
            return bytes(_types(False).ros1_to_cdr(self._data, self.type) if self._is_ros1 else self._bytes())

    def _bytes(self) -> bytes:
        compressed = not self._is_ros1 and self._data[:4] == zstandard.FRAME_HEADER
        return zstandard.ZstdDecompressor().decompressobj().decompress(self._data) if compressed else self._data

    @contextmanager
    def _as_damage(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # A damaged message can fail in many ways.
            raise SoundrobotError(f"A message on {self.topic} is damaged: {error}") from error


class Storage:
    """`losses` says what the bag should hold but does not. Reading may add to it."""

    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise SoundrobotError(f"There is no bag {path}.")
        if not is_bag(path):
            raise SoundrobotError(
                f"Cannot read {path} as a bag: it has no {METADATA}, and no {' or '.join(SUFFIXES)} file. "
                "For an audio file, use `soundrobot listen`, or `soundrobot audio import` first."
            )
        self.path = path
        self.losses: list[str] = []
        self.types: dict[str, str] = {}
        self._counts: Counter[str] = Counter()
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        declared = self._declared_messages()
        # Given the folder, rosbags silently skips a topic whose QoS differs between the metadata and the storage.
        parts = [self._unpacked(file) for file in _storage_files(path)] if path.is_dir() else [path]
        self._parts = [readable for part in parts if (readable := self._survey(part))]
        if not self._parts:
            raise SoundrobotError(
                f"Cannot read {path} as a bag. {' '.join(self.losses) or 'Its storage files are missing.'}"
                + (" Try `rosbag reindex`." if path.suffix == ".bag" else "")
            )
        if (found := self._counts.total()) < declared:
            self.losses.append(f"Only {found} of the {declared} messages that it declares are there.")
        self.whole = not self.losses

    def read(self, topics: Collection[str]) -> Iterator[Stored]:
        """In the order recorded."""
        read = 0
        for part in self._parts:
            try:
                with _open(part) as reader:
                    connections = [each for each in reader.connections if each.topic in topics]
                    # No connections would mean all of them.
                    for connection, time_ns, data in reader.messages(connections) if connections else ():
                        read += 1
                        yield Stored(
                            connection.topic,
                            connection.msgtype,
                            time_ns * 1e-9,
                            data,
                            isinstance(reader, rosbag1.Reader),
                        )
            except SoundrobotError as error:
                self.lose(str(error))
                self.whole = False
        if read < (expected := sum(self._counts[topic] for topic in topics)):
            self.lose(f"Only {read} of {expected} messages on {', '.join(sorted(topics))} could be read.")

    def _declared_messages(self) -> int:
        if not self.path.is_dir():
            return 0
        try:
            return int(
                yaml.safe_load((self.path / METADATA).read_bytes())["rosbag2_bagfile_information"]["message_count"]
            )
        except (OSError, yaml.YAMLError, KeyError, TypeError, ValueError):
            self.losses.append("It was not closed, so its last seconds may be missing.")
            return 0

    def _unpacked(self, file: Path) -> Path:
        if file.suffix != ".zstd":
            return file
        unpacked = self._new_folder() / file.stem
        with file.open("rb") as source, unpacked.open("wb") as target:
            unpack(source, target)
        return unpacked

    def _survey(self, part: Path) -> Path | None:
        """Notes a part's topics, and gives the path to read it from."""
        try:
            return self._note_topics(self._salvaged(part) if has_journal(part) else part)
        except SoundrobotError as error:
            self.losses.append(str(error))
        try:
            return self._note_topics(self._salvaged(part)) if part.suffix in (".db3", ".mcap") else None
        except SoundrobotError:
            return None

    def _note_topics(self, part: Path) -> Path:
        with _open(part) as reader:
            for connection in reader.connections:
                self.types[connection.topic] = connection.msgtype
                self._counts[connection.topic] += connection.msgcount
        return part

    def _salvaged(self, part: Path) -> Path:
        with _as_damage(part):
            return salvage(part, self._new_folder())

    def _new_folder(self) -> Path:
        self._scratch = self._scratch or tempfile.TemporaryDirectory()
        return Path(tempfile.mkdtemp(dir=self._scratch.name))

    def lose(self, what: str) -> None:
        if what not in self.losses and len(self.losses) < _MOST_LOSSES:
            self.losses.append(what)

    def report_losses(self) -> None:
        for loss in self.losses:
            print(f"soundrobot: {self.path}: {loss}", file=sys.stderr)


@contextmanager
def _open(part: Path) -> Iterator[rosbag1.Reader | rosbag2.Reader]:
    with (
        _as_damage(part),
        (rosbag1.Reader if part.suffix.lower() == ".bag" and part.is_file() else rosbag2.Reader)(part) as reader,
    ):
        yield reader


@contextmanager
def _as_damage(part: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The errors of rosbags and its storage libraries share no narrower base.
        raise SoundrobotError(f"{part.name} is damaged or cut short ({error}).") from error


def _storage_files(folder: Path) -> list[Path]:
    files = [path for path in folder.iterdir() if path.name.removesuffix(".zstd").endswith((".db3", ".mcap"))]
    return sorted(files, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(12), path.name))
