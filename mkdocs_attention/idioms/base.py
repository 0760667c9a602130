"""What an idiom is."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, TypeVar

from mkdocs_attention.analyses.kinds import NoOptions
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.keys import Key, keys_of
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.figures.parts import Part
from mkdocs_attention.figures.scale import Scale
from mkdocs_attention.idioms.subject import COMPARABLE_WEIGHTS, Need, Series, Subject

Options = TypeVar("Options")
"""A dataclass of an idiom's keys."""
Fact = float | str | Sequence[str] | Estimate
"""An estimate gives three values: `NAME`, `NAME.low` and `NAME.high`."""
Facts = Mapping[str, Fact]


@dataclass(frozen=True)
class Encoding(Generic[Options]):
    """How one document's weights are to be drawn."""

    options: Options
    layout: str
    scale: Scale
    peers: Sequence[Explanation]
    """The explanations that share the scale."""
    _largest: dict[object, float] = field(default_factory=dict)

    def largest(self, measure: Callable[[Explanation], float]) -> float:
        """The most that a measure reaches among the peers, worked out once for all of them."""
        if measure not in self._largest:
            self._largest[measure] = max(map(measure, self.peers))
        return self._largest[measure]


@dataclass(frozen=True)
class Scope(Generic[Options]):
    """What one drawing of the whole block covers."""

    subject: Subject
    series: Series
    target: str | None
    options: Options
    layout: str
    needs: Sequence[Need]
    introduced: bool = False
    """Whether an idiom above draws the same analysis of the one document, under its header."""

    def explanations(self) -> Iterator[Explanation]:
        return self.subject.explanations(self.series, self.target)

    def findings(self) -> list[tuple[Case, Any]]:
        """Each document with its result, for the idiom's first need."""
        return list(self.subject.findings(self.needs[0], self.series))


def by_word(explanations: Iterable[Explanation]) -> Iterator[Explanation]:
    """For idioms that match words across documents, and show just a few around each."""
    for explanation in explanations:
        if explanation.unit == "sentence":
            raise SafeError("Documents share words, not sentences.", key="unit")
        yield explanation


@dataclass(frozen=True)
class View:
    part: Part
    facts: Facts = field(default_factory=dict)
    """Values that prose may print and `expect` may check: numbers, or ranked words."""


def always(*needs: Need) -> Callable[[Any], Sequence[Need]]:
    return lambda options: needs


@dataclass(frozen=True)
class Idiom(Generic[Options]):
    """Give one of the `draw` functions; or `draw_weights` for one document with `draw_block`."""

    title: str
    help: str
    options: type[Options] | type[NoOptions] = NoOptions
    needs: Callable[[Options], Sequence[Need]] = field(default=always(COMPARABLE_WEIGHTS))
    """All that it reads, so that `compute` can fetch it without drawing."""
    draw_weights: Callable[[Explanation, Encoding[Options]], Part] | None = None
    """Draws one explained document. Headers, pickers and evidence are added around it."""
    draw_case: Callable[[Case], Part] | None = None
    """Draws one document from the prediction alone."""
    draw_block: Callable[[Scope[Options]], View] | None = None
    """Draws all the block's documents at once."""
    repeats: Literal["series", "model", "once"] = "series"
    """`draw_block` is called for each `series`, for each `model`, or just `once`."""
    publishes: str = "text"
    """The most that it shows of a document: `text`, `excerpts`, `titles`, `ids` or `nothing`."""
    published: Callable[[Subject, Options], Mapping[str, Iterable[str]]] | None = None
    """Where it shows only some documents: their IDs, by how much it shows, as in `publishes`."""
    needs_documents: bool = True
    most_documents: int | None = None
    """For `draw_block`."""
    check: Callable[[Subject, Options], None] | None = None
    """Refuses a block that is past its other limits, before any weight is computed."""
    scores: bool = False
    """Whether it scores the model, so that a sample is drawn from held-out documents."""
    seeks: bool = False
    """Whether `target` names a class that it looks for, whatever the method."""
    tallies: bool = False
    """Whether `draw_block` reads just what it `needs`, and keeps numbers from every document."""
    reads_chunks: bool = False
    """Whether it reads a long text to its end, unless the block says."""
    assets: tuple[str, ...] = ()
    """Files in `web/` that only pages with this idiom load."""
    shows_output: bool = False
    """Whether it shows what a model wrote, which the header then leaves out."""
    for_output: "Idiom[Options] | None" = None
    """What stands in for it where a block has `generate` or `output`."""
    name: str = ""
    """In a block. The registry sets it."""

    @property
    def keys(self) -> tuple[Key, ...]:
        return keys_of(self.options)

    def drawing(self, subject: Subject) -> "Idiom[Options]":
        """Itself, or what stands in for it with this subject."""

        return (
            replace(self.for_output, name=self.name) if self.for_output and subject.writes else self
        )

    def covers_block(self, subject: Subject) -> bool:
        """Whether it draws these documents all at once, rather than one at a time."""
        return bool(self.draw_block) and not (self.draw_weights and subject.count == 1)


Chosen = tuple[Idiom[Any], Any]
"""An idiom with the values of its keys."""
