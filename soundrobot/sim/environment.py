"""The tasks of Robot Sound Interpretation, as Gymnasium environments."""

from typing import Any

import gymnasium
from pydantic import Field

from soundrobot.core.settings import Settings
from soundrobot.core.types import Array

Observation = dict[str, Any]


class Rewards(Settings):
    """The paper's equations 3 and 5."""

    progress_per_m: float = Field(default=50.0, description="TurtleBot: for coming nearer to the goal's distance")
    progress_per_rad: float = Field(default=20.0, description="TurtleBot: for turning toward the target")
    at_goal: float = 2.0
    half_at_goal: float = Field(default=0.5, description="TurtleBot: at the goal's distance or its bearing")
    too_near_target: float = -0.1
    too_near_other: float = -0.3
    tip_per_m: float = Field(default=-0.5, description="Kuka: for the tip's distance from the block")
    tip_logarithm: float = Field(default=-0.1, description="Kuka: for the logarithm of its square")
    above_block: float = 1.0


class TaskEnv(gymnasium.Env[Observation, Array]):
    """An observation has the `image`, the robot's `state` and the number of the `target`.

    Each `info` has the ground truth that the auxiliary losses need: which objects are `in_view`, and whether the
    robot has `arrived`.
    """

    target: str


gymnasium.register("soundrobot/TurtleBot-v0", "soundrobot.sim.environments.turtlebot:TurtleBotEnv")
gymnasium.register("soundrobot/Kuka-v0", "soundrobot.sim.environments.kuka:KukaEnv")
