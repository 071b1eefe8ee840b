"""Copies what can still be read of a storage file that a crash or a full disk cut short."""

import contextlib
import io
import shutil
import sqlite3
import struct
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

import zstandard

from soundrobot.bags.sqlite_pages import message_rows

_MCAP_MAGIC = b"\x89MCAP0\r\n"
_MCAP_CHUNK = 0x06
_MCAP_DATA_END = 0x0F
_MCAP_FOOTER = 0x02
_LARGEST_RECORD_BYTES = 2**30
_SQLITE_TABLES = ("schema", "topics", "message_definitions", "messages")


def has_journal(storage: Path) -> bool:
    """SQLite's last changes are then in a second file, which rosbags does not read."""
    return any(journal.is_file() and journal.stat().st_size for journal in _journals(storage))


def salvage(storage: Path, folder: Path) -> Path:
    """The original is never changed."""
    repaired = folder / storage.name
    if storage.suffix == ".mcap":
        _salvage_mcap(storage, repaired)
    else:
        _salvage_sqlite(storage, folder / "damaged", repaired)
    return repaired


def unpack(source: BinaryIO, target: BinaryIO) -> None:
    """Zstandard, as far as it goes. The storage's reader then finds what is missing."""
    with contextlib.suppress(zstandard.ZstdError):
        zstandard.ZstdDecompressor().copy_stream(source, target)


def _journals(storage: Path) -> list[Path]:
    return [storage.with_name(storage.name + ending) for ending in ("-journal", "-wal")]


def _salvage_mcap(storage: Path, repaired: Path) -> None:
    """Keeps every whole record, also those in a chunk that is cut, and ends the file with no index."""
    with storage.open("rb") as source, repaired.open("wb") as target:
        target.write(source.read(len(_MCAP_MAGIC)))
        kind, rest = _copy_records(source, target)
        if kind == _MCAP_CHUNK and len(rest) > 32:
            (name_length,) = struct.unpack_from("<I", rest, 28)
            compression = rest[32 : 32 + name_length]
            records = io.BytesIO(rest[40 + name_length :])
            if compression == b"zstd":
                packed = records
                records = io.BytesIO()
                unpack(packed, records)
                records.seek(0)
            if compression in (b"", b"zstd"):
                _copy_records(records, target)
        target.write(
            struct.pack("<BQI", _MCAP_DATA_END, 4, 0) + struct.pack("<BQQQI", _MCAP_FOOTER, 20, 0, 0, 0) + _MCAP_MAGIC
        )


def _copy_records(source: BinaryIO, target: BinaryIO) -> tuple[int, bytes]:
    """Returns the kind of the record that is cut, and what there is of it."""
    while len(head := source.read(9)) == 9:
        kind, length = struct.unpack("<BQ", head)
        if kind in (0, _MCAP_DATA_END) or length > _LARGEST_RECORD_BYTES:
            break
        if len(body := source.read(length)) < length:
            return kind, body
        target.write(head + body)
    return 0, b""


def _salvage_sqlite(storage: Path, damaged: Path, repaired: Path) -> None:
    for source, copy in zip([storage, *_journals(storage)], [damaged, *_journals(damaged)], strict=True):
        if source.is_file():
            shutil.copyfile(source, copy)
    with contextlib.closing(sqlite3.connect(damaged)) as old, contextlib.closing(sqlite3.connect(repaired)) as new:
        # Without this, SQLite refuses a file that is shorter than its header says.
        old.execute("PRAGMA writable_schema = ON")
        for table, definition in old.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall():
            if table in _SQLITE_TABLES:
                new.execute(definition)
                try:
                    _insert(new, table, old.execute(f"SELECT * FROM {table}"))
                except sqlite3.DatabaseError:
                    _insert(new, table, message_rows(damaged) if table == "messages" else ())
        new.execute("CREATE INDEX timestamp_idx ON messages (timestamp)")
        new.commit()
    damaged.unlink()


def _insert(database: sqlite3.Connection, table: str, rows: Iterable[tuple[object, ...]]) -> None:
    for row in rows:
        database.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
