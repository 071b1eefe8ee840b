"""Environments in parallel processes, whose observations also carry the labels that training needs."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import torch
from gymnasium import spaces
from torch import Tensor

from soundrobot.core.types import Array
from soundrobot.sim.environment import Observation
from soundrobot.sim.environments.kuka import KukaEnv
from soundrobot.sim.environments.turtlebot import TurtleBotEnv
from soundrobot.training.optimization import best_device
from soundrobot.training.policy.policy_recipe import PolicyRecipe
from soundrobot.training.policy.sound_network import TARGETS
from soundrobot.training.policy.teacher import ArmTeacher, DrivingTeacher

_SEARCH_STEPS = 50
_LINGER_STEPS = 5
_STAY_SHARE = 0.6

Batch = dict[str, Tensor]
Step = tuple[Observation, float, bool, bool, dict[str, Any]]


class LabelledEnv(gymnasium.Wrapper[Observation, Array, Observation, Array]):
    """Adds `objects` and `status`. The trainer counts the steps, so no episode is reported as over."""

    env: TurtleBotEnv | KukaEnv

    def __init__(self, env: TurtleBotEnv | KukaEnv, **more: spaces.Box) -> None:
        super().__init__(env)
        assert isinstance(env.observation_space, spaces.Dict)
        labels = {"objects": spaces.Box(0, 1, (TARGETS,)), "status": spaces.Box(0, 1, (2,)), **more}
        self.observation_space = spaces.Dict({**env.observation_space.spaces, **labels})

    def reset(self, **arguments: Any) -> tuple[Observation, dict[str, Any]]:
        return self._with_labels(*self.env.reset(**arguments)), {}

    def step(self, action: Array) -> Step:
        observation, reward, _, self._out_of_time, info = self.env.step(action)
        return self._with_labels(observation, info), reward, False, False, {}

    def _with_labels(self, observation: Observation, info: dict[str, Any]) -> Observation:
        status = np.array([info["in_view"][observation["target"]], info["arrived"]], np.float32)
        return {**observation, "objects": info["in_view"].astype(np.float32), "status": status}


class DemonstrationEnv(LabelledEnv):
    """Also adds the teacher's `action`. It begins anew by itself once there is nothing left to learn: see `first`."""

    def __init__(self, env: TurtleBotEnv | KukaEnv) -> None:
        super().__init__(env, action=spaces.Box(-1, 1, (2,)), first=spaces.Box(0, 1, ()))

    def reset(self, **arguments: Any) -> tuple[Observation, dict[str, Any]]:
        observation, _ = super().reset(**arguments)
        self._teacher = ArmTeacher(self.env) if isinstance(self.env, KukaEnv) else DrivingTeacher(self.env)
        self._steps_arrived = self._steps_searching = 0
        return self._advised(observation, first=True), {}

    def step(self, action: Array) -> Step:
        observation = super().step(action)[0]
        if self._out_of_time or self._steps_arrived >= _LINGER_STEPS or self._steps_searching >= _SEARCH_STEPS:
            return self.reset(options={"stay": self.np_random.random() < _STAY_SHARE})[0], 0.0, False, False, {}
        return self._advised(observation, first=False), 0.0, False, False, {}

    def _advised(self, observation: Observation, first: bool) -> Observation:
        in_view, arrived = map(bool, observation["status"])
        self._steps_arrived += arrived
        self._steps_searching = 0 if in_view else self._steps_searching + 1
        return {**observation, "action": self._teacher.advise(in_view), "first": np.float32(first)}


class ParallelEnvironments:
    def __init__(self, environments: gymnasium.vector.AsyncVectorEnv) -> None:
        self._environments = environments

    def begin(self, rng: np.random.Generator) -> Batch:
        seeds = rng.integers(2**31, size=self._environments.num_envs).tolist()
        return _on_the_device(self._environments.reset(seed=seeds)[0])

    def step(self, actions: Tensor) -> tuple[Batch, Tensor]:
        observations, rewards, *_ = self._environments.step(actions.cpu().numpy())
        return _on_the_device(observations), torch.tensor(rewards, dtype=torch.float32, device=actions.device)


@contextmanager
def open_environments(recipe: PolicyRecipe, steps: int, wrapper: type[LabelledEnv]) -> Iterator[ParallelEnvironments]:
    makers = [partial(_make, recipe, steps, wrapper)] * recipe.environments
    with closing(gymnasium.vector.AsyncVectorEnv(makers, context="fork")) as environments:
        yield ParallelEnvironments(environments)


def _make(recipe: PolicyRecipe, steps: int, wrapper: type[LabelledEnv]) -> LabelledEnv:
    image = recipe.network.image
    rewards = recipe.rewards
    if recipe.robot == "kuka":
        return wrapper(KukaEnv(steps, image, rewards))
    return wrapper(TurtleBotEnv(recipe.randomize, steps, image, rewards=rewards, textures=recipe.textures))


def _on_the_device(observations: Any) -> Batch:
    return {name: torch.from_numpy(values).to(best_device()) for name, values in observations.items()}
