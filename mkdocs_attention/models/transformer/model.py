"""A Hugging Face sequence classifier behind the model interface."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.models.base import Floats, Integers, Window
from mkdocs_attention.models.device import has_native_bfloat16
from mkdocs_attention.models.neural import NeuralModel
from mkdocs_attention.models.transformer.bert import Bert, is_bert
from mkdocs_attention.models.transformer.loading import length_limit, read_folder, silence
from mkdocs_attention.models.transformer.tokens import Tokens
from mkdocs_attention.results.model_info import ModelInfo
from mkdocs_attention.text.passage import Passage


class Transformer(NeuralModel):
    """Any family, through the library's own forward pass. Rows are never padded."""

    def __init__(self, network: Any, tokenizer: Any, multi_label: bool | None, device: str) -> None:
        super().__init__(device)
        config = network.config
        self.network = network.to(self.device)
        self.info = _describe(config, multi_label)
        self.tokens = Tokens(tokenizer, length_limit(network, tokenizer))
        self.takes_types = "token_type_ids" in tokenizer.model_input_names
        stand_ins = tokenizer.pad_token_id, config.pad_token_id, tokenizer.eos_token_id, 0
        self.known_ids = range(network.get_input_embeddings().weight.shape[0])
        self.padding: int = next(id_ for id_ in stand_ins if id_ in self.known_ids)
        self.reads_last = hasattr(network, "score") or config.model_type == "xlnet"
        if config.pad_token_id is None:
            # Decoders refuse a batch without one, though nothing here is padded.
            config.pad_token_id = self.padding

    def windows(self, passage: Passage) -> Iterator[Window]:
        return self.tokens.windows(passage)

    def encode(self, window: Window) -> Integers:
        """[token, id then type]."""
        if max(window.ids) not in self.known_ids:
            raise AttentionError(
                "The text has a token that was added to the tokenizer but not to the model. "
                "Call resize_token_embeddings() before training."
            )
        types = window.segments if self.takes_types and window.segments else [0] * len(window.ids)
        return np.array([window.ids, types], dtype=np.int64).T

    def classify(self, rows: Sequence[Integers], precision: str) -> Tensor:
        logits = [self._call(types, input_ids=ids).logits for ids, types in self._groups(rows)]
        return _two_classes(torch.cat(logits))

    def attention(self, windows: Sequence[Window]) -> Iterator[Floats]:
        for window in windows:
            weights, readout = self.self_attention(window)
            yield readout @ weights

    def self_attention(self, window: Window) -> tuple[Floats, Floats]:
        count, output = len(window.ids), self.run(window, output_attentions=True)
        layers = getattr(output, "attentions", None) or ()
        expected = getattr(self.network.config, "num_hidden_layers", len(layers))
        if len(layers) != expected or {layer.shape[2:] for layer in layers} != {(count, count)}:
            raise self._refusal("attention weights from each token to each")
        return torch.cat(list(layers)).cpu().numpy(), self.readout(window)

    def run(self, window: Window, **outputs: bool) -> Any:
        """The library's own pass over one window."""
        ids, types = self._groups([self.encode(window)])[0]
        return self._call(types, input_ids=ids, **outputs)

    def readout(self, window: Window) -> Floats:
        """How much the classifier reads of each token's last state."""
        readout = np.zeros(len(window.ids), dtype=np.float32)
        if getattr(self.network.config, "classifier_pooling", None) == "mean":
            readout[:] = 1 / len(readout)
        else:
            readout[-1 if self.reads_last else 0] = 1
        return readout

    def embed(self, window: Window) -> tuple[Tensor, Tensor]:
        if self.network.config.is_encoder_decoder:
            raise self._refusal("gradients")
        ids = torch.tensor([*window.ids, self.padding], device=self.device)
        embeddings = self.network.get_input_embeddings()(ids)
        return embeddings[:-1], embeddings[-1]

    def from_embeddings(self, window: Window, embeddings: Tensor, precision: str) -> Tensor:
        types = self._types(window).expand(len(embeddings), -1)
        return _two_classes(self._call(types, inputs_embeds=embeddings).logits)

    def linearised(self, window: Window) -> tuple[Tensor, Tensor]:
        raise AttentionError(
            "'lrp' has rules for the LSTM, BERT, DistilBERT, RoBERTa and XLM-R, and none for "
            f"this '{self.network.config.model_type}' model. Use 'integrated-gradients'.",
            key="method",
        )

    def _groups(self, rows: Sequence[Integers]) -> list[tuple[Tensor, Tensor]]:
        """Ids and types [row, token] for each run of rows of one length."""
        # GPT-2 has no special tokens, so removing every word would leave it nothing to read.
        filled = (row if len(row) else np.array([[self.padding, 0]]) for row in rows)
        groups = (torch.from_numpy(np.stack(list(run))) for _, run in groupby(filled, key=len))
        return [(group[..., 0].to(self.device), group[..., 1].to(self.device)) for group in groups]

    def _types(self, window: Window) -> Tensor:
        return self._groups([self.encode(window)])[0][1]

    def _call(self, types: Tensor, **inputs: object) -> Any:
        if self.takes_types:
            inputs["token_type_ids"] = types
        try:
            with silence():
                return self.network(attention_mask=torch.ones_like(types), **inputs)
        except (TypeError, ValueError) as error:
            # Some families accept embeddings in place of ids only in name.
            if "inputs_embeds" not in inputs:
                raise
            raise self._refusal("gradients") from error

    def _refusal(self, what: str) -> AttentionError:
        return AttentionError(
            f"This '{self.network.config.model_type}' model gives no {what}. "
            "Use 'occlusion', 'lime' or 'shap'.",
            key="method",
        )


class BertTransformer(Transformer):
    """The BERT family, through our own forward pass."""

    def __init__(self, network: Any, tokenizer: Any, multi_label: bool | None, device: str) -> None:
        super().__init__(network, tokenizer, multi_label, device)
        self.bert = Bert(network)

    def precision(self, wanted: str) -> str:
        if wanted != "auto":
            return wanted
        return "bfloat16" if has_native_bfloat16(self.device) else "float32"

    def classify(self, rows: Sequence[Integers], precision: str) -> Tensor:
        embed = self.network.get_input_embeddings()
        groups = [self.bert.place(embed(ids), types) for ids, types in self._groups(rows)]
        return _two_classes(self.bert.logits(groups, precision))

    def from_embeddings(self, window: Window, embeddings: Tensor, precision: str) -> Tensor:
        placed = self.bert.place(embeddings, self._types(window))
        return _two_classes(self.bert.logits([placed], precision))

    def linearised(self, window: Window) -> tuple[Tensor, Tensor]:
        inputs = self.bert.place(self.embed(window)[0][None], self._types(window))[0]
        inputs.requires_grad_()
        return inputs, _two_classes(self.bert.logits([inputs[None]], linear=True))


def _two_classes(logits: Tensor) -> Tensor:
    """A softmax over [0, z] is the sigmoid of a one-logit head."""
    return torch.cat([torch.zeros_like(logits), logits], dim=1) if logits.shape[1] == 1 else logits


def _describe(config: Any, multi_label: bool | None) -> ModelInfo:
    labels = tuple(str(name) for _, name in sorted(config.id2label.items()))
    if len(labels) == 1:
        multi_label = False
        labels = ("LABEL_0", "LABEL_1") if labels[0] == "LABEL_0" else (f"not {labels[0]}", *labels)
    if multi_label is None:
        multi_label = config.problem_type == "multi_label_classification"
    return ModelInfo(labels, multi_label, has_attention=not config.is_encoder_decoder)


def load_transformer(folder: Path, multi_label: bool | None, device: str = "auto") -> Transformer:
    network, tokenizer = read_folder(folder)
    kind = BertTransformer if is_bert(network.config) else Transformer
    return kind(network, tokenizer, multi_label, device)
