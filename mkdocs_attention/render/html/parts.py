"""Parts as HTML."""

from collections.abc import Iterable

from mkdocs_attention.figures import parts
from mkdocs_attention.figures.parts import Part
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.versions import Packed
from mkdocs_attention.render.html.markup import attributes, escape, literal, tag
from mkdocs_attention.render.html.packed import packed_html
from mkdocs_attention.render.html.pictures import picture_html, pinned_html
from mkdocs_attention.render.html.prose import prose_html
from mkdocs_attention.render.order import in_order

MOST_ROWS = 12


def part_html(part: Part, numbers: bool = False) -> str:
    """With `numbers`, it carries the tables that a reader can download."""
    match part:
        case parts.Line():
            return _line(part)
        case parts.Aside():
            return tag("template", data_aside=" ".join(map(str, part.remarks)))
        case parts.SmallPrint() | parts.Disclosure():  # It is for a script to draw.
            return remark_html(part, data_drawn=True)
        case parts.Stack():
            return _stack(part, numbers)
        case parts.Picture():
            return picture_html(part)
        case Prose():
            return prose_html(part)
        case parts.Legend():
            return _legend(part)
        case parts.Tabular():
            return _tabular(part)
        case parts.Pinned():
            return tag(
                "div", pinned_html(part), class_="attention-pinned", **keyboard_stop("cells")
            )
        case parts.Controls():
            labels = "".join(map(_picker, part.pickers))
            return labels and tag("div", labels, class_="attention-controls")
        case Packed():
            return packed_html([part_html(own, numbers) for own in part.parts])
        case parts.Panels():
            return _panels(part, numbers)
        case parts.Facet():
            html = part_html(part.part, numbers)
            return _marked(html, "data-facet", dict(part.keys)) if numbers else html
        case parts.LiveData():
            return part_html(part.part)
        case parts.Data():
            html, table = part_html(part.part), part.table
            return _marked(html, "data-numbers", [table.columns, *table.rows]) if numbers else html
        case parts.Variants():
            return part_html(part.page, numbers)
        case parts.Listing():
            return tag("div", literal(part.source), class_="attention-listing", pre=True)
        case parts.Composite():
            return part_html(part.laid_out(), numbers)
    raise TypeError(f"{type(part).__name__} is no part for a page")


def remark_html(
    part: parts.SmallPrint | parts.Disclosure, labels: Iterable[Part | None] = (), **given: object
) -> str:
    """Only a long table is folded once more, since each fold is a stop for the keyboard."""
    content = _joined(part.parts)
    if isinstance(part, parts.Disclosure):
        content = tag("div", content, class_="attention-fuller")
        if any(isinstance(own, parts.Tabular) and len(own.rows) > MOST_ROWS for own in part.parts):
            summary = tag("summary", literal(part.summary))
            content = tag("details", summary + content, class_="attention-more")
        else:
            content = _line(parts.Line(part.summary, "summary")) + content
    return tag("div", _joined(labels) + content, **given)


def keyboard_stop(marks: str) -> dict[str, object]:
    """The attributes of an element whose marks the arrow keys move through."""
    return {"tabindex": 0, "role": "group", "aria_label": f"Arrow keys move through the {marks}"}


def _joined(found: Iterable[Part | None], numbers: bool = False) -> str:
    return "".join(part_html(part, numbers) for part in found if part)


def _marked(html: str, name: str, value: object) -> str:
    """On the element itself where there is just one, since the style sheet counts on siblings."""
    opening = html[: html.index(">")]
    if f" {name}=" in opening or " data-when=" in opening:
        return tag("div", html, **{name: value})
    return opening + attributes({name: value}) + html[len(opening) :]


def _line(line: parts.Line) -> str:
    def run(text: str, style: str) -> str:
        return tag("bdi", literal(text), class_=f"attention-{style}") if style else literal(text)

    content = "".join(run(own.text, own.style) for own in line.styled)
    return tag("div", content, class_=f"attention-{line.role}", dir="auto")


def _stack(stack: parts.Stack, numbers: bool) -> str:
    data = {f"data_{name}": _for_script(value) for name, value in stack.data.items()}
    if stack.role in ("list", "scroll"):
        data["tabindex"] = 0  # so that the keyboard can scroll it
    content = _joined(in_order(stack, stack.parts), numbers)
    return tag("div", content, class_=f"attention-{stack.role}", **data)


def _for_script(value: object) -> object:
    """A part among the script's values goes as markup, for the script to show."""
    match value:
        case Part():
            return part_html(value)
        case dict():
            return {name: _for_script(inner) for name, inner in value.items()}
        case [dict(), *_]:
            return list(map(_for_script, value))
    return value


def _legend(legend: parts.Legend) -> str:
    title = tag("span", literal(legend.title)) if legend.title else ""
    entries = (tag("span", picture_html(swatch) + literal(name)) for swatch, name in legend.entries)
    return tag("div", title + tag("div", " ".join(entries)), class_="attention-legend")


def _tabular(tabular: parts.Tabular) -> str:
    def content(cell: str | parts.Line) -> str:
        return literal(cell) if isinstance(cell, str) else _line(cell)

    head = "".join(tag("th", literal(heading), scope="col") for heading in tabular.headings)
    body = "".join(
        tag(
            "tr",
            tag("th", content(first), scope="row")
            + "".join(tag("td", content(cell)) for cell in cells),
        )
        for first, *cells in tabular.rows
    )
    table = tag("thead", tag("tr", head)) + tag("tbody", body)
    return tag("table", table, class_="attention-table")


def _picker(picker: parts.Picker) -> str:
    options = "".join(
        tag("option", escape(option), selected=index == picker.chosen)
        for index, option in enumerate(picker.options)
    )
    note = "number" if picker.numbered else None if picker.evident else "option"
    given = {"data_keys": list(picker.keys) or None, "data_note": note}
    select = tag("select", options, data_pick=picker.name, autocomplete="off", **given)
    role = "attention-document" if picker.name == "document" else None
    place = f"{picker.chosen + 1} of {len(picker.options)}" if picker.numbered else None
    return tag("label", tag("span", literal(picker.label)) + select, class_=role, data_place=place)


def _panels(panels: parts.Panels, numbers: bool) -> str:
    if len(panels.parts) == 1:
        return part_html(panels.parts[0], numbers)
    return "".join(
        tag(
            "div",
            part_html(part, numbers),
            data_when=f"{panels.name}:{at}",
            hidden=at != panels.chosen,
        )
        for at, part in enumerate(panels.parts)
    )
