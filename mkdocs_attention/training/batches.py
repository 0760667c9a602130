"""Examples as tensors, in batches that hold little padding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
import torch
from torch import Tensor

from mkdocs_attention.core.iterators import batched
from mkdocs_attention.models.lstm.network import pad
from mkdocs_attention.models.lstm.vocabulary import Vocabulary
from mkdocs_attention.training.dataset import Example

STEPS_PER_EPOCH = 50
SMALLEST, LARGEST = 16, 128
MOST_TOKENS = 32_768
OPENING, SHORTEST_CROP = 32, 128
"""A long row is learned from by its opening, which holds the title, and a random later stretch."""
SORTED_TOGETHER = 16
"""Rows are sorted by length within so many batches: enough to match, too few to fix the order."""


@dataclass(frozen=True)
class Batch:
    ids: Tensor
    lengths: Tensor
    rows: Tensor
    """The positions of its examples."""


class Batches:
    def __init__(
        self, examples: Sequence[Example], vocabulary: Vocabulary, device: torch.device
    ) -> None:
        self._ids = [[vocabulary.id_of(word) for word in example.words] for example in examples]
        self._device = device
        self.labels = torch.tensor([example.label for example in examples], device=device)
        size = min(max(len(examples) // STEPS_PER_EPOCH, SMALLEST), LARGEST)
        self._size = max(1, min(size, MOST_TOKENS // max(map(len, self._ids))))

    def __len__(self) -> int:
        return ceil(len(self._ids) / self._size)

    def __iter__(self) -> Iterator[Batch]:
        for rows in batched(range(len(self._ids)), self._size):
            yield self._batch(rows, [self._ids[row] for row in rows])

    def shuffled(self, random: np.random.Generator) -> Iterator[Batch]:
        """Without end, one pass over the examples after another, cropped afresh each time."""
        while True:
            order = random.permutation(len(self._ids)).tolist()
            batches = [
                rows
                for pool in batched(order, self._size * SORTED_TOGETHER)
                for rows in batched(sorted(pool, key=lambda row: len(self._ids[row])), self._size)
            ]
            random.shuffle(batches)
            for rows in batches:
                yield self._batch(rows, [_crop(self._ids[row], random) for row in rows])

    def _batch(self, rows: Sequence[int], ids: Sequence[Sequence[int]]) -> Batch:
        tensors = (*pad(ids), torch.tensor(rows))
        return Batch(*(tensor.to(self._device) for tensor in tensors))


def _crop(ids: list[int], random: np.random.Generator) -> list[int]:
    """About half, which is quicker, and keeps the network from resting on any one sentence."""
    stretch = max(SHORTEST_CROP, len(ids) // 2) - OPENING
    if len(ids) <= OPENING + stretch:
        return ids
    start = random.integers(OPENING, len(ids) - stretch + 1)
    return ids[:OPENING] + ids[start : start + stretch]
