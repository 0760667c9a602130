"""From any trainer's held-out probabilities to all that a checkpoint says of its results."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from mkdocs_attention.core.results.model_info import Baseline, Card, Goal, ModelInfo, Ranked
from mkdocs_attention.core.results.ranking import USUAL_RECALL, Ranking
from mkdocs_attention.models.base import Floats
from mkdocs_attention.models.linear.checkpoint import linear_files
from mkdocs_attention.training.baselines import LINEAR, Counts, count_terms, run_baselines
from mkdocs_attention.training.card import BASELINE, CARD, comparison, write_card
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
    counts: Counts | None = None,
) -> Report:
    """`description` is a line on the corpus. A trainer that has the `counts` saves time."""
    linear, probabilities = run_baselines(dataset, counts or count_terms(dataset), options.seed)
    baselines = {name: Contender(name, *own) for name, own in probabilities.items()}
    infos = {name: _info(own, dataset, goal, description) for name, own in baselines.items()}
    info = _info(model, dataset, goal, description)
    beside = [Baseline(name, own.card.confusion, own.card.ranked) for name, own in infos.items()]
    info = replace(info, card=structs.replace(info.card, baselines=beside))
    facts = [f"It reads the whole text, and knows {len(linear.terms):,} words and pairs of words."]
    kept = linear_files(linear, infos[LINEAR])
    kept[CARD] = write_card(LINEAR, infos[LINEAR], facts, options)
    files = {f"{BASELINE}/{name}": content for name, content in kept.items()}
    files[CARD] = write_card(model.name, info, model.facts, options)
    return Report(info, comparison(model.name, info), files)


def _info(
    model: Contender, dataset: Dataset, goal: RecallGoal | None, description: str
) -> ModelInfo:
    info = ModelInfo(
        labels=tuple(dataset.labels),
        has_attention=model.has_attention,
        splits={name: sorted(row.digest for row in rows) for name, rows in dataset.splits.items()},
        title_splits={
            name: sorted(
                {digest for row in rows for digest in {row.title_digest, *row.digests[1:]}} - {""}
            )
            for name, rows in dataset.splits.items()
        },
        reads_titles=any(row.title for row in dataset.splits["train"]),
        card=Card(
            data=description,
            split="test",
            cut_short=model.cut_short,
            confusion=held_out_confusion(dataset, goal, model.val, model.test),
            ranked=_ranked(model.test, dataset, goal),
        ),
    )
    if goal is None:
        return info
    return replace(
        info,
        threshold=goal.threshold(model.val, dataset.val),
        positive=dataset.labels[goal.positive],
        goal=Goal(goal.recall, sum(example.label == goal.positive for example in dataset.val)),
    )


def _ranked(test: Floats, dataset: Dataset, goal: RecallGoal | None) -> Ranked | None:
    """For the goal's class, or else the rarer of two."""
    if goal:
        sought, recall = goal.positive, goal.recall
    elif len(dataset.labels) == 2:
        counts = Counter(row.labels[0] for row in dataset.splits["train"])
        sought, recall = int(counts[dataset.labels[1]] <= counts[dataset.labels[0]]), USUAL_RECALL
    else:
        return None
    truth = [example.label == sought for example in dataset.test]
    if len(set(truth)) < 2:
        return None
    ranking = Ranking(truth, test[:, sought].tolist())
    return Ranked(
        dataset.labels[sought],
        ranking.auc(),
        ranking.average_precision(),
        recall,
        ranking.work_saved(recall),
    )
