"""The default model of everyday sounds: a small head on the frozen first layers of whisper-tiny's encoder."""

import torch
from torch import Tensor, nn
from transformers import WhisperModel

from soundrobot.recognition.sounds.event_model import WINDOW_FRAMES

BASE_MODEL = "openai/whisper-tiny"


class FrozenLayers(nn.Module):
    """Gives the spectrogram and each layer's mean over each frame, as (window, frame, feature)."""

    def __init__(self, layers: int) -> None:
        super().__init__()
        whisper = WhisperModel.from_pretrained(BASE_MODEL).encoder
        self.stem = nn.Sequential(whisper.conv1, nn.GELU(), whisper.conv2, nn.GELU())
        self.stem_features = slice(whisper.conv1.in_channels, whisper.conv1.in_channels + whisper.conv2.out_channels)
        self.positions = nn.Parameter(whisper.embed_positions.weight[: 5 * WINDOW_FRAMES].clone())
        self.layers = whisper.layers[:layers]
        self.requires_grad_(False).eval()

    def forward(self, log_mel: Tensor) -> Tensor:
        outputs = [log_mel.transpose(1, 2), self.stem(log_mel).transpose(1, 2)]
        hidden = outputs[-1] + self.positions
        for layer in self.layers:
            hidden = layer(hidden, None)
            outputs.append(hidden)
        return torch.cat([each.float().unflatten(1, (WINDOW_FRAMES, -1)).mean(dim=2) for each in outputs], dim=2)


class EventHead(nn.Module):
    """Each frame's logits. A frame also sees the whole window: one bark tells what the next is."""

    def __init__(self, features: int, width: int, classes: int, dropout: float, noise: float) -> None:
        super().__init__()
        self._noise = noise
        self.norm = nn.BatchNorm1d(features, affine=False, momentum=0.01)
        self.dropout = nn.Dropout1d(dropout)
        self.project = nn.Sequential(nn.Linear(features, width), nn.GELU())
        self.near = nn.Sequential(nn.Conv1d(width, width, 5, padding=2), nn.GELU())
        self.whole = nn.TransformerEncoderLayer(width, 4, width, 0.1, "gelu", batch_first=True, norm_first=True)
        self.classify = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, classes))

    def forward(self, features: Tensor) -> Tensor:
        scaled = self.dropout(self.norm(features.transpose(1, 2))).transpose(1, 2)
        if self.training:
            # The same for a whole window, as another recording of its sound would differ. There are so few of those.
            scaled = scaled + self._noise * torch.randn_like(scaled[:, :1])
        hidden = self.project(scaled).transpose(1, 2)
        logits: Tensor = self.classify(self.whole((hidden + self.near(hidden)).transpose(1, 2)))
        return logits.float()
