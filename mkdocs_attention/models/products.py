"""Products with a layer's weights, by whichever of PyTorch's float32 kernels is the quicker."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from mkdocs_attention.models.transformer.half import Half

Step = Callable[[Tensor], Tensor]

LEAST_PRODUCT = 4_000_000
"""Multiplications. oneDNN takes longer to prepare a smaller product than to compute it."""
MOST_WIDENED = 2**22
"""At a time, of weights that are held in half precision."""
_FUSED: dict[Step, tuple[str, str]] = {functional.gelu: ("gelu", "none"), torch.tanh: ("tanh", "")}
"""The activations that oneDNN can apply as it multiplies, by its names for them."""


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if _suits_onednn(inputs, weight):
        return _OneDnnLinear.apply(inputs, weight, bias)  # type: ignore[no-any-return]
    return functional.linear(inputs, weight, bias)


def activated(activation: Step, layer: torch.nn.Linear, inputs: Tensor) -> Tensor:
    """`activation(layer(inputs))`: in one kernel, unless a gradient needs what is between them."""
    weight, bias = layer.weight, layer.bias
    fuses = activation in _FUSED and not (inputs.requires_grad or isinstance(weight, Half))
    if fuses and _suits_onednn(inputs, weight):
        return _kernel(inputs, weight, bias, *_FUSED[activation])
    return activation(linear(inputs, weight, bias))


def _suits_onednn(inputs: Tensor, weight: Tensor) -> bool:
    """PyTorch gives float32 to MKL, which runs at half the speed on AMD's AVX-512."""
    return (
        inputs.numel() * len(weight) >= LEAST_PRODUCT
        and weight.is_cpu
        and weight.dtype == torch.float32
        and not (weight.requires_grad or torch.is_autocast_enabled("cpu"))
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    )


def _kernel(
    inputs: Tensor, weight: Tensor, bias: Tensor | None, then: str = "none", how: str = ""
) -> Tensor:
    found: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, then, [], how)
    return found


def _onednn(inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    if not isinstance(weight, Half) or weight.numel() <= MOST_WIDENED:
        return _kernel(inputs, weight, bias)
    blocks = weight.split(max(1, MOST_WIDENED // weight.shape[1]))
    found = torch.cat([_kernel(inputs, own, None) for own in blocks], dim=-1)
    return found if bias is None else found.add_(bias)


class _OneDnnLinear(torch.autograd.Function):
    forward = staticmethod(_onednn)

    @staticmethod
    def setup_context(context: Any, inputs: tuple[Any, ...], output: Any) -> None:
        context.save_for_backward(inputs[1])

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        (weight,) = context.saved_tensors
        return _OneDnnLinear.apply(gradients[0], weight.T, None), None, None

    @staticmethod
    def vmap(_: Any, dimensions: Any, *args: Any) -> tuple[Tensor, int]:
        """A batch of gradients is only more rows."""
        return _onednn(args[0].movedim(dimensions[0], 0), *args[1:]), 0
