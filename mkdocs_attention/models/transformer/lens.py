"""Runs a network as if one of its layers were the last.

The layers' outputs are kept from one pass. In each later pass they hand back one of those at no
cost, and the library's own code does the rest: the last norm, any projection, the head, a cap.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

import torch
from torch import nn

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.models.base import T
from mkdocs_attention.models.transformer.passes import hooked

_looking = ContextVar("looking", default=False)


def is_looking() -> bool:
    """Whether a model must now use the library's pass, in place of a quicker one of its own."""
    return _looking.get()


@torch.no_grad()
def through_layers(network: Any, run: Callable[[], T]) -> list[T]:
    """What `run` gives after each layer. It may make several passes, the same ones each time."""
    token = _looking.set(True)
    try:
        return list(_after_each(network, run))
    finally:
        _looking.reset(token)


def _after_each(network: Any, run: Callable[[], T]) -> Iterator[T]:
    has_encoder = network.config.is_encoder_decoder
    stack = network.get_decoder() if has_encoder else network.base_model
    encoders = [network.get_encoder()] if has_encoder else []
    depth = _depth(network.config if has_encoder else network.config.get_text_config())
    lists = (own for own in stack.modules() if isinstance(own, nn.ModuleList))
    owners = {member: own for own in lists for member in own if member is not None}
    with _kept(owners) as calls, _kept(encoders) as encodings:
        last = run()
    chosen = _layers([owners[member] for member, _ in calls], depth)
    if chosen is None:
        raise SafeError(
            f"Cannot find the layers of this '{network.config.model_type}' model.", key="model"
        )
    layers, encoded = list(dict.fromkeys(chosen)), [output for _, output in encodings]
    states = [output for member, output in calls if owners[member] is chosen]
    for layer in range(depth - 1):
        repeated = (state for state in states[layer::depth] for _ in range(depth))
        with _replaying(layers, repeated), _replaying(encoders, iter(encoded)):
            found = run()
        yield found
    yield last


def _depth(config: Any) -> int:
    names = ("num_decoder_layers", "decoder_layers", "num_hidden_layers")
    return next(filter(None, (getattr(config, name, 0) for name in names)), 0)


def _layers(called: Sequence[nn.ModuleList], depth: int) -> nn.ModuleList | None:
    """Of the lists that are called on once for each layer, the one that has the last word.

    ALBERT's has a single member, which is called again and again.
    """
    counts = Counter(called)
    return next((own for own in reversed(called) if depth and counts[own] % depth == 0), None)


@contextmanager
def _kept(modules: Iterable[nn.Module]) -> Iterator[list[tuple[nn.Module, Any]]]:
    calls: list[tuple[nn.Module, Any]] = []
    with hooked(modules, lambda module, _, output: calls.append((module, output))):
        yield calls


@contextmanager
def _replaying(modules: Sequence[nn.Module], outputs: Iterator[Any]) -> Iterator[None]:
    """Each call to any of them takes the next of the outputs."""
    with ExitStack() as stack:
        for own in map(vars, modules):
            before = {"forward": own["forward"]} if "forward" in own else {}
            stack.callback(own.update, before)
            stack.callback(own.pop, "forward")
            own["forward"] = lambda *_, **__: next(outputs)
        yield
