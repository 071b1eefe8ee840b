"""AttentiveNet (Bodini), and the EnvNet (Tokozume and Harada) that it builds on. Both take raw samples."""

import math
from typing import Literal

import numpy as np
import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from soundrobot.core.settings import Settings
from soundrobot.core.types import SAMPLE_RATE
from soundrobot.recognition.sounds.event_model import WINDOW_SAMPLES

_HOP = 160
_Pair = tuple[PositiveInt, PositiveInt]  # Over frequency, and over time


class Layer(Settings):
    filters: PositiveInt
    kernel: _Pair = (3, 3)
    stride: _Pair = (1, 1)
    pool: _Pair = (1, 1)


_COMPACT = (
    Layer(filters=16, kernel=(3, 5), stride=(1, 2), pool=(2, 1)),
    Layer(filters=32, pool=(2, 2)),
    Layer(filters=64, pool=(2, 2)),
    Layer(filters=96, pool=(2, 1)),
    Layer(filters=128, kernel=(4, 5)),
)


class AttentiveSettings(Settings):
    front_end: Literal["strided", "paper"] = "strided"
    bands: PositiveInt = 64
    layers: tuple[Layer, ...] = Field(default=_COMPACT, min_length=1)
    attention: bool = Field(default=True, description="Without the gate and the activation maps, it is EnvNet")
    hidden_size: PositiveInt = 512  # Of EnvNet's two last layers
    dropout: float = Field(default=0.3, ge=0, lt=1)


class StridedFrontEnd(nn.Module):
    """One convolution with a stride of 10 ms. Its filters start as windowed tones, in pairs, and are then learnt."""

    def __init__(self, bands: int, length: int = 512) -> None:
        super().__init__()
        centres_hz = 700 * (np.geomspace(1 + 60 / 700, 1 + 7600 / 700, bands) - 1)
        times_s = (np.arange(length) - length / 2) / SAMPLE_RATE
        widths_s = np.minimum(0.3 / np.gradient(centres_hz), length / SAMPLE_RATE / 5)
        windows = np.exp(-0.5 * (times_s / np.maximum(widths_s, 0.002)[:, None]) ** 2)
        tones = windows * np.exp(2j * np.pi * centres_hz[:, None] * times_s)
        self.filters = nn.Parameter(torch.tensor(np.concatenate([tones.real, tones.imag]), dtype=torch.float32))
        # Learning only within each window keeps a filter from leaking, as noisy weights at its edges would make it.
        self.windows = nn.Buffer(torch.tensor(np.tile(windows, (2, 1)) ** 0.25, dtype=torch.float32))
        self.norm = nn.BatchNorm1d(bands)

    def forward(self, samples: Tensor) -> Tensor:
        # bfloat16 would bury everything 50 dB under the peak.
        with torch.autocast("cpu", enabled=False):
            filters = (self.filters * self.windows)[:, None]
            padding = (filters.shape[-1] - _HOP) // 2
            real, imaginary = functional.conv1d(samples[:, None], filters, stride=_HOP, padding=padding).chunk(2, dim=1)
            bands: Tensor = self.norm(torch.log(real.square() + imaginary.square() + 1e-5))
        return bands


def _paper_front_end(bands: int) -> nn.Module:
    parts: list[nn.Module] = [nn.Unflatten(1, (1, -1))]
    for channels in (1, bands):
        parts += [nn.Conv1d(channels, bands, 8, padding=4, bias=False), nn.BatchNorm1d(bands), nn.ReLU()]
    return nn.Sequential(*parts, nn.MaxPool1d(_HOP))


class _Convolution(nn.Module):
    def __init__(self, channels: int, layer: Layer, gated: bool) -> None:
        super().__init__()
        self._gated = gated
        filters = layer.filters * (1 + gated)
        # Padding keeps each activation where its sound is. An even kernel has no middle, and gets none.
        padding = (layer.kernel[0] % 2 * (layer.kernel[0] // 2), layer.kernel[1] % 2 * (layer.kernel[1] // 2))
        self.convolution = nn.Conv2d(channels, filters, layer.kernel, layer.stride, padding, bias=False)
        self.norm = nn.BatchNorm2d(filters)
        self.pool = nn.MaxPool2d(layer.pool) if math.prod(layer.pool) > 1 else nn.Identity()

    def forward(self, image: Tensor) -> Tensor:
        image = self.norm(self.convolution(image))
        if self._gated:
            image, gate = image.chunk(2, dim=1)
            image = image * gate.sigmoid()
        pooled: Tensor = self.pool(image).relu()
        return pooled


class AttentiveNetwork(nn.Module):
    """Gives each class's activation map, as (clip, class, time). Its mean over time is the class's logit."""

    def __init__(self, settings: AttentiveSettings, classes: int) -> None:
        super().__init__()
        strided = settings.front_end == "strided"
        self.front_end = StridedFrontEnd(settings.bands) if strided else _paper_front_end(settings.bands)
        channels = [1, *(layer.filters for layer in settings.layers)]
        self.body = nn.Sequential(
            *(
                _Convolution(channels[number], layer, settings.attention and number == len(settings.layers) - 1)
                for number, layer in enumerate(settings.layers)
            )
        )
        with torch.no_grad():
            _, filters, rows, columns = self.eval()._image(torch.zeros(1, WINDOW_SAMPLES)).shape
        dropout = nn.Dropout(settings.dropout)
        hidden = settings.hidden_size
        if settings.attention:
            parts = [dropout, nn.Conv2d(filters, classes, (rows, 1)), nn.Flatten(2), nn.Softplus()]
        else:
            parts = [nn.Flatten(), nn.Linear(filters * rows * columns, hidden), nn.ReLU(), dropout]
            parts += [
                nn.Linear(hidden, hidden),
                nn.ReLU(),
                dropout,
                nn.Linear(hidden, classes),
                nn.Unflatten(1, (-1, 1)),
            ]
        self.head = nn.Sequential(*parts)
        self.train()

    def forward(self, samples: Tensor) -> Tensor:
        maps: Tensor = self.head(self._image(samples)).float()
        return maps

    def _image(self, samples: Tensor) -> Tensor:
        # A microphone's gain says nothing about the sound.
        bands = self.front_end(samples / (samples.abs().amax(dim=1, keepdim=True) + 1e-9))
        image: Tensor = self.body(bands[:, None].to(memory_format=torch.channels_last))
        return image
