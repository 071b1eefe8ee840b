"""When to say each of a run's clips, and how the robot did."""

import math

from soundrobot.audio.trigger import PRIMING_S
from soundrobot.core.types import Array
from soundrobot.runtime.settings import SimSettings
from soundrobot.scoring.outcomes import Score
from soundrobot.sim.referee import Referee, Speech
from soundrobot.sim.simulation import Simulation
from soundrobot.sim.success import EPISODE_S, IN_A_ROW_S


class Script:
    def __init__(self, simulation: Simulation, settings: SimSettings, clips: int) -> None:
        self._simulation = simulation
        self._settings = settings
        self._clips = clips
        self._first_s = simulation.world.now_s + PRIMING_S + 0.2
        self.referee: Referee | None = None
        self.scored = 0

    @property
    def over(self) -> bool:
        return self.scored == self._clips

    @property
    def wants_clip(self) -> bool:
        """Whether it is time for clip number `scored`."""
        return self.referee is None and not self.over and self._simulation.world.now_s >= self._first_s

    def say(self, clip: Array) -> Speech:
        speech = self._simulation.say(clip)
        self.referee = Referee(self._simulation.world, speech, IN_A_ROW_S if self.scored else EPISODE_S)
        return speech

    def observe(self) -> Score | None:
        """Call after each tick. Gives a clip's score once it is known."""
        if self.referee is None:
            return None
        self.referee.observe()
        patience_s = self._settings.interrupt_after_s if self.scored + 1 < self._clips else None
        if not self.referee.finished and self._simulation.world.now_s < self.referee.speech.end_s + (
            patience_s or math.inf
        ):
            return None
        score = self.referee.score()
        self.referee = None
        self.scored += 1
        return score
