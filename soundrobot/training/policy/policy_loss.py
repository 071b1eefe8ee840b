"""The paper's equation 1, which imitation and PPO both descend."""

from torch import Tensor
from torch.nn import functional

from soundrobot.training.optimization import Optimization
from soundrobot.training.policy.parallel_environments import Batch
from soundrobot.training.policy.policy_network import Outputs
from soundrobot.training.policy.policy_recipe import Losses


def sight_losses(outputs: Outputs, batch: Batch, real: Tensor) -> dict[str, Tensor]:
    """L_o, L_t and that of `arrived`, over the steps that are `real` and not padding."""
    objects = functional.binary_cross_entropy_with_logits(outputs.objects[real], batch["objects"][real])
    status = functional.binary_cross_entropy_with_logits(outputs.status[real], batch["status"][real], reduction="none")
    return {"objects": objects, "target": status[:, 0].mean(), "arrived": status[:, 1].mean()}


def descend(optimization: Optimization, weights: Losses, **losses: Tensor) -> None:
    optimization.log(**{name: loss.item() for name, loss in losses.items() if getattr(weights, name)})
    first, *rest = (getattr(weights, name) * loss for name, loss in losses.items())
    optimization.descend(sum(rest, first))
