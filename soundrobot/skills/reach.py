"""Moves an arm's tip over a block, with the trained policy."""

from soundrobot.bodies.actions import tip_state, tip_velocity
from soundrobot.bodies.body import Arm
from soundrobot.core.records import Velocity
from soundrobot.skills.learnt.episode import PolicyEpisode
from soundrobot.skills.skill import Ending, Senses


class Reach:
    """An action is a velocity here, so it can be renewed at every tick."""

    needs: tuple[str, ...] = ("odometry", "camera")
    limit_s = 15.0

    def __init__(self, pursuit: PolicyEpisode, body: Arm) -> None:
        self._episode, self._body = pursuit, body

    def act(self, senses: Senses) -> Velocity | Ending:
        decision = self._episode.step(senses.picture(), tip_state(self._body, senses.pose))
        return decision if isinstance(decision, Ending) else tip_velocity(decision.action)
