"""The speech encoder: Whisper's, run on just the sound's own frames."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import WhisperModel

from soundrobot.recognition.speech.phonemes import PHONEMES

EMBEDDING_SIZE = 128
_MAX_FRAMES = 256
_FROZEN_LAYERS = 2


class EncoderNetwork(nn.Module):
    """Gives phoneme log-probabilities every 20 ms, and one embedding of the whole sound.

    The convolutions and the first layers stay as Whisper trained them, on far more voices than we have. The other
    layers take two frames as one, which halves their cost.
    """

    def __init__(self, base_model: str) -> None:
        super().__init__()
        whisper = WhisperModel.from_pretrained(base_model).encoder
        width = whisper.config.d_model
        self.stem = nn.Sequential(whisper.conv1, nn.GELU(), whisper.conv2, nn.GELU()).requires_grad_(False)
        self.positions = nn.Parameter(whisper.embed_positions.weight[:_MAX_FRAMES].clone(), requires_grad=False)
        self.lower = whisper.layers[:_FROZEN_LAYERS].requires_grad_(False)
        self.pairing = nn.Linear(2 * width, width, bias=False)
        self.pairing.weight = nn.Parameter(torch.eye(width).repeat(1, 2) / 2)
        self.upper = whisper.layers[_FROZEN_LAYERS:]
        self.norm = whisper.layer_norm
        self.heads = nn.ModuleDict(
            {
                "phonemes": nn.Linear(width, 2 * len(PHONEMES)),
                "attention": nn.Linear(width, 2),
                "embedding": nn.Linear(2 * width, EMBEDDING_SIZE),
            }
        )

    def forward(self, log_mel: Tensor) -> tuple[Tensor, Tensor]:
        """Takes a multiple of four frames."""
        hidden = self.stem(log_mel).transpose(1, 2)
        hidden = hidden + self.positions[: hidden.shape[1]]
        for layer in self.lower:
            hidden = layer(hidden, None)
        hidden = self.pairing(hidden.reshape(hidden.shape[0], -1, self.pairing.in_features)).float()
        for layer in self.upper:
            hidden = layer(hidden, None)
        hidden = self.norm(hidden)
        pooled = self.heads["attention"](hidden).softmax(dim=1).transpose(1, 2) @ hidden
        embedding = functional.normalize(self.heads["embedding"](pooled.flatten(1)).float(), dim=-1)
        logits = self.heads["phonemes"](hidden).float().reshape(hidden.shape[0], -1, len(PHONEMES))
        return torch.log_softmax(logits, dim=-1), embedding
