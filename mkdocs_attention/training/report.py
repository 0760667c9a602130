"""From any trainer's held-out probabilities to all that a checkpoint says of its results."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_attention.core.results.model_info import Baseline, Card, ModelInfo
from mkdocs_attention.models.base import Floats
from mkdocs_attention.training.baselines import run_baselines
from mkdocs_attention.training.card import CARD, comparison, write_card
from mkdocs_attention.training.dataset import Dataset
from mkdocs_attention.training.decisions import RecallGoal, held_out_confusion
from mkdocs_attention.training.options import TrainingOptions


@dataclass(frozen=True)
class Contender:
    """A trained model, by what it says of the held-out rows."""

    name: str
    val: Floats
    """Probabilities [row, class], in the order of the dataset's rows and labels."""
    test: Floats
    cut_short: int = 0
    """How many test rows it did not read to their end."""
    has_attention: bool = False
    facts: Sequence[str] = ()
    """Sentences for its card, on what it reads and how it was trained."""


@dataclass(frozen=True)
class Report:
    info: ModelInfo
    comparison: str
    """A table of the model and its baselines, on the test rows."""
    files: dict[str, bytes]
    """To be saved beside the model's own, by their paths in its folder."""


def make_report(
    model: Contender,
    dataset: Dataset,
    goal: RecallGoal | None,
    options: TrainingOptions,
    description: str,
) -> Report:
    """`description` is a line on the corpus."""
    card = Card(
        data=description,
        split="test",
        cut_short=model.cut_short,
        confusion=held_out_confusion(dataset, goal, model.val, model.test),
        baselines=[
            Baseline(name, held_out_confusion(dataset, goal, *probabilities))
            for name, *probabilities in run_baselines(dataset, options.seed)
        ],
    )
    info = ModelInfo(
        labels=tuple(dataset.labels),
        has_attention=model.has_attention,
        threshold=goal.threshold(model.val, dataset.val) if goal else None,
        positive=dataset.labels[goal.positive] if goal else None,
        splits={name: sorted(row.digest for row in rows) for name, rows in dataset.splits.items()},
        title_splits={
            name: sorted(
                {digest for row in rows for digest in {row.title_digest, *row.digests[1:]}} - {""}
            )
            for name, rows in dataset.splits.items()
        },
        reads_titles=any(row.title for row in dataset.splits["train"]),
        card=card,
    )
    text = write_card(model.name, info, model.facts, options)
    return Report(info, comparison(model.name, info), {CARD: text.encode(errors="replace")})
