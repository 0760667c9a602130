"""Counts a model's hits and mistakes over documents."""

from bisect import insort
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import Confusion
from mkdocs_attention.core.results.scores import ClassScores, Estimate, class_scores
from mkdocs_attention.idioms.statistics.rates import Verdict

MOST_EXAMPLES = 50
MEASURES = ("precision", "recall", "f1")
Outcome = tuple[int, int]
"""A cell of the confusion matrix: its row and its column."""


@dataclass
class Audit:
    """A cell is (truth, prediction). If `multi_label`, a row is a label, and the columns are a
    hit, a miss and a false alarm."""

    labels: Sequence[str]
    multi_label: bool = False
    counts: Counter[Outcome] = field(default_factory=Counter)
    tally: Counter[Verdict] = field(default_factory=Counter)
    verdicts: list[Verdict] = field(default_factory=list)
    """Each document's, in order. A card has none."""
    examples: dict[Outcome, list[Case]] = field(default_factory=dict)
    """Each cell's surest documents, in that order."""
    cut_short: int = 0

    @classmethod
    def from_card(cls, labels: Sequence[str], rows: Confusion, cut_short: int = 0) -> "Audit":
        audit = cls(labels, cut_short=cut_short)
        for truth, row in zip(labels, rows, strict=False):
            for predicted, count in zip(labels, row, strict=False):
                if count:
                    audit._count(_verdict((truth,), (predicted,)), count)
        return audit

    def add(self, case: Case, spelling: Mapping[str, str]) -> None:
        """`spelling` gives the label for each of the model's classes."""
        sides = (
            tuple(spelling[name] for name in own) for own in (case.truth or (), case.predicted)
        )
        self.verdicts.append(verdict := _verdict(*sides))
        self.cut_short += case.cut_short
        for cell in self._count(verdict, 1):
            examples = self.examples.setdefault(cell, [])
            insort(examples, case, key=lambda other: -other.margin)
            del examples[MOST_EXAMPLES:]

    def among(self, places: Iterable[int]) -> "Audit":
        """The counts of only those documents."""
        part = Audit(self.labels, self.multi_label, verdicts=[self.verdicts[at] for at in places])
        for verdict, count in Counter(part.verdicts).items():
            part._count(verdict, count)
        return part

    def _count(self, verdict: Verdict, count: int) -> list[Outcome]:
        truth, predicted = verdict
        if self.multi_label:
            columns = enumerate((truth & predicted, truth - predicted, predicted - truth))
            cells = [(self.labels.index(name), at) for at, names in columns for name in names]
        else:
            (row,), (column,) = verdict
            cells = [(self.labels.index(row), self.labels.index(column))]
        self.tally[verdict] += count
        for cell in cells:
            self.counts[cell] += count
        return cells

    @property
    def documents(self) -> int:
        return self.tally.total()

    @property
    def mistakes(self) -> int:
        return sum(count for own, count in self.tally.items() if own.truth != own.predicted)

    @property
    def columns(self) -> Sequence[str]:
        return ("found", "missed", "false alarm") if self.multi_label else self.labels

    @property
    def matrix(self) -> list[list[int]]:
        columns = range(len(self.columns))
        return [[self.counts[row, column] for column in columns] for row in range(len(self.labels))]

    @property
    def scores(self) -> dict[str, ClassScores]:
        if self.multi_label:
            found = [ClassScores(hits, alarms, misses) for hits, misses, alarms in self.matrix]
        else:
            found = class_scores(self.matrix)
        return dict(zip(self.labels, found, strict=True))

    def scores_of(self, label: str) -> ClassScores:
        """One model may lack a class that another has."""
        return self.scores.get(label, ClassScores(0, 0, 0))

    @property
    def estimates(self) -> dict[tuple[str, str], Estimate]:
        """By measure and class, those that are defined."""
        return {
            (name, label): estimate
            for label, scores in self.scores.items()
            for name in MEASURES
            if (estimate := getattr(scores, name))
        }

    def is_right(self, cell: Outcome) -> bool:
        return cell[1] == (0 if self.multi_label else cell[0])


@lru_cache(maxsize=4096)
def _verdict(truth: tuple[str, ...], predicted: tuple[str, ...]) -> Verdict:
    """Documents that fared alike share one."""
    return Verdict(frozenset(truth), frozenset(predicted))
