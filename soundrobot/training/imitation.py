"""DAgger: the pupil drives, the teacher says what it should have done."""

import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from soundrobot.control.images import ImageSettings
from soundrobot.core.settings import Settings
from soundrobot.sim.environment import Observation, TurtleBotEnv
from soundrobot.training.optimization import Optimization, mixed_precision, save_atomically
from soundrobot.training.policy_network import Controller, PolicyNetwork
from soundrobot.training.teacher import Teacher

_log = logging.getLogger(__name__)
_ROBOTS = 8
_LONGEST_STEPS, _SEARCH_STEPS, _LINGER_STEPS = 110, 50, 5
_STAY_SHARE = 0.6

# Each value is (step, ...): what vision reported, the state, the target, and the teacher's lesson.
Episode = dict[str, Tensor]


class ImitationRecipe(Settings):
    rounds: int
    moves_a_round: int
    updates_a_round: int
    batch_size: int = 24
    learning_rate: float = 3e-3


def fit_controller(
    network: PolicyNetwork, image: ImageSettings, recipe: ImitationRecipe, work: Path, seed: int
) -> None:
    controller, store = network.controller, work / "episodes.pt"
    steps = recipe.rounds * recipe.updates_a_round
    optimization = Optimization(controller, [(controller, recipe.learning_rate)], steps, work / "controller.pt")
    rounds: list[list[Episode]] = torch.load(store, weights_only=True) if store.exists() else []
    for step in optimization:
        if len(rounds) <= step // recipe.updates_a_round:
            rounds.append(_collect(network, image, recipe.moves_a_round, 0.4 ** len(rounds), [seed, len(rounds)]))
            save_atomically(rounds, store)
        episodes = [episode for collected in rounds for episode in collected]
        optimization.descend(
            _loss(controller, [episodes[index] for index in torch.randint(len(episodes), (recipe.batch_size,))])
        )


@dataclass
class _Drive:
    """One simulated robot, and its episode so far."""

    env: TurtleBotEnv
    rng: np.random.Generator

    def begin(self, stay: bool) -> None:
        self.observation: Observation = self.env.reset(seed=int(self.rng.integers(2**31)), options={"stay": stay})[0]
        self.teacher = Teacher(self.env.world, self.env.target, self.env.rule)
        self.steps: list[Episode] = []
        self.steps_arrived = self.steps_searching = 0

    def move(self, columns: Tensor, pupil_action: Tensor, teacher_share: float) -> bool:
        """Returns whether the episode is over."""
        lesson = self.teacher.advise()
        self.steps.append(
            {
                "columns": columns,
                "state": torch.from_numpy(self.observation["state"]),
                "target": torch.tensor(self.observation["target"]),
                "action": torch.from_numpy(lesson.action),
                "status": torch.tensor([lesson.in_view, lesson.arrived], dtype=torch.float32),
            }
        )
        action = lesson.action if self.rng.random() < teacher_share else pupil_action.numpy()
        self.observation, _, _, out_of_time, _ = self.env.step(
            action + self.rng.normal(0, 0.05 + 0.3 * teacher_share, 2)
        )
        self.steps_arrived += lesson.arrived
        self.steps_searching = 0 if lesson.in_view else self.steps_searching + 1
        return out_of_time or self.steps_arrived >= _LINGER_STEPS or self.steps_searching >= _SEARCH_STEPS


@torch.no_grad()
def _collect(
    network: PolicyNetwork, image: ImageSettings, moves: int, teacher_share: float, seed: list[int]
) -> list[Episode]:
    rng = np.random.default_rng(seed)
    drives = [_Drive(TurtleBotEnv(randomize=True, steps=_LONGEST_STEPS, image=image), rng) for _ in range(_ROBOTS)]
    for drive in drives:
        drive.begin(stay=False)
    memory = torch.zeros(_ROBOTS, network.controller.memory_size)
    episodes = []
    for _ in range(moves // _ROBOTS):
        seen = {
            key: torch.from_numpy(np.stack([drive.observation[key] for drive in drives]))
            for key in drives[0].observation
        }
        with mixed_precision():
            columns = network.vision(seen["image"])
        concepts = network.controller.concepts(seen["target"])
        actions, _, memory = network.controller(columns[:, None], seen["state"][:, None], concepts, memory)
        for number, drive in enumerate(drives):
            if drive.move(columns[number], actions[number, 0], teacher_share):
                episodes.append({key: torch.stack([step[key] for step in drive.steps]) for key in drive.steps[0]})
                memory[number] = 0
                drive.begin(stay=rng.random() < _STAY_SHARE)
    for drive in drives:
        drive.env.close()
    arrivals = [bool(episode["status"][-1, 1]) for episode in episodes if episode["status"][:, 0].any()]
    _log.info("With the teacher driving %.0f%%: arrived in %d of %d", 100 * teacher_share, sum(arrivals), len(arrivals))
    return episodes


def _loss(controller: Controller, episodes: list[Episode]) -> Tensor:
    batch = {key: pad_sequence([episode[key] for episode in episodes], batch_first=True) for key in episodes[0]}
    real = pad_sequence([torch.ones(len(episode["state"])) for episode in episodes], batch_first=True)
    memory = torch.zeros(len(episodes), controller.memory_size)
    actions, status, _ = controller(
        batch["columns"], batch["state"], controller.concepts(batch["target"][:, 0]), memory
    )
    # The action rule clips, so going past a full action is no mistake.
    actions = torch.where((actions * batch["action"] > 1) & (batch["action"].abs() == 1), batch["action"], actions)
    acting = functional.smooth_l1_loss(actions, batch["action"], reduction="none", beta=0.3).sum(dim=-1)
    knowing = functional.binary_cross_entropy_with_logits(status, batch["status"], reduction="none").sum(dim=-1)
    return ((acting + 0.5 * knowing) * real).sum() / real.sum()
