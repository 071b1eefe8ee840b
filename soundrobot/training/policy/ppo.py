"""Recurrent PPO on whole episodes. Its gradient reaches every part that is not frozen, the sound interpreter too."""

import math
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.distributions import Normal

from soundrobot.sim.success import ARM_EPISODE_STEPS, EPISODE_STEPS
from soundrobot.training.optimization import Optimization, best_device
from soundrobot.training.policy.episode_commands import EpisodeCommands
from soundrobot.training.policy.parallel_environments import Batch, LabelledEnv, ParallelEnvironments, open_environments
from soundrobot.training.policy.policy_loss import descend, sight_losses
from soundrobot.training.policy.policy_network import Outputs, PolicyNetwork
from soundrobot.training.policy.policy_recipe import PolicyRecipe, PpoRecipe


class Critic(nn.Module):
    """What only PPO needs: the value of a state, and how widely actions are tried."""

    def __init__(self, feature_size: int, spread: float) -> None:
        super().__init__()
        self.value = nn.Sequential(nn.Linear(feature_size, 128), nn.ReLU(), nn.Linear(128, 1))
        self.log_spread = nn.Parameter(torch.full((2,), math.log(spread)))

    def forward(self, outputs: Outputs) -> tuple[Normal, Tensor]:
        return Normal(outputs.actions, self.log_spread.exp()), self.value(outputs.features)[..., 0]


class Ppo:
    def __init__(
        self, network: PolicyNetwork, commands: EpisodeCommands, recipe: PolicyRecipe, stage: PpoRecipe
    ) -> None:
        self._network = network
        self._commands = commands
        self._recipe = recipe
        self._stage = stage
        self._critic = Critic(network.controller.feature_size, stage.first_spread).to(best_device())
        self._steps = episode_steps(recipe, stage)

    def fit(self, work: Path, seed: int) -> None:
        stage = self._stage
        robots = self._recipe.environments
        optimization = Optimization(
            nn.ModuleList([self._network, self._critic]),
            [(self._network, stage.learning_rate), (self._critic, stage.critic_learning_rate)],
            math.ceil(stage.steps / (robots * self._steps)),
            work / "ppo.pt",
            largest_gradient=stage.largest_gradient,
        )
        # An update must see the policy that acted, so dropout and batch statistics are off. cuDNN's cells have
        # neither, and give gradients only in training mode.
        for part in self._network.modules():
            part.training = isinstance(part, nn.RNNBase)
        with open_environments(self._recipe, self._steps, LabelledEnv) as environments:
            for step in optimization:
                episodes = self.roll_out(environments, np.random.default_rng([seed, step, 1]))
                optimization.log(
                    reward=episodes["reward"].sum(dim=1).mean().item(),
                    at_goal=episodes["status"][:, -1, 1].mean().item(),
                    spread=self._critic.log_spread.exp().mean().item(),
                )
                for _ in range(stage.epochs):
                    for chosen in torch.randperm(robots).tensor_split(stage.minibatches):
                        losses = self.losses({key: values[chosen] for key, values in episodes.items()})
                        descend(optimization, self._recipe.losses, **losses)

    @torch.no_grad()
    def roll_out(self, environments: ParallelEnvironments, rng: np.random.Generator) -> Batch:
        """One episode in each environment, as (episode, step, ...). The sound is interpreted once, at the start."""
        network = self._network
        seen = environments.begin(rng)
        memory = None
        steps: list[Batch] = []
        targets = seen["target"]
        spoken = self._commands.draw(seen["target"])
        concepts = self._commands.interpret(network, spoken)
        while True:
            columns = network.vision(seen["image"])
            outputs = network.controller(columns[:, None], seen["state"][:, None], concepts, memory)
            policy, values = self._critic(outputs)
            if len(steps) == self._steps:
                break
            actions = policy.sample()
            memory = outputs.memory
            acted = {"action": actions[:, 0], "likelihood": policy.log_prob(actions).sum(dim=-1)[:, 0]}
            following, rewards = environments.step(actions[:, 0])
            steps.append({**seen, **acted, "columns": columns, "value": values[:, 0], "reward": rewards})
            seen = following
        episodes = {key: torch.stack([step[key] for step in steps], dim=1) for key in steps[0]}
        stage = self._stage
        # The robot cannot see the clock, so what it would have earned after the end counts too.
        gains = advantages(
            episodes["reward"] * stage.reward_scale,
            torch.cat([episodes["value"], values], dim=1),
            stage.discount,
            stage.gae_lambda,
        )
        scaled = (gains - gains.mean()) / (gains.std() + 1e-8)
        return {
            **episodes,
            "target": targets,
            "spoken": spoken,
            "return": gains + episodes["value"],
            "advantage": scaled,
        }

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        network = self._network
        stage = self._stage
        columns = batch["columns"]
        if "vision" not in self._recipe.frozen:
            columns = network.vision(batch["image"].flatten(0, 1)).view(columns.shape)
        concepts, sound_loss = self._commands.with_loss(network, batch["spoken"], batch["target"])
        outputs = network.controller(columns, batch["state"], concepts)
        policy, values = self._critic(outputs)
        ratio = (policy.log_prob(batch["action"]).sum(dim=-1) - batch["likelihood"]).exp()
        gain = torch.minimum(
            ratio * batch["advantage"], ratio.clamp(1 - stage.clip, 1 + stage.clip) * batch["advantage"]
        )
        loss = stage.value * (values - batch["return"]).square() - gain - stage.entropy * policy.entropy().sum(dim=-1)
        every_step = torch.ones_like(loss, dtype=torch.bool)
        return {"policy": loss.mean(), "sound": sound_loss, **sight_losses(outputs, batch, every_step)}


def episode_steps(recipe: PolicyRecipe, stage: PpoRecipe) -> int:
    return stage.episode_steps or (ARM_EPISODE_STEPS if recipe.robot == "kuka" else EPISODE_STEPS)


def advantages(rewards: Tensor, values: Tensor, discount: float, gae_lambda: float) -> Tensor:
    """Generalized advantage estimates, as (episode, step). `values` has one more step than `rewards`."""
    gains = rewards + discount * values[:, 1:] - values[:, :-1]
    for step in reversed(range(gains.shape[1] - 1)):
        gains[:, step] += discount * gae_lambda * gains[:, step + 1]
    return gains
