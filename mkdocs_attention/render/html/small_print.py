"""The one quiet line after a caption, which opens into all that a figure has to add."""

from collections.abc import Sequence

from mkdocs_attention.figures.parts import Line, Listing
from mkdocs_attention.render.html.markup import literal, tag
from mkdocs_attention.render.html.parts import part_html, remark_html
from mkdocs_attention.render.small_print import Remark

MOST_LETTERS = 20
"""Of the topics that the line names, so that its end still shows on a phone."""
_BUTTONS = (
    '<button type="button" data-save="svg">Figure (SVG)</button>'
    '<button type="button" data-save="csv">Numbers (CSV)</button>'
)


def small_print_html(
    remarks: Sequence[Remark], block: str | None, *, download: bool, follows: bool, classes: str
) -> str:
    """If it `follows` the figure, web/small_print.js keeps to the remarks of the view in sight."""
    topics = list(dict.fromkeys(own.topic for own in remarks if own.topic))
    if len(topics) > 1 and len("".join(topics)) > MOST_LETTERS:
        topics = ["Methods"]
    if not all(own.topic for own in remarks):
        topics.append("Notes")
    varies = follows and not all(own.is_shown for own in remarks)
    content = "".join(_remark(own, follows, varies) for own in remarks if follows or own.is_shown)
    content = content and tag("div", content, class_="attention-remarks")
    if block is not None:
        topics.append("Source")
        source = part_html(Line("The block that made this figure", "summary"))
        content += tag("div", source + part_html(Listing(block)), class_="attention-source")
    line = literal(" · ".join(topics))
    if download:
        # It shows only where the style sheet, and so the script, has come through.
        offer = " · " * bool(topics) + tag("span", "Download")
        line += tag("span", offer, hidden=True)
        content = tag("div", _BUTTONS, class_="attention-files") + content
    names = ("attention-more attention-small-print", "attention-save" * download, classes)
    given = {"class_": " ".join(filter(None, names)), "hidden": not topics}
    return line and tag("details", tag("summary", line) + content, **given)


def _remark(remark: Remark, follows: bool, varies: bool) -> str:
    """With no script every view shows, so remarks that vary say which they are of."""
    labels = [
        Line(remark.views, "unscripted") if varies and remark.views else None,
        Line(remark.whose, "summary") if remark.whose else None,
    ]
    number = remark.number if follows and remark.may_go else None
    return remark_html(remark.part, labels, data_remark=number, hidden=not remark.is_shown)
