"""Picovoice's coffee orders and wake words (Apache-2.0). The first third by file name tunes, and none trains."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from soundrobot.audio.files import audio_in
from soundrobot.core.settings import read_yaml
from soundrobot.datasets.speech_corpora import HeldOut


@dataclass(frozen=True)
class Order:
    path: Path
    slots: dict[str, str]


def coffee_orders(data: Path, part: HeldOut) -> list[Order]:
    folder = data / "coffee_orders"
    paths = _of_part(audio_in(folder / "speech"), part)
    labels = {
        Path(name).stem: label for name, label in json.loads((folder / "label" / "label.json").read_bytes()).items()
    }
    return [Order(path, {name: value.strip() for name, value in labels[path.stem]["slots"].items()}) for path in paths]


def coffee_vocabulary(data: Path) -> dict[str, Any]:
    """Its own grammar, written as hassil's templates."""
    context = read_yaml(data / "coffee_orders" / "coffee_maker.yaml")["context"]
    return {
        "sounds": {
            intent: {"sentences": [_as_template(each) for each in expressions], "command": "publish orders coffee"}
            for intent, expressions in context["expressions"].items()
        },
        "lists": {name: {"values": values} for name, values in context["slots"].items()},
    }


def kitchen_noise(data: Path) -> Path:
    """Only for testing."""
    return audio_in(data / "coffee_orders" / "noise")[0]


def wake_words(data: Path, part: HeldOut) -> dict[str, list[Path]]:
    folders = sorted({path.parent for path in audio_in(data / "wake_words")})
    return {folder.name: _of_part(audio_in(folder), part) for folder in folders}


def _as_template(expression: str) -> str:
    choices = re.sub(r"\[(.*?)\]", lambda match: f"({match[1].replace(', ', '|')})", expression)
    return re.sub(r"\$(\w+:\w+)", r"{\1}", choices)


def _of_part(paths: list[Path], part: HeldOut) -> list[Path]:
    third = len(paths) // 3
    return paths[:third] if part == "tuning" else paths[third:]
