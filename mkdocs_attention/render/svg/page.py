"""A whole figure as one SVG on a page, which paints it: `layout: fixed`."""

from dataclasses import replace

from mkdocs_attention.figures.axes import LABEL_SIZE
from mkdocs_attention.figures.parts import Data, LiveData, Part, as_picked
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.render.csv import table_holders
from mkdocs_attention.render.html.markup import escape, tag, without_maths
from mkdocs_attention.render.html.shapes import group_attributes, painted_text, shapes_svg
from mkdocs_attention.render.paper import paper
from mkdocs_attention.render.shapes import lengths, written
from mkdocs_attention.render.svg.boxes import MARGIN, Box, Item, Text
from mkdocs_attention.render.svg.layout import filling
from mkdocs_attention.render.svg.texts import text_attributes
from mkdocs_attention.render.typesetting.fonts import SANS, font_family
from mkdocs_attention.render.typesetting.runs import xml_text


def page_svg(part: Part, width: float, *, numbers: bool) -> str:
    """With `numbers`, it carries the table that the reader can download."""
    box = filling(paper(part).picture, width)
    height = box.height + 2 * MARGIN
    holders = table_holders(as_picked(part), {}) if numbers else ()
    return tag(
        "svg",
        _markup(box, None),
        class_="attention-fixed",
        data_tables=[[keys, _carried(holder)] for keys, holder in holders] or None,
        **lengths(width=box.width, height=height),
        viewBox=" ".join(map(written, (0, -MARGIN, box.width, height))),
        fill="currentColor",
        font_size=LABEL_SIZE,
        font_family=font_family(*SANS),
    )


def _carried(holder: Data | Prose) -> object:
    if isinstance(holder, LiveData) and holder.traces:
        return holder.traces()
    table = holder.table
    return [table.columns, *table.rows]


def _markup(item: Item, hue: int | None) -> str:
    if isinstance(item, Text):
        return _text(item, hue)
    if not isinstance(item, Box):
        return shapes_svg([item], hue)
    content = "".join(_markup(inner, item.hue(hue)) for inner in item.items)
    given = group_attributes(item.group)
    if item.label:
        given |= {"role": "img", "aria_label": xml_text(item.label)}
    return tag("g", content, **given) if any(given.values()) else content


def _text(text: Text, hue: int | None) -> str:
    """The text stays exactly as it is, and the reader's browser brings the fonts."""
    run, content = text.run, without_maths(escape(text.run.text), "<tspan/>")
    if text.is_blank:
        return content
    given = text_attributes(replace(text, x=text.x + run.width) if run.rtl else text)
    given |= painted_text(run.fragment.paint, run.fragment.strength, hue)
    return tag("text", content, **given, direction="rtl" if run.rtl else None)
