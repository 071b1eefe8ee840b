"""What was really said, and when: from Audacity's label track, or from a table."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

from soundrobot.core.errors import SoundrobotError

MAX_BYTES = 20_000_000
_COLUMNS = ("start", "end", "label", "azimuth")
_TITLE_LINES = 20
_UNITS = ("", "s", "sec", "seconds", "time", "deg", "degrees")


@dataclass(frozen=True)
class Truth:
    start_s: float
    end_s: float
    label: str | None  # None if nobody knows
    azimuth_rad: float | None = None


def read_labels(path: Path) -> list[Truth]:
    if path.stat().st_size > MAX_BYTES:
        raise SoundrobotError(f"{path} is over the limit of {MAX_BYTES // 10**6} MB for a label file.")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        tables = [_table(lines, separator) for separator in "\t;,"]
    except UnicodeDecodeError as error:
        raise SoundrobotError(f"{path} is not a table in UTF-8 text. Save it as CSV UTF-8.") from error
    for table in tables:
        for line, row in enumerate(table):
            names = [_column_name(cell) for cell in row]
            if set(_COLUMNS[:3]) <= set(names):
                if unclear := [name for name in names if name.startswith("azimuth ")]:
                    raise SoundrobotError(f"{path}: name the column '{unclear[0]}' azimuth, and give it in degrees.")
                return _truths(table, line + 1, [names.index(name) for name in _COLUMNS if name in names], path)
    if any(
        {"start", "end"} <= set(re.findall("[a-z]+", line.lower()))
        for line in lines[:_TITLE_LINES]
        if not line[:1].isdigit()
    ):
        tables = []  # A header that we do not understand may give other columns, or other units.
    # With no header, as Audacity writes it, the columns are in their usual order.
    for table in tables:
        if any(len(row) >= 3 and row[0][:1].isdigit() and row[1][:1].isdigit() for row in table):
            # A first row with one bad time is a fault, and no title.
            times = (len(row) >= 3 and any(_number(cell) is not None for cell in row[:2]) for row in table)
            return _truths(table, next((line for line, timed in enumerate(times) if timed), 0), [0, 1, 2, 3], path)
    if any(line.strip() for line in lines):
        raise SoundrobotError(
            f"{path} needs the columns start, end and label, with times in seconds. Azimuth is optional."
        )
    return []


def _table(lines: list[str], separator: str) -> list[list[str]]:
    """Line by line, so that a stray quote cannot swallow the rows after it."""
    return [
        next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True)) for line in lines
    ]


def _column_name(cell: str) -> str:
    name, *unit = re.findall("[a-z]+", cell.lower()) or [""]
    name = "azimuth" if name in ("bearing", "angle") else name
    return name if all(part in _UNITS for part in unit) else " ".join([name, *unit])


def _truths(table: list[list[str]], first_line: int, columns: list[int], path: Path) -> list[Truth]:
    truths = []
    width = max(len(table[first_line - 1]) if first_line else 0, len(columns))
    for line, row in enumerate(table[first_line:], first_line + 1):
        # Audacity adds a line that starts with a backslash for a label's frequencies.
        if not "".join(row).strip() or row[0].startswith(("\\", "# ")):
            continue
        start, end, label, azimuth = [*(row[column].strip() if column < len(row) else "" for column in columns), ""][:4]
        start_s = _number(start)
        end_s = _number(end)
        azimuth_deg = _number(azimuth.removesuffix("°"))
        if start_s is None or end_s is None or end_s < start_s:
            raise SoundrobotError(f"{path}, line {line}: '{start}' to '{end}' is not a start and an end in seconds.")
        if label.isdecimal() and start.isdecimal() and "".join(row[width:]).strip():
            raise SoundrobotError(f"{path}, line {line} has too many cells. With decimal commas, put ; between them.")
        if azimuth and azimuth_deg is None:
            raise SoundrobotError(f"{path}, line {line}: the azimuth '{azimuth}' is not a number of degrees.")
        truths.append(Truth(start_s, end_s, label or None, None if azimuth_deg is None else math.radians(azimuth_deg)))
    return sorted(truths, key=lambda truth: truth.start_s)


def _number(text: str) -> float | None:
    """A time has no thousands, so a comma is a decimal point."""
    try:
        value = float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
