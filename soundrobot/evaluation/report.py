"""One self-contained HTML page about a bag."""

import base64
import math
from collections import Counter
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
from soundrobot.evaluation.rehearing import Moment, Rehearing
from soundrobot.graph import topics
from soundrobot.graph.decoding import odometry_from
from soundrobot.scoring.outcomes import GroundTruth

_MOST_COLUMNS = 16_000
_PIXELS_A_SECOND = 50
_WIDEST_PIXELS = 60_000
MOST_EXCERPTS = 600
_PATH_STEP_M = 0.02


class Report:
    def __init__(self) -> None:
        self._map = Columns(0.1, _MOST_COLUMNS // 4)
        self._spectrogram = Columns(0.01, _MOST_COLUMNS)

    def add_map(self, time_s: float, posterior: Array) -> None:
        self._map.add(time_s, posterior.astype(np.float32))

    def write(self, path: Path, bag: Bag, rehearing: Rehearing) -> None:
        # Mistakes, then commands, are the last to lose their sound and frame in a long bag.
        by_interest = sorted(
            rehearing.moments,
            key=lambda each: (each.verdict not in ("missed", "false", "confused"), not each.span.label),
        )
        chosen = by_interest[:MOST_EXCERPTS]
        spans = [moment.span for moment in chosen]
        place = {id(moment): number for number, moment in enumerate(chosen)}
        clips = excerpts.clips(bag, spans, self._spectrogram)
        frames = excerpts.frames(bag, spans)
        events = [
            _event(each, clips.get(place.get(id(each), -1)), frames.get(place.get(id(each), -1)))
            for each in rehearing.moments
        ]
        duration_s = max(rehearing.duration_s, 0.1)
        found = summary.figures([rehearing])
        template = (paths.shipped_root() / "resource" / "report.html").read_text(encoding="utf-8")
        page = (
            jinja2.Environment(autoescape=True)
            .from_string(template)
            .render(
                rehearing=rehearing,
                figures=[(title, found[name]) for name, title in summary.FIGURES.items() if found[name] is not None],
                notes=list(dict.fromkeys(rehearing.notes + bag.storage.losses)),
                duration_s=duration_s,
                width=round(min(duration_s * _PIXELS_A_SECOND, _WIDEST_PIXELS)),
                ticks_s=range(0, math.ceil(duration_s), max(1, round(duration_s / 600) * 2)),
                events=events,
                spectrogram=self._spectrogram_picture(),
                sound_map=self._map_picture(),
                floor=_floor_plan(bag),
                confusion=_confusion(rehearing),
                changes=summary.describe_changes(rehearing),
                tasks=summary.describe_tasks(rehearing),
            )
        )
        write_whole(path, page)

    def _spectrogram_picture(self) -> str:
        bels = np.log10(self._spectrogram.picture(excerpts.SPECTROGRAM_ROWS) + 1e-14)
        return _coloured((bels[::-1] - bels.max()) / 6.5 + 1)

    def _map_picture(self) -> str | None:
        bels = np.log10(np.roll(self._map.picture(360), 180, axis=0) + 1e-9)
        return _coloured((bels[::-1] + 3) / 2.3) if self._map.duration_s else None


def _event(moment: Moment, clip: bytes | None, frame: bytes | None) -> dict[str, Any]:
    sound = moment.sound
    return {
        "start_s": moment.span.start_s,
        "end_s": moment.span.end_s,
        "name": (sound.label if sound else None) or (moment.truth.label if moment.truth else None) or "",
        "command": str(sound.command) if sound and sound.command else "",
        "verdict": moment.verdict,
        "text": summary.describe_moment(moment).strip(),
        "nearest": ", ".join(f"{label} {score:.3f}" for label, score in sound.nearest) if sound else "",
        "clip": _embedded("audio/ogg", clip) if clip else None,
        "frame": _embedded("image/jpeg", frame) if frame else None,
    }


def _confusion(rehearing: Rehearing) -> dict[str, Any] | None:
    counts = Counter(
        (
            (moment.truth.label if moment.truth else None) or "(nothing)",
            (moment.sound.label or "(unknown)") if moment.sound else "(nothing)",
        )
        for moment in rehearing.moments
        if moment.verdict != "unscored"
    )
    return (
        {
            "said": sorted({said for said, _ in counts}),
            "heard": sorted({heard for _, heard in counts}),
            "counts": counts,
        }
        if counts
        else None
    )


def _floor_plan(bag: Bag) -> dict[str, Any] | None:
    """The true path among the objects, from a simulation. Otherwise the odometry's."""
    path: list[complex] = []
    marks: dict[str, complex] = {}

    def visit(x_m: float, y_m: float) -> None:
        if not path or abs(complex(x_m, y_m) - path[-1]) > _PATH_STEP_M:
            path.append(complex(x_m, y_m))

    for truth in bag.records(topics.GROUND_TRUTH, GroundTruth):
        visit(truth.robot.x_m, truth.robot.y_m)
        marks = {
            name: complex(pose.x_m, pose.y_m)
            for name, pose in {**truth.objects, "talker": truth.talker}.items()
            if pose
        }
    for _, stored in () if path else bag.read(topics.ODOMETRY):
        with bag.tolerating(stored):
            pose = odometry_from(stored.message()).pose
            visit(pose.x_m, pose.y_m)
    if not path:
        return None
    points = np.array([*path, *marks.values()])
    low = complex(points.real.min(), points.imag.min())
    high = complex(points.real.max(), points.imag.max())
    size_m = 1.3 * max((high - low).real, (high - low).imag, 1.0)

    def drawn(point: complex) -> tuple[float, float]:
        offset = 100 * (point - (low + high) / 2) / size_m
        return round(50 + offset.real, 2), round(50 - offset.imag, 2)

    return {
        "path": [drawn(point) for point in path],
        "marks": {name: drawn(at) for name, at in marks.items()},
        "size_m": size_m,
    }


def _coloured(shades: Array) -> str:
    picture = cv2.applyColorMap((255 * np.clip(shades, 0, 1)).astype(np.uint8), cv2.COLORMAP_MAGMA)
    return _embedded("image/jpeg", cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes())


def _embedded(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"
