"""One task's use of the policy: the concept is kept from the start, and the memory from step to step."""

import math

import numpy as np

from soundrobot.bodies.actions import ActionRule
from soundrobot.bodies.base import Base
from soundrobot.core.poses import Pose
from soundrobot.core.records import Sound, Velocity
from soundrobot.core.types import Array
from soundrobot.skills.learnt.policy import Decision, Policy
from soundrobot.skills.skill import Ending, Senses, Start

SURE_STEPS = 2
WHOLE_TURN_RAD = math.tau + 1.0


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
        return Ending("done") if self._steps_arrived >= SURE_STEPS else decision


class PolicyPursuit:
    """As in the paper: one network, from the picture to the wheels."""

    def __init__(self, start: Start[Base], target: str) -> None:
        self._episode = PolicyEpisode(start.toolkit.policy, target, start.task.sound)
        self._rule = ActionRule(start.body, start.pose.yaw_rad)
        self._pursued_at_rad = start.pose.yaw_rad

    def step(self, senses: Senses) -> Ending | None:
        yaw_rad = senses.pose.yaw_rad
        decision = self._episode.step(senses.picture(), self._rule.state)
        if isinstance(decision, Ending):
            return decision
        self._rule.apply(decision.action, yaw_rad)
        if decision.in_view > 0.5 and self._rule.speed_m_s > 0.1:
            self._pursued_at_rad = yaw_rad
        if abs(yaw_rad - self._pursued_at_rad) > WHOLE_TURN_RAD:
            return Ending("not_found", f"looked all round and saw no {self._episode.target}")
        return None

    def velocity(self, pose: Pose) -> Velocity:
        return self._rule.velocity(pose.yaw_rad)
