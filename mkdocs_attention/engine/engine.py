"""Answers a request for many documents, a batch at a time, in memory that they do not set."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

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
        if not (self.page or count > BATCH):
            for batch in self._batches(handle, request, documents, lambda: None):
                yield from batch.findings()
            return
        from mkdocs_attention.analyses.progress import JobBar, muted

        done, what = 0, ", ".join(filter(None, [self.page, request.analysis.name]))
        with JobBar(what, count) as bar:
            batches = self._batches(handle, request, documents, bar.update)
            for batch in each_made_in(muted, batches):
                yield from batch.findings()
                done += len(batch.documents)
                bar.reach(done)

    def _batches(
        self,
        handle: ModelHandle,
        request: Request,
        documents: Iterable[Finding],
        on_result: Callable[[], object],
    ) -> Iterator[Batch]:
        """Each with all its results, after those of whatever the request rests on."""
        if basis := request.analysis.basis(request, handle.info):
            earlier = self._batches(handle, basis, documents, lambda: None)
            documents = (finding for batch in earlier for finding in batch.findings())
        groups = batched(documents, None if request.analysis.joint else BATCH)
        return self.executor.complete(Batch(handle, request, group, on_result) for group in groups)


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
        if not request.analysis.module:
            raise SafeError(
                f"'{request.analysis.name}' draws weights from a .jsonl file.", key="model"
            )
        return self._engine.findings(self.handle, request, map(self._unread, documents), count)

    def _unread(self, document: Document) -> Finding:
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
            split=self._own.of(read),
            task=info.task,
            prompt=info.prompt,
            answers=info.answers,
        )
        return Finding(document, case, None)
