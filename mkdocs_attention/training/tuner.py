"""Trains an encoder's layers and its new head, and keeps the epoch that ranks val best."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from math import ceil
from typing import Any

import numpy as np
import torch
from sklearn.metrics import average_precision_score
from torch import nn
from torch.nn import functional

from mkdocs_attention.analyses.progress import JobBar
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.iterators import batched
from mkdocs_attention.models.base import Floats, Window
from mkdocs_attention.models.device import has_native_bfloat16
from mkdocs_attention.models.transformer.model import BertTransformer, Transformer
from mkdocs_attention.training.dataset import Say

Row = tuple[Window, int]
"""What is read of a document, and its class."""

BATCH = 16
RATE, AT_WIDTH = 2e-4, 384
"""The last layer's. A wider network takes smaller steps: 5e-5 in BERT."""
FIRST_LAYER_SHARE = 0.44
"""Of that rate. Early layers know the language, and have the least to learn of the task."""
HEAD_FACTOR = 10
WARM_UP = 0.1
TOKEN_DROPOUT = 0.1
BALANCE = 0.5
"""Classes weigh by inverse frequency to this power."""
FEWEST_STEPS = 250
FEWEST_EPOCHS, MOST_EPOCHS = 2, 20
_LAYER = re.compile(r"\.(\d+)\.")


def usual_epochs(rows: int) -> int:
    """A small corpus is gone through more often, or the head would hardly start to learn."""
    return min(max(ceil(FEWEST_STEPS / ceil(rows / BATCH)), FEWEST_EPOCHS), MOST_EPOCHS)


def tune(
    model: Transformer, train: Sequence[Row], val: Sequence[Row], epochs: int, seed: int, say: Say
) -> Floats:
    """The probabilities on val, under the weights that the model is left with."""
    tuner = _Tuner(model, train, epochs, seed)
    best: tuple[float, int, Floats, Any] | None = None
    for epoch in range(1, epochs + 1):
        with JobBar(f"Epoch {epoch} of {epochs}", len(train)) as bar:
            for rows in tuner.epoch():
                bar.update(rows)
        found = probabilities(model, val)
        score = _mean_average_precision(found, [label for _, label in val])
        say(f"Epoch {epoch}: validation average precision {score:.3f}, as a mean over the classes")
        if best is None or score >= best[0]:
            best = score, epoch, found, deepcopy(model.network.state_dict())
    assert best is not None
    _, epoch, found, weights = best
    model.network.load_state_dict(weights)
    say(f"Kept epoch {epoch}.")
    return found


def probabilities(model: Transformer, rows: Sequence[Row]) -> Floats:
    """In float32, as a block finds them."""
    windows = [window for window, _ in rows]
    logits = np.vstack(list(model.computing(map(model.logits, batched(windows, 8 * BATCH)))))
    return np.asarray(model.head.probabilities(logits.astype(float), np))


def _mean_average_precision(found: Floats, labels: Sequence[int]) -> float:
    truth = np.array(labels)
    return float(np.mean([average_precision_score(truth == n, found[:, n]) for n in set(labels)]))


class _Tuner:
    def __init__(self, model: Transformer, rows: Sequence[Row], epochs: int, seed: int) -> None:
        self._model, self._rows = model, rows
        self._random = np.random.default_rng(seed)
        counts = torch.tensor([label for _, label in rows]).bincount()
        weights = counts**-BALANCE
        self._class_weights = (weights * len(rows) / (weights * counts).sum()).to(model.device)
        self._is_half = has_native_bfloat16(model.device)
        groups = _parameter_groups(model.network)
        self._optimizer = torch.optim.AdamW(groups, fused=model.device.type != "mps")
        steps = epochs * ceil(len(rows) / BATCH)
        rising = max(WARM_UP * steps, 1)
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimizer,
            lambda step: min((step + 1) / rising, (steps - step) / ((1 - WARM_UP) * steps)),
        )

    def epoch(self) -> Iterator[int]:
        """Yields how many rows each step learned from."""
        # Drawn whatever their length, which may go with the class, as a lack of abstract does.
        for places in batched(self._random.permutation(len(self._rows)).tolist(), BATCH):
            self._step([self._rows[at] for at in places])
            yield len(places)

    def _step(self, batch: Sequence[Row]) -> None:
        """In as many passes as the device likes, over rows that are sorted and never padded."""
        model, thinned = self._model, [(self._thinned(window), label) for window, label in batch]
        rows, labels = zip(*sorted(thinned, key=lambda row: -len(row[0])), strict=True)
        truth = torch.tensor(labels, device=model.device)
        # The BERT family's pass chooses for itself what to keep in float32.
        is_cast = self._is_half and not isinstance(model, BertTransformer)

        def learn(part: slice) -> None:
            with torch.autocast(model.device.type, torch.bfloat16, enabled=is_cast):
                logits = model.classify(rows[part], model.precision("auto"))
            weights = self._class_weights
            loss = functional.cross_entropy(logits.float(), truth[part], weights, reduction="sum")
            torch.autograd.backward(loss / BATCH)

        model.in_batches(list(map(len, rows)), learn)
        if not nn.utils.clip_grad_norm_(model.network.parameters(), 1.0).isfinite():
            raise AttentionError(
                f"Training on '{model.device}' diverged. Try another --base or --device."
            )
        self._optimizer.step()
        self._schedule.step()
        self._optimizer.zero_grad()

    def _thinned(self, window: Window) -> Any:
        """Leaving tokens out keeps it from leaning on a few, as dropout would, but in less time."""
        is_special = np.array([span is None for span in window.spans])
        is_kept = self._random.random(len(is_special)) >= TOKEN_DROPOUT
        return self._model.encode(window)[is_kept | is_special]


def _parameter_groups(network: Any) -> list[dict[str, Any]]:
    """Words' embeddings stay, so that those which the corpus lacks still fit with the rest."""
    network.requires_grad_(True).get_input_embeddings().requires_grad_(False)
    top = RATE * min(AT_WIDTH / network.config.hidden_size, 1) ** 2
    last = max(network.config.num_hidden_layers - 1, 1)
    pretrained = set(network.base_model.parameters())

    def rate(name: str, weights: nn.Parameter) -> float:
        if weights not in pretrained:
            return top * HEAD_FACTOR
        layer = _LAYER.search(name)
        depth = 0 if "embeddings" in name else min(int(layer[1]) / last, 1) if layer else 1
        return float(top * FIRST_LAYER_SHARE ** (1 - depth))

    return [
        {"params": [weights], "lr": rate(name, weights), "weight_decay": 0.01 * (weights.ndim > 1)}
        for name, weights in network.named_parameters()
        if weights.requires_grad
    ]
