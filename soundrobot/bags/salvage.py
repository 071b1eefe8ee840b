"""Copies what can still be read of a storage file that a crash or a full disk cut short."""

import contextlib
import shutil
import sqlite3
import struct
from pathlib import Path

_MCAP_MAGIC = b"\x89MCAP0\r\n"
_MCAP_DATA_END, _MCAP_FOOTER = 0x0F, 0x02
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


def _journals(storage: Path) -> list[Path]:
    return [storage.with_name(storage.name + ending) for ending in ("-journal", "-wal")]


def _salvage_mcap(storage: Path, repaired: Path) -> None:
    """Keeps every whole record, and ends the file with no index."""
    shutil.copyfile(storage, repaired)
    size, end = storage.stat().st_size, len(_MCAP_MAGIC)
    with repaired.open("r+b") as file:
        while end + 9 <= size:
            file.seek(end)
            kind, length = struct.unpack("<BQ", file.read(9))
            if kind in (0, _MCAP_DATA_END) or end + 9 + length > size:
                break
            end += 9 + length
        file.seek(end)
        file.truncate()
        file.write(
            struct.pack("<BQI", _MCAP_DATA_END, 4, 0) + struct.pack("<BQQQI", _MCAP_FOOTER, 20, 0, 0, 0) + _MCAP_MAGIC
        )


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
                with contextlib.suppress(sqlite3.DatabaseError):
                    for row in old.execute(f"SELECT * FROM {table}"):
                        new.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
        new.execute("CREATE INDEX timestamp_idx ON messages (timestamp)")
        new.commit()
    damaged.unlink()
