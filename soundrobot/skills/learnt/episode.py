"""One task's use of the policy: the concept is kept from the start, and the memory from step to step."""

import numpy as np

from soundrobot.core.records import Sound
from soundrobot.core.types import Array
from soundrobot.skills.learnt.policy import Decision, Policy
from soundrobot.skills.skill import Ending

_SURE_STEPS = 2


class PolicyEpisode:
    """A concept that another model made means nothing to this one, which then goes by the target's name."""

    def __init__(self, policy: Policy, target: str, sound: Sound | None = None) -> None:
        self._policy = policy
        self.target = target
        heard = sound.concept if sound else None
        self._aim = heard if heard and heard.model_id == policy.id else target
        self._memory = policy.blank_memory
        self._steps_arrived = 0

    def step(self, rgb: Array, state: Array) -> Decision | Ending:
        decision = self._policy.decide(rgb, state, self._aim, self._memory)
        if not np.isfinite(decision.action).all():
            return Ending("failed", "the policy's action is not a number")
        self._memory = decision.memory
        self._steps_arrived = self._steps_arrived + 1 if decision.arrived > 0.5 else 0
        return Ending("done") if self._steps_arrived >= _SURE_STEPS else decision
