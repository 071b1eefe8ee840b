"""The two small heads that the finder trains on its frozen backbones."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from soundrobot.bodies.base import SHAPES
from soundrobot.training.policy.policy_network import CLASSES, LOG_DISTANCE
from soundrobot.training.vision.backbones import MobileNet

_CHANNELS = (64, 96, 128)  # Of the backbone's three strides
_SIZE = 96
DESCRIPTION = 768


class SpotterHead(nn.Module):
    """For each cell: whether an object is centred there, which shape it is, and its box."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.BatchNorm2d(channels, affine=False) for channels in _CHANNELS)
        self.fine = nn.Conv2d(_CHANNELS[0], _SIZE, 2, 2)
        self.rest = nn.Conv2d(sum(_CHANNELS[1:]), _SIZE, 1)
        self.opinion = nn.Linear(CLASSES + 1, _SIZE)
        self.mixing = nn.Sequential(
            nn.BatchNorm2d(_SIZE),
            nn.ReLU(),
            nn.Conv2d(_SIZE, _SIZE, 3, padding=1, bias=False),
            nn.BatchNorm2d(_SIZE),
            nn.ReLU(),
        )
        self.last = nn.Sequential(nn.Conv2d(_SIZE, _SIZE, 1), nn.ReLU(), nn.Conv2d(_SIZE, 1 + len(SHAPES) + 4, 1))

    def forward(self, strides: list[Tensor], columns: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Features, logits and boxes, each as (batch, cell, value)."""
        fine, middle, coarse = (norm(each) for norm, each in zip(self.norms, strides, strict=True))
        coarse = functional.interpolate(coarse, scale_factor=2.0)
        classes = columns[..., :CLASSES].softmax(dim=-1)
        opinion = self.opinion(3 * torch.cat([classes, (1 - classes[..., -1:]) * columns[..., LOG_DISTANCE, None]], -1))
        opinion = functional.interpolate(opinion.transpose(1, 2)[:, :, None], (1, middle.shape[3]), mode="bilinear")
        hidden = self.mixing(self.fine(fine) + self.rest(torch.cat([middle, coarse], dim=1)) + opinion)
        outputs = self.last(hidden).float()
        features = torch.cat([functional.avg_pool2d(fine, 2), middle, coarse, hidden], dim=1)
        return _by_cell(features), _by_cell(outputs[:, :-4] - 3), _by_cell(_boxes(outputs[:, -4:]))


class Spotter(nn.Module):
    def __init__(self, backbone: MobileNet, head: SpotterHead) -> None:
        super().__init__()
        self.backbone = backbone
        self.head = head

    def forward(self, pictures: Tensor, columns: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        outputs: tuple[Tensor, Tensor, Tensor] = self.head(self.backbone(pictures), columns)
        return outputs


class ShapeHead(nn.Module):
    """From `shape_evidence` to a logit for each shape, and one for none."""

    def __init__(self) -> None:
        super().__init__()
        self.form = nn.Sequential(nn.BatchNorm1d(DESCRIPTION), nn.Dropout(0.3), nn.Linear(DESCRIPTION, 64))
        self.rest = nn.Linear(CLASSES + 2, 64)
        self.last = nn.Sequential(nn.GELU(), nn.Dropout(0.1), nn.Linear(64, CLASSES))

    def forward(self, evidence: Tensor) -> Tensor:
        logits: Tensor = self.last(self.form(evidence[:, :DESCRIPTION]) + 2 * self.rest(evidence[:, DESCRIPTION:]))
        return logits


def _boxes(outputs: Tensor) -> Tensor:
    """From an offset and a log size, in cells, to a `Box`."""
    rows, columns = outputs.shape[2:]
    width, height = (3 * outputs[:, 2:].clamp(max=3).exp()).unbind(dim=1)
    x = torch.arange(columns, device=outputs.device) + 0.5 + outputs[:, 0] * width.sqrt() / 2
    y = torch.arange(rows, device=outputs.device)[:, None] + 0.5 + outputs[:, 1] * height.sqrt() / 2
    sides = (x - width / 2) / columns, (y - height / 2) / rows, (x + width / 2) / columns, (y + height / 2) / rows
    return torch.stack(sides, dim=1)


def _by_cell(maps: Tensor) -> Tensor:
    return maps.flatten(2).transpose(1, 2)
