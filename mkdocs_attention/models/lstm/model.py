"""The LSTM behind the model interface."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor

from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.words import Span, find_words
from mkdocs_attention.models.base import Floats, Integers, Window, WordWindow
from mkdocs_attention.models.capabilities import (
    Attends,
    HasGradients,
    HasNeurons,
    HasRelevance,
    HasStates,
    Pools,
)
from mkdocs_attention.models.lstm.checkpoint import Checkpoint, read_checkpoint
from mkdocs_attention.models.lstm.network import pad
from mkdocs_attention.models.lstm.relevance import linearised_logits
from mkdocs_attention.models.lstm.vocabulary import PADDING, UNKNOWN
from mkdocs_attention.models.neural import NeuralModel


class LSTMModel(NeuralModel, Attends, HasGradients, HasRelevance, HasStates, HasNeurons, Pools):
    least_tokens = 320

    def __init__(self, checkpoint: Checkpoint, device: str = "cpu") -> None:
        super().__init__(device)
        # The network is narrow, so more tokens fit in memory and in the cache.
        self.batch_tokens *= 4
        self.info = checkpoint.info
        self.network = checkpoint.network.to(self.device).requires_grad_(False)
        if self.device.type == "cuda":
            # cuDNN has gradients of an LSTM only in training mode. The network has no dropout.
            self.network.train()
        self.vocabulary = checkpoint.vocabulary
        self.max_words = checkpoint.max_words
        # A batch's attention is asked for just after its predictions, and one pass gives both.
        self._recent_pass = lru_cache(1)(self._pass)
        if not self.info.has_attention:
            self.called, self.lacks = "an LSTM that was trained without attention", [Attends]

    def windows(self, passage: Passage) -> Iterator[Window]:
        text, size, id_of = passage.text, self.max_words, self.vocabulary.id_of
        words, ahead = find_words(text), list[Span]()
        while found := [*ahead, *islice(words, size + 1 - len(ahead))]:
            spans, ahead = tuple(found[:size]), found[size:]
            ids = tuple([id_of(text[start:end]) for start, end in spans])
            yield WordWindow(passage, spans, ids, ids.count(UNKNOWN), goes_on=bool(ahead))

    def logits(self, windows: Sequence[Window]) -> Floats:
        if not (windows and self.info.has_attention):
            return super().logits(windows)
        return np.array([logits for logits, _ in self._read(windows)], dtype=float)

    def classify(self, rows: Sequence[Integers], precision: str) -> Tensor:
        logits: Tensor = self.network(*self._pad(rows))
        return logits

    def attention(self, windows: Sequence[Window]) -> Iterator[Floats]:
        return (weights[None, None].copy() for _, weights in self._read(windows))

    def embed(self, window: Window) -> tuple[Tensor, Tensor]:
        table = self.network.embedding.weight
        return table[list(window.ids)], table[PADDING]

    def from_embeddings(self, window: Window, embeddings: Tensor, precision: str) -> Tensor:
        lengths = torch.full((len(embeddings),), len(window.ids), device=self.device)
        return self.network.from_embeddings(embeddings, lengths)

    def linearised(self, window: Window) -> tuple[Tensor, Tensor]:
        embeddings = self.embed(window)[0].requires_grad_()
        return embeddings, linearised_logits(self.network, embeddings)

    def state_size(self) -> int:
        return 2 * self.network.shape.hidden

    def hidden_states(self, window: Window) -> list[Floats]:
        return list(self._states([self.encode(window)])[0].cpu().numpy())

    def neurons(self, window: Window) -> list[Floats]:
        """A unit swings both ways, so it counts as two neurons."""
        return [np.hstack([states, -states]).clip(min=0) for states in self.hidden_states(window)]

    def pooled(self, window: Window) -> Floats:
        return self.network.pool(*self._states([self.encode(window)]))[0].cpu().numpy()

    def _read(self, windows: Sequence[Window]) -> list[tuple[Floats, Floats]]:
        """Each one's logits, and its attention [token]."""
        return self._recent_pass(tuple(tuple(window.ids) for window in windows))

    def _pass(self, rows: Sequence[Sequence[int]]) -> list[tuple[Floats, Floats]]:
        def attend(batch: Sequence[Integers]) -> Iterator[tuple[Floats, Floats]]:
            logits, weights = (
                own.cpu().numpy() for own in self.network.attend(*self._states(batch))
            )
            return ((logits[at], weights[at, : len(row)]) for at, row in enumerate(batch))

        return self.longest_first([np.array(row, dtype=np.int64) for row in rows], attend)

    def _states(self, rows: Sequence[Integers]) -> tuple[Tensor, Tensor]:
        ids, lengths = self._pad(rows)
        return self.network.states(self.network.embedding(ids), lengths), lengths

    def _pad(self, rows: Sequence[Integers]) -> tuple[Tensor, Tensor]:
        ids, lengths = pad(cast(Sequence[Sequence[int]], rows))
        return ids.to(self.device), lengths.to(self.device)


def load_lstm(folder: Path, device: str = "auto") -> LSTMModel:
    return LSTMModel(read_checkpoint(folder), device)
