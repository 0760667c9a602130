"""A network whose outputs come from every token's last state, and not from one token's."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from mkdocs_attention.models.base import Integers, Window
from mkdocs_attention.models.capabilities import HasGradients, HasRelevance, refusal
from mkdocs_attention.models.neural import NeuralModel
from mkdocs_attention.models.transformer.backbone import Backbone
from mkdocs_attention.models.transformer.bert import Bert, bert_precision, is_bert
from mkdocs_attention.models.transformer.folder import T5_FAMILY
from mkdocs_attention.models.transformer.lens import is_looking
from mkdocs_attention.models.transformer.passes import embedded_as


class TokenModel(Backbone, NeuralModel, HasGradients, HasRelevance):
    """A row is [token, column]: an id, a type, and whatever a subclass adds."""

    def __init__(self, network: Any, tokenizer: Any, device: str) -> None:
        super().__init__(network, tokenizer, device)
        self.bert = Bert(network, self._arithmetic) if is_bert(network.config) else None
        if network.config.model_type in T5_FAMILY:
            # Its encoder has a copy of the table, whose look-ups a hook on this one would miss.
            network.set_input_embeddings(network.get_input_embeddings())
        if self.bert is None:
            self.lacks = (*self.lacks, HasRelevance)

    @abstractmethod
    def from_states(self, states: Tensor) -> Tensor:
        """The network's own last step, which our pass through a BERT leaves out."""

    @abstractmethod
    def from_output(self, output: Any) -> Tensor:
        """The same numbers, from what the library's pass returns."""

    @abstractmethod
    def from_embeddings(
        self, window: Window, embeddings: Tensor, precision: str, linear: bool = False
    ) -> Tensor:
        """If `linear`, they come with those of position and segment, as LRP takes them."""

    def precision(self, wanted: str) -> str:
        return bert_precision(wanted, self.device) if self.bert else "float32"

    def linearised(self, window: Window) -> tuple[Tensor, Tensor]:
        inputs = self.placed(self.encode(window), self.embed(window)[0][None])[0].requires_grad_()
        return inputs, self.from_embeddings(window, inputs[None], "float32", linear=True)

    def placed(self, row: Integers, embeddings: Tensor) -> Tensor:
        assert self.bert
        return self.bert.place(embeddings, self._groups([row])[0][1])

    def by_token(self, rows: Sequence[Integers], precision: str) -> list[Tensor]:
        """[token, output] for each row."""
        groups = self._groups([row[:, :2] for row in rows])
        if self.bert and not is_looking():
            embed = self.network.get_input_embeddings()
            placed = [self.bert.place(embed(ids), types) for ids, types in groups]
            found = list(map(self.from_states, self.bert.states(placed, precision)))
        else:
            with self._arithmetic.of("float32"):
                found = [self.from_output(self._forward(*group)) for group in groups]
        return [row for group in found for row in group]

    def by_token_from(
        self, row: Integers, embeddings: Tensor, precision: str, linear: bool
    ) -> Tensor:
        """[variant, token, output] for variants [variant, token, dimension] of one row."""
        if self.bert:
            placed = embeddings if linear else self.placed(row, embeddings)
            return self.from_states(self.bert.states([placed], precision, linear)[0])
        ids, types = self._groups([row] * len(embeddings))[0]
        with embedded_as(self.network.get_input_embeddings(), ids, embeddings) as replaced:
            output = self._forward(ids, types)
        if not replaced:
            raise refusal(self, HasGradients)
        return self.from_output(output)

    @torch.no_grad()
    def each_by_token(self, rows: Sequence[Integers], precision: str) -> list[Tensor]:
        """As `by_token`, for any number of rows in any order."""
        return self.longest_first(rows, lambda batch: self.by_token(batch, precision))
