"""Teaches the policy to see, before it learns to move."""

import shutil
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from soundrobot.training.optimization import Optimization, best_device, mixed_precision
from soundrobot.training.policy.policy_network import BEARING, CLASSES, LOG_DISTANCE, NEARNESS, Vision
from soundrobot.training.policy.policy_recipe import PolicyRecipe, VisionRecipe
from soundrobot.training.vision.pictures import NOTHING, labelled_pictures


def fit_vision(vision: Vision, recipe: PolicyRecipe, stage: VisionRecipe, work: Path, seed: int) -> None:
    vision.train().requires_grad_(True).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimization = Optimization(vision, [(vision, stage.learning_rate)], stage.steps, work / "vision.pt")
    if not optimization.finished:
        pictures, labels = labelled_pictures(recipe, stage.pictures, work / "pictures", seed)
        for _ in optimization:
            chosen = torch.randint(len(pictures), (stage.batch_size,))
            batch = pictures[chosen]
            truth = labels[chosen]
            # In a mirror, the first block would be the last.
            if recipe.robot != "kuka":
                batch, truth = _varied(batch, truth)
            with mixed_precision():
                columns = vision(batch.to(best_device()))
            optimization.descend(_loss(columns, truth.to(columns.device)))
    shutil.rmtree(work / "pictures", ignore_errors=True)


def _varied(pictures: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    half = len(pictures) // 2
    pictures[:half] = pictures[:half].flip(2)
    labels[:half] = labels[:half].flip(1) * torch.tensor([1, -1, 1, 1])
    count = len(pictures)
    colours = pictures.shape[-1]
    mixing = torch.eye(colours)[torch.rand(count, colours).argsort()] * (0.7 + 0.6 * torch.rand(count, 1, colours))
    recoloured = (pictures.flatten(1, 2).float() @ mixing).view(pictures.shape)
    noise = torch.randn(pictures.shape[1:]) * 5 * torch.rand(count, 1, 1, 1) ** 2
    return recoloured + noise, labels


def _loss(columns: Tensor, labels: Tensor) -> Tensor:
    classes = labels[..., 0].long()
    shown = (classes != NOTHING).float()
    # A far object fills one column and a near one six, but each matters as much.
    weights = 1 + shown * (3 * labels[..., 2].exp()).clamp(max=3)
    naming = functional.cross_entropy(columns[..., :CLASSES].transpose(1, 2), classes, reduction="none")
    placing = (
        0.5 * (columns[..., BEARING] - labels[..., 1]).abs() + 4 * (columns[..., LOG_DISTANCE] - labels[..., 2]).abs()
    )
    return (weights * naming + 0.5 * shown * placing + (columns[..., NEARNESS] - labels[..., 3]).abs()).mean()
