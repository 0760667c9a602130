"""The heatmap's numbers, and the orders in which the reader can sort them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import header
from mkdocs_attention.figures.table import ERROR, Table
from mkdocs_attention.idioms.heatmap.rows import Occurrence, Places, row_name

ABSENT, UNREAD = -1, -2
STATES = {ABSENT: "absent", UNREAD: "not read"}


@dataclass(frozen=True)
class WordWeights:
    documents: Sequence[Explanation]
    places: Sequence[Places]
    rows: Sequence[Occurrence]

    @cached_property
    def indices(self) -> list[list[int]]:
        """By document and row: the word's position among the weights, or ABSENT or UNREAD."""
        found = ([places.get(row, ABSENT) for row in self.rows] for places in self.places)
        return [[UNREAD if index is None else index for index in column] for column in found]

    @cached_property
    def weights(self) -> list[dict[int, float]]:
        """By document, the weight in each row that has one."""
        return [
            {row: document.weights[index] for row, index in enumerate(column) if index >= 0}
            for document, column in zip(self.documents, self.indices, strict=True)
        ]

    @cached_property
    def errors(self) -> list[dict[int, float]]:
        """Those of `weights`, in the documents where they were sampled."""
        return [
            {row: document.errors[column[row]] for row in weights} if document.is_sampled else {}
            for document, column, weights in zip(
                self.documents, self.indices, self.weights, strict=True
            )
        ]

    @property
    def signed(self) -> bool:
        return any(document.signed for document in self.documents)

    @cached_property
    def ids(self) -> list[str]:
        return header.document_keys(self.documents)

    def heading(self, column: int) -> str:
        document = self.documents[column]
        kind = "Document " if document.id and not document.title else ""
        return f"{column + 1}. {kind}{header.name(document, 1600)}"

    def table(self) -> Table:
        """Each document may be explained for a class of its own."""
        names = ("document", "target", "title") if self.signed else ("document", "title")
        rows = []
        for at, case in enumerate(self.documents):
            about = {"document": self.ids[at], "target": case.target, "title": case.title}
            for row, word in enumerate(self.rows):
                cell = self.weights[at].get(row), STATES.get(self.indices[at][row], "read")
                rows.append((*(about[name] for name in names), row_name(word), *cell))
        table = Table((*names, "word", "weight", "state"), rows)
        errors = (column.get(row) for column in self.errors for row in range(len(self.rows)))
        return table.with_column(ERROR, errors) if any(self.errors) else table


def by_total_weight(found: WordWeights) -> list[int]:
    def total(row: int) -> float:
        return sum(abs(column.get(row, 0)) for column in found.weights)

    return sorted(range(len(found.rows)), key=total, reverse=True)


def row_orders(found: WordWeights, first: str) -> dict[str, list[int]]:
    """`first` names the order in which the rows stand."""
    rows, by_weight = list(range(len(found.rows))), by_total_weight(found)
    return ({} if by_weight == rows else {first: rows}) | {
        "by weight": by_weight,
        "by name": sorted(rows, key=found.rows.__getitem__),
        "by documents": sorted(rows, key=lambda row: -sum(row in c for c in found.weights)),
    }


def column_orders(documents: Sequence[Explanation]) -> dict[str, list[int]]:
    keys: dict[str, Callable[[Explanation], Any]] = {
        "by index": lambda _: 0,
        "by prediction": lambda case: (case.prediction, -case.margin),
        "by certainty": lambda case: -case.margin,
    }
    if any(document.truth is not None for document in documents):
        keys["by truth"] = header.truth
        keys["mistakes first"] = lambda case: (case.correct is not False, not case.is_missed)
    return {
        name: [at for _, at in sorted((key(case), at) for at, case in enumerate(documents))]
        for name, key in keys.items()
    }
