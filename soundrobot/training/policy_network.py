"""The network that drives to an object, with the parts of Robot Sound Interpretation."""

from typing import Literal

import torch
from torch import Tensor, nn

from soundrobot.control.images import ImageSettings
from soundrobot.core.commands import SHAPES
from soundrobot.core.settings import Settings

CONCEPT_SIZE = 64
PIXELS_A_COLUMN = 8
# For each column of the image: a logit for each shape and for none, then three numbers.
CLASSES = len(SHAPES) + 1
BEARING, LOG_DISTANCE, NEARNESS = range(CLASSES, CLASSES + 3)


class NetworkSettings(Settings):
    image: ImageSettings = ImageSettings()
    channels: tuple[int, int, int] = (16, 32, 64)
    column_size: int = 128
    memory_size: int = 128
    cell: Literal["gru", "lstm"] = "gru"
    fusion: Literal["gate", "sum"] = "gate"


class Vision(nn.Module):
    """Says, for each column of the image, which object is there, where it is, and how near any obstacle is."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        first, second, third = settings.channels
        rows, size = (settings.image.height - settings.image.first_row) // PIXELS_A_COLUMN, settings.column_size
        self.layers = nn.Sequential(
            *_convolution(3, first, (4, 4), 2, (1, 1)),
            *_convolution(first, second, (3, 3), 2, (1, 1)),
            *_convolution(second, second, (3, 3), 1, (1, 1)),
            *_convolution(second, third, (3, 3), 2, (1, 1)),
            *_convolution(third, third, (3, 3), 1, (1, 1)),
            *_convolution(third, size, (rows, 1), 1, (0, 0)),
            *_convolution(size, size, (1, 5), 1, (0, 2)),
            *_convolution(size, size, (1, 5), 1, (0, 2)),
        )
        self.head = nn.Linear(size, NEARNESS + 1)

    def forward(self, images: Tensor) -> Tensor:
        """(batch, rows, columns, colour) in 0-255, to (batch, column, feature)."""
        pixels = images.float().permute(0, 3, 1, 2)
        features = self.layers((pixels - pixels.mean(dim=(2, 3), keepdim=True)) / 64)
        columns: Tensor = self.head(features[:, :, 0].transpose(1, 2))
        return columns.float()


class GateFusion(nn.Module):
    """The concept chooses among the shapes that vision reports, so one skill serves every target."""

    def __init__(self, columns: int, size: int) -> None:
        super().__init__()
        self.gate = nn.Linear(CONCEPT_SIZE, len(SHAPES))
        self.out = nn.Linear(columns + 5, size)

    def forward(self, columns: Tensor, concept: Tensor) -> Tensor:
        shapes = columns[..., :CLASSES].softmax(dim=-1)[..., : len(SHAPES)]
        target = (shapes * self.gate(concept).softmax(dim=-1)[:, None, None]).sum(dim=-1)
        attention = (4 * (target + 1e-4).log()).softmax(dim=-1)
        present = target.amax(dim=-1)
        count = columns.shape[-2]
        bearing = (attention * (columns[..., BEARING] - torch.arange(count) + (count - 1) / 2)).sum(dim=-1)
        distance = (attention * columns[..., LOG_DISTANCE]).sum(dim=-1).exp()
        where = [bearing / 4, torch.tanh(bearing / 2), distance.clamp(max=3), torch.tanh(6 * (distance - 0.28))]
        summary = torch.stack([2 * present, *(2 * present * value for value in where)], dim=-1)
        fused: Tensor = self.out(torch.cat([target, summary], dim=-1))
        return fused


class SumFusion(nn.Module):
    """The paper's: the image's features and the concept are added."""

    def __init__(self, columns: int, size: int) -> None:
        super().__init__()
        self.sight = nn.Linear(columns * (NEARNESS + 1), size)
        self.sound = nn.Linear(CONCEPT_SIZE, size)
        self.out = nn.Sequential(nn.ReLU(), nn.Linear(size, size))

    def forward(self, columns: Tensor, concept: Tensor) -> Tensor:
        fused: Tensor = self.out(self.sight(columns.flatten(-2)) + self.sound(concept)[:, None])
        return fused


class Controller(nn.Module):
    """From what vision reports, the concept and the robot's state, to an action."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        columns, size = settings.image.width // PIXELS_A_COLUMN, settings.memory_size
        self.concepts = nn.Embedding(len(SHAPES), CONCEPT_SIZE)
        self.fusion = {"gate": GateFusion, "sum": SumFusion}[settings.fusion](columns, size)
        self.surroundings = nn.Linear(columns + 2, size)
        self.cell = {"gru": nn.GRU, "lstm": nn.LSTM}[settings.cell](size, size, batch_first=True)
        self.head = nn.Sequential(nn.Linear(2 * size, size), nn.ReLU(), nn.Linear(size, 4))
        # The cell's state, and the last desired heading.
        self.memory_size = size * (2 if settings.cell == "lstm" else 1) + 1

    def forward(
        self, columns: Tensor, states: Tensor, concept: Tensor, memory: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Takes (batch, step, ...). Gives the action, the logits of `in view` and `arrived`, and the new memory."""
        speeds, headings = states.unbind(dim=-1)
        turns = headings - torch.cat([memory[:, -1:], headings[:, :-1]], dim=1)
        own = torch.cat([columns[..., NEARNESS], 8 * speeds[..., None], 8 * turns[..., None]], dim=-1)
        now = torch.relu(self.fusion(columns, concept) + self.surroundings(own))
        recalled, kept = self._recall(now, memory[None, :, :-1])
        outputs = self.head(torch.cat([now, recalled], dim=-1))
        return outputs[..., :2], outputs[..., 2:], torch.cat([kept[0], headings[:, -1:]], dim=-1)

    def _recall(self, now: Tensor, kept: Tensor) -> tuple[Tensor, Tensor]:
        if isinstance(self.cell, nn.LSTM):
            recalled, pair = self.cell(now, kept.chunk(2, dim=-1))
            return recalled, torch.cat(pair, dim=-1)
        recalled, kept = self.cell(now, kept)
        return recalled, kept


class PolicyNetwork(nn.Module):
    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        self.vision = Vision(settings)
        self.controller = Controller(settings)

    def forward(self, image: Tensor, state: Tensor, concept: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """One step. Gives the action, the probabilities of `in view` and `arrived`, and the new memory."""
        action, status, memory = self.controller(self.vision(image)[:, None], state[:, None], concept, memory)
        return action[:, 0], status[:, 0].sigmoid(), memory


def _convolution(
    inputs: int, outputs: int, kernel: tuple[int, int], stride: int, padding: tuple[int, int]
) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    ]
