"""DAgger: the pupil moves, and the teacher says what it should have done. Vision is frozen."""

import logging
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from soundrobot.training.optimization import Optimization, best_device, mixed_precision, save_atomically
from soundrobot.training.policy.episode_commands import EpisodeCommands
from soundrobot.training.policy.parallel_environments import Batch, DemonstrationEnv, open_environments
from soundrobot.training.policy.policy_loss import descend, sight_losses
from soundrobot.training.policy.policy_network import PolicyNetwork
from soundrobot.training.policy.policy_recipe import ImitationRecipe, PolicyRecipe

_log = logging.getLogger(__name__)
_LONGEST_STEPS = 110
_KEPT = ("state", "target", "action", "status", "objects")


class Imitation:
    """A lesson is one episode: at each step, what vision reported, and the labels of `DemonstrationEnv`."""

    def __init__(
        self, network: PolicyNetwork, commands: EpisodeCommands, recipe: PolicyRecipe, stage: ImitationRecipe
    ) -> None:
        self._network = network
        self._commands = commands
        self._recipe = recipe
        self._stage = stage
        self._learners = nn.ModuleList(part for part in (network.controller, network.sound) if part)

    def fit(self, inherited: list[Path], work: Path, seed: int) -> list[Path]:
        """Gives the files of all its lessons."""
        stage = self._stage
        files = list(inherited)
        steps = stage.rounds * stage.updates_a_round
        optimization = Optimization(
            self._learners, [(self._learners, stage.learning_rate)], steps, work / "imitation.pt"
        )
        rounds = collecting_rounds(stage, inherited)
        own = {number * stage.updates_a_round: work / f"lessons-{number}.pt" for number in rounds}
        lessons: list[Batch] = []
        loaded = 0
        for step in optimization:
            due = files + [file for first_step, file in own.items() if first_step <= step]
            for number, file in enumerate(due[loaded:], loaded):
                if not file.exists():
                    save_atomically(self._collect(0.4**number, np.random.default_rng([seed, number])), file)
                lessons += torch.load(file, weights_only=True)
            loaded = len(due)
            self._update(optimization, _of_like_length(lessons, stage.batch_size))
        return files + list(own.values())

    def _update(self, optimization: Optimization, lessons: list[Batch]) -> None:
        network = self._network
        device = best_device()
        # A frozen interpreter must keep its batch statistics too.
        for part in self._learners.modules():
            part.training = isinstance(part, nn.RNNBase) or "sound" not in self._recipe.frozen
        batch = {key: pad_sequence([each[key] for each in lessons], batch_first=True).to(device) for key in lessons[0]}
        real = pad_sequence([torch.ones(len(each["state"]), dtype=torch.bool) for each in lessons], batch_first=True)
        targets = batch["target"][:, 0]
        real = real.to(device)
        concepts, sound_loss = self._commands.with_loss(network, self._commands.draw(targets), targets)
        outputs = network.controller(batch["columns"], batch["state"], concepts)
        acting = _acting_loss(outputs.actions[real], batch["action"][real])
        descend(
            optimization, self._recipe.losses, policy=acting, sound=sound_loss, **sight_losses(outputs, batch, real)
        )

    @torch.no_grad()
    def _collect(self, teacher_share: float, rng: np.random.Generator) -> list[Batch]:
        network = self._network.eval()
        robots = self._recipe.environments
        lessons: list[Batch] = []
        under_way: list[list[Batch]] = [[] for _ in range(robots)]
        with open_environments(self._recipe, _LONGEST_STEPS, DemonstrationEnv) as environments:
            seen = environments.begin(rng)
            concepts = self._concepts(seen["target"])
            memory = concepts.new_zeros(robots, network.controller.memory_size)
            for _ in range(max(self._stage.moves_a_round // robots, _LONGEST_STEPS)):
                with mixed_precision():
                    columns = network.vision(seen["image"])
                kept = {"columns": columns.cpu(), **{key: seen[key].cpu() for key in _KEPT}}
                for number, steps in enumerate(under_way):
                    steps.append({key: values[number] for key, values in kept.items()})
                outputs = network.controller(columns[:, None], seen["state"][:, None], concepts, memory)
                led = torch.rand_like(seen["first"])[:, None] < teacher_share
                actions = torch.where(led, seen["action"], outputs.actions[:, 0])
                seen, _ = environments.step(actions + torch.randn_like(actions) * (0.05 + 0.3 * teacher_share))
                memory = outputs.memory
                for number in seen["first"].nonzero()[:, 0].tolist():
                    steps = under_way[number]
                    under_way[number] = []
                    memory[number] = 0
                    lessons.append({key: torch.stack([step[key] for step in steps]) for key in kept})
                    concepts[number] = self._concepts(seen["target"][number, None])[0]
        arrivals = [bool(lesson["status"][-1, 1]) for lesson in lessons if lesson["status"][:, 0].any()]
        _log.info(
            "With the teacher leading %.0f%%: arrived in %d of %d", 100 * teacher_share, sum(arrivals), len(arrivals)
        )
        return lessons

    def _concepts(self, targets: Tensor) -> Tensor:
        return self._commands.interpret(self._network, self._commands.draw(targets))


def collecting_rounds(stage: ImitationRecipe, inherited: list[Path]) -> range:
    """With inherited lessons, the pupil learns from them before it first moves."""
    return range(bool(inherited), stage.rounds if stage.moves_a_round else 0)


def _of_like_length(lessons: list[Batch], count: int) -> list[Batch]:
    """A batch of any lengths would be mostly padding."""
    drawn = [lessons[index] for index in torch.randint(len(lessons), (3 * count,))]
    return sorted(drawn, key=lambda lesson: len(lesson["state"]))[count * int(torch.randint(3, ())) :][:count]


def _acting_loss(actions: Tensor, advised: Tensor) -> Tensor:
    # The action rule clips, so going past a full action is no mistake.
    actions = torch.where((actions * advised > 1) & (advised.abs() == 1), advised, actions)
    return functional.smooth_l1_loss(actions, advised, reduction="none", beta=0.3).sum(dim=-1).mean()
