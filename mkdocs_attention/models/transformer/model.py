"""A Hugging Face sequence classifier behind the model interface."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.heads import Head, Softmax, choose_head
from mkdocs_attention.core.tasks import RANKING, REGRESSION
from mkdocs_attention.models.base import Floats, Integers, Window
from mkdocs_attention.models.capabilities import (
    HasGradients,
    HasRelevance,
    refusal,
)
from mkdocs_attention.models.neural import NeuralModel
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.transformer.backbone import Backbone
from mkdocs_attention.models.transformer.bert import Bert, bert_precision, is_bert
from mkdocs_attention.models.transformer.folder import scoring_task
from mkdocs_attention.models.transformer.lens import is_looking
from mkdocs_attention.models.transformer.loading import Pretrained
from mkdocs_attention.models.transformer.passes import embedded_as
from mkdocs_attention.models.transformer.readout import Readout

NO_TOKEN = -1


class Transformer(Backbone, NeuralModel, HasGradients):
    """Rows are never padded."""

    def __init__(self, network: Any, tokenizer: Any, head: Head, device: str) -> None:
        for config in (network.config.get_text_config(), network.config):
            if getattr(config, "pad_token_id", None) is None:
                # A decoder refuses a batch without one, and reads the last token that is not it.
                config.pad_token_id = NO_TOKEN
        super().__init__(network, tokenizer, device)
        self.head, self.info = head, head.info(self.info.has_attention)
        self._readout = Readout(self.network, self._forward.over, self.marks)

    def classify(self, rows: Sequence[Integers], precision: str) -> Tensor:
        with self._arithmetic.of("float32"):
            logits = [self._forward(ids, types).logits for ids, types in self._groups(rows)]
        return self.head.logits(torch.cat(logits), torch)

    def readout(self, window: Window) -> Floats:
        ids = self.encode(window)[:, 0].tolist()
        if (shares := self._readout.of(ids)) is None:
            raise self._refusal("sign of which tokens its head reads")
        return shares

    def from_embeddings(self, window: Window, embeddings: Tensor, precision: str) -> Tensor:
        ids, types = self._groups([self.encode(window)] * len(embeddings))[0]
        with embedded_as(self.network.get_input_embeddings(), ids, embeddings) as replaced:
            logits: Tensor = self._forward(ids, types).logits
        if not replaced:
            raise refusal(self, HasGradients)
        return self.head.logits(logits, torch)


class BertTransformer(Transformer, HasRelevance):
    """The BERT family, through our own forward pass."""

    def __init__(self, network: Any, tokenizer: Any, head: Head, device: str) -> None:
        super().__init__(network, tokenizer, head, device)
        self.bert = Bert(network, self._arithmetic)

    def precision(self, wanted: str) -> str:
        return bert_precision(wanted, self.device)

    def classify(self, rows: Sequence[Integers], precision: str) -> Tensor:
        if is_looking():
            return super().classify(rows, precision)
        embed = self.network.get_input_embeddings()
        groups = [self.bert.place(embed(ids), types) for ids, types in self._groups(rows)]
        return self.head.logits(self.bert.logits(groups, precision), torch)

    def readout(self, window: Window) -> Floats:
        """Our own pass reads the first token."""
        return np.eye(1, len(window.ids), dtype=np.float32).ravel()

    def from_embeddings(self, window: Window, embeddings: Tensor, precision: str) -> Tensor:
        placed = self.bert.place(embeddings, self._types(window))
        return self.head.logits(self.bert.logits([placed], precision), torch)

    def linearised(self, window: Window) -> tuple[Tensor, Tensor]:
        inputs = self.placed(window).requires_grad_()
        return inputs, self.head.logits(self.bert.logits([inputs[None]], linear=True), torch)

    def placed(self, window: Window) -> Tensor:
        return self.bert.place(self.embed(window)[0][None], self._types(window))[0]

    def _types(self, window: Window) -> Tensor:
        return self._groups([self.encode(window)])[0][1]


def output_names(config: Any) -> tuple[str, ...]:
    return tuple(str(name) for _, name in sorted(config.id2label.items()))


def load(pretrained: Pretrained, options: ModelOptions) -> Transformer:
    config = pretrained.network.config
    outputs = output_names(config)
    task = options.task or scoring_task(len(outputs), outputs[0], config.problem_type)
    if task == RANKING and len(outputs) > 1:
        message = f"A reranker has one output, and this model has {len(outputs)}."
        raise SafeError(message, key="task")
    independent = config.problem_type == "multi_label_classification"
    # A regression's head only hands its outputs on.
    head = (
        Softmax(outputs)
        if task == REGRESSION
        else choose_head(outputs, options.multi_label, independent)
    )
    kind = BertTransformer if is_bert(config) else Transformer
    model = kind(pretrained.network, pretrained.tokenizer, head, options.device)
    model.info = replace(model.info, task=task)
    return model
