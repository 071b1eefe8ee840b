"""Finds rosbag2 messages in an SQLite file page by page.

A table's index pages are written after the rows that they point to. So in a file that is cut short, SQLite itself
cannot reach the last few hundred rows, though they are whole.
"""

import contextlib
import mmap
import struct
from collections.abc import Iterator
from pathlib import Path

_TABLE_LEAF = 13
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8, 8: 0, 9: 0}


def message_rows(path: Path) -> Iterator[tuple[int, int, int, bytes]]:
    """Each is the id, the topic's id, the time and the data."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as database:
        (size,) = struct.unpack_from(">H", database, 16)
        size = 65536 if size == 1 else size
        for start in range(size, len(database) - size + 1, size):
            page = database[start : start + size]
            for cell in range(int.from_bytes(page[3:5], "big") if page[0] == _TABLE_LEAF else 0):
                # Rows of other tables, and rows that are cut, fail one way or another.
                with contextlib.suppress(IndexError, KeyError, ValueError, struct.error):
                    row_id, record = _cell(database, page, struct.unpack_from(">H", page, 8 + 2 * cell)[0])
                    yield row_id, *_message(record)


def _cell(database: mmap.mmap, page: bytes, at: int) -> tuple[int, bytes]:
    size = len(page)
    length, at = _varint(page, at)
    row_id, at = _varint(page, at)
    if length <= size - 35:
        return row_id, page[at : at + length]
    least = (size - 12) * 32 // 255 - 23
    local = least + (length - least) % (size - 4)
    local = local if local <= size - 35 else least
    record = bytearray(page[at : at + local])
    (overflow,) = struct.unpack_from(">I", page, at + local)
    while len(record) < length:
        if not 1 < overflow <= len(database) // size or length > len(database):
            raise ValueError("the rest of the row is lost")
        record += database[(overflow - 1) * size + 4 : overflow * size]
        (overflow,) = struct.unpack_from(">I", database, (overflow - 1) * size)
    return row_id, bytes(record[:length])


def _message(record: bytes) -> tuple[int, int, bytes]:
    body, at = _varint(record, 0)
    kinds = []
    while at < body:
        kind, at = _varint(record, at)
        kinds.append(kind)
    _, *integer_kinds, data_kind = kinds
    if len(integer_kinds) != 2 or data_kind < 12 or data_kind % 2:
        raise ValueError("not a message")
    integers = []
    for kind in integer_kinds:
        integers.append(int.from_bytes(record[body : body + _INTEGER_BYTES[kind]], "big", signed=True) + (kind == 9))
        body += _INTEGER_BYTES[kind]
    return integers[0], integers[1], record[body:]


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    while data[at] & 0x80:
        value = value << 7 | data[at] & 0x7F
        at = at + 1
    return value << 7 | data[at], at + 1
