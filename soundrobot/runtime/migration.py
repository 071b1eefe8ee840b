"""Opens settings that an earlier release stored: in a file, in a node's parameters, or in a bag."""

from typing import Any

# Each old name, and its present one. None where the setting is gone, and its value is dropped.
# A name may also be a whole section's.
RENAMED: dict[str, str | None] = {
    "behavior.hearing_timeout_s": "timeouts.hearing_s",
    "pilot.behavior_timeout_s": "timeouts.task_behavior_s",
    "pilot.camera_timeout_s": "timeouts.task_camera_s",
    "pilot.odometry_timeout_s": "timeouts.task_odometry_s",
    "pilot.scan_timeout_s": "timeouts.task_scan_s",
    "pilot.pause_after_s": "timeouts.pause_s",
    "pilot.cancel_after_s": "timeouts.goal_behavior_s",
    "motors.motion_timeout_s": "timeouts.motion_s",
    "motors.odometry_timeout_s": "timeouts.odometry_s",
    "motors.scan_timeout_s": "timeouts.scan_s",
    "motors.watchdog_timeout_s": "timeouts.watchdog_s",
    "motors.goal_timeout_s": "timeouts.goal_s",
    "recognizer.hissy_stop_score": None,
    "recognizer.rival_weight": None,
    "recognizer.other_phrase_weight": None,
    "recognizer.chance_per_phoneme": None,
}


def migrated(values: dict[str, Any]) -> dict[str, Any]:
    """Takes and gives dotted names. Where both an old name and its present one are given, the present one counts."""
    renamed = {present: value for name, value in values.items() if (present := _present_name(name))}
    return renamed | {name: value for name, value in values.items() if name in renamed}


def is_old(name: str) -> bool:
    return _present_name(name) != name


def _present_name(name: str) -> str | None:
    for old, present in RENAMED.items():
        if f"{name}.".startswith(f"{old}."):
            return present and present + name.removeprefix(old)
    return name
