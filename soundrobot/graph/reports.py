"""Sounds and results as people, and their scripts, read them."""

from typing import Any

from soundrobot.core.angles import for_people
from soundrobot.core.records import Bearing, Sound, TaskResult


def sound_summary(sound: Sound) -> dict[str, Any]:
    bearing = sound.bearing
    summary: dict[str, Any] = {
        "start_s": round(sound.start_s, 2),
        "end_s": round(sound.end_s, 2),
        "label": sound.label,
        "command": str(sound.command) if sound.command else None,
        "score": round(sound.score, 3),
        "azimuth_deg": for_people(bearing.azimuth_rad) if bearing else None,
        "text": sound.text,
        "slots": sound.slots,
        "source": sound.source,
    }
    if sound.then:
        summary["then"] = list(map(str, sound.then))
    if sound.command is None:
        summary["reason"] = sound.reason or ("it has no command" if sound.label else "not in the vocabulary")
    if bearing:
        summary["azimuth_confidence"] = round(bearing.confidence, 2)
    if bearing and bearing.mirror_rad is not None:
        summary["mirror_azimuth_deg"] = for_people(bearing.mirror_rad)
    return summary


def describe_sound(sound: Sound) -> str:
    line = f"{sound.start_s:7.2f} s  heard {_name(sound)}"
    if sound.bearing:
        line += f" from {describe_bearing(sound.bearing)}"
    if sound.command:
        commands = ", then ".join(map(str, (sound.command, *sound.then)))
        return f"{line} -> {commands}{', by its concept' * bool(sound.concept)}"
    line += ", and did not understand" if sound.not_understood else ""
    return f"{line}: {sound.reason}" if sound.reason else line


def describe_bearing(bearing: Bearing) -> str:
    mirror = "" if bearing.mirror_rad is None else f" (or {_direction(bearing.mirror_rad)})"
    return _direction(bearing.azimuth_rad) + mirror


def describe_result(result: TaskResult, time_s: float) -> str:
    line = f"{time_s:7.2f} s  {result.command or 'typed text'}: {result.outcome.replace('_', ' ')}"
    return f"{line} ({result.reason})" if result.reason else line


def _name(sound: Sound) -> str:
    if sound.label is None:
        return f'"{sound.text}"' if sound.text else "an unknown sound"
    label = f" as {sound.label}" if sound.text and sound.text != sound.label else ""
    return f'"{sound.text or sound.label}"{label} ({sound.score:.2f})'


def _direction(azimuth_rad: float) -> str:
    degrees = round(for_people(azimuth_rad))
    sideways = f"{abs(degrees)}° {'left' if degrees > 0 else 'right'}"
    return {0: "straight ahead", 180: "behind"}.get(abs(degrees), sideways)
