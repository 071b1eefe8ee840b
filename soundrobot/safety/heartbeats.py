"""What `policy`, `motor_controller` and `watchdog` tell each other."""

from dataclasses import dataclass

from soundrobot.core.records import GoalResult


@dataclass(frozen=True)
class MotorState:
    driving: bool = False
    fault: str = ""  # Ends the task, and refuses others
    refusal: str = ""  # Only refuses new tasks
    goal_id: str = ""  # In hex, of a goal that Nav2 may be following
    last_goal: GoalResult | None = None
    closing: bool = False


@dataclass(frozen=True)
class WatchdogState:
    """The answer to each `MotorState`."""

    armed: bool
    fault: str = ""
    goal_id: str = ""  # The goal that it could cancel
