"""Fine-tunes the speech encoder."""

import os
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
from pydantic import Field, field_validator
from torch import Tensor, nn
from torch.nn import functional

from soundrobot.audio.features import LogMelSettings
from soundrobot.core.settings import Settings
from soundrobot.recognition.speech.encoder import LEXICON
from soundrobot.recognition.speech.phonemes import BLANK, PHONEMES, to_ids
from soundrobot.training.export import BLANKET_CREDIT, Card, export_network, quantize, write_manifest
from soundrobot.training.optimization import Optimization, mixed_precision
from soundrobot.training.speech.conditions import Conditions
from soundrobot.training.speech.encoder_network import EMBEDDING_SIZE, EncoderNetwork
from soundrobot.training.speech.speech_batches import NO_CLASS, Batch, SpeechBatches
from soundrobot.training.speech.speech_sources import SOURCES, SpeechSources
from soundrobot.training.speech.synthetic_words import (
    LEXICON_WORDS,
    SynthesisSettings,
    common_words,
    pronounce,
    synthesize,
)

_COSINE_SCALE = 16.0
_COSINE_MARGIN = 0.1


class Mixture(Settings):
    """One kind of batch."""

    share: float = Field(gt=0)
    frames: tuple[Annotated[int, Field(ge=40, le=512, multiple_of=4)], ...] = Field(min_length=1)
    sources: dict[str, float]

    @field_validator("sources")
    @classmethod
    def _as_shares(cls, sources: dict[str, float]) -> dict[str, float]:
        if unknown := sources.keys() - set(SOURCES):
            raise ValueError(f"'{min(unknown)}' is none of {', '.join(SOURCES)}")
        return {name: weight / sum(sources.values()) for name, weight in sources.items()}


class EncoderRecipe(Settings):
    synthesis: SynthesisSettings
    steps: int
    mixtures: tuple[Mixture, ...]
    base_model: str = "openai/whisper-base.en"
    features: LogMelSettings = LogMelSettings()
    batch_frames: int = 2600
    snr_db: tuple[float, float, float] = (-2, 10, 42)  # The least, the most likely and the most
    learning_rate: float = 3e-4
    embedding_weight: float = 1.0
    # Part of the way back to Whisper's weights, the encoder may hear new words from real people better.
    fine_tuned_share: float = 1.0


def train_encoder(recipe: EncoderRecipe, data: Path, work: Path, out: Path, seed: int) -> Card:
    synthesize(recipe.synthesis, work / "synthetic", seed, workers=os.cpu_count() or 1)
    network = EncoderNetwork(recipe.base_model).train()
    _fit(network, recipe, data, work, seed)
    export_encoder(partly_tuned(network, recipe), recipe.features, out)
    return Card(
        f"Turns speech into English phonemes. It is the encoder of `{recipe.base_model}` (Radford et al., MIT), "
        "fine-tuned.",
        "Speech Commands (Warden), LibriSpeech (Panayotov et al.), speechocean762 (Zhang et al.) and NSynth (Engel et "
        "al.), all CC BY 4.0; Common Voice (Mozilla, CC0); AN4 (Carnegie Mellon University, BSD-style). The word times "
        "of read speech, and its words where it has no transcript, are model-labelled by "
        f"`facebook/wav2vec2-base-960h`. ESC-10 (Piczak, CC BY 3.0), folds 1-4, and {BLANKET_CREDIT}. Synthetic words "
        "from Kokoro-82M, Piper (ljspeech, john) and eSpeak NG. No test speaker and no non-commercial data.",
        f"Weights: Apache-2.0. `{LEXICON}`: CC BY-SA 4.0, as its words and their order come from wordfreq (Speer); "
        "its pronunciations are eSpeak NG's.",
        "`soundrobot bench words`; those of the shipped model are in `docs/results.md`.",
    )


def export_encoder(network: EncoderNetwork, features: LogMelSettings, out: Path) -> None:
    frames = 4 * torch.export.Dim("quarters", min=2, max=128)
    export_network(
        network, {"log_mel": torch.zeros(1, features.bands, 100)}, ["phonemes", "embedding"], out, ({2: frames},)
    )
    quantize(out)
    spoken = {word: pronounce(word) for word in common_words(LEXICON_WORDS)}
    spoken |= {str(number): pronounce(str(number)) for number in range(101)}
    (out / LEXICON).write_text(
        "".join(f"{word} {sounds}\n" for word, sounds in spoken.items() if sounds), encoding="utf-8"
    )
    write_manifest(out, "encoder", {"features": features.model_dump(), "phonemes": PHONEMES})


def partly_tuned(network: EncoderNetwork, recipe: EncoderRecipe) -> EncoderNetwork:
    original = EncoderNetwork(recipe.base_model).state_dict()
    network.load_state_dict(
        {
            name: value if name.startswith("heads") else original[name].lerp(value, recipe.fine_tuned_share)
            for name, value in network.state_dict().items()
        }
    )
    return network.eval()


def _fit(network: EncoderNetwork, recipe: EncoderRecipe, data: Path, work: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    sources = SpeechSources(data, work, {name for mixture in recipe.mixtures for name in mixture.sources}, rng)
    sounds = sources.notes + sources.everyday
    conditions = Conditions(sources.noises, sounds, sources.talk, recipe.features, recipe.snr_db, rng)
    batches = SpeechBatches(sources, conditions, recipe.features.hop_samples, rng)
    word_centres = nn.Embedding(len(sources.classes), EMBEDDING_SIZE)
    rates: list[tuple[nn.Module, float]] = [
        *((layer, recipe.learning_rate * 0.8**depth) for depth, layer in enumerate(network.upper[::-1])),
        (network.pairing, recipe.learning_rate / 2),
        (network.norm, recipe.learning_rate),
        (network.heads, 2e-3),
        (word_centres, 5e-2),
    ]
    optimization = Optimization(nn.ModuleList([network, word_centres]), rates, recipe.steps, work / "encoder.pt")
    shares = np.array([mixture.share for mixture in recipe.mixtures])
    for _ in optimization:
        mixture = recipe.mixtures[rng.choice(len(shares), p=shares / shares.sum())]
        frames = int(rng.choice(mixture.frames))
        batch = batches.draw(frames, max(1, recipe.batch_frames // frames), mixture.sources)
        with mixed_precision():
            log_probabilities, embeddings = network(torch.from_numpy(batch.features))
        phoneme_loss = _phoneme_loss(log_probabilities, batch)
        word_loss = _word_loss(embeddings, word_centres.weight, batch)
        optimization.log(phonemes=phoneme_loss.item())
        optimization.descend(phoneme_loss + recipe.embedding_weight * word_loss)


def _phoneme_loss(log_probabilities: Tensor, batch: Batch) -> Tensor:
    """For each second of audio."""
    clips = [windows.flatten(0, 1) for windows in log_probabilities.split(batch.windows)]
    lengths = torch.tensor([len(phonemes) for phonemes in batch.phonemes])
    losses = functional.ctc_loss(
        nn.utils.rnn.pad_sequence(clips),
        torch.tensor(to_ids("".join(batch.phonemes)), dtype=torch.long),
        torch.tensor([len(clip) for clip in clips]),
        lengths,
        blank=BLANK,
        reduction="none",
        zero_infinity=True,
    )
    # Some clips are cut short or mispronounced. The logarithm keeps them from ruling the gradient.
    usual = 8 + lengths
    return (usual * torch.log1p(losses / usual)).sum() * 50 / sum(len(clip) for clip in clips)


def _word_loss(embeddings: Tensor, centres: Tensor, batch: Batch) -> Tensor:
    classes = torch.tensor(batch.classes)
    cosines = embeddings @ functional.normalize(centres, dim=-1).T
    margins = _COSINE_MARGIN * functional.one_hot(classes.clamp(min=0), len(centres))
    total = functional.cross_entropy(
        _COSINE_SCALE * (cosines - margins), classes, ignore_index=NO_CLASS, reduction="sum"
    )
    return total / len(classes)
