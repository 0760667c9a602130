"""The model card: a checkpoint's held-out results, for people to read."""

import re
from collections.abc import Iterable, Sequence

from mkdocs_attention.core.results.model_info import Baseline, Confusion, ModelInfo
from mkdocs_attention.core.results.scores import Estimate, class_scores, macro_f1
from mkdocs_attention.training.options import TrainingOptions

CARD = "README.md"
BASELINE = "baseline"
"""The folder of the linear baseline, inside the checkpoint's."""
_MARKUP = re.compile(r"[\\`*\[\]<>|{}~]|&(?=\S)|\b_|_\b")


def contenders(name: str, info: ModelInfo) -> list[Baseline]:
    """The model's results, and then its baselines'."""
    return [Baseline(name, info.card.confusion, info.card.ranked), *info.card.baselines]


def accuracy(confusion: Confusion) -> float:
    return sum(row[at] for at, row in enumerate(confusion)) / sum(map(sum, confusion))


def comparison(name: str, info: ModelInfo) -> str:
    """Tables that read as well in a terminal as in Markdown."""
    models, ranked = contenders(name, info), info.card.ranked
    sought = ranked.sought if ranked else info.positive
    header = ["Model", "Accuracy", "Macro-F1"]
    if sought is not None:
        header += [f"{measure} of {sought}" for measure in ("Recall", "Precision")]
    rows = []
    for model in models:
        scores = class_scores(model.confusion)
        row = [model.name, f"{accuracy(model.confusion):.3f}", f"{macro_f1(scores):.3f}"]
        if sought is not None:
            own = scores[info.labels.index(sought)]
            row += [_estimate(own.recall), _estimate(own.precision)]
        rows.append(row)
    tables = [markdown_table(header, rows)]
    if ranked:
        saved = f"Work saved at {ranked.recall * 100:g}% recall"
        rankings = (
            [model.name, *map(_estimate, (found.average_precision, found.auc, found.work_saved))]
            for model in models
            if (found := model.ranked)
        )
        header = [f"Ranking by {sought}", "Average precision", "AUC", saved]
        tables.append(markdown_table(header, rankings))
    return "\n\n".join(tables)


def write_card(name: str, info: ModelInfo, own: Sequence[str], options: TrainingOptions) -> bytes:
    sizes = ", ".join(f"{len(rows):,} {split}" for split, rows in info.splits.items())
    facts = [
        f"Rows: {sizes}. Duplicates share a split"
        + (f", as do rows with the same '{options.group}'." if options.group else "."),
        *own,
    ]
    if info.threshold is not None:
        facts.append(
            f"It predicts '{info.positive}' from a probability of {info.threshold:.3g}, set on "
            f"val for a recall of {options.recall}."
        )
    notes = ["Brackets hold 95% intervals."]
    if info.card.baselines:
        notes.append(
            "The baselines read the whole text, as words and pairs of words, and have balanced "
            f"class weights. The logistic regression is kept as a model in `{BASELINE}/`."
        )
        if info.threshold is not None:
            notes.append("Each baseline has a threshold of its own, set for the same recall.")
    if info.card.ranked:
        notes.append(
            "Work saved is the share of rows left unread on reaching the recall, less the share "
            "that a random order would leave."
        )
    by_class = list(zip(info.labels, class_scores(info.card.confusion), strict=True))
    sections = [
        "# Model card",
        _literal(info.card.data),
        "\n".join(f"- {_literal(fact)}" for fact in facts),
        "## Results on the test rows",
        comparison(name, info),
        " ".join(notes),
        "## By class",
        markdown_table(
            ["Class", "Rows", "Precision", "Recall", "F1"],
            (
                [label, f"{s.support:,}", *map(_estimate, (s.precision, s.recall, s.f1))]
                for label, s in by_class
            ),
        ),
        markdown_table(
            ["Truth", *(f"Predicted {label}" for label in info.labels)],
            (
                [label, *map(str, row)]
                for label, row in zip(info.labels, info.card.confusion, strict=True)
            ),
        ),
    ]
    return ("\n\n".join(sections) + "\n").encode(errors="replace")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[_literal(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def _estimate(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    between = " to " if round(estimate.low, 2) < 0 else "–"
    return f"{estimate.value:z.3f} ({estimate.low:z.2f}{between}{estimate.high:z.2f})"


def _literal(text: str) -> str:
    """As character references, which every dialect of Markdown leaves as text."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", " ".join(text.split()))
