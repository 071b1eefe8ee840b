"""The two public networks that the finder stands on, defined here so that exporting them needs no torchvision."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

MOBILENET = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
DINO = "facebook/dinov2-small"
_IMAGENET_MEAN = (123.675, 116.28, 103.53)
_IMAGENET_DEVIATION = (58.395, 57.12, 57.375)
_DINO_LAYERS = 12
_DINO_HEADS = 6
_DINO_SIZE = 384
_DINO_GRID = 37


class MobileNet(nn.Module):
    """MobileNetV4-small (Qin et al., 2024) without its classifier. Gives features at strides 8, 16 and 32."""

    def __init__(self) -> None:
        super().__init__()
        self._weights = load_file(hf_hub_download(MOBILENET, "model.safetensors"))
        plain = [("conv_stem", "bn1", 2)] + [
            (f"blocks.{stage}.{block}.conv", f"blocks.{stage}.{block}.bn1", 2 - block)
            for stage in (0, 1)
            for block in (0, 1)
        ]
        first = nn.Sequential(*(nn.Sequential(self._folded(*layer), nn.ReLU()) for layer in plain))
        later = [nn.Sequential(*(self._bottleneck(stage, block) for block in range(6))) for stage in (2, 3)]
        self.stages = nn.ModuleList([first, *later])

    def forward(self, pictures: Tensor) -> list[Tensor]:
        features = [_standardized(pictures)]
        for stage in self.stages:
            features.append(stage(features[-1]))
        return features[1:]

    def _bottleneck(self, stage: int, block: int) -> nn.Module:
        layers: list[nn.Module] = []
        for part in ("dw_start", "pw_exp", "dw_mid", "pw_proj"):
            name = f"blocks.{stage}.{block}.{part}"
            if f"{name}.conv.weight" in self._weights:
                layers.append(self._folded(f"{name}.conv", f"{name}.bn", 2 if (block, part) == (0, "dw_mid") else 1))
                layers += [nn.ReLU()] if part in ("pw_exp", "dw_mid") else []
        return _Residual(*layers) if block else nn.Sequential(*layers)

    def _folded(self, convolution: str, norm: str, stride: int) -> nn.Conv2d:
        """A convolution with its batch norm folded in."""
        kernel = self._weights[f"{convolution}.weight"]
        gain, bias, mean, variance = (
            self._weights[f"{norm}.{part}"] for part in ("weight", "bias", "running_mean", "running_var")
        )
        outputs, inputs, side, _ = kernel.shape
        groups = outputs if inputs == 1 else 1
        layer = nn.Conv2d(inputs * groups, outputs, side, stride, side // 2, groups=groups)
        scale = gain / (variance + 1e-5).sqrt()
        layer.load_state_dict({"weight": kernel * scale[:, None, None, None], "bias": bias - mean * scale})
        return layer


class _Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        changed = features
        for layer in self:
            changed = layer(changed)
        return features + changed


class Dino(nn.Module):
    """DINOv2-small (Oquab et al., 2023), for a picture whose sides are any multiples of 14."""

    def __init__(self, grid: int) -> None:
        """Positions are kept for `grid` patches a side, as the original's 37 would add a megabyte."""
        super().__init__()
        weights = load_file(hf_hub_download(DINO, "model.safetensors"))
        self.patches = nn.Conv2d(3, _DINO_SIZE, 14, 14)
        self.patches.load_state_dict(_under(weights, "embeddings.patch_embeddings.projection."))
        positions = weights["embeddings.position_embeddings"]
        self.whole = nn.Parameter(weights["embeddings.cls_token"] + positions[:, :1])
        square = positions[:, 1:].transpose(1, 2).unflatten(2, (_DINO_GRID, _DINO_GRID))
        self.positions = nn.Parameter(functional.interpolate(square, (grid, grid), mode="bicubic"))
        self.layers = nn.ModuleList(
            _DinoLayer(_under(weights, f"encoder.layer.{number}.")) for number in range(_DINO_LAYERS)
        )
        self.norm = nn.LayerNorm(_DINO_SIZE, 1e-6)
        self.norm.load_state_dict(_under(weights, "layernorm."))

    def forward(self, picture: Tensor) -> tuple[Tensor, Tensor]:
        """The tokens, with the whole picture's first, and how much that one attends to each patch."""
        patches = self.patches(_standardized(picture[None]))
        patches = patches + functional.interpolate(self.positions, patches.shape[2:], mode="bilinear")
        tokens = torch.cat([self.whole[0], patches[0].flatten(1).T])
        for layer in self.layers:
            tokens, attention = layer(tokens)
        return self.norm(tokens), attention[:, 0, 1:].mean(dim=0)


class _DinoLayer(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(_DINO_SIZE, 1e-6) for _ in range(2))
        for number, norm in enumerate(self.norms, 1):
            norm.load_state_dict(_under(weights, f"norm{number}."))
        self.asking = _Dense(weights, [f"attention.attention.{part}" for part in ("query", "key", "value")])
        self.answering = _Dense(weights, ["attention.output.dense"], weights["layer_scale1.lambda1"])
        self.widening = _Dense(weights, ["mlp.fc1"])
        self.narrowing = _Dense(weights, ["mlp.fc2"], weights["layer_scale2.lambda1"])

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        size = _DINO_SIZE // _DINO_HEADS
        query, key, value = self.asking(self.norms[0](tokens)).unflatten(1, (3, _DINO_HEADS, size)).permute(1, 2, 0, 3)
        attention = (query @ key.transpose(1, 2) / size**0.5).softmax(dim=-1)
        tokens = tokens + self.answering((attention @ value).transpose(0, 1).flatten(1))
        return tokens + self.narrowing(functional.gelu(self.widening(self.norms[1](tokens)))), attention


class _Dense(nn.Module):
    """`nn.Linear` would be exported as a Gemm, which ONNX Runtime does not quantize."""

    def __init__(self, weights: dict[str, Tensor], names: list[str], scale: Tensor | float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.cat([weights[f"{name}.weight"] for name in names]).T.contiguous() * scale)
        self.bias = nn.Parameter(torch.cat([weights[f"{name}.bias"] for name in names]) * scale)

    def forward(self, tokens: Tensor) -> Tensor:
        return (tokens[None] @ self.weight)[0] + self.bias


def _standardized(pictures: Tensor) -> Tensor:
    """From (batch, rows, columns, colour) in 0-255."""
    return ((pictures.float() - torch.tensor(_IMAGENET_MEAN)) / torch.tensor(_IMAGENET_DEVIATION)).permute(0, 3, 1, 2)


def _under(weights: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): value for name, value in weights.items() if name.startswith(prefix)}
