"""Makes the finder's model folder. The backbones stay as they were published; two heads and a metric are learnt."""

import shutil
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor
from torch.nn import functional

from soundrobot.bodies.base import SHAPES
from soundrobot.core.models import NETWORK, ModelFolder
from soundrobot.core.progress import progress
from soundrobot.core.settings import Settings
from soundrobot.core.types import Array
from soundrobot.datasets.pictures import SHAPELY, photographed_objects, scanned_objects
from soundrobot.training.export import Card, export_network, write_manifest
from soundrobot.training.optimization import Optimization, mixed_precision, save_atomically
from soundrobot.training.vision.backbones import MobileNet
from soundrobot.training.vision.finder_export import export_checker, export_spotter, split_policy
from soundrobot.training.vision.finder_network import DESCRIPTION, ShapeHead, Spotter, SpotterHead
from soundrobot.training.vision.finder_pictures import UNCLEAR, Collages, Labelled, camouflaged, simulated
from soundrobot.vision.finder import Box
from soundrobot.vision.finder_model import (
    CELL_PIXELS,
    CHECKER,
    SHAPE_HEAD,
    STATISTICS,
    FinderModel,
    Thresholds,
    centred_cells,
    for_the_spotter,
    sigmoid,
)
from soundrobot.vision.shapes import shape_evidence

_NO_SHAPE = len(SHAPES)
_IGNORED = -100  # Torch's losses pass over it.
_SIGNATURE_SIZE = 384
_CARD = Card(
    "Finds the four shapes, and objects that are taught from photographs. `network.onnx` is MobileNetV4-small with a "
    "head that proposes boxes, and `checker.onnx.gz` is DINOv2-small in eight bits. `sight.onnx` and `controller.onnx` "
    "are the two halves of the policy that the manifest names.",
    "MobileNetV4-small (Qin et al.; weights by Ross Wightman for timm, trained on ImageNet-1k) and DINOv2-small (Oquab "
    "et al., Meta), both Apache-2.0 and frozen. The heads learnt from PyBullet pictures and collages of: a third of "
    "DreamBooth's objects (Ruiz et al., CC BY 4.0), with model-labelled outlines; a third of the YCB scans (Calli et "
    "al.); Amazon's RoboMaker furniture (MIT-0); two Poly Haven panoramas (CC0); and RTAB-Map's corridors (BSD-3).",
    "Apache-2.0",
    "`soundrobot bench real-frames`, `pasted-objects` and `object-driving`; the shipped model's are in "
    "`docs/results.md`.",
)


class FinderRecipe(Settings):
    policy: str = "turtlebot"
    simulated: PositiveInt
    collages: PositiveInt
    spotter_steps: PositiveInt
    checked_pictures: PositiveInt
    camouflaged: PositiveInt
    shape_steps: PositiveInt
    thresholds: Thresholds


def train_finder(recipe: FinderRecipe, data: Path, work: Path, out: Path, seed: int) -> Card:
    policy = ModelFolder.find(recipe.policy, "policy")
    out.mkdir(parents=True, exist_ok=True)
    split_policy(policy, out)
    if not (work / CHECKER).exists():
        export_checker(work)
    shutil.copy(work / CHECKER, out)
    contents = {
        "policy": policy.id,
        "image": policy.manifest["image"],
        "concept": policy.manifest["concepts"][SHAPES[0]],
        "thresholds": recipe.thresholds.model_dump(),
    }
    for later in (NETWORK, STATISTICS):  # The pictures are made with the parts that are there already.
        (out / later).touch()
    write_manifest(out, "finder", contents)
    model = FinderModel(out)
    rng = np.random.default_rng(seed)
    rooms = _simulated(recipe.simulated, data, work / "rooms.pt", seed)
    collages = Collages(data, "training", model.patches, rng)
    pictures = chain(rooms, (room.varied(rng) for room in rooms), (next(collages) for _ in range(recipe.collages)))
    export_spotter(_train_spotter(pictures, recipe.spotter_steps, model, work), model.columns(rooms[0].rgb), out)
    write_manifest(out, "finder", contents)

    if not (work / "crops.pt").exists():
        fresh = (
            next(collages) if rng.random() < 0.55 else rooms[rng.integers(len(rooms))].varied(rng)
            for _ in progress(range(recipe.checked_pictures), "Checking")
        )
        save_atomically(_crops(fresh, FinderModel(out), rng), work / "crops.pt")
    names, evidence, moment = torch.load(work / "crops.pt", weights_only=True)
    if not (work / "hard_crops.pt").exists():
        hard = islice(camouflaged(data, np.random.default_rng([seed, 2])), recipe.camouflaged)
        save_atomically(_crops(hard, FinderModel(out), rng), work / "hard_crops.pt")
    hard_names, hard_evidence, _ = torch.load(work / "hard_crops.pt", weights_only=True)
    shapes = torch.tensor([_shape_of(name) for name in names + hard_names])
    _train_shape_head(torch.cat([evidence, hard_evidence]), shapes, recipe.shape_steps, work, out)
    objects = [*photographed_objects(data, "training"), *scanned_objects(data, "training")]
    mean, projection = _metric(evidence[:, :DESCRIPTION].numpy(), np.array(names), objects)
    np.savez_compressed(
        out / STATISTICS, mean=mean, projection=projection.astype(np.float16), moment=moment.numpy().astype(np.float32)
    )
    return _CARD


def _simulated(count: int, data: Path, file: Path, seed: int) -> list[Labelled]:
    if not file.exists():
        views = progress(islice(simulated(data, np.random.default_rng([seed, 1])), count), "Taking pictures", count)
        plain = [(torch.from_numpy(view.rgb), [(name, tuple(box)) for name, box in view.things]) for view in views]
        save_atomically(plain, file)
    stored = torch.load(file, weights_only=True)
    return [Labelled(rgb.numpy(), [(name, Box(*box)) for name, box in things]) for rgb, things in stored]


def _shape_of(name: str) -> int:
    if name in SHAPES:
        return SHAPES.index(name)
    return _IGNORED if name in SHAPELY or name == UNCLEAR else _NO_SHAPE


def _train_spotter(pictures: Iterator[Labelled], steps: int, model: FinderModel, work: Path) -> Spotter:
    backbone = MobileNet().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    head = SpotterHead().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimization = Optimization(head, [(head, 4e-3)], steps, work / "spotter.pt")
    if not optimization.finished:
        examples = [_example(each, backbone, model) for each in progress(pictures, "Looking")]
        for _ in optimization:
            chosen = [examples[number] for number in torch.randint(len(examples), (16,))]
            *strides, columns, classes, boxes, weights = map(torch.stack, zip(*chosen, strict=True))
            with mixed_precision():
                _, logits, guesses = head([stride.permute(0, 3, 1, 2).float() for stride in strides], columns)
            optimization.descend(_spotter_loss(logits, guesses, classes, boxes, weights))
    return Spotter(backbone, head)


def _example(picture: Labelled, backbone: MobileNet, model: FinderModel) -> list[Tensor]:
    """The backbone's features, which never change, and each cell's answers. A small thing wins a cell from a large."""
    rgb = for_the_spotter(picture.rgb)
    with torch.no_grad():
        strides = [each[0].permute(1, 2, 0).half() for each in backbone(torch.from_numpy(rgb)[None])]
    grid = rgb.shape[0] // CELL_PIXELS, rgb.shape[1] // CELL_PIXELS
    classes = np.zeros((grid[0] * grid[1], 1 + len(SHAPES)), np.float32)
    boxes = np.zeros((len(classes), 4), np.float32)
    weights = np.zeros(len(classes), np.float32)
    for name, box in sorted(picture.things, key=lambda thing: -thing[1].width * thing[1].height):
        cells = centred_cells(box, grid)
        classes[cells] = [1, *(np.nan if _shape_of(name) == _IGNORED else name == shape for shape in SHAPES)]
        boxes[cells] = box
        weights[cells] = cells.sum() ** -0.5
    return [*strides, *map(torch.from_numpy, (model.columns(picture.rgb), classes, boxes, weights))]


def _spotter_loss(logits: Tensor, guesses: Tensor, classes: Tensor, boxes: Tensor, weights: Tensor) -> Tensor:
    known = ~classes.isnan()
    truth = classes.nan_to_num()
    shown = weights > 0
    surprise = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    focus = (logits.sigmoid() - truth).abs() * torch.where(shown, 2 * weights, 1.0)[..., None]
    sizes = (boxes[shown][:, 2:] - boxes[shown][:, :2]).repeat(1, 2) + 0.02
    misplaced = ((guesses[shown].clamp(-0.02, 1.02) - boxes[shown]).abs() / sizes).sum(dim=1)
    return ((known * focus * surprise).sum() + 3 * (weights[shown] * misplaced).sum()) / (weights.sum() + 1)


def _crops(
    pictures: Iterator[Labelled], model: FinderModel, rng: np.random.Generator
) -> tuple[list[str], Tensor, Tensor]:
    """What the spotter proposes, right or wrong, as the checker sees it. Also the second moment of its features."""
    names = []
    evidence = []
    cells = []
    for picture in pictures:
        columns = model.columns(picture.rgb)
        spots = model.spot(picture.rgb, columns)
        chances = sigmoid(spots.logits)
        # A taught object has to be told from other objects more than from bare walls.
        worth = chances[:, 0].astype(float) + 0.03
        cells.append(spots.features[rng.choice(len(worth), 32, p=worth / worth.sum())])
        for _, box in spots.best(np.maximum(chances[:, 1:].max(axis=1), 0.4 * chances[:, 0]), 4, 0.05):
            overlap, name = max(((float(box.overlap(true)), name) for name, true in picture.things), default=(0, ""))
            names.append(name if overlap > 0.45 else "" if overlap < 0.2 or name not in SHAPES else UNCLEAR)
            evidence.append(shape_evidence(model, picture.rgb, columns, box))
    features = np.pad(np.concatenate(cells), ((0, 0), (0, 1)), constant_values=1)
    return names, torch.from_numpy(np.stack(evidence)), torch.from_numpy(features.T @ features / len(features))


def _train_shape_head(evidence: Tensor, shapes: Tensor, steps: int, work: Path, out: Path) -> None:
    head = ShapeHead()
    optimization = Optimization(head, [(head, 2e-3)], steps, work / "shapes.pt")
    for _ in optimization:
        chosen = torch.randint(len(shapes), (128,))
        optimization.descend(functional.cross_entropy(head(evidence[chosen]), shapes[chosen], label_smoothing=0.01))
    export_network(head, {"evidence": evidence[:1]}, ["logits"], out, file=SHAPE_HEAD)


def _metric(descriptions: Array, names: Array, objects: list[str]) -> tuple[Array, Array]:
    """Shrinks the directions in which one object varies, and less so those in which all things do."""
    groups = [descriptions[names == name] for name in objects if (names == name).any()]
    within = np.cov(np.concatenate([group - group.mean(axis=0) for group in groups]).T)
    variances, directions = np.linalg.eigh(0.75 * within + 0.25 * np.cov(descriptions.T))
    whitening = directions / np.sqrt(variances + 0.5 * variances.mean())
    widest = np.linalg.eigh(np.cov((descriptions @ whitening).T))[1][:, -_SIGNATURE_SIZE:]
    return descriptions.mean(axis=0), whitening @ widest
