"""Writes trained networks as model folders."""

import json
import logging
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from soundrobot.audio.features import LogMelSettings, log_mel
from soundrobot.core.models import FORMAT_VERSION, MANIFEST, NETWORK, network_id
from soundrobot.recognition.sounds.event_model import WINDOW_SAMPLES

CARD = "card.md"
BLANKET_CREDIT = (
    "noise from the Blanket collection (gezortenplotz, alex36917 and SDLx, CC BY; ezwa and felix.blume, public domain)"
)


@dataclass(frozen=True)
class Card:
    summary: str
    data: str
    licence: str
    figures: str


def export_network(
    network: nn.Module,
    inputs: dict[str, Tensor],
    outputs: list[str],
    folder: Path,
    dynamic_shapes: Any = None,
    file: str = NETWORK,
) -> None:
    # The exporter warns about its own internals.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            network.eval(),
            tuple(inputs.values()),
            input_names=list(inputs),
            output_names=outputs,
            dynamic_shapes=dynamic_shapes,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter records the source path and line of every node.
    for part in (model.graph, *model.graph.node, *model.graph.initializer, *model.graph.input, *model.graph.output):
        del part.metadata_props[:]
    del model.graph.value_info[:]
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / file)


def export_events(network: nn.Module, features: LogMelSettings | None, labels: list[str], folder: Path) -> None:
    """A network with no `features` takes raw samples."""
    window = np.zeros(WINDOW_SAMPLES, np.float32)
    heard = torch.from_numpy(log_mel(window, features) if features else window)
    export_network(
        network, {"heard": heard[None]}, ["activations", "features"] if features else ["activations"], folder
    )
    if features:
        quantize(folder)
    write_manifest(folder, "events", {"labels": labels, "features": features and features.model_dump()})


def sounds_card(summary: str, credit: str, fold: int, with_others: bool) -> Card:
    others = (
        " As sounds that it must not name: Speech Commands (Warden), LibriSpeech (Panayotov et al.) and NSynth (Engel "
        f"et al.), all CC BY 4.0; {BLANKET_CREDIT}; and synthetic tones. No test speaker."
    )
    return Card(
        summary,
        f"{credit}, without fold {fold}.{others * with_others}",
        "Apache-2.0, as far as the licence of its data allows.",
        "`soundrobot bench event-classes` and `event-scenes`; those of the shipped models are in `docs/results.md`.",
    )


def quantize(folder: Path) -> None:
    """Eight-bit weights: a quarter of the size, and faster."""
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / NETWORK
        full.write_bytes((folder / NETWORK).read_bytes())
        # The reduced range keeps processors without VNNI from overflowing.
        quantize_dynamic(
            full, folder / NETWORK, ["MatMul"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
        )


def write_manifest(folder: Path, kind: str, contents: dict[str, Any]) -> None:
    model_id = network_id(folder / NETWORK)
    manifest = {"format_version": FORMAT_VERSION, "kind": kind, "id": model_id, **contents}
    lines = ",\n".join(
        f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in manifest.items()
    )
    (folder / MANIFEST).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def was_made_by(folder: Path, command: str) -> bool:
    return (folder / CARD).is_file() and f"`{command}`" in (folder / CARD).read_text(encoding="utf-8")


def write_card(folder: Path, card: Card, command: str, seed: int, cpu_minutes: float) -> None:
    rows = {
        "Data": card.data,
        "Licence": card.licence,
        "Command": f"`{command}`",
        "Seed": seed,
        "Time": f"About {cpu_minutes:.0f} minutes of one core" if cpu_minutes >= 2 else "Under 2 minutes of one core",
        "Figures": card.figures,
    }
    table = "".join(f"| {name} | {value} |\n" for name, value in rows.items())
    (folder / CARD).write_text(f"# Model card\n\n{card.summary}\n\n| | |\n|---|---|\n{table}", encoding="utf-8")
