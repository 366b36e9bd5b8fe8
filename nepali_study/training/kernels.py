"""Faster forms of the operations that torch does slowly on a CPU. They apply to any model."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

_LEVELS = 1 << 16
_CPU = torch.cpu.get_capabilities()
NATIVE_BFLOAT16 = (
    bool(_CPU.get("avx512_bf16") or _CPU.get("amx_bf16")) and torch.backends.mkldnn.is_available()
)
# MKL, which multiplies torch's float32 matrices, leaves AVX-512 unused on AMD. oneDNN does not.
_SLOW_MKL = bool(_CPU.get("avx512_f")) and "AMD" in _CPU.get("cpu_name", "")


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """torch draws a double for each element, on one thread. Sixteen bits are enough."""
    if not training or p == 0:
        return input
    dropped = round(p * _LEVELS)
    bits = np.random.SFC64(int(torch.randint(1 << 62, ()))).random_raw(-(-input.numel() // 4))
    keep = bits.view(np.uint16)[: input.numel()] >= dropped
    mask = torch.from_numpy(keep.view(np.uint8)).view(input.shape).to(input.dtype)
    return (input * mask).mul_(_LEVELS / max(_LEVELS - dropped, 1))


def attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """With dropout, torch's own has no fused kernel and goes back to float32."""
    if is_causal or enable_gqa or not query.requires_grad:
        return functional.scaled_dot_product_attention(
            query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
        )
    scores = (query * (scale or query.shape[-1] ** -0.5)) @ key.contiguous().mT
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        attn_mask = torch.where(attn_mask, 0, torch.finfo(scores.dtype).min / 2)
    if attn_mask is not None:
        scores += attn_mask.to(scores.dtype)
    return dropout(scores.softmax(-1), dropout_p) @ value


def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """As a 1 x 1 convolution, which is how torch lets oneDNN multiply float32 matrices."""
    if torch.is_autocast_enabled("cpu") or input.dtype != torch.float32 or input.numel() < 1 << 14:
        return functional.linear(input, weight, bias)
    image = input.reshape(1, -1, 1, input.shape[-1]).permute(0, 3, 1, 2)
    product = functional.conv2d(image, weight[:, :, None, None], bias)
    return product.permute(0, 2, 3, 1).reshape(*input.shape[:-1], -1)


def gather(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """Looking up relative positions reads a diagonal band, which is a view and needs no look-up."""
    if dim == -1 and index.ndim == 4 and index.stride()[:2] == (0, 0) and index.shape[:3] == input.shape[:3]:
        rows, columns = index.shape[2:]
        diagonals = torch.arange(columns) - torch.arange(rows)[:, None]
        for slope in (1, -1):
            if input.is_contiguous() and torch.equal(index[0, 0], index[0, 0, 0, 0] + slope * diagonals):
                strides = (*input.stride()[:2], input.shape[3] - slope, 1)
                band = input.as_strided(
                    index.shape, strides, input.storage_offset() + int(index[0, 0, 0].min())
                )
                return band if slope == 1 else band.flip(-1)
    return torch.gather(input, dim, index)


class Replace(TorchFunctionMode):
    """Inside this context, calls to some of torch's functions go to others."""

    def __init__(self, functions: dict[Callable[..., Any], Callable[..., Any]]) -> None:
        super().__init__()
        self.functions = functions

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self.functions.get(func, func)(*args, **(kwargs or {}))


def for_cpu() -> Replace:
    functions: dict[Any, Any] = {
        functional.dropout: dropout,
        functional.scaled_dot_product_attention: attention,
    }
    functions[torch.gather] = gather
    return Replace(functions | ({functional.linear: linear} if _SLOW_MKL else {}))


class _CrossEntropy(torch.autograd.Function):
    """The vocabulary-wide logits become their own gradient, in place."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, labels: Tensor) -> Tensor:
        counts, picks = labels >= 0, (torch.arange(len(labels)), labels.clamp(min=0))
        gradient = torch.softmax(logits, -1, out=logits)
        losses = -gradient[picks].float().clamp(min=1e-37).log()
        gradient[picks] -= 1
        ctx.save_for_backward(counts)
        ctx.gradient = gradient
        return (losses * counts).sum()

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor, None]:
        (counts,) = ctx.saved_tensors
        gradient = ctx.__dict__.pop("gradient").mul_(scale.item())
        return gradient.index_fill_(0, (~counts).nonzero().squeeze(1), 0), None


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """The summed loss of the rows whose label is not -100. It may overwrite the logits.

    A row's label is a class, or a probability for each class.
    """
    if logits.is_cpu and not labels.is_floating_point():
        return _CrossEntropy.apply(logits, labels)
    return functional.cross_entropy(logits.float(), labels, reduction="sum")
