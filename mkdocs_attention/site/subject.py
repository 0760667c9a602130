"""A block's documents under its models and methods, computed a batch at a time as asked for."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import compress, groupby, islice, repeat
from typing import Any, cast

from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.registry import find_method, nominal_samples
from mkdocs_attention.analyses.tasks.language import OUTPUT
from mkdocs_attention.analyses.tasks.registry import task_for
from mkdocs_attention.core.errors import AttentionError, SafeError, blaming, listing
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.targets import Aim
from mkdocs_attention.core.text.edits import Edit
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.units import unit_name
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.ids import Ids
from mkdocs_attention.corpus.query import NoMatch, Query, Selection
from mkdocs_attention.corpus.roles import find_column
from mkdocs_attention.corpus.slices import Slices, slices_by
from mkdocs_attention.engine.batch import BATCH
from mkdocs_attention.engine.explainer import Explainer, Finding
from mkdocs_attention.engine.imported import ImportedExplainer
from mkdocs_attention.engine.model_handle import ModelAbsent
from mkdocs_attention.idioms.subject import (
    CASES,
    UNLABELLED,
    WEIGHTS,
    Need,
    Series,
    Subject,
    Version,
    most_seen,
    unfair_splits,
)
from mkdocs_attention.site.discretion import with_corpus_in_hand
from mkdocs_attention.site.documents import Collection, edited
from mkdocs_attention.site.rationales import Rationales
from mkdocs_attention.site.series import series_of
from mkdocs_attention.site.spec import Spec
from mkdocs_attention.site.targets import own_name, targets_of
from mkdocs_attention.site.units import check_phrases

MOST_SAMPLES = 1_000_000_000


class BlockSubject(Subject):
    def __init__(
        self,
        spec: Spec,
        explainers: Sequence[Explainer],
        collection: Collection | None,
        rationales: Rationales | None = None,
    ) -> None:
        self.spec, self._rationales = spec, rationales
        self.explainers = {explainer.name: explainer for explainer in explainers}
        self.collection = collection or Collection({})
        self.notice, self.unit = self.collection.notice, unit_name(spec.keys.unit)
        self._kept: dict[tuple[str, Request, Edit | None], list[tuple[Case, Any]]] = {}
        keys = spec.keys
        self.writes = keys.generate is not None or keys.output is not None
        self._aim = Aim(
            keys.target[0] if keys.target else None, keys.against, keys.generate, keys.output
        )
        for explainer in explainers:
            task_for(explainer.info, self._aim).check(self._aim)
        with blaming("method"):
            self.series = series_of(self.explainers, keys.method or (), self._aim)
        self._options = spec.method_options(series.method for series in self.series)
        self.targets = targets_of(spec, self, self._aim)
        # Methods and targets were checked outside the guard, so pages may say all about them.
        with self.guard(), blaming("documents" if spec.keys.documents else "document"):
            selection = self._select() if collection else Selection(Ids(), 0)
            self.ids = self._worth_scoring(selection.ids)
        self.count = len(self.ids)
        self.matched, self.wordless = selection.matched, selection.wordless
        self.swaps, self.aligned = keys.swap or (), bool(keys.aligned) and self.count > 1
        samples = sum(nominal_samples(self._options[series.method]) for series in self.series)
        if (total := samples * self.count * len(self.targets)) > MOST_SAMPLES:
            raise SafeError(
                f"A block takes at most {MOST_SAMPLES:,} samples in all, and this one would take "
                f"{total:,}. Lower 'samples', or add 'sample' to the query.",
                key="samples",
            )
        if self.count:
            with self.guard():
                check_phrases(keys.unit, self._passages())

    @property
    def is_private(self) -> bool:
        """Whether an error that is met with it may quote documents which the site does not show."""
        is_imported = any(isinstance(own, ImportedExplainer) for own in self.explainers.values())
        return is_imported or not self.collection.is_public

    def guard(self) -> AbstractContextManager[None]:
        """Goes around all work on it, to keep a corpus out of what pages say of errors."""
        if not self.is_private:
            return nullcontext()
        return with_corpus_in_hand(
            name for own in self.explainers for name in self.info(own).labels
        )

    def info(self, model: str) -> ModelInfo:
        return self.explainers[model].info

    def require_labels(self) -> None:
        self.collection.require("label")

    def findings(
        self, need: Need, series: Series, target: str | None = None, only: int | None = None
    ) -> Iterator[tuple[Case, Any]]:
        """Few documents' results are kept for the next asker; many are never held at once."""
        asked = series.model, self._request(need, series, target), need.edit
        ids = self.ids if only is None else Ids(islice(self.ids, only, only + 1))
        ran = self._run(*asked[:2], zip(ids, repeat(need.edit)), len(ids))
        found = ((case, result) for _, case, result in ran)
        if self.count > BATCH or only is not None:
            return found
        if asked not in self._kept:
            self._kept[asked] = list(found)
        return iter(self._kept[asked])

    def _fetch(self, need: Need, series: Series, target: str | None) -> None:
        explainer = self.explainers[series.model]
        if self.count <= BATCH or isinstance(explainer, ImportedExplainer):
            super()._fetch(need, series, target)
        else:
            documents = (self._given(explainer, id, need.edit) for id in self.ids)
            checked = self.collection.with_labels_checked(documents, explainer.info)
            explainer.fetch(self._request(need, series, target), checked, self.count)

    def read(self, need: Need, series: Series, versions: Sequence[Version]) -> Iterator[Case]:
        if need == CASES or not isinstance(self.explainers[series.model], ImportedExplainer):
            return self._read(need, series, versions)
        return (self._imported(series, version) for version in versions)

    def _imported(self, series: Series, version: Version) -> Case:
        """A file that has no line for a class may have one for the opposite class."""
        try:
            return next(self._read(WEIGHTS, series, [version]))
        except AttentionError:
            usual = next(self._read(WEIGHTS, series, [version._replace(target=None)]))
            if found := version.taken_from(cast(Explanation, usual)):
                return found
            raise

    def _read(self, need: Need, series: Series, versions: Sequence[Version]) -> Iterator[Case]:
        ids = list(self.ids)
        for (target, tag, output), alike in groupby(versions, lambda own: own[2:]):
            request = replace(self._request(need, series, target), tag=tag)
            request = replace(request, aim=Aim(output=output)) if output else request
            wanted = [(ids[own.place], own.edit) for own in alike]
            yield from (own.case for own in self._run(series.model, request, wanted, len(wanted)))

    @cached_property
    def passages(self) -> Sequence[Passage]:
        return [self.collection.get(id).passage for id in self.ids]

    def has_target(self, series: Series) -> bool:
        return find_method(series.method).signed

    def texts(self, read_by: str | None = None) -> Iterator[str]:
        if read_by and self.spec.keys.window != "chunks":
            return super().texts(read_by)
        return (self.collection.get(id).passage.text for id in self.ids)

    def splits(self) -> Iterator[str]:
        if not any(explainer.info.splits for explainer in self.explainers.values()):
            return repeat("", self.count)
        return (self._split_of(self.collection.get(id)) for id in self.ids)

    def rationales(self) -> Iterator[Explanation]:
        assert self._rationales
        return (self._rationales.of(self.collection.get(id)) for id in self.ids)

    def cells(self, column: str) -> list[str]:
        if not self.collection.columns:
            return super().cells(column)
        name = find_column(column, self.collection.columns)
        return [self.collection.get(id).columns[name] for id in self.ids]

    def slices(self, by: str, kept: Iterable[bool]) -> Slices:
        corpus = self.collection
        if not corpus.columns:
            return super().slices(by, kept)
        documents = map(corpus.get, compress(self.ids, kept))
        remembers = any(own.info.splits for own in self.explainers.values())
        if (
            remembers
            and by.casefold() == "split"
            and "split" not in map(str.casefold, corpus.columns)
        ):
            split = (replace(own, columns={by: self._split_of(own)}) for own in documents)
            return slices_by(by, split, [by], corpus.roles)
        return slices_by(by, documents, corpus.columns, corpus.roles)

    def _request(self, need: Need, series: Series, target: str | None) -> Request:
        keys, analysis = self.spec.keys, need.analysis or find_method(series.method)
        explainer = self.explainers[series.model]
        names = target or self.targets[0], self._aim.against
        target, against = (own_name(name, explainer.info) for name in names)
        aim = self._aim._replace(target=target, against=against)
        task = task_for(explainer.info, aim)
        if keys.window == "chunks" and not analysis.chunks:
            raise SafeError("This idiom shows one window, the text's start.", key="window")
        if keys.window == "chunks" and not task.chunks:
            raise SafeError(f"This model is {task.called}, and reads no chunks.", key="window")
        window = (keys.window or explainer.window) if analysis.chunks and task.chunks else "first"
        if replace(need, edit=None) == CASES:
            return Request(task, window=window, aim=aim)
        options = need.options if need.analysis else self._options[series.method]
        if need.ranked:
            options = self._request(WEIGHTS, series, target)
        return Request(analysis, options, keys.unit, window, aim, keys.text is not None)

    def _run(
        self, model: str, request: Request, wanted: Iterable[tuple[str, Edit | None]], count: int
    ) -> Iterator[Finding]:
        explainer = self.explainers[model]
        documents = (self._given(explainer, *own) for own in wanted)
        for document, case, result in explainer.findings(request, documents, count):
            yield Finding(document, self.collection.describe(case, document), result)

    def _given(self, explainer: Explainer, id: str, edit: Edit | None) -> Document:
        document = self.collection.get(id)
        if not isinstance(explainer, ImportedExplainer):
            if not edit:
                return document
            changed = edited(document, edit, explainer.info.reads_titles)
            # One bare title that `edits` would empty must not sink a whole corpus's figure.
            is_readable = any(find_words(explainer.as_read(changed).passage.text))
            return changed if is_readable or self.swaps else document
        if edit:
            raise SafeError(
                "An edited text needs a model to read it, and imported weights are none.",
                key="model",
            )
        # A block's own text finds its line by its words.
        return replace(document, id="") if self.spec.keys.text else document

    def _predict(self, series: Series, ids: Ids) -> Iterator[Finding]:
        request = self._request(CASES, series, None)
        return self._run(series.model, request, zip(ids, repeat(None)), len(ids))

    def _passages(self) -> Iterator[Passage]:
        """The documents, what may be swapped into them, and what the models write."""
        yield from (self.collection.get(id).passage for id in self.ids)
        yield from (Passage(new) for _, options in self.swaps for new in options)
        for series in self.series:
            if task_for(self.info(series.model), self._aim) is OUTPUT:
                cases = (case for _, case, _ in self._predict(series, self.ids))
                yield from (Passage(case.output.text) for case in cases if case.output)

    def _split_of(self, document: Document) -> str:
        return most_seen(explainer.split_of(document) for explainer in self.explainers.values())

    def _select(self) -> Selection:
        asked = self.spec.keys.documents
        if asked is None or isinstance(asked, tuple):
            one = self.spec.keys.document
            named = map(self.collection.get, asked or [one or ""])
            ids = Ids(own.id for own in (named if asked or one else self.collection.documents))
            return Selection(ids, len(ids))
        query = Query({} if isinstance(asked, str) else asked, self.collection.columns)
        if query.options.label or query.options.correct is not None:
            self.require_labels()
        self.asked_splits, self.by_prediction = query.splits, query.by_prediction
        try:
            return self._held_out(query) or self._matching(query, self.collection.documents)
        except NoMatch as error:
            hints = [str(error)]
            if query.options.label:
                hints.append(f"The corpus's labels are {listing(self.collection.label_names)}.")
            if query.splits:
                hints.append("A split is one that the model remembers, or a column of that name.")
            raise AttentionError(" ".join(hints)) from None

    def _worth_scoring(self, ids: Ids) -> Ids:
        """A block that only scores its models has them read no document that cannot count."""
        chosen = list(self.spec.idioms.values())
        if not all(idiom.scores for idiom, _ in chosen):
            return ids
        unfair = unfair_splits(self.asked_splits, chosen[0][1].include_training)
        # Imported lines may bring labels of their own.
        runs = not all(isinstance(own, ImportedExplainer) for own in self.explainers.values())

        def objection(document: Document) -> str:
            if runs and not (document.labels or document.has_empty_list):
                return UNLABELLED
            return split if (split := self._split_of(document)) in unfair else ""

        objections = [objection(self.collection.get(id)) for id in ids]
        if objections and all(objections):
            objections[0] = ""  # With no document, the idiom would turn to the card, not say why.
        self.unscored = Counter(filter(None, objections))
        return Ids(id for id, why in zip(ids, objections, strict=True) if not why)

    def _held_out(self, query: Query) -> Selection | None:
        """A block that scores its models takes its sample from the documents that will count."""
        scoring = next((own for idiom, own in self.spec.idioms.values() if idiom.scores), None)
        if scoring is None or not (query.options.sample or query.options.limit):
            return None
        unfair = unfair_splits(query.splits, scoring.include_training)
        fair = (
            document
            for document in self.collection.documents
            if (document.labels or document.has_empty_list)
            and self._split_of(document) not in unfair
        )
        # Where there is none, the idiom says why. And a store may hold just the sample of all the
        # matches, with no model at hand; the idiom then scores its held-out part, and says so.
        with suppress(NoMatch, ModelAbsent):
            selection = self._matching(query, fair)
            for series in self.series:
                deque(self._predict(series, selection.ids), maxlen=0)
            self.held_out = True
            return selection
        return None

    def _matching(self, query: Query, documents: Iterable[Document]) -> Selection:
        each = {series.model: partial(self._judge, series) for series in self.series}
        return query.select(documents, self._split_of, *each.values())

    def _judge(
        self, series: Series, documents: Iterable[Document]
    ) -> Iterator[tuple[Document, Case]]:
        # Counted first, so that the progress bar knows how far it has to go.
        ids = Ids(document.id for document in documents)
        return ((document, case) for document, case, _ in self._predict(series, ids))
