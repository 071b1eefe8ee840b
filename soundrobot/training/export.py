"""Writes trained networks as model folders."""

import hashlib
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from soundrobot.core.models import FORMAT_VERSION, MANIFEST, NETWORK


@dataclass(frozen=True)
class Card:
    summary: str
    data: str
    licence: str
    figures: str


def export_network(
    network: nn.Module, inputs: dict[str, Tensor], outputs: list[str], folder: Path, dynamic_shapes: Any = None
) -> None:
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
    onnx.save(model, folder / NETWORK)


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
    model_id = hashlib.sha256((folder / NETWORK).read_bytes()).hexdigest()[:12]
    manifest = {"format_version": FORMAT_VERSION, "kind": kind, "id": model_id, **contents}
    lines = ",\n".join(
        f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in manifest.items()
    )
    (folder / MANIFEST).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def write_card(folder: Path, card: Card, command: str, seed: int, cpu_minutes: float) -> None:
    rows = {
        "Data": card.data,
        "Licence": card.licence,
        "Command": f"`{command}`",
        "Seed": seed,
        "Time": f"About {cpu_minutes:.0f} minutes of one core",
        "Figures": card.figures,
    }
    table = "".join(f"| {name} | {value} |\n" for name, value in rows.items())
    (folder / "card.md").write_text(f"# Model card\n\n{card.summary}\n\n| | |\n|---|---|\n{table}", encoding="utf-8")
