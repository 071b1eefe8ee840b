"""One self-contained HTML page about a bag."""

import base64
import shlex
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import jinja2
import numpy as np

from soundrobot.bags.reading import Bag
from soundrobot.core import paths
from soundrobot.core.outputs import write_whole
from soundrobot.core.types import Array
from soundrobot.evaluation import excerpts, summary
from soundrobot.evaluation.columns import Columns
from soundrobot.evaluation.journey import floor_plan, journey
from soundrobot.evaluation.mistakes import moment_card
from soundrobot.evaluation.rehearing import Moment, Rehearing
from soundrobot.graph.cards import Card
from soundrobot.recognition.recognizer import RecognizerSettings

_MOST_COLUMNS = 16_000
_MOST_FRAMES = 600
_SHOWN_BELS = 6.0
_FAINTEST_PEAK_BELS = -4.0  # Or a silent bag would be drawn at full brightness.
_EVEN_MAP_BELS = -2.5  # What every direction has when nothing is heard


class Report:
    def __init__(self, settings: RecognizerSettings) -> None:
        self._settings = settings
        self._map = Columns(0.1, _MOST_COLUMNS // 4)
        self._spectrogram = Columns(0.01, _MOST_COLUMNS)

    def add_map(self, time_s: float, posterior: Array) -> None:
        self._map.add(time_s, posterior.astype(np.float32))

    def write(self, path: Path, bag: Bag, rehearing: Rehearing) -> None:
        # Mistakes, then commands, are the last to lose their sound and frame in a long bag.
        by_interest = sorted(rehearing.moments, key=lambda each: (not each.is_mistake, not each.span.label))
        spans = [moment.span for moment in by_interest]
        pieces = excerpts.pieces(bag, [span for span in spans if span.end_s <= rehearing.duration_s], self._spectrogram)
        frames = excerpts.frames(bag, spans[:_MOST_FRAMES])
        cards = [self._card(moment, rehearing, frames.get(number)) for number, moment in enumerate(by_interest)]
        plan = floor_plan(bag)
        data = {
            "duration_s": max(rehearing.duration_s, 0.1),
            "cards": sorted(cards, key=lambda card: card["start_s"]),
            "pieces": [asdict(piece) | {"mp3": base64.b64encode(piece.mp3).decode()} for piece in pieces],
            "spectrogram": self._spectrogram_picture(),
            "map": self._map_picture(),
            "plan": asdict(plan) if plan else None,
            "journey": journey(bag),
        }
        found = summary.figures([rehearing])
        pages = jinja2.FileSystemLoader(paths.shipped_root() / "resource" / "pages")
        template = jinja2.Environment(loader=pages, autoescape=True).get_template("report/report.html")
        page = template.render(
            rehearing=rehearing,
            figures=[(name, title, found[name]) for name, title in summary.FIGURES.items() if found[name] is not None],
            notes=list(dict.fromkeys(rehearing.notes + bag.storage.losses)),
            data=data,
            confusion=_confusion(rehearing),
            changes=summary.describe_changes(rehearing),
            tasks=summary.describe_tasks(rehearing),
        )
        write_whole(path, page)

    def _card(self, moment: Moment, rehearing: Rehearing, frame: bytes | None) -> Card:
        card = moment_card(moment, rehearing, self._settings)
        spans = [span for span in (moment.truth, moment.sound) if span]
        start_s = max(0.0, min(span.start_s for span in spans) - excerpts.CONTEXT_S)
        end_s = max(span.end_s for span in spans) + excerpts.CONTEXT_S
        if start_s < rehearing.duration_s:
            files = shlex.join([str(rehearing.path), f"take-{start_s:.2f}.wav"])
            card["cut"] = f"soundrobot audio cut {files} --start-s {start_s:.2f} --end-s {end_s:.2f}"
        return card | {"frame": _embedded(frame) if frame else None}

    def _spectrogram_picture(self) -> dict[str, Any]:
        bels = np.log10(self._spectrogram.picture(excerpts.SPECTROGRAM_ROWS) + 1e-14)
        return _picture((bels[::-1] - max(bels.max(), _FAINTEST_PEAK_BELS)) / _SHOWN_BELS + 1, self._spectrogram)

    def _map_picture(self) -> dict[str, Any] | None:
        bels = np.log10(np.roll(self._map.picture(360), 180, axis=0) + 1e-9)
        return _picture((bels[::-1] - _EVEN_MAP_BELS) / 1.8, self._map) if self._map.duration_s else None


def _confusion(rehearing: Rehearing) -> list[tuple[str, str, int]]:
    """What was said, what was heard, and how often."""
    counts = Counter(
        (
            (moment.truth.label if moment.truth else None) or "(nothing)",
            (moment.sound.label or "(unknown)") if moment.sound else "(nothing)",
        )
        for moment in rehearing.moments
        if moment.verdict != "unscored"
    )
    return [(said, heard, count) for (said, heard), count in sorted(counts.items())]


def _picture(shades: Array, columns: Columns) -> dict[str, Any]:
    picture = cv2.applyColorMap((255 * np.clip(shades, 0, 1)).astype(np.uint8), cv2.COLORMAP_MAGMA)
    jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()
    return {"source": _embedded(jpeg), "duration_s": columns.duration_s}


def _embedded(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
