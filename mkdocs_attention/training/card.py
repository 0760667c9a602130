"""The model card: a checkpoint's held-out results, for people to read."""

import re
from collections.abc import Iterable, Sequence

from mkdocs_attention.core.results.model_info import Confusion, ModelInfo
from mkdocs_attention.core.results.scores import Estimate, class_scores, macro_f1
from mkdocs_attention.training.options import TrainingOptions

CARD = "README.md"
_MARKUP = re.compile(r"[\\`*\[\]<>|{}~]|&(?=\S)|\b_|_\b")


def contenders(name: str, info: ModelInfo) -> dict[str, Confusion]:
    """The model's matrix and then its baselines', by name."""
    baselines = {baseline.name: baseline.confusion for baseline in info.card.baselines}
    return {name: info.card.confusion, **baselines}


def accuracy(confusion: Confusion) -> float:
    return sum(row[at] for at, row in enumerate(confusion)) / sum(map(sum, confusion))


def comparison(name: str, info: ModelInfo) -> str:
    """A table that reads as well in a terminal as in Markdown."""
    header = ["Model", "Accuracy", "Macro-F1"]
    if info.positive is not None:
        header += [f"{measure} of {info.positive}" for measure in ("Recall", "Precision")]
    rows = []
    for contender, confusion in contenders(name, info).items():
        scores = class_scores(confusion)
        row = [contender, f"{accuracy(confusion):.3f}", f"{macro_f1(scores):.3f}"]
        if info.positive is not None:
            positive = scores[info.labels.index(info.positive)]
            row += [_estimate(positive.recall), _estimate(positive.precision)]
        rows.append(row)
    return markdown_table(header, rows)


def write_card(name: str, info: ModelInfo, own: Sequence[str], options: TrainingOptions) -> str:
    sizes = ", ".join(f"{len(rows):,} {split}" for split, rows in info.splits.items())
    facts = [
        f"Rows: {sizes}. Duplicates share a split"
        + (f", as do rows with the same '{options.group}'." if options.group else "."),
        *own,
    ]
    if info.threshold is not None:
        facts.append(
            f"It predicts '{info.positive}' from a probability of {info.threshold:.3g}, set on "
            f"val for a recall of {options.recall}. Each baseline's threshold is set likewise."
        )
    by_class = list(zip(info.labels, class_scores(info.card.confusion), strict=True))
    sections = [
        "# Model card",
        _literal(info.card.data),
        "\n".join(f"- {_literal(fact)}" for fact in facts),
        "## Results on the test rows",
        "The baselines have balanced class weights, and read the same words as the model.",
        comparison(name, info),
        "By class, with 95% intervals:",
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
    return "\n\n".join(sections) + "\n"


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[_literal(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def _estimate(estimate: Estimate | None) -> str:
    if estimate is None:
        return "–"
    return f"{estimate.value:.3f} ({estimate.low:.2f}–{estimate.high:.2f})"


def _literal(text: str) -> str:
    """As character references, which every dialect of Markdown leaves as text."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", " ".join(text.split()))
