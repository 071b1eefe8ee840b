"""Writes the finder's networks, small enough to ship."""

import gzip
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from onnx.utils import Extractor

from soundrobot.core.models import NETWORK, ModelFolder
from soundrobot.core.outputs import write_whole
from soundrobot.core.types import Array
from soundrobot.training.export import export_network, quantize
from soundrobot.training.policy.policy_network import NEARNESS
from soundrobot.training.vision.backbones import Dino
from soundrobot.training.vision.finder_network import Spotter
from soundrobot.vision.finder_model import CHECKER, CONTROLLER, SIGHT

_WORTH_HALVING = 1000  # Values in a tensor


def export_checker(folder: Path) -> None:
    """Eight-bit weights use few of their values, so gzip takes another fifth off."""
    sides = {axis: 14 * torch.export.Dim(name, min=2, max=64) for axis, name in enumerate(("rows", "columns"))}
    picture = torch.zeros(98, 112, 3, dtype=torch.uint8)
    export_network(Dino(grid=20), {"picture": picture}, ["tokens", "salience"], folder, (sides,))
    quantize(folder)
    write_whole(folder / CHECKER, gzip.compress(_halved(onnx.load(folder / NETWORK)), mtime=0))
    (folder / NETWORK).unlink()


def export_spotter(spotter: Spotter, columns: Array, folder: Path) -> None:
    sides = {axis: 32 * torch.export.Dim(name, min=2, max=32) for axis, name in ((1, "rows"), (2, "columns"))}
    inputs = {"pictures": torch.zeros(1, 256, 320, 3, dtype=torch.uint8), "columns": torch.from_numpy(columns)[None]}
    export_network(spotter, inputs, ["features", "logits", "boxes"], folder, (sides, None))
    (folder / NETWORK).write_bytes(_halved(onnx.load(folder / NETWORK)))


def split_policy(policy: ModelFolder, folder: Path) -> None:
    """Cuts a policy where its vision hands its columns to its controller."""
    model = onnx.load(policy.path / NETWORK)
    joint = next(node for node in model.graph.node if "vision.head.bias" in node.input).output[0]
    for node in model.graph.node:
        for names in (node.input, node.output):
            names[:] = ["columns" if name == joint else name for name in names]
    shape = [1, policy.manifest["image"]["width"] // 8, NEARNESS + 1]
    model.graph.value_info.append(onnx.helper.make_tensor_value_info("columns", onnx.TensorProto.FLOAT, shape))
    halves = Extractor(model)
    (folder / SIGHT).write_bytes(_halved(halves.extract_model(["image"], ["columns"])))
    outputs = [output.name for output in model.graph.output]
    onnx.save(halves.extract_model(["columns", "state", "concept", "memory"], outputs), folder / CONTROLLER)


def _halved(model: onnx.ModelProto) -> bytes:
    """Stores weights as float16. ONNX Runtime widens them once, as it loads."""
    for weight in model.graph.initializer:
        values = numpy_helper.to_array(weight)
        if values.dtype == np.float32 and values.size > _WORTH_HALVING and values.ndim > 1:
            half = f"{weight.name}.half"
            model.graph.node.insert(0, onnx.helper.make_node("Cast", [half], [weight.name], to=onnx.TensorProto.FLOAT))
            weight.CopyFrom(numpy_helper.from_array(values.astype(np.float16), half))
    del model.graph.value_info[:]
    contents: bytes = model.SerializeToString()
    return contents
