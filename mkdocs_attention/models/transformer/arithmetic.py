"""Runs a transformer's pass with quicker kernels: the same numbers, or else bfloat16's."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from mkdocs_attention.models.device import has_native_bfloat16, processor_has
from mkdocs_attention.models.products import linear

LEAST_PARAMETERS = 30_000_000
"""A smaller network spends its time between the products, and gains nothing from bfloat16."""
MOST_COPIED = 1_000_000_000
"""Weights kept in bfloat16 beside their float32. Any others are narrowed at each use."""
MOST_SCORES = 8_000_000
"""Held at once by one layer's attention."""


class Arithmetic:
    def __init__(self, network: Any, device: torch.device) -> None:
        self.network, self.device = network, device
        # On the network, so that its variants under other prompts share them too.
        self._copies: dict[Tensor, Tensor] = vars(network).setdefault("narrow_copies", {})
        # The library spells this one out in eight operations.
        self._gelus = [m for m in network.modules() if type(m).__name__ == "NewGELUActivation"]

    def precision(self, wanted: str) -> str:
        if wanted != "auto":
            return wanted
        gains = self.network.num_parameters() >= LEAST_PARAMETERS
        return "bfloat16" if gains and has_native_bfloat16(self.device) else "float32"

    @contextmanager
    def of(self, precision: str, *, is_checked: bool = True) -> Iterator[None]:
        """For one pass. The residual stream and the logits are float32 in either precision.

        So are attention's scores, unless the result `is_checked` against float32.
        """
        with ExitStack() as stack, ExitStack() as narrow:
            for module in self._gelus:
                stack.callback(delattr, module, "forward")
                module.forward = partial(functional.gelu, approximate="tanh")
            if precision == "bfloat16":
                narrow.enter_context(torch.autocast(self.device.type, torch.bfloat16))
                # GPT-2's logits are near -100, where bfloat16 counts in halves.
                if (head := self.network.get_output_embeddings()) is not None:
                    widen = head.register_forward_pre_hook(lambda *_: narrow.close(), prepend=True)
                    stack.enter_context(widen)
            with _Products(self._linear, is_checked):
                yield

    def _linear(self, inputs: Tensor, weight: Tensor, bias: Tensor | None, turned: bool) -> Tensor:
        if torch.is_autocast_enabled(self.device.type):
            weight = self._narrowed(weight)
        elif inputs.dtype != weight.dtype:
            inputs = inputs.to(weight.dtype)
        return linear(inputs, weight.T if turned else weight, bias)

    def _narrowed(self, weight: Tensor) -> Tensor:
        """Autocast would narrow a frozen weight again in every pass."""
        if weight in self._copies:
            return self._copies[weight]
        copy = weight.detach().bfloat16()
        is_lasting = type(weight) is nn.Parameter  # One that is held in half needs no copy.
        if is_lasting and sum(map(torch.numel, self._copies)) < MOST_COPIED:
            self._copies[weight] = copy
        return copy


@contextmanager
def setting(owner: Any, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


class _Products(TorchFunctionMode):
    """Hands over every product with a layer's weights, in either form that the library uses."""

    def __init__(
        self, linear: Callable[[Tensor, Tensor, Tensor | None, bool], Tensor], rounds_scores: bool
    ) -> None:
        self.linear, self.rounds_scores = linear, rounds_scores

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is functional.linear and len(args) == 3 and not args[1].requires_grad:
            return self.linear(args[0], args[1], args[2], False)
        if func is torch.addmm and not kwargs and args[0].ndim == 1 and not args[2].requires_grad:
            return self.linear(args[1], args[2], args[0], True)
        is_attention = func is functional.scaled_dot_product_attention
        if is_attention and self.rounds_scores and _suits_products(*args[:2]):
            func = _attention
        return func(*args, **(kwargs or {}))


def _suits_products(query: Tensor, key: Tensor) -> bool:
    """Without AMX, PyTorch's fused attention is no quicker in bfloat16 than in float32."""
    return (
        torch.is_autocast_enabled("cpu")
        and not processor_has("amx_bf16")
        and query.shape[:-1].numel() * key.shape[-2] <= MOST_SCORES
    )


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    """As `scaled_dot_product_attention`, by two products."""
    # What the keys share adds the same to all of a query's scores, and would only blunt them.
    key = key - key.detach().mean(dim=-2, keepdim=True)
    if enable_gqa:
        key, value = (x.repeat_interleave(query.shape[1] // x.shape[1], 1) for x in (key, value))
    scores = (query * (scale or query.shape[-1] ** -0.5)) @ key.mT
    if is_causal:
        attn_mask = torch.ones(scores.shape[-2:], dtype=torch.bool).tril()
    if attn_mask is not None:
        added = (
            torch.where(attn_mask, 0, -torch.inf) if attn_mask.dtype == torch.bool else attn_mask
        )
        scores += added.to(scores.dtype)
    return scores.softmax(dim=-1) @ value
