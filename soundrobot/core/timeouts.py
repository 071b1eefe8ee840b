"""Every time-out that stops the robot. They go by arrival on a steady clock."""

from typing import Annotated

from pydantic import Field

from soundrobot.core.settings import Settings

_Seconds = Annotated[float, Field(gt=0, le=2)]


class Timeouts(Settings):
    # The robot stands still when an input is this late,
    pause_s: _Seconds = Field(
        default=0.23,
        description="The robot stands still while hearing, `behavior`, the camera or odometry is this late at "
        "`policy`.",
    )
    motion_s: _Seconds = Field(default=0.2, description="The motors stop when `motion` is silent for longer.")
    odometry_s: _Seconds = Field(default=0.18, description="The motors stop when odometry is silent for longer.")
    scan_s: _Seconds = Field(
        default=0.27,
        description="The motors stop when the lidar is silent for longer. The LDS-01 turns five times a second.",
    )
    watchdog_s: float = Field(
        default=0.2,
        gt=0,
        le=1,
        description="`motor_controller` and `watchdog` each send zero when the other is silent for longer.",
    )
    # and its task ends when one is this late.
    held_s: _Seconds = Field(
        default=0.3, description="A task fails when the motors have waited this much longer for an input."
    )
    hearing_s: _Seconds = Field(
        default=0.45, description="A task is stopped when hearing is silent or late for longer."
    )
    task_behavior_s: _Seconds = Field(default=0.6, description="A task fails when `behavior` is silent for longer.")
    task_camera_s: _Seconds = Field(default=0.45, description="A task fails when the camera is silent for longer.")
    task_odometry_s: _Seconds = Field(default=0.4, description="A task fails when odometry is silent for longer.")
    task_scan_s: _Seconds = Field(default=0.6, description="A task fails when the lidar is silent for longer.")
    task_motors_s: _Seconds = Field(
        default=1.0, description="A task fails when `motor_controller` is silent for longer."
    )
    # Nav2 cannot be paused, so its goal is cancelled sooner.
    goal_s: _Seconds = Field(
        default=0.35,
        description="After this silence, `motor_controller` and `watchdog` give up the task and cancel any Nav2 goal.",
    )
    goal_behavior_s: _Seconds = Field(
        default=0.35, description="A Nav2 goal is cancelled when hearing or `behavior` is this late."
    )
    goal_held_s: _Seconds = Field(
        default=0.08, description="A Nav2 goal is cancelled this long after odometry or scans have timed out."
    )
    goal_feedback_s: _Seconds = Field(
        default=0.4,
        description="A Nav2 goal is cancelled when its feedback ceases for this long, and for five usual periods.",
    )
