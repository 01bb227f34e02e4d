"""Operations that the trunk and the diffusion module share."""

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

# On a CPU, slices that stay in the cache are fastest. On a GPU they only bound the memory.
_SLICE_VALUES = {"cpu": 2**20, "cuda": 2**28}
_CONVOLUTION_FROM = 2**21
_MASKED = -1e9

Block = TypeVar("Block", bound=nn.Module)


class Stack(nn.ModuleList, Generic[Block]):
    """A list of modules that are all of one type."""

    def __init__(self, count: int, make: Callable[[], Block]) -> None:
        super().__init__(make() for _ in range(count))

    def __iter__(self) -> Iterator[Block]:
        return cast(Iterator[Block], super().__iter__())


class Linear(nn.Linear):
    """A linear map, without a bias unless asked."""

    def __init__(self, inputs: int, outputs: int, bias: bool = False) -> None:
        super().__init__(inputs, outputs, bias)

    def forward(self, x: Tensor) -> Tensor:
        if x.device.type != "cpu" or x.numel() * self.out_features < _CONVOLUTION_FROM:
            return functional.linear(x, self.weight, self.bias)
        # PyTorch gives convolutions to oneDNN and products to MKL, which is three times slower
        # on AMD processors. A 1 x 1 convolution is the same sum.
        image = x.reshape(1, -1, 1, self.in_features).permute(0, 3, 1, 2)
        y = functional.conv2d(image, self.weight[:, :, None, None], self.bias)
        return y.permute(0, 2, 3, 1).reshape(*x.shape[:-1], self.out_features)


def embedding(classes: int, width: int) -> nn.Embedding:
    # The default random start costs a second of imports when it is made on the meta device.
    return nn.Embedding(classes, width, _weight=torch.zeros(classes, width))


def scale_only_norm(width: int) -> nn.LayerNorm:
    return nn.LayerNorm(width, bias=False)


def in_slices(function: Callable[..., Tensor], *inputs: Tensor, values_per_row: int) -> Tensor:
    """Apply `function` to slices of axis 1, whose rows it must treat independently.

    `values_per_row` is the size of its largest intermediate for one row of one example.
    """
    first = inputs[0]
    rows = max(1, _SLICE_VALUES[first.device.type] // (len(first) * values_per_row))
    if rows >= first.shape[1]:
        return function(*inputs)
    pieces = zip(*(tensor.split(rows, dim=1) for tensor in inputs), strict=True)
    return torch.cat([function(*piece) for piece in pieces], dim=1)


def masked_keys(logits: Tensor, mask: Tensor) -> Tensor:
    """Attention logits [B, H, N, N] from [B, N, N, H], with keys outside mask [B, N] shut out."""
    return logits.permute(0, 3, 1, 2).masked_fill(~mask[:, None, None], _MASKED).contiguous()


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """Fused attention over [batch, length, H x width], with bias [batch or 1, H, queries, keys]."""
    heads = bias.shape[1]
    query, key, value = (t.unflatten(-1, (heads, -1)).transpose(1, 2) for t in (query, key, value))
    output = functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype))
    return output.transpose(1, 2).flatten(2)


class SwiGlu(nn.Module):
    """The two layers of a transition, without its norm."""

    def __init__(self, width: int, expansion: int) -> None:
        super().__init__()
        self.gate = Linear(width, expansion * width)
        self.value = Linear(width, expansion * width)
        self.output = Linear(expansion * width, width)

    def forward(self, x: Tensor) -> Tensor:
        return self.output(functional.silu(self.gate(x)) * self.value(x))


class Transition(nn.Module):
    """Algorithm 11: W(swish(W_a x) * W_b x) of the normalised input, on the last axis."""

    def __init__(self, width: int, expansion: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.layers = SwiGlu(width, expansion)
        self.expansion = expansion

    def forward(self, x: Tensor) -> Tensor:
        return in_slices(
            lambda rows: self.layers(self.norm(rows)),
            x,
            values_per_row=x[0, 0].numel() * self.expansion,
        )


class GatedAttention(nn.Module):
    """The projections of Algorithm 24, for one set of normalised inputs."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = Linear(width, width, bias=True)
        self.key = Linear(width, width)
        self.value = Linear(width, width)
        self.gate = Linear(width, width)
        self.output = Linear(width, width)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        """x [B, N, width] attends to itself under bias [B or 1, H, N, N]."""
        return self.gated_output(x, attend(self.query(x), self.key(x), self.value(x), bias))

    def gated_output(self, x: Tensor, attended: Tensor) -> Tensor:
        return self.output(attended * self.gate(x).sigmoid())
