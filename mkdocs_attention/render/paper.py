"""What is left of a figure where nothing can be pointed at, picked or opened."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from mkdocs_attention.figures import parts
from mkdocs_attention.figures.parts import Line, Part, Picker, Stack
from mkdocs_attention.render.order import in_order
from mkdocs_attention.render.small_print import Place, Remark, Remarks
from mkdocs_attention.render.views import Picks, choices_within, shown_panel

MOST_LISTED = 6


class Paper(NamedTuple):
    picture: Part
    small_print: list[Part]


def paper(part: Part, picks: Picks | None = None) -> Paper:
    """The view that these picks give. Any other picker shows what it shows at first."""
    remarks = Remarks()
    picture = _Printer(picks or {}, remarks).printed(part, {}, Place())
    return Paper(picture or Stack([]), _run_on(own for remark in remarks for own in _brief(remark)))


def on_paper(part: Part, picks: Picks | None = None, caption: Line | None = None) -> Part:
    """The picture, then its caption, then the small print."""
    picture, small_print = paper(part, picks)
    return Stack([picture, caption, *small_print]) if caption or small_print else picture


def leaves(part: Part | None) -> Iterator[Part]:
    if isinstance(part, Stack):
        yield from (leaf for child in part.parts for leaf in leaves(child))
    elif part:
        yield part


class _Printer(NamedTuple):
    picks: Picks
    remarks: Remarks

    def printed(self, part: Part | None, chosen: Mapping[str, int], place: Place) -> Part | None:
        """`chosen` has the option of each picker that governs the part."""
        match part:
            case None | Line(role="readout") | Stack(page_only=True):
                return None
            case parts.Panels():
                return self.printed(shown_panel(part, chosen), chosen, place)
            case parts.Controls():
                notes = (_note(p, chosen[p.name], p.name in self.picks) for p in part.pickers)
                said = " · ".join(filter(None, notes))
                return Line(said, "note") if said else None
            case parts.Disclosure():
                self.remarks.add(replace(part, parts=()), place)
                return None
            case parts.SmallPrint():
                self.remarks.add(replace(part, parts=self._kept(part, chosen, place)), place)
                return None
            case Line(role="unscripted"):
                return replace(part, role="heading")
            case Stack():
                kept = self._kept(part, choices_within(part, self.picks, chosen), place)
                return replace(part, parts=kept, redraw=None) if kept else None
            case parts.Facet():
                place = self.remarks.enter(part, place)
        # What is left either wraps one part, or is drawn as it is.
        inner = next(parts.children(part), None)
        return self.printed(inner, chosen, place) if inner else part

    def _kept(self, stack: Stack, chosen: Mapping[str, int], place: Place) -> list[Part]:
        within = stack.redraw(chosen) if stack.redraw else stack.parts
        kept = list(filter(None, (self.printed(p, chosen, place) for p in in_order(stack, within))))
        if stack.role == "list" and len(kept) > MOST_LISTED + 1:
            kept[MOST_LISTED:] = [Line("The list goes on.", "note")]
        return kept


def _brief(remark: Remark) -> Iterator[Part]:
    if remark.whose:
        yield Line(f"{remark.whose}:")
    if isinstance(remark.part, parts.Disclosure):
        yield Line(remark.part.summary)
    yield from filter(None, remark.part.parts)


def _run_on(found: Iterable[Part]) -> list[Part]:
    """Lines that follow each other become one paragraph."""
    joined: list[Part] = []
    for part in found:
        if not isinstance(part, Line):
            joined.append(part)
        elif joined and isinstance(last := joined[-1], Line):
            between = " " if last.text.endswith((".", ":")) else "; "
            joined[-1] = Line(last.text + between + part.text, "note")
        else:
            joined.append(Line(part.text, "note"))
    return joined


def _note(picker: Picker, index: int, is_picked: bool) -> str:
    """A reader must learn that this is one view of several, and which."""
    if picker.numbered:
        place, key = f"{picker.label} {index + 1} of {len(picker.options)}", picker.keys[index]
        return f"{place}: {key}" if is_picked and key != str(index + 1) else place
    if picker.evident:
        return f"{picker.label}: {picker.options[index]}" if is_picked else ""
    return f"{picker.label} {picker.options[index]}"
