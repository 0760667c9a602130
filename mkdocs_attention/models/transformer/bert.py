"""The forward pass of the BERT family, over the weights that transformers loaded.

It exists for two things that the library's own pass cannot do. It skips work: rows of unequal
length share a batch without padding, and the last layer is computed only where the classifier
reads. And it can hold attention and normalisation constant, for LRP (Ali et al., 2022).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, scaled_dot_product_attention

from mkdocs_attention.models.device import has_native_bfloat16
from mkdocs_attention.models.neural import as_linear
from mkdocs_attention.models.products import Step, activated
from mkdocs_attention.models.transformer.arithmetic import Arithmetic
from mkdocs_attention.models.transformer.folder import BERT_FAMILY


@dataclass(frozen=True)
class Layer:
    query: nn.Linear
    key: nn.Linear
    value: nn.Linear
    merge: nn.Linear
    first_norm: nn.LayerNorm
    widen: nn.Linear
    activation: Step
    narrow: nn.Linear
    second_norm: nn.LayerNorm


_BERT_LAYER = attrgetter(
    *(f"attention.self.{name}" for name in ("query", "key", "value")),
    "attention.output.dense",
    "attention.output.LayerNorm",
    "intermediate.dense",
    "intermediate.intermediate_act_fn",
    "output.dense",
    "output.LayerNorm",
)
_DISTILBERT_LAYER = attrgetter(
    *(f"attention.{name}_lin" for name in ("q", "k", "v", "out")),
    "sa_layer_norm",
    "ffn.lin1",
    "ffn.activation",
    "ffn.lin2",
    "output_layer_norm",
)


def is_bert(config: Any) -> bool:
    return (
        config.model_type in BERT_FAMILY
        and not getattr(config, "is_decoder", False)
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
    )


def bert_precision(wanted: str, device: torch.device) -> str:
    if wanted != "auto":
        return wanted
    return "bfloat16" if has_native_bfloat16(device) else "float32"


class Bert:
    def __init__(self, network: Any, arithmetic: Arithmetic) -> None:
        base, kind = network.base_model, network.config.model_type
        self.heads: int = network.config.num_attention_heads
        self.embeddings = base.embeddings
        self.network, self.arithmetic = network, arithmetic
        if kind == "distilbert":
            self.layers = [Layer(*_DISTILBERT_LAYER(layer)) for layer in base.transformer.layer]
        else:
            self.layers = [Layer(*_BERT_LAYER(layer)) for layer in base.encoder.layer]

    @property
    def head(self) -> tuple[nn.Linear, Step, nn.Linear]:
        """A sequence classifier's."""
        network = self.network
        if network.config.model_type == "distilbert":
            return network.pre_classifier, torch.relu, network.classifier
        if network.config.model_type == "bert":
            return network.base_model.pooler.dense, torch.tanh, network.classifier
        return network.classifier.dense, torch.tanh, network.classifier.out_proj

    def place(self, words: Tensor, types: Tensor) -> Tensor:
        """Word embeddings [row, token, dimension] plus those of position and segment."""
        positions = self.embeddings.position_embeddings
        first = 0 if positions.padding_idx is None else positions.padding_idx + 1
        if hasattr(self.embeddings, "token_type_embeddings"):
            words = words + self.embeddings.token_type_embeddings(types)
        placed: Tensor = words + positions.weight[first : first + words.shape[1]]
        return placed

    def states(
        self,
        groups: Sequence[Tensor],
        precision: str = "float32",
        linear: bool = False,
        layers: int | None = None,
    ) -> list[Tensor]:
        """[row, token, dimension] for groups from `place`, each of one length.

        They are those after so many `layers`, by default all. `linear` is for LRP.
        """
        shapes = [(group.shape[0], group.shape[1]) for group in groups]
        packed = torch.cat([group.flatten(0, 1) for group in groups])
        hidden = _normalise(self.embeddings.LayerNorm, packed, linear)
        with self.arithmetic.of(precision, is_checked=False):
            for layer in self.layers[:layers]:
                hidden = _finish(layer, hidden, self._attend(layer, hidden, shapes, linear), linear)
        return _unpack(hidden.float(), shapes)

    def logits(
        self, groups: Sequence[Tensor], precision: str = "float32", linear: bool = False
    ) -> Tensor:
        """A sequence classifier's [row, class]."""
        last, rows = self.layers[-1], self.states(groups, precision, linear, layers=-1)
        firsts = torch.cat([group[:, 0] for group in rows])
        pool, activation, classify = self.head
        with self.arithmetic.of("float32"):
            attended = self._attend_from_first(last, firsts, rows, linear)
            read = _finish(last, firsts, attended, linear)
            logits: Tensor = classify(_activate(activation, pool, read, linear))
        return logits

    def _attend(
        self, layer: Layer, hidden: Tensor, shapes: Sequence[tuple[int, int]], linear: bool
    ) -> Tensor:
        matched = hidden.detach() if linear else hidden
        projections = layer.query(matched), layer.key(matched), layer.value(hidden)
        mixed = []
        for group in zip(*(_unpack(each, shapes) for each in projections), strict=True):
            by_head = [each.unflatten(-1, (self.heads, -1)).transpose(1, 2) for each in group]
            attended = scaled_dot_product_attention(by_head[0], by_head[1], by_head[2])
            mixed.append(attended.transpose(1, 2).flatten(2).flatten(0, 1))
        return torch.cat(mixed) if len(mixed) > 1 else mixed[0]

    def _attend_from_first(
        self, layer: Layer, firsts: Tensor, rows: Sequence[Tensor], linear: bool
    ) -> Tensor:
        """With a single query, no token's key or value is needed: the projections move outside.

        The keys' bias shifts every score alike, and the values' passes through their mean.
        """
        keys = layer.key.weight.unflatten(0, (self.heads, -1))
        values = layer.value.weight.unflatten(0, (self.heads, -1))
        queries = layer.query(firsts).unflatten(-1, (self.heads, -1)) / keys.shape[1] ** 0.5
        probes = torch.einsum("rhk,hkd->rhd", queries, keys).split([len(group) for group in rows])
        mixed = []
        for probe, group in zip(probes, rows, strict=True):
            weights = (probe @ group.transpose(1, 2)).softmax(-1)
            mixed.append((weights.detach() if linear else weights) @ group)
        return torch.einsum("rhd,hkd->rhk", torch.cat(mixed), values).flatten(1) + layer.value.bias


def _unpack(packed: Tensor, shapes: Sequence[tuple[int, int]]) -> list[Tensor]:
    groups = packed.split([rows * tokens for rows, tokens in shapes])
    return [group.unflatten(0, shape) for group, shape in zip(groups, shapes, strict=True)]


def _finish(layer: Layer, hidden: Tensor, attended: Tensor, linear: bool) -> Tensor:
    hidden = _normalise(layer.first_norm, hidden + layer.merge(attended), linear)
    widened = _activate(layer.activation, layer.widen, hidden, linear)
    return _normalise(layer.second_norm, hidden + layer.narrow(widened), linear)


def _activate(activation: Step, layer: nn.Linear, inputs: Tensor, linear: bool) -> Tensor:
    if linear:
        return as_linear(activation, layer(inputs))
    # The library wraps PyTorch's GELU in a module.
    is_gelu = type(activation).__name__ == "GELUActivation"
    return activated(gelu if is_gelu else activation, layer, inputs)


def _normalise(norm: nn.LayerNorm, inputs: Tensor, linear: bool) -> Tensor:
    if not linear:
        return norm.forward(inputs)
    centred = inputs - inputs.mean(-1, keepdim=True)
    spread = (centred.detach().square().mean(-1, keepdim=True) + norm.eps).sqrt()
    return centred / spread * norm.weight + norm.bias
