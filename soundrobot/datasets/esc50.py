"""ESC-50 (Piczak). Fold 5 is kept for testing. Only its ESC-10 part, which is CC BY, may train a default model."""

import csv
from pathlib import Path

from soundrobot.core.errors import SoundrobotError
from soundrobot.datasets.folders import audio_in

_TEST_FOLD = "5"


def everyday_sounds(data: Path, *, test: bool) -> list[Path]:
    """For testing, every clip that may not train: fold 5, and all that is not ESC-10."""
    table = data / "esc50" / "meta" / "esc50.csv"
    if not table.is_file():
        raise SoundrobotError(f"ESC-50 is not in {data}: there is no {table}.")
    rows = csv.DictReader(table.read_text(encoding="utf-8").splitlines())
    training = {Path(row["filename"]).stem for row in rows if row["esc10"] == "True" and row["fold"] != _TEST_FOLD}
    return [path for path in audio_in(data / "esc50") if (path.stem in training) != test]
