"""What a slot may be filled with: one of a list's values, or a number in a range."""

import math
import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator

from soundrobot.core.settings import Description
from soundrobot.recognition.speech.grammar.numbers import LARGEST

MAX_VALUES = 5000
_FRACTION_STEPS = {"halves": 0.5, "tenths": 0.1}
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{0,8}[1-9])?", re.ASCII)


def _number_or_text(value: object) -> object:
    """YAML's scalars arrive as text. "007" and "1.50" stay so, as a number would not be written back the same."""
    if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value):
        return tidy(float(value))
    return value


SlotValue = str | int | float
WrittenValue = Annotated[SlotValue, BeforeValidator(_number_or_text)]


def tidy(number: float) -> int | float:
    number = round(number, 9)
    return int(number) if number == int(number) else number


class NumberRange(Description):
    first: float = Field(alias="from", ge=-LARGEST, le=LARGEST)
    last: float = Field(alias="to", ge=-LARGEST, le=LARGEST)
    step: float = Field(default=1.0, ge=0.01)
    fractions: Literal["halves", "tenths"] | None = None
    multiplier: float = Field(default=1.0, ge=-LARGEST, le=LARGEST)

    @model_validator(mode="after")
    def _rises(self) -> "NumberRange":
        if self.first > self.last:
            raise ValueError(f"`from`, {self.first:g}, is above `to`, {self.last:g}")
        return self

    @property
    def is_fractional(self) -> bool:
        return bool(self.fractions or self.step % 1 or self.first % 1)

    def holds(self, said: float) -> bool:
        step = _FRACTION_STEPS[self.fractions] if self.fractions else self.step
        steps = (said - (0 if self.fractions else self.first)) / step
        return self.first <= said <= self.last and math.isclose(steps, round(steps), abs_tol=1e-6)

    def slot_value(self, said: float) -> int | float:
        return tidy(said * self.multiplier)


class ListValue(Description):
    said: str = Field(alias="in")  # A template
    out: WrittenValue | None = None

    @property
    def slot_value(self) -> SlotValue:
        return self.said if self.out is None else self.out


def _as_pair(value: object) -> object:
    return {"in": value, "out": value} if isinstance(value, str) else value


class SlotList(Description):
    values: tuple[Annotated[ListValue, BeforeValidator(_as_pair)], ...] = Field(default=(), max_length=MAX_VALUES)
    range: NumberRange | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_no_wildcard(cls, values: object) -> object:
        if isinstance(values, dict) and "wildcard" in values:
            raise ValueError("a wildcard cannot be heard, as every word must be listed. Give `values` or a `range`")
        return {"values": values} if isinstance(values, list) else values

    @model_validator(mode="after")
    def _is_one_kind(self) -> "SlotList":
        if bool(self.values) == bool(self.range):
            raise ValueError("a list needs either `values` or a `range`")
        return self

    def extremes(self) -> list[SlotValue]:
        """If a command takes each of these, it takes anything in the list."""
        if self.range is None:
            return [value.slot_value for value in self.values]
        return [self.range.slot_value(end) for end in (self.range.first, self.range.last)]
