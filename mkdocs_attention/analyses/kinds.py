"""The kinds of analysis: what each rests on, how it is named in the store, and what it adds."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import cast

from mkdocs_attention.analyses.base import Analysis, Job, Request
from mkdocs_attention.analyses.tasks.registry import predicting, target_for, task_for
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.keys import Key, keys_of
from mkdocs_attention.core.measures import LOG_ODDS
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.language import OutputWord
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.results.outcomes import Attribution, Deletions
from mkdocs_attention.core.results.packing import unpack_spans
from mkdocs_attention.core.targets import OutputTarget
from mkdocs_attention.core.tasks import WITH_CLASSES
from mkdocs_attention.core.text.phrases import find_phrases
from mkdocs_attention.core.text.units import phrases_of, unit_name


@dataclass(frozen=True)
class NoOptions:
    pass


@dataclass(frozen=True, kw_only=True)
class Method(Analysis):
    """A way to weigh words: the file of its name in `methods/`, with a function `weigh`."""

    title: str
    meaning: str = ""
    """What a weight is, in a sentence that may speak of its `{unit}`, its `{target}`, and the
    `{whole}` that the target's measure says is explained."""
    signed: bool
    """Whether weights are for or against a target."""
    measure: str | None = None
    """What a legend calls the weights; by default, the method's title. It may name `{measure}`."""
    reading: str = ""
    """How to read their sizes. `{reading}` is what the target's measure says of that."""
    options: type = NoOptions
    kind: str = "weights"
    module: str = "weights"
    result: type = Attribution

    @property
    def keys(self) -> tuple[Key, ...]:
        return keys_of(self.options)

    def basis(self, request: Request, info: ModelInfo) -> Request:
        return predicting(request, info)

    def reads_basis(self, request: Request, info: ModelInfo) -> bool:
        return self.signed or task_for(info, request.aim).focused

    def job(self, request: Request, basis: Case, info: ModelInfo) -> Job:
        is_aimed = self.reads_basis(request, info)
        return Job(basis.passage, target_for(request, basis, info) if is_aimed else None)

    def key(self, request: Request, job: Job, precision: str | None) -> tuple[object, ...]:
        method = [self.name, self.revision, vars(request.options) | {"precision": precision}]
        title = job.passage.body_at if request.unit == "sentence" else 0
        return request.window, method, _unit_key(request, job), title, job.target and job.target.key

    def case(
        self, request: Request, job: Job, basis: Case, result: Attribution, info: ModelInfo
    ) -> Explanation:
        target = job.target if self.signed else None
        own = target.index if target else 0
        found = Explanation(
            **basis.fields(),
            spans=result.spans,
            weights=result.weights,
            errors=result.errors,
            evidence=_evidence(result),
            without=[row[own] if isinstance(row, list) else row for row in result.without],
            method=self.name,
            target=target.name if target else None,
            against=target.against if target else None,
            measure=(target.measure if target else LOG_ODDS).name,
            output_words=tuple(_output_words(basis, result)),
            unit=unit_name(request.unit),
            phrases=phrases_of(request.unit),
        )
        return task_for(info, request.aim).shown(found, request.aim)


class Deleting(Analysis):
    """Its request's options are the request for the weights to test, or None for random ones."""

    def basis(self, request: Request, info: ModelInfo) -> Request:
        return request.options or predicting(request, info)

    def job(self, request: Request, basis: Case, info: ModelInfo) -> Job:
        task, target = task_for(info, request.aim), target_for(request, basis, info)
        ranking = task.weights_for(target, basis) if isinstance(basis, Explanation) else None
        if not target.measure.has_probability:
            raise SafeError(
                "'faithfulness' follows the probability of one class, tag, token or answer. It "
                "takes no score, no 'against' and no written output.",
                key="idiom",
            )
        return Job(basis.passage, target, ranking)

    def key(self, request: Request, job: Job, precision: str | None) -> tuple[object, ...]:
        assert job.target
        return request.window, self.revision, _unit_key(request, job), job.target.key, job.ranking


DELETIONS = Deleting(
    name="faithfulness", kind="deletions", module="deletions", result=Deletions, costly=True
)


class Probe(Analysis):
    """A look inside the model."""

    def basis(self, request: Request, info: ModelInfo) -> Request | None:
        return predicting(request, info) if info.task in WITH_CLASSES else None

    def key(self, request: Request, job: Job, precision: str | None) -> tuple[object, ...]:
        reading = {"unit": request.unit, "inline": request.inline, "window": request.window}
        return self.revision, asdict(request.options) | reading, job.passage.body_at


def _unit_key(request: Request, job: Job) -> object:
    """Phrases count by where they stand, so a new one costs only the documents that have it."""
    if isinstance(request.unit, str):
        return request.unit
    spans = find_phrases(job.passage, request.unit)
    return [spans, request.unit] if isinstance(job.target, OutputTarget) else spans or "word"


def _evidence(result: Attribution) -> Mapping[str, float | str]:
    """`values` outlasts the errors, which are lost when weights are summed."""
    evidence = cast(Mapping[str, float | str], result.evidence)
    if not result.errors:
        return evidence
    is_sampled = any(map(any, [result.errors, *result.trace_errors]))
    return {**evidence, "values": "sampled" if is_sampled else "exact"}


def _output_words(case: Case, result: Attribution) -> Iterator[OutputWord]:
    count = len(result.weights)
    spans, errors = unpack_spans(result.output_spans), iter(result.trace_errors)
    for span, trace in zip(spans, result.traces, strict=True):
        assert case.output
        word, chance = case.output.text[slice(*span)], case.output.probability(span)
        yield OutputWord(word, span, chance, trace[:count], trace[count:], next(errors, ()))
