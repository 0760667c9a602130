"""Answers a request for many documents, a batch at a time, in memory that they do not set."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import chain

from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.kinds import Method
from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.analyses.tasks.registry import task_for
from mkdocs_attention.core.errors import SafeError, unknown
from mkdocs_attention.core.iterators import batched, each_made_in
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.targets import Aim
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.engine.batch import BATCH, Batch
from mkdocs_attention.engine.executor import Executor
from mkdocs_attention.engine.explainer import Explainer, Finding
from mkdocs_attention.engine.model_handle import ModelHandle


@dataclass
class Engine:
    executor: Executor = field(default_factory=Executor)
    page: str = ""
    """If set, every request has a progress bar, which names it."""

    def findings(
        self, handle: ModelHandle, request: Request, documents: Iterable[Finding], count: int
    ) -> Iterator[Finding]:
        for batch in self._watched(handle, request, documents, count, reads=True):
            yield from batch.findings()

    def fetch(
        self, handle: ModelHandle, request: Request, documents: Iterable[Finding], count: int
    ) -> None:
        """Has the results computed and stored, and reads none that it need not."""
        deque(self._watched(handle, request, documents, count, reads=False), maxlen=0)

    def _watched(
        self,
        handle: ModelHandle,
        request: Request,
        documents: Iterable[Finding],
        count: int,
        *,
        reads: bool,
    ) -> Iterator[Batch]:
        batches = partial(self._batches, handle, request, documents, count > BATCH, reads)
        if not (self.page or count > BATCH):
            yield from batches(lambda: None)
            return
        from mkdocs_attention.analyses.progress import JobBar, muted

        done, what = 0, ", ".join(filter(None, [self.page, request.analysis.name]))
        with JobBar(what, count) as bar:
            for batch in (made := each_made_in(muted, batches(bar.update))):
                done += len(batch.documents)
                # Running to the end writes the last pack, and a reader may stop at its last item.
                yield from [batch, *made] if done == count else [batch]
                bar.reach(done)

    def _batches(
        self,
        handle: ModelHandle,
        request: Request,
        documents: Iterable[Finding],
        is_bulk: bool,
        reads: bool,
        on_result: Callable[[], object],
    ) -> Iterator[Batch]:
        """Each with all its results, after those of whatever the request rests on."""
        analysis, store = request.analysis, handle.store
        if basis := analysis.basis(request, handle.info):
            is_read = reads or analysis.reads_basis(request, handle.info)
            earlier = self._batches(handle, basis, documents, is_bulk, is_read, lambda: None)
            documents = chain.from_iterable(
                batch.findings() if is_read else batch.documents for batch in earlier
            )
        groups = batched(documents, None if analysis.joint else BATCH)
        batches = (Batch(handle, request, group, on_result, reads=reads) for group in groups)
        with store.in_bulk(analysis.kind) if is_bulk and not analysis.joint else nullcontext():
            for batch in self.executor.complete(batches):
                store.queue(analysis.kind, batch.keys)
                yield batch


class ModelExplainer(Explainer):
    def __init__(self, name: str, handle: ModelHandle, engine: Engine | None = None) -> None:
        handle.refresh()
        self.name, self.handle, self.info = name, handle, handle.info
        self.window, self._own = handle.options.window, handle.splits
        self._engine = engine or Engine()

    def method(self, name: str | None, aim: Aim) -> Method:
        attends = self.info.has_attention and task_for(self.info, aim).shows_attention
        name = name or ("attention" if attends and aim.against is None else "occlusion")
        if name not in METHODS:
            raise unknown("method", name, METHODS)
        return METHODS[name]

    def findings(
        self, request: Request, documents: Iterable[Document], count: int
    ) -> Iterator[Finding]:
        _check_computed(request)
        return self._engine.findings(self.handle, request, map(self._unread, documents), count)

    def fetch(self, request: Request, documents: Iterable[Document], count: int) -> None:
        _check_computed(request)
        # No key holds a document's split, which takes long to tell.
        unread = (self._unread(document, with_split=False) for document in documents)
        self._engine.fetch(self.handle, request, unread, count)

    def _unread(self, document: Document, *, with_split: bool = True) -> Finding:
        info, read = self.info, self.as_read(document)
        case = Case(
            id=document.id,
            text=read.passage.text,
            title=read.title and read.passage.text[: max(read.passage.body_at - 1, 0)],
            pair_at=read.passage.pair_at,
            model=self.name,
            multi_label=info.multi_label,
            threshold=info.threshold,
            positive=info.positive,
            split=self._own.of(read) if with_split else "",
            task=info.task,
            prompt=info.prompt,
            answers=info.answers,
        )
        return Finding(document, case, None)


def _check_computed(request: Request) -> None:
    if not request.analysis.module:
        raise SafeError(f"'{request.analysis.name}' draws weights from a .jsonl file.", key="model")
