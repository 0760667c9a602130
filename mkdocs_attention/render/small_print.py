"""Takes the small print out of a figure, to follow its caption."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from mkdocs_attention.figures import parts
from mkdocs_attention.figures.parts import Aside, Disclosure, Part, Picker, SmallPrint, Stack

_SERIES = ("model", "method")


@dataclass(frozen=True)
class Place:
    """Where a part stands in its figure."""

    series: str = ""
    pickers: Mapping[str, Picker] = field(default_factory=dict)
    view: tuple[str, ...] = ()
    """The options that bring it into sight."""
    is_shown: bool = True
    """At first."""
    may_go: bool = False
    """Whether a picker or a script may take it out of sight."""

    def in_facet(self, facet: parts.Facet) -> "Place":
        names = (self.series, *(facet.keys.get(name) for name in _SERIES))
        return replace(self, series=" ".join(filter(None, names)))

    def in_panel(self, panels: parts.Panels, at: int) -> "Place":
        if len(panels.parts) == 1:
            return self
        view = self.view
        if picker := self.pickers.get(panels.name):
            view += (f"{picker.label} {at + 1 if picker.numbered else picker.options[at]}",)
        return replace(self, view=view, is_shown=self.is_shown and at == panels.chosen, may_go=True)


@dataclass
class Remark:
    """One piece of small print, however many views have it."""

    number: int
    part: Disclosure | SmallPrint
    places: list[Place] = field(default_factory=list)
    whose: str = ""
    """The models or methods that it speaks of, unless that is all of them."""

    @property
    def topic(self) -> str:
        return self.part.topic if isinstance(self.part, Disclosure) else ""

    @property
    def is_shown(self) -> bool:
        return any(place.is_shown for place in self.places)

    @property
    def may_go(self) -> bool:
        return all(place.may_go for place in self.places)

    @property
    def views(self) -> str:
        """Empty if it belongs to every view."""
        views = dict.fromkeys(", ".join(place.view) for place in self.places)
        return "" if "" in views else "; ".join(views)


class Remarks:
    def __init__(self) -> None:
        self._found: dict[str, Remark] = {}
        self._series: set[str] = set()

    def __iter__(self) -> Iterator[Remark]:
        """Those with a topic come first, since they name the method."""
        for own in sorted(self._found.values(), key=lambda own: not own.topic):
            series = dict.fromkeys(place.series for place in own.places)
            is_general = "" in series or self._series <= series.keys()
            yield own if is_general else replace(own, whose=", ".join(series))

    def enter(self, facet: parts.Facet, place: Place) -> Place:
        within = place.in_facet(facet)
        self._series |= {within.series} - {""}
        return within

    def add(self, part: Disclosure | SmallPrint, place: Place) -> Aside:
        own = self._found.setdefault(repr(part), Remark(len(self._found), part))
        own.places.append(place)
        return Aside([own.number] if place.may_go else [])

    def take(self, part: Part, place: Place | None = None) -> Part:
        """The part as a page has it, with an `Aside` in place of each remark."""
        place = place or Place()
        match part:
            case Disclosure():
                return self.add(part, place)
            case SmallPrint():
                spread = _spread(part)
                return self.take(spread, place) if spread else self.add(part, place)
            case Stack():
                return self._stack(part, place)
            case parts.Panels(parts=[only]) if type(part) is parts.Panels:
                return self.take(only, place)
            case parts.Panels():
                numbered = enumerate(part.parts)
                panels = [self.take(own, place.in_panel(part, at)) for at, own in numbered]
                return replace(part, parts=panels)
            case parts.Facet():
                return replace(part, part=self.take(part.part, self.enter(part, place)))
            case parts.Data():
                return replace(part, part=self.take(part.part, place))
            case parts.Variants():
                return self.take(part.page, place)
            case parts.Composite():
                return self.take(part.laid_out(), place)
        return part

    def _stack(self, stack: Stack, place: Place) -> Part:
        controls = (own for own in stack.parts if isinstance(own, parts.Controls))
        if pickers := {picker.name: picker for own in controls for picker in own.pickers}:
            place = replace(place, pickers={**place.pickers, **pickers})
        if stack.data:
            place = replace(place, may_go=True)
        within = [self.take(own, place) for own in stack.parts if own]
        asides = [own for own in within if isinstance(own, Aside)]
        if asides and len(asides) == len(within) and stack.role == "stack" and not stack.data:
            return Aside([number for own in asides for number in own.remarks])
        return replace(stack, parts=[own for own in within if own != Aside([])])


def _spread(small: SmallPrint) -> Stack | None:
    """What pickers and tables rest on stays in the figure, around the small print that it holds."""

    def inside(part: Part) -> Part:
        match part:
            case parts.Panels():
                return replace(part, parts=list(map(inside, part.parts)))
            case parts.Facet() | parts.Data():
                return replace(part, part=inside(part.part))
        return part if isinstance(part, Disclosure | SmallPrint) else SmallPrint([part])

    within = list(filter(None, small.parts))
    holders = (parts.Panels, parts.Facet, parts.Data, Disclosure, SmallPrint)
    if within and not any(isinstance(own, holders) for own in within):
        return None
    return Stack(list(map(inside, within)))
