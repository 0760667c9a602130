"""The LSTM behind the model interface."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.models.base import Floats, Model, Window
from mkdocs_attention.models.lstm.checkpoint import Checkpoint, read_checkpoint
from mkdocs_attention.models.lstm.network import pad
from mkdocs_attention.models.lstm.vocabulary import UNKNOWN
from mkdocs_attention.text.passage import Passage
from mkdocs_attention.text.words import find_words

BATCH_TOKENS = 8_192


class LSTMModel(Model):
    def __init__(self, checkpoint: Checkpoint) -> None:
        self.info = checkpoint.info
        self.network = checkpoint.network
        self.vocabulary = checkpoint.vocabulary
        self.max_words = checkpoint.max_words

    def windows(self, passage: Passage) -> Iterator[Window]:
        words = find_words(passage.text)
        while spans := list(islice(words, self.max_words)):
            ids = [self.vocabulary.id_of(passage.text[start:end]) for start, end in spans]
            yield Window(passage, spans, ids, ids.count(UNKNOWN))

    @torch.no_grad()
    def logits(self, windows: Sequence[Window]) -> Floats:
        rows = [self.network(ids, lengths).numpy() for ids, lengths in self._batches(windows)]
        return np.concatenate(rows) if rows else np.empty((0, len(self.info.labels)), np.float32)

    def attention(self, windows: Sequence[Window]) -> Iterator[Floats]:
        if not self.info.has_attention:
            raise AttentionError("This model was trained without attention.")
        for ids, lengths in self._batches(windows):
            with torch.no_grad():
                states = self.network.states(self.network.embedding(ids), lengths)
                weights = self.network.weights(states, lengths).numpy()
            for row, length in zip(weights, lengths.tolist(), strict=True):
                yield row[None, None, :length]

    def _batches(self, windows: Sequence[Window]) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
        longest = max([1, *(len(window.ids) for window in windows)])
        size = max(1, BATCH_TOKENS // longest)
        for start in range(0, len(windows), size):
            yield pad([window.ids for window in windows[start : start + size]])


def load_lstm(folder: Path) -> LSTMModel:
    return LSTMModel(read_checkpoint(folder))
