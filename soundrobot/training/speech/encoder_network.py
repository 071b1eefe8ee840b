"""The word encoder: whisper-tiny.en's encoder, run on just the sound's own frames."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import WhisperModel

from soundrobot.recognition.speech.phonemes import PHONEMES

BASE_MODEL = "openai/whisper-tiny.en"
EMBEDDING_SIZE = 128
_MAX_FRAMES = 256


class EncoderNetwork(nn.Module):
    """Gives phoneme log-probabilities every 20 ms, and one embedding of the whole sound.

    The convolutions and the first layer stay as Whisper trained them, on far more voices than we have.
    """

    def __init__(self) -> None:
        super().__init__()
        whisper = WhisperModel.from_pretrained(BASE_MODEL).encoder
        width = whisper.config.d_model
        self.stem = nn.Sequential(whisper.conv1, nn.GELU(), whisper.conv2, nn.GELU()).requires_grad_(False)
        self.positions = nn.Parameter(whisper.embed_positions.weight[:_MAX_FRAMES].clone(), requires_grad=False)
        self.layers = whisper.layers
        self.layers[0].requires_grad_(False)
        self.norm = whisper.layer_norm
        self.heads = nn.ModuleDict(
            {
                "phonemes": nn.Linear(width, len(PHONEMES)),
                "attention": nn.Linear(width, 2),
                "embedding": nn.Linear(2 * width, EMBEDDING_SIZE),
            }
        )

    def forward(self, log_mel: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.stem(log_mel).transpose(1, 2)
        hidden = hidden + self.positions[: hidden.shape[1]]
        for layer in self.layers:
            hidden = layer(hidden, None)
        hidden = self.norm(hidden)
        pooled = self.heads["attention"](hidden).softmax(dim=1).transpose(1, 2) @ hidden
        embedding = functional.normalize(self.heads["embedding"](pooled.flatten(1)).float(), dim=-1)
        return torch.log_softmax(self.heads["phonemes"](hidden).float(), dim=-1), embedding
