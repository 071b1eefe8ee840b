"""Sounds and results as people, and their scripts, read them."""

from typing import Any

from soundrobot.core.angles import for_people
from soundrobot.core.records import Sound, TaskResult


def sound_summary(sound: Sound) -> dict[str, Any]:
    bearing = sound.bearing
    summary = {
        "start_s": round(sound.start_s, 2),
        "end_s": round(sound.end_s, 2),
        "label": sound.label,
        "command": str(sound.command) if sound.command else None,
        "score": round(sound.score, 3),
        "azimuth_deg": for_people(bearing.azimuth_rad) if bearing else None,
    }
    if bearing:
        summary["azimuth_confidence"] = round(bearing.confidence, 2)
    if bearing and bearing.mirror_rad is not None:
        summary["mirror_azimuth_deg"] = for_people(bearing.mirror_rad)
    return summary


def describe_sound(sound: Sound) -> str:
    text = f"{sound.start_s:7.2f} s  heard " + (
        f'"{sound.label}" ({sound.score:.2f})' if sound.label else "an unknown sound"
    )
    if bearing := sound.bearing:
        text += f" from {_direction(bearing.azimuth_rad)}"
        text += f" (or {_direction(bearing.mirror_rad)})" if bearing.mirror_rad is not None else ""
    return f"{text} -> {sound.command}{', by its concept' * bool(sound.concept)}" if sound.command else text


def describe_result(result: TaskResult, time_s: float) -> str:
    return f"{time_s:7.2f} s  {result.command}: {result.outcome.replace('_', ' ')}" + (
        f" ({result.reason})" if result.reason else ""
    )


def _direction(azimuth_rad: float) -> str:
    degrees = round(for_people(azimuth_rad))
    sideways = f"{abs(degrees)}° {'left' if degrees > 0 else 'right'}"
    return {0: "straight ahead", 180: "behind"}.get(abs(degrees), sideways)
