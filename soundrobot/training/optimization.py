"""The optimizer loop that every trainer shares, with checkpoints that survive a kill."""

import io
import logging
import math
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.tensorboard import SummaryWriter

from soundrobot.core import paths
from soundrobot.core.outputs import write_whole
from soundrobot.core.progress import progress

_log = logging.getLogger(__name__)
_CHECKPOINT_EVERY_S = 60.0
_POINTS_A_CURVE = 200


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision() -> AbstractContextManager[Any]:
    """bfloat16 nearly triples the speed of a CPU that has it, and is far slower on one that has not."""
    return torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported())


def save_atomically(state: object, path: Path) -> None:
    # Given a path, torch reports a full disk as a fault of its own.
    saved = io.BytesIO()
    torch.save(state, saved)
    write_whole(path, saved.getvalue())


class Optimization:
    """AdamW with a warm-up and a cosine decay. Iterate over it, and give each step's loss to `descend`.

    With `sgd_drops`, it is SGD with momentum, whose rate falls tenfold at each of those shares of the run.
    The means of the losses, and of all that is given to `log`, go to TensorBoard.
    """

    def __init__(
        self,
        model: nn.Module,
        rates: list[tuple[nn.Module, float]],
        steps: int,
        checkpoint: Path,
        sgd_drops: tuple[float, ...] = (),
        largest_gradient: float = 2.0,
    ) -> None:
        self._model = model
        self._steps = steps
        self._checkpoint = checkpoint
        self._sgd_drops = sgd_drops
        self._largest_gradient = largest_gradient
        self._rates = [rate for _, rate in rates]
        groups = [{"params": [weight for weight in part.parameters() if weight.requires_grad]} for part, _ in rates]
        self._optimizer = (
            torch.optim.SGD(groups, momentum=0.9, weight_decay=5e-4)
            if sgd_drops
            else torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
        )
        self._logged: dict[str, list[float]] = defaultdict(list)
        self._means: dict[str, float] = {}
        self.step = 0
        if checkpoint.exists():
            saved = torch.load(checkpoint, weights_only=True, map_location="cpu")
            model.load_state_dict(saved["model"])
            self._optimizer.load_state_dict(saved["optimizer"])
            self.step = saved["step"]

    @property
    def finished(self) -> bool:
        return self.step >= self._steps

    def __iter__(self) -> Iterator[int]:
        saved_s = time.monotonic()
        name = self._checkpoint.stem
        if self.finished:
            return
        # What a killed run logged after its last checkpoint is dropped.
        with SummaryWriter(self._checkpoint.parent / paths.LOGS / name, purge_step=self.step + 1) as writer:
            for step in progress(range(self.step, self._steps), f"Training {name}"):
                yield step
                self.step = step + 1
                if self.finished or self.step % math.ceil(self._steps / _POINTS_A_CURVE) == 0:
                    self._write(writer)
                if self.finished or time.monotonic() - saved_s > _CHECKPOINT_EVERY_S:
                    writer.flush()
                    self._save()
                    saved_s = time.monotonic()

    def log(self, **values: float) -> None:
        for name, value in values.items():
            self._logged[name].append(value)

    def descend(self, loss: Tensor) -> None:
        done = self.step / self._steps
        scale = min(1.0, (done + 1e-3) / 0.04) * (0.51 + 0.49 * math.cos(math.pi * done))
        if self._sgd_drops:
            scale = 0.1 ** sum(done >= drop for drop in self._sgd_drops)
        for group, rate in zip(self._optimizer.param_groups, self._rates, strict=True):
            group["lr"] = rate * scale
        self._optimizer.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._model.parameters(), self._largest_gradient)
        self._optimizer.step()
        self.log(loss=loss.item())

    def _write(self, writer: SummaryWriter) -> None:
        for name, values in self._logged.items():
            self._means[name] = sum(values) / len(values)
            writer.add_scalar(name, self._means[name], self.step)
        self._logged.clear()

    def _save(self) -> None:
        state = {"model": self._model.state_dict(), "optimizer": self._optimizer.state_dict(), "step": self.step}
        save_atomically(state, self._checkpoint)
        means = "".join(f", {name} {mean:.3g}" for name, mean in self._means.items())
        _log.info("%s: step %d of %d%s", self._checkpoint.stem, self.step, self._steps, means)
