"""The parts that every figure is built from: plain data, which each renderer walks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_attention.figures.shapes import Characters, Shape
from mkdocs_attention.figures.table import Table

ADDRESS = "address.js"
"""The script that keeps what a reader sets in the page's address."""


class Part:
    """A renderer knows the parts of this module and `Prose`. Any other is a `Composite`."""

    @property
    def assets(self) -> Sequence[str]:
        """The files in `web/` that it needs on a page, beside those of every figure."""
        return ()


class Composite(Part, ABC):
    @abstractmethod
    def laid_out(self) -> Part:
        """The same, in simpler parts."""


@dataclass(frozen=True)
class Styled:
    """A run of text within a line: `strong`, `quiet`, `wrong` or `code`."""

    text: str
    style: str = ""


@dataclass(frozen=True)
class Line(Part):
    """A paragraph. Its role is `title`, `heading`, `note`, or `plain`."""

    runs: str | Sequence[str | Styled]
    role: str = "plain"

    @property
    def styled(self) -> list[Styled]:
        runs = [self.runs] if isinstance(self.runs, str) else self.runs
        return [Styled(run) if isinstance(run, str) else run for run in runs]

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.styled)


@dataclass(frozen=True)
class Picture(Part):
    """Without a width it fills the room it has, and its shapes use shares across.

    Margins lie outside the coordinates: labels reach into them from below 0 or beyond the width.
    Text therefore keeps its size on a phone.
    """

    shapes: Sequence[Shape]
    height: float
    width: float | Characters | None = None
    left: float = 0
    right: float = 0
    label: str = ""
    """What a screen reader says; a picture without one is decoration."""


@dataclass(frozen=True)
class Stack(Part):
    """Parts one under another."""

    parts: Sequence[Part | None]
    role: str = "stack"
    data: Mapping[str, object] = field(default_factory=dict)
    """Values for the script."""
    page_only: bool = False
    """Whether paper leaves it out, since only the script fills it."""
    redraw: Callable[[Mapping[str, int]], Sequence[Part | None]] | None = None
    """Its parts on paper, by the option of each of its pickers, where the script draws views."""
    needs: Sequence[str] = ()
    """The files in `web/` that style it and run it."""

    @property
    def assets(self) -> Sequence[str]:
        return self.needs


@dataclass(frozen=True)
class Row(Stack):
    """Parts of equal width, side by side where there is room."""

    role: str = "row"


@dataclass(frozen=True)
class Legend(Part):
    title: str
    entries: Sequence[tuple[Picture, str]]


@dataclass(frozen=True)
class Tabular(Part):
    """Text in rows and columns. Each row's first cell is its heading."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str | Line]]


@dataclass(frozen=True)
class Pinned(Part):
    """A large picture that scrolls while its labels, at the left and below, stay in view."""

    left: Picture
    body: Picture
    corner: Picture
    bottom: Picture


@dataclass(frozen=True)
class Picker:
    name: str
    label: str
    options: Sequence[str]
    chosen: int = 0
    keys: Sequence[str] = ()
    """What commands and files call the options, where their wording will not do."""
    numbered: bool = False
    """Whether paper says "2 of 5" in place of the option."""
    evident: bool = False
    """Whether a picture of the first view needs no note of this choice."""


@dataclass(frozen=True)
class Controls(Part):
    """Pickers. Each governs the panels of its name within the part that holds these controls."""

    pickers: Sequence[Picker]

    @property
    def assets(self) -> Sequence[str]:
        return [ADDRESS] if self.pickers else []


@dataclass(frozen=True)
class Panels(Part):
    """Alternatives, of which a picker shows one."""

    name: str
    parts: Sequence[Part]
    chosen: int = 0


@dataclass(frozen=True)
class Facet(Part):
    """The part for one document, model, method or target. Its keys are columns of its tables."""

    keys: Mapping[str, str]
    part: Part


@dataclass(frozen=True)
class Data(Part):
    """A part with the numbers that it draws, which stand for those of any part within it."""

    numbers: Table | Callable[[], Table]
    """A large table is given as a function, and made only when it is read."""
    part: Part

    @property
    def table(self) -> Table:
        return self.numbers() if callable(self.numbers) else self.numbers


@dataclass(frozen=True)
class LiveData(Data):
    """A page does not carry this table. The view's script makes it from what the page holds."""

    picked: Callable[[], Table] | None = None
    """The rows for the first choices of the view's own pickers, if those are not all."""
    traces: Callable[[], Mapping[str, object]] | None = None
    """For an output's table: the same, packed, for a fixed figure, which has no view."""


@dataclass(frozen=True)
class Disclosure(Part):
    """Small print under a summary, which is all that paper has of it."""

    summary: str
    parts: Sequence[Part]
    topic: str = ""
    """Its name in the line after the caption. All the views of a figure share that line."""


@dataclass(frozen=True)
class SmallPrint(Stack):
    """What a reader can do without at first: a method, a definition, a count of what is left out.

    Anything that changes what the picture means is a `warning` line, and stays in sight.
    """


@dataclass(frozen=True)
class Aside(Part):
    """Where small print stood, once a renderer has taken it out."""

    remarks: Sequence[int]


@dataclass(frozen=True)
class Listing(Part):
    """Source text, with its lines kept."""

    source: str


@dataclass(frozen=True)
class Variants(Part):
    """One part for a page, where it may scroll, and another for paper."""

    page: Part
    paper: Part


def children(part: Part) -> Iterator[Part]:
    """The parts directly within, whether or not they show at first."""
    match part:
        case Stack() | Panels() | Disclosure():
            yield from filter(None, part.parts)
        case Facet() | Data():
            yield part.part
        case Variants():
            yield part.paper
        case Composite():
            yield part.laid_out()


def assets_within(part: Part) -> Iterator[str]:
    yield from part.assets
    for child in [part.page] if isinstance(part, Variants) else children(part):
        yield from assets_within(child)


def as_picked(part: Part) -> Part:
    """Without the panels and the rows that the pickers leave out at first."""
    match part:
        case Panels():
            return as_picked(part.parts[part.chosen])
        case LiveData():
            return replace(part, numbers=part.picked or part.numbers)
        case Facet():
            return replace(part, part=as_picked(part.part))
        case Stack():
            return replace(part, parts=[own and as_picked(own) for own in part.parts])
    return part
