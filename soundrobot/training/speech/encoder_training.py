"""Fine-tunes the word encoder."""

import os
from pathlib import Path

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from soundrobot.audio.features import LogMelSettings
from soundrobot.audio.files import read_audio
from soundrobot.core.models import ModelFolder
from soundrobot.core.settings import Settings
from soundrobot.datasets.speech_commands import SpeechCommands
from soundrobot.recognition.sounds.likeness import unit
from soundrobot.recognition.speech.encoder import LEXICON, Encoder
from soundrobot.recognition.speech.phonemes import BLANK, PHONEMES, to_ids
from soundrobot.teaching.recordings import utterances_in
from soundrobot.training.export import BLANKET_CREDIT, Card, export_network, quantize, write_manifest
from soundrobot.training.optimization import Optimization, mixed_precision
from soundrobot.training.speech.encoder_network import BASE_MODEL, EMBEDDING_SIZE, EncoderNetwork
from soundrobot.training.speech.speech_batches import NO_CLASS, Batch, SpeechBatches
from soundrobot.training.speech.synthetic_words import SynthesisSettings, common_words, pronounce, synthesize

_COSINE_SCALE, _COSINE_MARGIN = 16.0, 0.1
_LEXICON_WORDS = 40_000


class TrainingStage(Settings):
    steps: int
    shares: dict[str, float]
    pace: float = 1.0  # Scales every learning rate
    snr_db: tuple[float, float, float] = (0, 18, 55)


class TrainingRound(Settings):
    """Its synthetic words are added to those of earlier rounds."""

    synthesis: SynthesisSettings
    stages: tuple[TrainingStage, ...]
    held_back_words: tuple[str, ...] = ()


class EncoderRecipe(Settings):
    rounds: tuple[TrainingRound, ...]
    least_likeness: dict[str, float] = Field(default_factory=dict)
    features: LogMelSettings = LogMelSettings()
    batch_size: int = 40
    learning_rate: float = 2e-4
    embedding_weight: float = 0.3
    # Part of the way back to Whisper's weights, the encoder hears new words from real people better.
    fine_tuned_share: float = 1.0


def train_encoder(recipe: EncoderRecipe, data: Path, work: Path, out: Path, seed: int) -> Card:
    network, folders = EncoderNetwork().train(), []
    for number, each in enumerate(recipe.rounds):
        folders.append(work / f"round-{number + 1}")
        synthesize(each.synthesis, folders[-1], seed + number, workers=os.cpu_count() or 1)
        sources = {source for stage in each.stages for source in stage.shares}
        batches = SpeechBatches(data, work, folders, sources, each.held_back_words, recipe.features, seed + number)
        _fit(network, recipe, each.stages, batches, folders[-1])
    export_encoder(partly_tuned(network, recipe.fine_tuned_share), recipe.features, out)
    store_guessed_words(out, data, recipe.least_likeness)
    return Card(
        f"Turns a sound into English phonemes. It is the encoder of `{BASE_MODEL}` (Radford et al., MIT), fine-tuned.",
        "ESC-10 (Piczak, CC BY 3.0), folds 1-4, only as sounds that are not speech. "
        "Speech Commands (Warden), LibriSpeech (Panayotov et al.) and NSynth (Engel et al.), all CC BY 4.0, with "
        f"word times model-labelled by `facebook/wav2vec2-base-960h`; {BLANKET_CREDIT}. Synthetic words from "
        "Kokoro-82M, Piper (ljspeech, john) and eSpeak NG. No test speaker and no non-commercial data.",
        f"Weights: Apache-2.0. `{LEXICON}`: CC BY-SA 4.0, as its words and their order come from wordfreq (Speer); "
        "its pronunciations are eSpeak NG's.",
        "`soundrobot bench words`; those of the shipped model are in `docs/results.md`.",
    )


def export_encoder(network: EncoderNetwork, features: LogMelSettings, out: Path) -> None:
    frames = torch.export.Dim.DYNAMIC
    export_network(
        network, {"log_mel": torch.zeros(1, features.bands, 100)}, ["phonemes", "embedding"], out, ({2: frames},)
    )
    quantize(out)
    spoken = {word: pronounce(word) for word in common_words(_LEXICON_WORDS)}
    spoken |= {str(number): pronounce(str(number)) for number in range(101)}
    (out / LEXICON).write_text(
        "".join(f"{word} {sounds}\n" for word, sounds in spoken.items() if sounds), encoding="utf-8"
    )
    write_manifest(out, "encoder", {"features": features.model_dump(), "phonemes": PHONEMES})


def store_guessed_words(out: Path, data: Path, least_likeness: dict[str, float]) -> None:
    """Adds each one's usual embedding, from its recordings."""
    encoder, recordings, guessed = Encoder(out), SpeechCommands(data).training, {}
    for word, least in least_likeness.items():
        clips = recordings.get(word, [])[:600:15]
        if embeddings := [encoder.encode(utterances_in(read_audio(clip))[0].clip).embedding for clip in clips]:
            usual = unit(np.mean(embeddings, axis=0, dtype=float))
            guessed[pronounce(word)] = {"least": least, "embedding": usual.round(3).tolist()}
    write_manifest(out, "encoder", ModelFolder.find(out, "encoder").manifest | {"guessed": guessed})


def _fit(
    network: EncoderNetwork,
    recipe: EncoderRecipe,
    stages: tuple[TrainingStage, ...],
    batches: SpeechBatches,
    work: Path,
) -> None:
    word_centres = nn.Embedding(len(batches.classes), EMBEDDING_SIZE)
    rates: list[tuple[nn.Module, float]] = [
        *((layer, recipe.learning_rate * 0.7**depth) for depth, layer in enumerate(network.layers[:0:-1])),
        (network.norm, recipe.learning_rate),
        (network.heads, 2e-3),
        (word_centres, 5e-2),
    ]
    model = nn.ModuleList([network, word_centres])
    for number, stage in enumerate(stages, 1):
        paced = [(part, rate * stage.pace) for part, rate in rates]
        optimization = Optimization(model, paced, stage.steps, work / f"encoder-{number}.pt")
        for _ in optimization:
            batch = batches.draw(recipe.batch_size, stage.shares, stage.snr_db)
            with mixed_precision():
                log_probabilities, embeddings = network(torch.from_numpy(batch.features))
            word_loss = _word_loss(embeddings, word_centres.weight, batch)
            optimization.descend(_phoneme_loss(log_probabilities, batch) + recipe.embedding_weight * word_loss)


def partly_tuned(network: EncoderNetwork, share: float) -> EncoderNetwork:
    original, tuned = EncoderNetwork().state_dict(), network.state_dict()
    network.load_state_dict(
        {
            name: value if name.startswith("heads") else original[name].lerp(value, share)
            for name, value in tuned.items()
        }
    )
    return network.eval()


def _phoneme_loss(log_probabilities: Tensor, batch: Batch) -> Tensor:
    losses = functional.ctc_loss(
        log_probabilities.transpose(0, 1),
        torch.tensor(to_ids("".join(batch.phonemes))),
        torch.full((len(batch.phonemes),), log_probabilities.shape[1]),
        torch.tensor([len(phonemes) for phonemes in batch.phonemes]),
        blank=BLANK,
        reduction="none",
        zero_infinity=True,
    )
    # Some clips are cut short or mispronounced. The logarithm keeps them from ruling the gradient.
    return 2 * torch.log1p(losses / 8).mean()


def _word_loss(embeddings: Tensor, centres: Tensor, batch: Batch) -> Tensor:
    classes = torch.tensor(batch.classes)
    cosines = embeddings @ functional.normalize(centres, dim=-1).T
    margins = _COSINE_MARGIN * functional.one_hot(classes.clamp(min=0), len(centres))
    total = functional.cross_entropy(
        _COSINE_SCALE * (cosines - margins), classes, ignore_index=NO_CLASS, reduction="sum"
    )
    return total / len(classes)
