"""The figures of one bag or many, as JSON and as text, and the thresholds that they must meet."""

import math
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from soundrobot.core.records import Sound
from soundrobot.evaluation.rehearing import Moment, Rehearing
from soundrobot.graph.reports import describe_result, describe_sound, sound_summary

# The name in JSON, and for people
FIGURES = {
    "sounds": "sounds heard",
    "right": "commands right",
    "missed": "commands missed",
    "false": "false commands",
    "bearing_error_deg": "mean bearing error (°)",
    "reaction_s": "slowest decision after a word (s)",
    "changed": "changed from the recording",
}


@dataclass(frozen=True)
class Limits:
    missed: int | None = None
    false: int | None = None
    bearing_error_deg: float | None = None
    reaction_s: float | None = None
    changed: int | None = None

    def broken_by(self, rehearings: list[Rehearing]) -> list[str]:
        """What could not be measured breaks its limit, or a lost label file or half a bag would pass."""
        found = figures(rehearings)
        limits = {name: limit for name, limit in asdict(self).items() if limit is not None}
        broken = [f"{each.path} is not whole" for each in rehearings if limits and not each.whole]
        for name, limit in limits.items():
            if found[name] is None:
                lacking = ", ".join(str(each.path) for each in rehearings if figures([each])[name] is None)
                broken.append(f"{FIGURES[name]}: not measured for {lacking}")
            elif not found[name] <= limit:
                broken.append(f"{FIGURES[name]}: {found[name]}, where the limit is {limit:g}")
        return broken


def figures(rehearings: list[Rehearing]) -> dict[str, Any]:
    moments = [moment for each in rehearings for moment in each.moments]
    verdicts = Counter(moment.verdict for moment in moments)
    errors_rad = [moment.bearing_error_rad for moment in moments if moment.bearing_error_rad is not None]
    reactions_s = [
        each.decided_s - each.truth.end_s
        for each in moments
        if each.verdict == "right" and each.truth and each.decided_s
    ]
    changes = [each.changes for each in rehearings if each.changes is not None]
    counts = {
        "right": verdicts["right"],
        "missed": verdicts["missed"] + verdicts["confused"],
        "false": verdicts["false"] + verdicts["confused"],
    }
    return {
        "duration_s": round(sum(each.duration_s for each in rehearings), 2),
        "sounds": sum(moment.sound is not None for moment in moments),
        **(counts if all(each.labelled for each in rehearings) else dict.fromkeys(counts)),
        "bearing_error_deg": round(math.degrees(np.mean(errors_rad)), 1) if errors_rad else None,
        "reaction_s": round(max(reactions_s), 2) if reactions_s else None,
        "changed": sum(map(len, changes)) if len(changes) == len(rehearings) else None,
    }


def as_json(rehearing: Rehearing) -> dict[str, Any]:
    def summary(sound: Sound | None) -> dict[str, Any] | None:
        return sound_summary(sound) if sound else None

    return {
        "bag": str(rehearing.path),
        **figures([rehearing]),
        "events": [{**sound_summary(each.sound), "verdict": each.verdict} for each in rehearing.moments if each.sound],
        "changes": [{"recorded": summary(then), "now": summary(now)} for then, now in rehearing.changes or []],
        "tasks": [{"command": str(result.command), "outcome": result.outcome} for _, result in rehearing.results],
        "simulator": [asdict(score) for score in rehearing.scores],
        "notes": rehearing.notes,
    }


def as_text(rehearing: Rehearing) -> str:
    sections = {
        "Heard now": [describe_moment(moment) for moment in rehearing.moments],
        "Changed from the recording": describe_changes(rehearing),
        "Tasks, as recorded": describe_tasks(rehearing),
    }
    lines = [f"{rehearing.path}: {rehearing.duration_s:.1f} s", *(f"  {note}" for note in rehearing.notes)]
    for title, rows in sections.items():
        lines += [f"  {title}", *(f"  {row}" for row in rows)] if rows else []
    return "\n".join([*lines, describe_figures(figures([rehearing]))])


def describe_figures(found: dict[str, Any]) -> str:
    return "\n".join(
        f"  {title.capitalize()}: {found[name]}" for name, title in FIGURES.items() if found[name] is not None
    )


def describe_moment(moment: Moment) -> str:
    text = describe_sound(moment.sound) if moment.sound else f"{moment.span.start_s:7.2f} s  heard nothing"
    said = f', for "{moment.truth.label}"' if moment.truth else ""
    return text if moment.verdict == "unscored" else f"{text}  [{moment.verdict}{said}]"


def describe_changes(rehearing: Rehearing) -> list[str]:
    def describe(sound: Sound | None) -> str:
        return describe_sound(sound).strip() if sound else "nothing"

    return [f"then {describe(then)}; now {describe(now)}" for then, now in rehearing.changes or []]


def describe_tasks(rehearing: Rehearing) -> list[str]:
    truths = [
        f"ground truth for {score.command}: reached {score.reached or 'nothing'}, with {score.collisions} collisions"
        for score in rehearing.scores
        if score.command and score.command.startswith(("go_to", "come"))
    ]
    return [describe_result(result, time_s) for time_s, result in rehearing.results] + truths
