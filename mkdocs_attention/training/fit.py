"""Trains a network until the validation rows stop improving."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import islice
from math import inf

import numpy as np
import torch
from torch import Tensor

from mkdocs_attention.analyses.progress import progress
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.models.device import choose_device
from mkdocs_attention.models.lstm.network import Network, Shape
from mkdocs_attention.training.batches import Batches
from mkdocs_attention.training.dataset import Dataset, Say
from mkdocs_attention.training.embeddings import Embeddings
from mkdocs_attention.training.learner import Learner
from mkdocs_attention.training.options import TrainingOptions
from mkdocs_attention.training.votes import Votes

HIDDEN = 32
FEWEST_STEPS = 10
"""A tiny corpus is gone through several times in an epoch."""
PATIENCE = 4
LEAST_GAIN = 0.001


@contextmanager
def _one_thread() -> Iterator[None]:
    """An LSTM's steps are too small to share out. On a busy machine, threads that wait for each
    other at every step take ten times as long."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@_one_thread()
def fit(
    dataset: Dataset, embeddings: Embeddings, votes: Votes, options: TrainingOptions, say: Say
) -> Network:
    """The averaged weights of the best epoch, on the CPU, rounded as a checkpoint stores them."""
    device = choose_device(options.device)
    torch.manual_seed(options.seed)
    table = np.hstack([embeddings.table, votes.table])
    words, dimensions = table.shape
    network = Network(Shape(words, len(dataset.labels), dimensions, HIDDEN, options.attention))
    network.embedding.weight.data = torch.tensor(table)
    train, val = (
        Batches(rows, embeddings.vocabulary, device) for rows in (dataset.train, dataset.val)
    )
    second_labels = _second_labels(dataset, options.second_target, device)
    learner = Learner(network.to(device), embeddings.rate, votes, train.labels, second_labels)
    batches = train.shuffled(np.random.default_rng(options.seed))
    steps = max(len(train), FEWEST_STEPS)

    best, best_loss, best_epoch = None, inf, 0
    for epoch in range(1, options.epochs + 1):
        with progress(f"Epoch {epoch}", steps, "batch") as bar:
            for batch in islice(batches, steps):
                learner.step(batch)
                bar.update()
        loss = float(learner.label_loss(logits(learner.averaged, val), val.labels))
        say(f"Epoch {epoch}: validation loss {loss:.3f}")
        if loss < best_loss - LEAST_GAIN:
            best, best_loss, best_epoch = deepcopy(learner.averaged), loss, epoch
        if epoch - best_epoch >= PATIENCE:
            break
    if best is None:
        raise AttentionError(f"Training on '{device}' gave no finite loss. Try '--device cpu'.")
    say(f"Kept epoch {best_epoch}.")
    return best.cpu().half().float().eval()


@_one_thread()
@torch.no_grad()
def logits(network: Network, batches: Batches) -> Tensor:
    return torch.cat([network(batch.ids, batch.lengths) for batch in batches])


def _second_labels(dataset: Dataset, column: str | None, device: torch.device) -> Tensor | None:
    if column is None:
        return None
    cells = [example.document.columns[column].strip().casefold() for example in dataset.train]
    numbers = {cell: number for number, cell in enumerate(sorted(set(cells)))}
    return torch.tensor([numbers[cell] for cell in cells], device=device)
