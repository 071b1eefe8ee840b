"""A picture that grows with time, in bounded memory."""

import numpy as np

from soundrobot.core.types import Array


class Columns:
    """When it is full, each two columns merge into their maximum."""

    def __init__(self, column_s: float, most: int) -> None:
        self.column_s = column_s
        self._most = most
        self._columns: list[Array] = []

    @property
    def duration_s(self) -> float:
        return len(self._columns) * self.column_s

    def add(self, time_s: float, values: Array) -> None:
        while time_s / self.column_s >= self._most:
            self._columns = [
                np.max(self._columns[first : first + 2], axis=0) for first in range(0, len(self._columns), 2)
            ]
            self.column_s *= 2
        column = int(max(time_s, 0.0) / self.column_s)
        self._columns += [values] * (column + 1 - len(self._columns))
        self._columns[column] = np.maximum(self._columns[column], values)

    def picture(self, rows: int) -> Array:
        """As (row, column)."""
        return np.transpose(self._columns) if self._columns else np.zeros((rows, 1))
