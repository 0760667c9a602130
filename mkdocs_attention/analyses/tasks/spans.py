"""Models that speak of a part of the text: a word's tag, or the span that answers a question."""

from dataclasses import dataclass, replace

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.tasks.base import Task
from mkdocs_attention.analyses.tasks.classes import class_target
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.results.outcomes import Chunk
from mkdocs_attention.core.targets import Aim, Anchors, EventTarget, Target
from mkdocs_attention.core.text.words import Span

OUTSIDE = "O"
"""The tag of a word that is in no entity."""


@dataclass(frozen=True)
class Tagged:
    word: Span
    anchors: Anchors
    probabilities: tuple[float, ...]
    tags: tuple[tuple[Span, int], ...]
    """The likeliest tag of each word in the same window, unless it is `OUTSIDE`."""
    read: Span
    cut_short: bool


@dataclass(frozen=True)
class Answer:
    span: Span
    anchors: Anchors
    probability: float


@dataclass(frozen=True)
class Answers:
    ranked: tuple[Answer, ...]
    explained: int
    read: Span


class _OfSpan(Task):
    def key(self, request: Request, job: Job, precision: str | None) -> tuple[object, ...]:
        return self.module, self.revision, request.aim.target


class Tagging(_OfSpan):
    def case(
        self, request: Request, job: Job, basis: Case, result: Tagged, info: ModelInfo
    ) -> Case:
        return replace(
            basis,
            probabilities=dict(zip(info.labels, result.probabilities, strict=True)),
            anchors=dict.fromkeys(info.labels, result.anchors),
            focus=result.word,
            tags=[(span, info.labels[tag]) for span, tag in result.tags],
            chunks=[Chunk(result.read, result.probabilities)],
            cut_short=result.cut_short,
        )

    def target(self, aim: Aim, case: Case, info: ModelInfo) -> Target:
        return tag_target(None, aim, case, info)


def tag_target(name: str | None, aim: Aim, case: Case, info: ModelInfo) -> Target:
    tag = class_target(name, aim.against, case, info)
    return replace(tag, focus=case.anchors[tag.name])


class Answering(_OfSpan):
    def case(
        self, request: Request, job: Job, basis: Case, result: Answers, info: ModelInfo
    ) -> Case:
        named = {basis.text[slice(*answer.span)]: answer for answer in result.ranked}
        return replace(
            basis,
            probabilities={name: answer.probability for name, answer in named.items()},
            anchors={name: answer.anchors for name, answer in named.items()},
            focus=result.ranked[result.explained].span,
            chunks=[Chunk(result.read, ())],
        )

    def target(self, aim: Aim, case: Case, info: ModelInfo) -> Target:
        assert case.focus
        name = case.text[slice(*case.focus)]
        return EventTarget(name, focus=case.anchors[name])


TAGGING = Tagging(
    called="a token classifier",
    takes=("target", "against"),
    focused=True,
    module="predictions.tags",
    result=Tagged,
    chunks=False,
)
ANSWERING = Answering(
    called="an extractive question answerer",
    takes=("target",),
    focused=True,
    module="predictions.answers",
    result=Answers,
    chunks=False,
)
