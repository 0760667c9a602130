"""Running an analysis on a loaded model, here or on a worker."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.core.errors import AttentionError, SafeError, prefixing

if TYPE_CHECKING:
    from mkdocs_attention.models.base import Model

_FLOATS = msgspec.json.Decoder(list[float])


class Answer(NamedTuple):
    value: Any
    """As the store keeps it."""
    precision: str
    """The arithmetic that found it."""


@dataclass(frozen=True)
class Work:
    request: Request
    jobs: Sequence[Job]
    ids: Sequence[str]
    """Of the jobs' documents."""

    def answers(self, model: "Model") -> Iterator[Answer]:
        """One for each job; or one for them all, in a joint analysis."""
        if self.request.analysis.joint:
            yield Answer([answer.value for answer in self._run(model, self.jobs)], "float32")
            return
        done = 0
        try:
            for answer in self._run(model, self.jobs):
                yield answer
                done += 1
        except AttentionError:
            # One at a time, to name the document at fault.
            for job, id in zip(self.jobs[done:], self.ids[done:], strict=True):
                with about_document(id):
                    yield from self._run(model, [job])

    def _run(self, model: "Model", jobs: Sequence[Job]) -> Iterator[Answer]:
        analysis = self.request.analysis
        for result in analysis.run(model, self.request, jobs):
            precision = getattr(result, "evidence", {}).get("precision", "float32")
            yield Answer(_rounded(msgspec.to_builtins(result), analysis.digits), precision)


def about_document(id: str) -> AbstractContextManager[None]:
    """Name the document in the errors raised inside. A block's own text has no ID."""
    return prefixing(f"Document '{id}'") if id else nullcontext()


def _rounded(value: Any, digits: int) -> Any:
    if isinstance(value, float):
        return _rounded([value], digits)[0]
    if isinstance(value, dict):
        return {name: _rounded(value[name], digits) for name in sorted(value)}
    if not isinstance(value, list | tuple):
        return value
    types = set(map(type, value))
    if types == {int}:
        return list(value)
    if not all(issubclass(own, float) for own in types):
        return [_rounded(item, digits) for item in value]
    written = ",".join([f"%.{digits}g"] * len(value)) % tuple(value)
    if "n" in written:  # nan or inf
        raise SafeError("The model gave NaN or infinity for this text.")
    return _FLOATS.decode(f"[{written}]")
