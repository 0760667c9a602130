"""Word embeddings, a bidirectional LSTM, attention by a context vector, and a linear layer."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from mkdocs_attention.models.lstm.vocabulary import PADDING
from mkdocs_attention.models.products import activated


@dataclass(frozen=True)
class Shape:
    words: int
    """Rows of the embedding table."""
    classes: int
    embedding: int
    hidden: int
    """The size of the state in each direction."""
    attention: bool
    """Without attention, the last state of each direction is classified."""


class Network(nn.Module):
    """Rows are padded on the right, and padding never changes a result. `lengths` may hold 0."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        width = 2 * shape.hidden
        self.embedding = nn.Embedding(shape.words, shape.embedding, padding_idx=PADDING)
        # One bidirectional module would need packed sequences, which miss the CPU's fast kernel.
        self.rightward = nn.LSTM(shape.embedding, shape.hidden, batch_first=True)
        self.leftward = nn.LSTM(shape.embedding, shape.hidden, batch_first=True)
        if shape.attention:
            self.projection = nn.Linear(width, width)
            self.context = nn.Linear(width, 1, bias=False)
        self.output = nn.Linear(width, shape.classes)

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Logits [row, class] from ids [row, token]."""
        return self.from_embeddings(self.embedding(ids), lengths)

    def from_embeddings(self, embeddings: Tensor, lengths: Tensor) -> Tensor:
        """Logits [row, class] from embeddings [row, token, dimension]."""
        logits: Tensor = self.output(self.pool(self.states(embeddings, lengths), lengths))
        return logits

    def states(self, embeddings: Tensor, lengths: Tensor) -> Tensor:
        """[row, token, rightward then leftward state]. States at padding mean nothing."""
        rightward, _ = self.rightward(embeddings)
        leftward, _ = self.leftward(mirror(embeddings, lengths))
        return torch.cat([rightward, mirror(leftward, lengths)], dim=-1)

    def weights(self, states: Tensor, lengths: Tensor) -> Tensor:
        """[row, token]: softmax(tanh(Wh + b) · c) over a row's words, and 0 at padding."""
        scores: Tensor = self.context(activated(torch.tanh, self.projection, states)).squeeze(-1)
        is_padding = _positions(states) >= lengths[:, None]
        shares = scores.masked_fill(is_padding, torch.finfo(scores.dtype).min).softmax(-1)
        return shares.masked_fill(is_padding, 0)

    def attend(self, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Logits [row, class] and `weights`, for a network with attention."""
        weights = self.weights(states, lengths)
        return self.output((weights[:, None] @ states).squeeze(1)), weights

    def pool(self, states: Tensor, lengths: Tensor) -> Tensor:
        """[row, state]: what the linear layer classifies; zero for a row without words."""
        if self.shape.attention:
            return (self.weights(states, lengths)[:, None] @ states).squeeze(1)
        rightward, leftward = states.chunk(2, dim=-1)
        last = rightward[torch.arange(len(states)), (lengths - 1).clamp(min=0)]
        return torch.cat([last, leftward[:, 0]], dim=-1).masked_fill(lengths[:, None] == 0, 0)


def mirror(rows: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each row's words, leaving its padding on the right. It is its own inverse."""
    count, tokens = rows.shape[:2]
    positions = _positions(rows)
    opposite = lengths[:, None] - 1 - positions
    offsets = torch.arange(count, device=rows.device)[:, None] * tokens
    order = torch.where(opposite >= 0, opposite, positions) + offsets
    return rows.flatten(0, 1).index_select(0, order.flatten()).view_as(rows)


def pad(rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Ids [row, token], at least one token wide, and lengths [row]."""
    lengths = [len(row) for row in rows]
    ids = np.full((len(rows), max([1, *lengths])), PADDING, dtype=np.int64)
    for padded, row in zip(ids, rows, strict=True):
        padded[: len(row)] = row
    return torch.from_numpy(ids), torch.tensor(lengths, dtype=torch.int64)


def _positions(rows: Tensor) -> Tensor:
    return torch.arange(rows.shape[1], device=rows.device)
