"""One step of learning, with the regularisation that small corpora need."""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional

from mkdocs_attention.models.lstm.network import Network
from mkdocs_attention.models.lstm.vocabulary import UNKNOWN
from mkdocs_attention.training.batches import Batch
from mkdocs_attention.training.votes import Votes

RATE = 0.012
DROPOUT = 0.3
WORD_DROPOUT = 0.1
NUDGE = 0.18
"""The size of the adversarial change to a word's embedding (Miyato, Dai and Goodfellow, 2017)."""
BALANCE = 0.5
"""Classes weigh by inverse frequency to this power: 0 ignores imbalance, and 1 evens it out."""
IMITATION = 0.1
"""The weight of the squared distance from the linear models' logits, beside the labels' loss."""
AVERAGED_STEPS = 400


class Learner:
    """Trains `network`, and keeps a running average of its weights in `averaged`.

    The last dimensions of the embeddings are the words' votes, which are not trained.
    """

    def __init__(
        self,
        network: Network,
        embedding_rate: float,
        votes: Votes,
        labels: Tensor,
        second_labels: Tensor | None,
    ) -> None:
        self.network = network
        self.averaged = deepcopy(network).requires_grad_(False)
        self._labels, self._second_labels = labels, second_labels
        self._class_weights = (len(labels) / labels.bincount()) ** BALANCE
        self._votes, self._folds, linear = (
            torch.from_numpy(own).to(labels.device)
            for own in (votes.tables, votes.folds, votes.logits)
        )
        linear = linear + self._class_weights.log()
        self._linear_logits = linear - linear.mean(1, keepdim=True)
        self._steps = 0
        self._layers = [p for p in network.parameters() if p is not network.embedding.weight]
        if second_labels is not None:
            classes = int(second_labels.max()) + 1
            self._second_output = nn.Linear(network.output.in_features, classes).to(labels.device)
            self._layers += self._second_output.parameters()
        self._optimizer = torch.optim.AdamW(
            [
                {"params": self._layers, "lr": RATE},
                {"params": [network.embedding.weight], "lr": embedding_rate, "weight_decay": 0},
            ],
            fused=labels.device.type != "mps",
        )

    def label_loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(logits, labels, weight=self._class_weights)

    def step(self, batch: Batch) -> None:
        """Learn from a batch as it is, and as moved in the direction that hurts most."""
        dropped = torch.rand(batch.ids.shape, device=batch.ids.device) < WORD_DROPOUT
        ids = batch.ids.masked_fill(dropped, UNKNOWN)
        votes = self._votes[self._folds[batch.rows, None], ids]
        embeddings = self.network.embedding(ids)[..., : -votes.shape[-1]]
        # The same dimensions go at every word, which is also far cheaper than a mask for each.
        kept = functional.dropout(torch.ones_like(embeddings[:, :1]), DROPOUT)
        plain = embeddings.detach().requires_grad_()
        self._optimizer.zero_grad()
        self._loss(plain * kept, votes, batch).backward()
        assert plain.grad is not None
        direction = functional.normalize(plain.grad.flatten(1)).view_as(plain)
        nudge = direction * NUDGE * batch.lengths.sqrt()[:, None, None]
        nudged_loss = self._loss((embeddings + nudge) * kept, votes, batch)
        torch.autograd.backward([nudged_loss, embeddings], [None, plain.grad])
        nn.utils.clip_grad_norm_(self._layers, 1.0)
        self._optimizer.step()
        self._update_average()

    def _loss(self, embeddings: Tensor, votes: Tensor, batch: Batch) -> Tensor:
        states = self.network.states(torch.cat([embeddings, votes], -1), batch.lengths)
        pooled = functional.dropout(self.network.pool(states, batch.lengths), DROPOUT)
        logits = self.network.output(pooled)
        loss = self.label_loss(logits, self._labels[batch.rows])
        loss = loss + IMITATION * functional.mse_loss(logits, self._linear_logits[batch.rows])
        if self._second_labels is None:
            return loss
        second = self._second_labels[batch.rows]
        return loss + functional.cross_entropy(self._second_output(pooled), second)

    @torch.no_grad()
    def _update_average(self) -> None:
        self._steps += 1
        # Early on, the average forgets faster, so that the random start does not linger in it.
        share = min(1, max(1 / AVERAGED_STEPS, 4 / self._steps))
        for mean, now in zip(self.averaged.parameters(), self.network.parameters(), strict=True):
            mean.lerp_(now, share)
