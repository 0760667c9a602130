"""A block's documents under its models and methods, computed a batch at a time as asked for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from mkdocs_attention.blocks.spec import Spec
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.query import Query, Selection
from mkdocs_attention.corpus.roles import find_column
from mkdocs_attention.errors import AttentionError, blaming, unknown
from mkdocs_attention.idioms.base import Options
from mkdocs_attention.project.explainer import Explainer, Request
from mkdocs_attention.project.shelf import Shelf
from mkdocs_attention.results.explanation import Case, Explanation
from mkdocs_attention.results.model_info import ModelInfo
from mkdocs_attention.results.outcomes import Deletions
from mkdocs_attention.results.subject import Series, Subject, name_series

BATCH = 128
MOST_SERIES = 12
MOST_TARGETS = 20
Result = TypeVar("Result")


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    rest = iter(documents)
    while batch := list(islice(rest, BATCH)):
        yield batch


class BlockSubject(Subject):
    def __init__(self, spec: Spec, explainers: Sequence[Explainer], shelf: Shelf | None) -> None:
        self.spec = spec
        self.explainers = {explainer.name: explainer for explainer in explainers}
        self.shelf = shelf or Shelf.of_documents({})
        self.notice = self.shelf.notice
        self._kept: dict[object, list[Any]] = {}
        with blaming("method"):
            self.series = self._series()
        self._options = spec.method_options(series.method for series in self.series)
        with blaming("target"):
            self.targets = self._targets()
        with blaming("documents" if spec["documents"] else "document"):
            selection = self._select() if shelf else Selection([], 0)
        self.ids, self.count = selection.ids, len(selection.ids)
        self.matched, self.wordless = selection.matched, selection.wordless

    def info(self, model: str) -> ModelInfo:
        return self.explainers[model].info

    def require_labels(self) -> None:
        self.shelf.require("label")

    def cases(self, model: str) -> Iterator[Case]:
        return self._results(model, lambda batch: self._cases(model, batch))

    def explanations(self, series: Series, target: str | None) -> Iterator[Explanation]:
        def explain(batch: Sequence[Document]) -> Iterable[Explanation]:
            found = self.explainers[series.model].explanations(batch, self.request(series, target))
            return map(self.shelf.describe, found, batch)

        return self._results((series, target), explain)

    def deletions(self, series: Series, *, random: bool = False) -> Iterator[Deletions]:
        explainer, request = self.explainers[series.model], self.request(series, self.targets[0])
        return self._results(
            (series, "deletions", random), lambda batch: explainer.deletions(batch, request, random)
        )

    def probe(self, model: str, name: str, options: Options) -> list[tuple[Case, Any]]:
        documents = [self.shelf.get(id) for id in self.ids]
        reading = {"unit": self.spec["unit"], "inline": self.spec["text"] is not None}
        found = self.explainers[model].probe(
            documents, name, {**options, **reading}, self.spec["window"]
        )
        pairs = zip(found, documents, strict=True)
        return [(self.shelf.describe(case, document), value) for (case, value), document in pairs]

    def cells(self, column: str) -> list[str]:
        if not self.shelf.columns:
            return super().cells(column)
        name = find_column(column, self.shelf.columns)
        return [self.shelf.get(id).columns[name] for id in self.ids]

    def request(self, series: Series, target: str | None) -> Request:
        options = self._options[series.method]
        return Request(series.method, options, self.spec["unit"], target, self.spec["window"])

    def _results(
        self, key: object, compute: Callable[[Sequence[Document]], Iterable[Result]]
    ) -> Iterator[Result]:
        """Few documents' results are kept for the next asker; many are never held at once."""
        documents = map(self.shelf.get, self.ids)
        if self.count > BATCH:
            return self._streamed(documents, compute)
        if key not in self._kept:
            self._kept[key] = list(compute(list(documents)))
        return iter(self._kept[key])

    def _streamed(
        self,
        documents: Iterable[Document],
        compute: Callable[[Sequence[Document]], Iterable[Result]],
    ) -> Iterator[Result]:
        from mkdocs_attention.methods.progress import progress

        with progress("Documents", self.count, "document") as bar:
            for batch in batches(documents):
                yield from compute(batch)
                bar.update(len(batch))

    def _cases(self, model: str, batch: Sequence[Document]) -> Iterable[Case]:
        found = self.explainers[model].cases(batch, self.spec["window"])
        return map(self.shelf.describe, found, batch)

    def _series(self) -> list[Series]:
        pairs = []
        for name, explainer in self.explainers.items():
            for method in self.spec["method"] or [explainer.default_method()]:
                explainer.check_method(method)
                pairs.append((name, method))
        if len(pairs) > MOST_SERIES:
            raise AttentionError(f"A block compares at most {MOST_SERIES} models and methods.")
        return name_series(pairs)

    def _targets(self) -> Sequence[str | None]:
        asked = self.spec["target"]
        if asked is None:
            return (None,)
        signed = [s for s in self.series if self.explainers[s.model].is_signed(s.method)]
        if not signed:
            raise AttentionError(
                f"'{self.series[0].method}' is the same for every class, so it takes no 'target'. "
                "For weights for and against a class, try 'method: occlusion'."
            )
        classes = [self.info(series.model).labels for series in signed]
        shared = {name.casefold(): name for name in classes[0] if all(name in c for c in classes)}
        if asked == ("all",) and "all" not in shared:
            asked = tuple(shared.values()) or asked
        if len(asked) > MOST_TARGETS:
            raise AttentionError(f"A block has at most {MOST_TARGETS} targets.")
        for name in asked:
            if name.casefold() not in shared:
                raise unknown("class", name, shared.values())
        return [name if name in classes[0] else shared[name.casefold()] for name in asked]

    def _select(self) -> Selection:
        asked = self.spec["documents"]
        if asked is None or isinstance(asked, tuple):
            ids = [self.shelf.get(name).id for name in asked or [self.spec["document"] or ""]]
            return Selection(ids, len(ids))
        model = self.models[0]

        def judge(documents: Iterable[Document]) -> Iterator[tuple[Document, Case]]:
            for batch in batches(documents):
                yield from zip(batch, self._cases(model, batch), strict=True)

        query = Query({} if asked == "all" else asked, self.shelf.columns)
        if query.options["label"] or query.options["correct"] is not None:
            self.require_labels()
        self.asks_for_training = "train" in query.splits
        return query.select(self.shelf.documents, self.explainers[model].split_of, judge)
