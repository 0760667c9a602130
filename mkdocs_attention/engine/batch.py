"""Some documents' results: their names in the store, and those that it lacks."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.core.errors import AttentionError, SafeError
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.sealing import seal, unseal
from mkdocs_attention.core.store import content_key, keys_from
from mkdocs_attention.core.text.passage import LONGEST_TEXT
from mkdocs_attention.engine.explainer import Finding
from mkdocs_attention.engine.model_handle import ModelHandle
from mkdocs_attention.engine.work import Answer, Work, about_document

BATCH = 128
SUPERSEDING = 2
"""In the key of a result that is better than format 1's, which serves for want of the model.

That counted each chunk alike, however short. See also `Analysis.improved`.
"""
_keys_of = lru_cache(BATCH)(keys_from)
"""A text's prediction and its weights are looked up in turn."""


class Batch:
    """An entry of the store is one document's result; or all of theirs, in a joint analysis.

    Unless it `reads` them, it only sees that the store has them, and gives no `findings`.
    """

    def __init__(
        self,
        handle: ModelHandle,
        request: Request,
        documents: Sequence[Finding],
        on_result: Callable[[], object],
        *,
        reads: bool = True,
    ) -> None:
        self.handle, self.request, self.documents = handle, request, documents
        self._analysis, self._on_result, self._reads = request.analysis, on_result, reads
        is_better = self._analysis.improved and handle.is_beyond_bert
        self._supersedes = is_better or request.window == "chunks"
        self._jobs = [self._job(finding.case) for finding in documents]
        asked = request.asked_precision
        # A result in either precision satisfies `auto`, so a store serves any machine.
        self._precisions = ("float32", "bfloat16") if asked == "auto" else (asked,)
        entries = range(1 if self._analysis.joint else len(documents))
        self._values: list[Any] = [None for _ in entries]
        self._tried: list[dict[str | None, str]] = [{} for _ in entries]
        """Each entry's own key, by precision."""
        self.keys = ["" for _ in entries]
        """Where each result was found or put."""
        self._fill(self._own_key)
        if self._analysis.improved:  # The files that would tell its family may be absent.
            self._fill(self._superseding_key)

    @property
    def missing(self) -> list[int]:
        return [entry for entry, value in enumerate(self._values) if value is None]

    def work(self, entries: Sequence[int]) -> Work:
        places = range(len(self._jobs)) if self._analysis.joint else entries
        ids = [self.documents[at].case.id for at in places]
        return Work(self.request, [self._jobs[at] for at in places], ids)

    def receive(self, entry: int, answer: Answer) -> None:
        asked = self.request.asked_precision
        used = answer.precision if asked == "auto" else asked
        stored = answer.value
        if self._analysis.is_sealed(stored):
            stored = seal(stored, self._jobs[entry].passage.text)
        self.keys[entry] = self._own_key(entry, used)
        self.handle.store.put(self._analysis.kind, self.keys[entry], stored)
        self._values[entry] = answer.value
        self._on_result()

    def do_without_model(self, absent: AttentionError) -> None:
        self._fill(self._unrevised_key)
        if not (missing := self.missing):
            return
        if not (request := self._analysis.superseded(self.request)) or request == self.request:
            raise absent
        documents = [self.documents[entry] for entry in missing]
        older = Batch(self.handle, request, documents, self._on_result, reads=self._reads)
        older.do_without_model(absent)
        for entry, key, value in zip(missing, older.keys, older._values, strict=True):
            self.keys[entry], self._values[entry] = key, value

    def findings(self) -> Iterator[Finding]:
        """Fresh results are decoded as stored ones are, so that every build agrees."""
        analysis, info = self._analysis, self.handle.info
        values = self._values[0] if analysis.joint else self._values
        for (document, basis, _), job, value in zip(
            self.documents, self._jobs, values, strict=True
        ):
            result: object = msgspec.convert(value, analysis.result)
            yield Finding(document, analysis.case(self.request, job, basis, result, info), result)

    def _fill(self, key: Callable[[int, str | None], str]) -> None:
        store = self.handle.store
        look = store.get if self._reads else store.has
        for precision in self._precisions:
            for entry in self.missing:
                if value := look(self._analysis.kind, name := key(entry, precision)):
                    if isinstance(value, str):
                        value = unseal(value, self._jobs[entry].passage.text)
                    self.keys[entry], self._values[entry] = name, value

    def _job(self, case: Case) -> Job:
        if len(case.text) > LONGEST_TEXT:
            with about_document(case.id):
                raise SafeError(f"A text holds at most {LONGEST_TEXT:,} characters.")
        return self._analysis.job(self.request, case, self.handle.info)

    def _own_key(self, entry: int, precision: str | None) -> str:
        if precision not in (tried := self._tried[entry]):
            tried[precision] = self._key(entry, precision)
        return tried[precision]

    def _key(self, entry: int, precision: str | None) -> str:
        if self._supersedes:
            return self._superseding_key(entry, precision)
        return self._unrevised_key(entry, precision)

    def _superseding_key(self, entry: int, precision: str | None) -> str:
        return content_key(self._unrevised_key(entry, precision), SUPERSEDING)

    def _unrevised_key(self, entry: int, precision: str | None) -> str:
        def of(job: Job) -> str:
            own = self._analysis.key(self.request, job, precision)
            return _keys_of(self.handle.fingerprint, job.passage.text, job.passage.pair_at)(*own)

        if self._analysis.joint:
            return content_key(list(map(of, self._jobs)))
        return of(self._jobs[entry])
