"""What the doctor says about one thing."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "fault"]
    subject: str
    text: str
    fix: str = ""

    def __str__(self) -> str:
        line = f"{self.level.upper() if self.fix else self.level:6}{self.subject}: {self.text}"
        return f"{line}\n      {self.fix}" if self.fix else line
