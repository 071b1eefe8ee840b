"""The sound interpreter of Robot Sound Interpretation: a BiLSTM and attention, from MFCCs to a concept."""

import torch
from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor, nn

from soundrobot.audio.features import MfccSettings
from soundrobot.core.settings import Settings

CONCEPT_SIZE = 64
TARGETS = 4
_SCORE_SIZE = 16


class SoundSettings(Settings):
    size: PositiveInt = 48
    heads: NonNegativeInt = 4  # With none, the concept comes from the last states.


class SoundNetwork(nn.Module):
    def __init__(self, settings: SoundSettings) -> None:
        super().__init__()
        coefficients = MfccSettings().bands
        size = settings.size
        heads = settings.heads
        self.scale = nn.BatchNorm1d(coefficients)
        self.reader = nn.LSTM(coefficients, size, batch_first=True, bidirectional=True)
        self.attention = Attention(2 * size, heads) if heads else None
        self.concept = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(2 * size * max(1, heads), 2 * size),
            nn.Tanh(),
            nn.Linear(2 * size, CONCEPT_SIZE),
            nn.Tanh(),
        )
        self.label = nn.Linear(CONCEPT_SIZE, TARGETS)

    def forward(self, mfccs: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, frame, coefficient), to the concept and the logits for L_s."""
        frames, (last, _) = self.reader(self.scale(mfccs.transpose(1, 2)).transpose(1, 2))
        last = torch.cat([last[0], last[1]], dim=-1)
        concept = self.concept(self.attention(frames, last) if self.attention else last)
        return concept, self.label(concept)


class Attention(nn.Module):
    """Each head scores each frame beside the last states. One layer over both is the sum of a layer over each."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.of_frame = nn.Linear(size, heads * _SCORE_SIZE)
        self.of_last = nn.Linear(size, heads * _SCORE_SIZE, False)
        self.weights = nn.Parameter(torch.randn(heads, _SCORE_SIZE) / _SCORE_SIZE**0.5)

    def forward(self, frames: Tensor, last: Tensor) -> Tensor:
        hidden = torch.tanh(self.of_frame(frames) + self.of_last(last)[:, None])
        scores = (hidden.unflatten(-1, self.weights.shape) * self.weights).sum(dim=-1)
        sums: Tensor = scores.softmax(dim=1).transpose(1, 2) @ frames
        return sums.flatten(1)
