"""`matrix` and `node-link`: what each word attends to, in one head or in a layer's mean."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from mkdocs_attention.analyses.probes.registry import INDEX, LINKS, LinksOptions, layer_key
from mkdocs_attention.core.keys import Choice, Either, key
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.links import Links, StoredLinks
from mkdocs_attention.core.results.packing import pack, resolve_index
from mkdocs_attention.core.text.words import fold
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.parts import Line, LiveData, Part, SmallPrint, Stack, Styled
from mkdocs_attention.figures.scale import Scale, curve_key
from mkdocs_attention.figures.table import Table
from mkdocs_attention.idioms.base import Fact, Idiom, Scope, View
from mkdocs_attention.idioms.inside.common import MOST_DOCUMENTS, STYLES, each_document
from mkdocs_attention.idioms.inside.link_layout import Layout, sink_key
from mkdocs_attention.idioms.inside.link_marks import LinkMarks
from mkdocs_attention.idioms.subject import Need

ASSETS = (STYLES, "links.js")
PARTS = {
    "self": "Self-attention",
    "cross": "Cross-attention",
    "encoder": "The encoder's self-attention",
    "decoder": "The decoder's self-attention",
    "imported": "Computed elsewhere",
}


@dataclass(frozen=True)
class LinkViewOptions(LinksOptions):
    layer: int = layer_key()
    head: int | str = key(Either(Choice("mean"), INDEX), "The head to show, from 0.", "mean")
    scale: str = curve_key()
    sink: bool | None = sink_key()


def translation_line(links: Links) -> Line | None:
    if not links.translation:
        return None
    lead = "The model is given the output " if links.given else "The model writes "
    stop = "" if links.finished else " …"
    return Line([Styled(lead, "quiet"), Styled(links.translation, "strong"), Styled(stop, "quiet")])


def unread_warning(links: Links) -> Line | None:
    said = f"{numbers.counted(links.unread, 'word')} not read"
    return Line(said, "warning") if links.unread else None


def provenance(links: Links, *details: str) -> Part:
    return SmallPrint([Line(" · ".join([PARTS[links.part], *details]), "note")])


def link_facts(marks: LinkMarks) -> dict[str, Fact]:
    """`link.WORD` is what a word attends to most, where it first occurs."""
    facts: dict[str, Fact] = {"layers": marks.links.depth, "heads": marks.links.heads}
    if marks.links.translation:
        facts["translation"] = marks.links.translation
    facts["sink"] = marks.layout.on_first(marks.cells)
    for row, label in reversed(list(enumerate(marks.links.rows))):
        column, weight = marks.strongest(row)
        facts |= {f"link.{fold(label.text)}": column.text, f"strength.{fold(label.text)}": weight}
        other, weight = marks.strongest(row, past_sink=True)
        if marks.sink and weight:
            facts[f"link.other.{fold(label.text)}"] = other.text
            facts[f"strength.other.{fold(label.text)}"] = weight
    return facts


def link_table(links: Links, heads: Sequence[tuple[int, int | str]]) -> Table:
    starts, ends = (
        [*enumerate(token.text for token in side)] for side in (links.rows, links.columns)
    )
    pairs = [(r + 1, start, c + 1, end) for (r, start), (c, end) in product(starts, ends)]
    rows = [
        (*head, *pair, links.weights[byte])
        for head in heads
        for pair, byte in zip(pairs, links.matrix(*head), strict=True)
    ]
    return Table(("layer", "head", "row", "from", "column", "to", "weight"), rows)


def _draw(
    marks_of: Callable[[LinkMarks], Part],
    case: Case,
    stored: StoredLinks,
    scope: Scope[LinkViewOptions],
) -> View:
    links = stored.over(case.text)
    layer, head = resolve_index("layer", scope.options.layer, links.depth), scope.options.head
    head = head if isinstance(head, str) else resolve_index("head", head, links.heads)
    cells = links.matrix(layer, head)
    layout = Layout(links)
    sink = layout.has_sink([cells], scope.options.sink)
    whole = Scale(float(f"{links.weights[max(cells)]:.2g}"), curve=scope.options.scale)
    scale = layout.scale_beside_sink(cells, whole.curve) if sink else whole
    marks = LinkMarks(layout, cells, scale, sink)
    details = [f"layer {layer}"] if links.depth > 1 else []
    if links.heads > 1:
        details.append(f"mean of {links.heads} heads" if head == "mean" else f"head {head}")
    parts = [
        None if scope.introduced else translation_line(links),
        unread_warning(links),
        marks.legend(),
        marks.sink_legend(),
        marks_of(marks),
        provenance(links, *details),
    ]
    data = {"links": marks.data | {"heads": [(layer, head)], "packed": pack(cells)}}
    table = partial(link_table, links, [(layer, head)])
    return View(LiveData(table, Stack(parts, "links", data)), link_facts(marks))


def _idiom(title: str, help: str, marks_of: Callable[[LinkMarks], Part]) -> Idiom[LinkViewOptions]:
    return Idiom(
        title,
        help,
        LinkViewOptions,
        lambda options: [Need(LINKS, LinksOptions(options.layer, options.part))],
        draw_block=each_document(partial(_draw, marks_of)),
        most_documents=MOST_DOCUMENTS,
        repeats="model",
        assets=ASSETS,
    )


MATRIX = _idiom(
    "Matrix", "A grid of the attention from each word to every other.", LinkMarks.matrix
)
NODE_LINK = _idiom("Node-link", "Lines from each word to those it attends to.", LinkMarks.node_link)
