"""Choosing documents by label, words, prediction, confidence or any column."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from heapq import nlargest, nsmallest
from operator import attrgetter
from typing import Any, NamedTuple

from mkdocs_attention.core.errors import AttentionError, SafeError, unknown
from mkdocs_attention.core.keys import (
    Bounds,
    Flag,
    Integer,
    Range,
    Several,
    Text,
    key,
    keys_of,
    parse_record,
)
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.corpus.cells import Column, holds, parse_limits
from mkdocs_attention.corpus.classes import disagree
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.ids import Ids
from mkdocs_attention.corpus.labels import plain_label, split_joined
from mkdocs_attention.corpus.search import Search

Judge = Callable[[Iterable[Document]], Iterator[tuple[Document, Case]]]
"""Runs one model."""
YIELDING = frozenset(("score", "contains", "disagree"))
"""The keys that give way to a column of their name."""


@dataclass(frozen=True)
class QueryOptions:
    label: tuple[str, ...] | None = key(Several(Text()), "The gold label.")
    reason: tuple[str, ...] | None = key(Several(Text()), "The reason given for the label.")
    contains: tuple[str, ...] | None = key(
        Several(Text()), "A whole word or a phrase, in the title or the text."
    )
    prediction: tuple[str, ...] | None = key(
        Several(Text()), "The class that the block's first model predicts."
    )
    correct: bool | None = key(Flag(), "Whether that prediction equals the gold label.")
    disagree: bool | None = key(Flag(), "Whether the block's models differ in their predictions.")
    confidence: Range | None = key(Bounds(0, 1), "Bounds on the probability of the prediction.")
    split: tuple[str, ...] | None = key(
        Several(Text()), "`train`, `val` or `test`, by the checkpoint or a column named `split`."
    )
    sample: int | None = key(Integer(1, 10**9), "Keep this many of the matches, drawn at random.")
    seed: int = key(Integer(0, 2**32 - 1), "The seed of `sample`.", 0)
    sort: str | None = key(
        Text(),
        "`confidence` (surest first), `score` (highest first), `prediction`, `label`, `id` or a "
        "column. "
        "A leading `-` reverses the order.",
    )
    limit: int | None = key(Integer(1, 10**9), "Keep only this many matches, after sorting.")


QUERY_KEYS = keys_of(QueryOptions)
SPLIT_SPELLINGS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev", "development"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}


@dataclass(frozen=True)
class Selection:
    ids: Ids
    matched: int
    wordless: int = 0
    """How many would have matched, but have nothing for a model to read."""


class _Match(NamedTuple):
    place: int
    key: Any
    id: str


class NoMatch(AttentionError):
    pass


class Query:
    def __init__(self, given: Mapping[str, Any], columns: Iterable[str]) -> None:
        self._columns = {name.casefold(): name for name in columns}
        own = {"score", *(each.name for each in QUERY_KEYS)} - (YIELDING & self._columns.keys())
        self.options = parse_record(QueryOptions, {n: v for n, v in given.items() if n in own})
        self._search = Search(self.options.contains) if self.options.contains else None
        self._scores = (
            Bounds().parse("score", given["score"]) if "score" in own & given.keys() else None
        )
        cells = {self._column(name, own): v for name, v in given.items() if name not in own}
        self._limits = {c: parse_limits(c, v) for c, v in cells.items() if isinstance(v, Mapping)}
        self._values = {
            name: Several(Text()).parse(name, "" if wanted is None else wanted)
            for name, wanted in cells.items()
            if name not in self._limits
        }
        sort = self.options.sort or ""
        self._reverse = sort.startswith("-")
        self._sort = sort.removeprefix("-")
        self._by_score = self._sort == "score" and "score" in own
        built_in = ("", "confidence", "prediction", "label", "id", *({"score"} & own))
        if self._sort not in built_in:
            self._sort = self._column(self._sort, built_in[1:])
        options = self.options
        self.splits = {_split_name(name) for name in options.split or ()}
        asked = options.prediction, options.correct, options.confidence, options.disagree
        self._filters_by_model = any(own is not None for own in (*asked, self._scores))
        self._sorts_by_model = self._by_score or self._sort in ("confidence", "prediction")
        self.by_prediction = self._filters_by_model or bool(self._sorts_by_model and options.limit)

    def select(
        self,
        documents: Iterable[Document],
        split_of: Callable[[Document], str],
        *judges: Judge,
    ) -> Selection:
        """A judge for each model. They see only documents that pass the other conditions."""
        options = self.options
        if options.disagree is not None and len(judges) < 2:
            raise SafeError("'disagree' needs two models or more, as in 'model: [first, second]'.")
        matched = wordless = 0
        if (self._limits or self._sort) and isinstance(documents, Iterator):
            documents = list(documents)  # A column may be read ahead, to learn its notation.
        bounded = [(Column(name, documents), limits) for name, limits in self._limits.items()]
        order = Column(self._sort, documents)

        def candidates() -> Iterator[Document]:
            nonlocal wordless
            for document in documents:
                # Bounds come last, so that the other conditions can keep an odd cell out of them.
                if self._admits(document, split_of) and all(
                    column.is_within(document, limits) for column, limits in bounded
                ):
                    if any(find_words(document.passage.text)):
                        yield document
                    else:
                        wordless += 1

        judged = self._sorts_by_model or self._filters_by_model
        needed = judges if options.disagree is not None else judges[:1] if judged else ()

        def matches() -> Iterator[_Match]:
            nonlocal matched
            for document, cases in _judged(candidates(), needed):
                case = cases[0] if cases else None
                parts = None if options.disagree is None else disagree(cases)
                if parts == options.disagree and (case is None or self._accepts(case)):
                    matched += 1
                    yield _Match(matched, self._sort_key(document, case, order), document.id)

        ids = Ids(match.id for match in self._ordered(self._sampled(matches())))
        if not matched:
            raise NoMatch("No document matches the query.")
        if self._sort not in ("id", "label"):
            order.check_order()
        return Selection(ids, matched, wordless)

    def _sampled(self, matches: Iterable[_Match]) -> Iterable[_Match]:
        # Drawing by hash keeps the sample steady when other rows come and go.
        def lot(match: _Match) -> bytes:
            return sha256(f"{self.options.seed} {match.id}".encode()).digest()

        size = self.options.sample
        return sorted(nsmallest(size, matches, key=lot)) if size else matches

    def _ordered(self, matches: Iterable[_Match]) -> Iterable[_Match]:
        """Holds no more of them than it gives, and goes through them all."""
        limit, key = self.options.limit, attrgetter("key")
        if limit:
            return (nlargest if self._reverse else nsmallest)(limit, matches, key=key)
        return sorted(matches, key=key, reverse=self._reverse) if self._sort else matches

    def _admits(self, document: Document, split_of: Callable[[Document], str]) -> bool:
        if self.splits:
            split = split_of(document) or document.columns.get(self._columns.get("split", ""), "")
            if _split_name(split) not in self.splits:
                return False
        reasons = self.options.reason
        return (
            self._has_label(document)
            and (not reasons or holds("reason", document.reason, reasons))
            and all(holds(c, document.columns.get(c, ""), v) for c, v in self._values.items())
            and (self._search is None or self._search.finds(document.passage))
        )

    def _has_label(self, document: Document) -> bool:
        if not (wanted := self.options.label):
            return True
        parts = (part for label in document.labels for part in (label, *split_joined(label)))
        return not set(map(plain_label, parts)).isdisjoint(map(plain_label, wanted))

    def _accepts(self, case: Case) -> bool:
        options = self.options
        self._check_task(case)
        if case.quotes_text:
            is_predicted = options.prediction is None or case.prediction in options.prediction
        else:
            for name in options.prediction or ():
                if case.named(name) is None:
                    raise unknown("class", name, case.probabilities)
            is_predicted = _any_of(options.prediction, case.predicted)
        return (
            is_predicted
            and (self._scores is None or (case.score or 0) in self._scores)
            and options.correct in (None, case.correct)
            and (options.confidence is None or case.confidence in options.confidence)
        )

    def _check_task(self, case: Case) -> None:
        options, is_bare = self.options, not (case.probabilities or case.has_classes)
        if options.correct is not None and not case.has_classes:
            raise SafeError("'correct' needs a model that puts documents in classes.")
        if (self._by_score or self._scores) and case.score is None:
            raise SafeError("'score' needs a regression head, a reranker or a sentence encoder.")
        instead = "" if case.score is None else " Try 'score'."
        if is_bare and (options.confidence or self._sort == "confidence"):
            raise SafeError(f"'confidence' needs a model that picks a class or a token.{instead}")
        if is_bare and options.prediction and not case.quotes_text:
            raise SafeError(f"This model predicts no class.{instead}")

    def _sort_key(self, document: Document, case: Case | None, order: Column) -> Any:
        if not self._sort:
            return 0
        if case and self._by_score:
            return -(case.score or 0)
        if case and self._sort == "prediction" and not (case.probabilities or case.score is None):
            return case.score
        if case and self._sort in ("confidence", "prediction"):
            return -case.margin if self._sort == "confidence" else case.prediction
        own = {"id": document.id, "label": ", ".join(document.labels)}
        cell = own.get(self._sort, document.columns.get(self._sort, ""))
        rank, value = order.sort_key(document, cell)
        return (-rank if self._reverse else rank, value)

    def _column(self, name: str, others: Iterable[str]) -> str:
        if name.casefold() not in self._columns:
            raise unknown("query key or column", name, [*sorted(others), *self._columns.values()])
        return self._columns[name.casefold()]


def _judged(
    documents: Iterable[Document], judges: Sequence[Judge]
) -> Iterator[tuple[Document, list[Case]]]:
    """One model finishes before the next starts, so that only one need be in memory."""
    if not judges:
        return ((document, []) for document in documents)
    *others, last = judges
    earlier: list[list[Case]] = []
    if others:
        documents = list(documents)
        earlier = [[case for _, case in judge(documents)] for judge in others]
    return (
        (document, [*cases, case])
        for (document, case), *cases in zip(last(documents), *earlier, strict=True)
    )


def _any_of(wanted: Iterable[str] | None, present: Iterable[str]) -> bool:
    if wanted is None:
        return True
    return not {name.strip().casefold() for name in present}.isdisjoint(map(str.casefold, wanted))


def _split_name(name: str) -> str:
    name = name.strip().casefold()
    return SPLIT_SPELLINGS.get(name, name)
