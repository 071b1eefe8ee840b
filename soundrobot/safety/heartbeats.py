"""What `motor_controller` and `watchdog` tell each other, and `policy`."""

from dataclasses import dataclass
from enum import Enum

from soundrobot.core.records import GoalResult

IDLE_HEARTBEAT_S = 0.4


class State(Enum):
    IDLE = "idle"  # `cmd_vel` is left to others.
    DRIVING = "driving"
    NAVIGATING = "navigating"  # Nav2 drives.
    HELD = "held"  # Standing still, as a sense or the watchdog is late
    CANCELLING = "cancelling"  # Sending zero until Nav2 has given up its goal
    FAULT = "fault"  # The task ends, and others are refused.
    LATCHED = "latched"  # The emergency stop: zero, and no power
    RELEASING = "releasing"  # The same, until nobody asks for motion


@dataclass(frozen=True)
class MotorState:
    driving: bool = False
    fault: str = ""  # Ends the task, and refuses others
    refusal: str = ""  # Only refuses new tasks
    goal_id: str = ""  # In hex, of a goal that Nav2 may be following
    last_goal: GoalResult | None = None
    closing: bool = False
    state: State = State.IDLE


@dataclass(frozen=True)
class WatchdogState:
    """The answer to each `MotorState`."""

    armed: bool
    fault: str = ""
    goal_id: str = ""  # The goal that it could cancel
