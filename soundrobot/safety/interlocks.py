"""The robot's own reasons not to move: its switches and its battery."""

import math
import statistics
from collections import deque

# Long enough for the task to hear of the briefest press
_PRESS_S = 1.0
_BATTERY_READINGS = 10  # Two seconds at rest: the voltage sags whenever the motors start.


class Interlocks:
    def __init__(self, low_battery_v: float) -> None:
        self._low_battery_v = low_battery_v
        self._volts: deque[float] = deque(maxlen=_BATTERY_READINGS)
        self._pressed = self._last_pressed = ""
        self._pressed_s = -math.inf
        self.not_ready = ""  # Why new tasks are refused at the start

    def on_switches(self, bumper: bool, button: bool, now_s: float) -> None:
        pressed = "a bumper" if bumper else "a button" if button else ""
        if pressed and pressed != self._pressed:
            self._last_pressed = pressed
            self._pressed_s = now_s
        self._pressed = pressed

    def on_battery(self, volts: float) -> None:
        """NaN and zero mean that the voltage is not measured."""
        if 0 < volts < math.inf:
            self._volts.append(volts)

    def brakes(self, now_s: float) -> bool:
        """Whether to send zero even against teleop. That may still back a robot off its bumper."""
        return now_s - self._pressed_s < _PRESS_S

    def fault(self, now_s: float) -> str:
        return f"{self._last_pressed} was pressed" if self._pressed or self.brakes(now_s) else ""

    @property
    def refusal(self) -> str:
        low = self._volts and statistics.median(self._volts) < self._low_battery_v
        return f"the battery is under {self._low_battery_v:g} V" if low else self.not_ready
