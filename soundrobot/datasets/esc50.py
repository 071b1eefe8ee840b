"""ESC-50 (Piczak). Fold 5 is kept for testing. Only its ESC-10 part, which is CC BY, may train a default model."""

from pathlib import Path
from typing import Literal

from soundrobot.audio.files import audio_in
from soundrobot.datasets.event_sets import listed_folds

Part = Literal["training", "tuning", "test"]


def everyday_sounds(data: Path, part: Part) -> list[Path]:
    esc10 = listed_folds("esc10", data)
    parts = {
        stem: "test" if fold == 5 else "training" if stem in esc10 else "tuning"
        for stem, fold in listed_folds("esc50", data).items()
    }
    return [path for path in audio_in(data / "esc50") if parts.get(path.stem) == part]
