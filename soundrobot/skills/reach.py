"""Moves an arm's tip over a block, with the trained policy."""

from soundrobot.bodies.actions import tip_state, tip_velocity
from soundrobot.bodies.arm import Arm
from soundrobot.core.commands import Target
from soundrobot.core.records import Velocity
from soundrobot.skills.learnt.episode import PolicyEpisode
from soundrobot.skills.skill import Ending, Senses, Skill, Start


class Reach(Skill):
    """An action is a velocity here, so it can be renewed at every tick."""

    verb = "go_to"
    arguments = (Target("TARGET"),)
    needs = ("odometry", "camera")
    runs_on = Arm

    def __init__(self, start: Start[Arm], target: str) -> None:
        self._episode = PolicyEpisode(start.toolkit.policy, target, start.task.sound)
        self._body = start.body

    def act(self, senses: Senses) -> Velocity | Ending:
        decision = self._episode.step(senses.picture(), tip_state(self._body, senses.pose))
        return decision if isinstance(decision, Ending) else tip_velocity(decision.action)
