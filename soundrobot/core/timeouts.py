"""Every time-out that stops the robot. They go by arrival on a steady clock."""

from typing import Annotated

from pydantic import Field

from soundrobot.core.settings import Settings

_Seconds = Annotated[float, Field(gt=0, le=2)]


class Timeouts(Settings):
    # The robot stands still when an input is this late,
    pause_s: _Seconds = 0.23  # Hearing, `behavior`, the camera or odometry, as `policy` sees them
    motion_s: _Seconds = 0.2
    odometry_s: _Seconds = 0.18
    scan_s: _Seconds = 0.27  # The LDS-01 turns five times a second.
    watchdog_s: float = Field(default=0.2, gt=0, le=1)
    # and its task ends when one is this late.
    held_s: _Seconds = 0.3  # More, after the motors began to wait
    hearing_s: _Seconds = 0.45
    task_behavior_s: _Seconds = 0.6
    task_camera_s: _Seconds = 0.45
    task_odometry_s: _Seconds = 0.4
    task_scan_s: _Seconds = 0.6
    task_motors_s: _Seconds = 1.0
    # Nav2 cannot be paused, so its goal is cancelled sooner.
    goal_s: _Seconds = 0.35  # Between `policy`, `motor_controller` and `watchdog`
    goal_behavior_s: _Seconds = 0.35
    goal_held_s: _Seconds = 0.08
    goal_feedback_s: _Seconds = 0.4
