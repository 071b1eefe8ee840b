"""The network that goes to an object, with the parts of Robot Sound Interpretation."""

from typing import Annotated, Literal, NamedTuple

import torch
from pydantic import Field, PositiveInt, model_validator
from torch import Tensor, nn

from soundrobot.core.settings import Settings
from soundrobot.training.policy.sound_network import CONCEPT_SIZE, TARGETS, SoundNetwork, SoundSettings
from soundrobot.vision.images import ImageSettings

PIXELS_A_COLUMN = 8
# For each column of the image: a logit for each target and for none, then three numbers.
CLASSES = TARGETS + 1
BEARING, LOG_DISTANCE, NEARNESS = range(CLASSES, CLASSES + 3)
_ForEachStage = Annotated[tuple[PositiveInt, ...], Field(min_length=3, max_length=3)]


class NetworkSettings(Settings):
    image: ImageSettings = ImageSettings()
    channels: _ForEachStage = (16, 32, 64)
    depths: _ForEachStage = (1, 2, 2)
    column_size: PositiveInt = 128
    memory_size: PositiveInt = 128
    memory_layers: PositiveInt = 1
    cell: Literal["gru", "lstm"] = "gru"
    fusion: Literal["gate", "sum"] = "gate"
    sound: SoundSettings = SoundSettings()

    @model_validator(mode="after")
    def _has_whole_columns(self) -> "NetworkSettings":
        if any(side <= 0 or side % PIXELS_A_COLUMN for side in self.image.shape[:2]):
            raise ValueError(
                f"the image's width, and its height less first_row, must be multiples of {PIXELS_A_COLUMN}"
            )
        return self


class Vision(nn.Module):
    """Says, for each column of the image, which object is there, where it is, and how near any obstacle is."""

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__()
        (rows, _, inputs) = settings.image.shape
        size = settings.column_size
        layers: list[nn.Module] = []
        for kernel, channels, depth in zip((4, 3, 3), settings.channels, settings.depths, strict=True):
            layers += _convolution(inputs, channels, (kernel, kernel), 2, (1, 1))
            for _ in range(depth - 1):
                layers += _convolution(channels, channels, (3, 3), 1, (1, 1))
            inputs = channels
        self.layers = nn.Sequential(
            *layers,
            *_convolution(inputs, size, (rows // PIXELS_A_COLUMN, 1), 1, (0, 0)),
            *_convolution(size, size, (1, 5), 1, (0, 2)),
            *_convolution(size, size, (1, 5), 1, (0, 2)),
        )
        self.head = nn.Linear(size, NEARNESS + 1)

    def forward(self, images: Tensor) -> Tensor:
        """(batch, rows, columns, colour) in 0-255, to (batch, column, feature)."""
        pixels = images.float().permute(0, 3, 1, 2)
        pixels = pixels - pixels.mean(dim=(2, 3), keepdim=True)
        features = self.layers(pixels / (pixels.abs().mean(dim=(1, 2, 3), keepdim=True) + 8))
        columns: Tensor = self.head(features[:, :, 0].transpose(1, 2))
        return columns.float()


class GateFusion(nn.Module):
    """The concept chooses among the shapes that vision reports, so one skill serves every target."""

    def __init__(self, columns: int, size: int) -> None:
        super().__init__()
        self.gate = nn.Linear(CONCEPT_SIZE, TARGETS)
        self.out = nn.Linear(columns + 5, size)

    def forward(self, columns: Tensor, concept: Tensor) -> tuple[Tensor, Tensor]:
        shapes = columns[..., :CLASSES].softmax(dim=-1)[..., :TARGETS]
        target = (shapes * self.gate(concept).softmax(dim=-1)[:, None, None]).sum(dim=-1)
        attention = (4 * (target + 1e-4).log()).softmax(dim=-1)
        present = target.amax(dim=-1)
        count = columns.shape[-2]
        bearing = (
            attention * (columns[..., BEARING] - torch.arange(count, device=columns.device) + (count - 1) / 2)
        ).sum(dim=-1)
        distance = (attention * columns[..., LOG_DISTANCE]).sum(dim=-1).exp()
        where = [bearing / 4, torch.tanh(bearing / 2), distance.clamp(max=3), torch.tanh(6 * (distance - 0.28))]
        summary = torch.stack([2 * present, *(2 * present * value for value in where)], dim=-1)
        objects = shapes.amax(dim=-2).clamp(1e-4, 1 - 1e-4)
        return self.out(torch.cat([target, summary], dim=-1)), objects.log() - (1 - objects).log()


class SumFusion(nn.Module):
    """The paper's lower branch: the image's features and the concept are added."""

    def __init__(self, columns: int, size: int) -> None:
        super().__init__()
        self.sight = nn.Linear(columns * (NEARNESS + 1), 2 * size)
        self.sound = nn.Linear(CONCEPT_SIZE, 2 * size)
        self.out = nn.Sequential(nn.ReLU(), nn.Linear(2 * size, size), nn.ReLU(), nn.Linear(size, size))
        self.objects = nn.Linear(2 * size, TARGETS)

    def forward(self, columns: Tensor, concept: Tensor) -> tuple[Tensor, Tensor]:
        sight = self.sight(_flattened(columns))
        return self.out(sight + self.sound(concept)[:, None]), self.objects(sight.relu())


class Outputs(NamedTuple):
    actions: Tensor
    status: Tensor  # The logits of `in view`, for L_t, and of `arrived`
    objects: Tensor  # The logits for L_o
    features: Tensor  # For a critic
    memory: Tensor


class Controller(nn.Module):
    """From what vision reports, the concept and the robot's state, to an action.

    With `sum` fusion the cell is on the paper's upper branch: it gets the image and the state, but not the concept.
    """

    def __init__(self, settings: NetworkSettings, has_heading: bool) -> None:
        super().__init__()
        columns = settings.image.width // PIXELS_A_COLUMN
        size = settings.memory_size
        self._has_heading = has_heading
        self._branches = settings.fusion == "sum"
        self.concepts = nn.Embedding(TARGETS, CONCEPT_SIZE)
        self.fusion = (SumFusion if self._branches else GateFusion)(columns, size)
        self.surroundings = nn.Linear(columns * (NEARNESS + 1 if self._branches else 1) + 2, size)
        self.cell = {"gru": nn.GRU, "lstm": nn.LSTM}[settings.cell](
            size, size, settings.memory_layers, batch_first=True
        )
        self.head = nn.Sequential(nn.Linear(2 * size, size), nn.ReLU(), nn.Linear(size, 4))
        self.feature_size = 2 * size
        # The cell's state, and the last desired heading.
        self.memory_size = size * settings.memory_layers * (2 if settings.cell == "lstm" else 1) + 1

    def forward(self, columns: Tensor, states: Tensor, concept: Tensor, memory: Tensor | None = None) -> Outputs:
        """Takes (batch, step, ...). With no memory, episodes begin."""
        memory = states.new_zeros(len(states), self.memory_size) if memory is None else memory
        first, second = states.unbind(dim=-1)
        # A heading counts from the episode's start, so only its change says anything.
        change = second - torch.cat([memory[:, -1:], second[:, :-1]], dim=1) if self._has_heading else second
        seen = _flattened(columns) if self._branches else columns[..., NEARNESS]
        upper = self.surroundings(torch.cat([seen, 8 * first[..., None], 8 * change[..., None]], dim=-1))
        lower, objects = self.fusion(columns, concept)
        now = torch.relu(lower + upper)
        recalled, kept = self._recall(upper.relu() if self._branches else now, memory[:, :-1])
        features = torch.cat([now, recalled], dim=-1)
        outputs = self.head(features)
        return Outputs(outputs[..., :2], outputs[..., 2:], objects, features, torch.cat([kept, second[:, -1:]], dim=-1))

    def _recall(self, now: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        kept = memory.unflatten(1, (self.cell.num_layers, -1)).transpose(0, 1)
        if isinstance(self.cell, nn.LSTM):
            recalled, pair = self.cell(now, tuple(half.contiguous() for half in kept.chunk(2, dim=-1)))
            kept = torch.cat(pair, dim=-1)
        else:
            recalled, kept = self.cell(now, kept.contiguous())
        return recalled, kept.transpose(0, 1).flatten(1)


class PolicyNetwork(nn.Module):
    """Without a sound interpreter, each target has one learnt concept."""

    def __init__(self, settings: NetworkSettings, *, hears: bool = False, has_heading: bool = True) -> None:
        super().__init__()
        self.vision = Vision(settings)
        self.controller = Controller(settings, has_heading)
        self.sound = SoundNetwork(settings.sound) if hears else None

    def forward(self, image: Tensor, state: Tensor, concept: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """One step. Gives the action, the probabilities of `in view` and `arrived`, and the new memory."""
        outputs = self.controller(self.vision(image)[:, None], state[:, None], concept, memory)
        return outputs.actions[:, 0], outputs.status[:, 0].sigmoid(), outputs.memory


def _flattened(columns: Tensor) -> Tensor:
    """Where a column has no object, its bearing and distance were never trained, and must not count."""
    classes = columns[..., :CLASSES].softmax(dim=-1)
    where = columns[..., BEARING:NEARNESS] * (1 - classes[..., TARGETS:])
    return torch.cat([2 * classes[..., :TARGETS], classes[..., TARGETS:], where, columns[..., NEARNESS:]], -1).flatten(
        -2
    )


def _convolution(
    inputs: int, outputs: int, kernel: tuple[int, int], stride: int, padding: tuple[int, int]
) -> list[nn.Module]:
    return [
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    ]
