"""From probabilities to classes, optionally by a threshold that is set for recall."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import confusion_matrix

from mkdocs_attention.core.errors import AttentionError, listing, unknown
from mkdocs_attention.core.results.recall import threshold_for
from mkdocs_attention.models.base import Floats
from mkdocs_attention.training.dataset import Dataset, Example, Say
from mkdocs_attention.training.options import TrainingOptions


@dataclass(frozen=True)
class RecallGoal:
    positive: int
    recall: float

    def threshold(self, probabilities: Floats, examples: Sequence[Example]) -> float:
        is_positive = [example.label == self.positive for example in examples]
        return threshold_for(self.recall, probabilities[is_positive, self.positive])


def recall_goal(dataset: Dataset, options: TrainingOptions, say: Say) -> RecallGoal | None:
    if options.recall is None and options.positive is None:
        return None
    if options.recall is None or options.positive is None:
        raise AttentionError(
            "--recall and --positive go together: the share of rows to find, and their class, "
            f"one of {listing(dataset.labels)}."
        )
    folded = [label.casefold() for label in dataset.labels]
    if options.positive.casefold() not in folded:
        raise unknown("class", options.positive, dataset.labels)
    positive = folded.index(options.positive.casefold())
    positives = sum(example.label == positive for example in dataset.val)
    if not positives:
        raise AttentionError(f"The val split has no '{options.positive}' row to set --recall by.")
    if options.recall > positives / (positives + 1):
        say(
            f"The val split has {positives:,} of '{options.positive}', too few to promise a "
            f"recall of {options.recall}: expect about {positives / (positives + 1):.3g}."
        )
    return RecallGoal(positive, options.recall)


def held_out_confusion(
    dataset: Dataset, goal: RecallGoal | None, val: Floats, test: Floats
) -> list[list[int]]:
    """The test rows' matrix, with the truth in rows, under a threshold that val alone has set."""
    scores = test.astype(float)
    if goal:
        found = scores[:, goal.positive] >= goal.threshold(val, dataset.val)
        scores[:, goal.positive] = np.where(found, np.inf, -np.inf)
    truth = [example.label for example in dataset.test]
    matrix = confusion_matrix(truth, scores.argmax(1), labels=range(len(dataset.labels)))
    return [row.tolist() for row in matrix]
