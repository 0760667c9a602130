"""`heads`: every layer and head as a thumbnail, which opens into a matrix or into lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf, sqrt

from PIL import Image

from mkdocs_attention.analyses.probes.registry import INDEX, LINKS, LinksOptions, layer_key
from mkdocs_attention.core.iterators import batched
from mkdocs_attention.core.keys import Choice, key
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.links import Links, StoredLinks
from mkdocs_attention.core.results.packing import resolve_index
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.grid import Cells, Grid, column_scale, row_scale
from mkdocs_attention.figures.parts import (
    Controls,
    Line,
    LiveData,
    Panels,
    Part,
    Picker,
    SmallPrint,
    Stack,
    Styled,
)
from mkdocs_attention.figures.scale import Scale, curve_key
from mkdocs_attention.figures.shapes import Bitmap, Label, Rect, Shape
from mkdocs_attention.idioms.base import Idiom, Scope, View
from mkdocs_attention.idioms.inside.common import MOST_DOCUMENTS, data_uri, each_document
from mkdocs_attention.idioms.inside.link_layout import Layout, sink_key
from mkdocs_attention.idioms.inside.link_marks import LinkMarks
from mkdocs_attention.idioms.inside.links import (
    ASSETS,
    link_facts,
    link_table,
    provenance,
    translation_line,
    unread_warning,
)
from mkdocs_attention.idioms.subject import Need

VIEWS = {"matrix": "Matrix", "node-link": "Node-link"}
PITCH, SIDE = 50, 46
MOST_FITTED, NAMES = 12, 80
"""The heads that a phone shows at once, and the room that their names then need."""
MOST_PIXELS = 23
SHADES = 16
INK = (217, 119, 14)
"""A mid tone, since a raster cannot follow the page into dark mode."""
GREY = (135, 135, 135)
PATTERNS = {
    "previous": "the previous word",
    "self": "the word itself",
    "next": "the next word",
    "special": "special tokens",
    "sink": "the first token",
}


@dataclass(frozen=True)
class HeadsOptions(LinksOptions):
    head: int = key(INDEX, "The head that is open at first, from 0.", 0)
    view: str = key(Choice(*VIEWS), "How the open head is drawn at first.", "matrix")
    layer: int = layer_key("The layer that is open at first, from 0.")
    scale: str = curve_key("sqrt")
    sink: bool | None = sink_key()


def draw(case: Case, stored: StoredLinks, scope: Scope[HeadsOptions]) -> View:
    options, links = scope.options, stored.over(case.text)
    heads = [(layer, head) for layer in links.layers for head in range(links.heads)]
    first = (
        resolve_index("layer", options.layer, links.depth),
        resolve_index("head", options.head, links.heads),
    )
    names = [f"layer {layer}, head {head}" for layer, head in heads]
    layout, matrices = Layout(links), [links.matrix(*head) for head in heads]
    sink = layout.has_sink(matrices, options.sink)
    whole = Scale(links.full, curve=options.scale)
    shares = [_shares(links, own) for own in matrices]
    for own, cells in zip(shares, matrices, strict=True) if sink else ():
        own["sink"] = layout.on_first(cells)
    every_head = []
    for cells in matrices:
        # Beside a sink, what is left may be too little for one scale to serve every head.
        scale = layout.scale_beside_sink(cells, options.scale) if sink else whole
        every_head.append(LinkMarks(layout, cells, scale, sink, changes=True))
    view, chosen = list(VIEWS).index(options.view), heads.index(first)
    marks = every_head[chosen]
    pickers = [
        Picker("head", "Open", names, chosen, [f"{a}-{b}" for a, b in heads], evident=True),
        Picker("idiom", "As", list(VIEWS.values()), view, list(VIEWS), evident=True),
    ]

    is_broad = links.heads > MOST_FITTED
    scaled = "word, but for its first column, which is grey" if sink else "cell"

    def parts(picked: Mapping[str, int]) -> list[Part | None]:
        at = picked["head"]
        own = every_head[at]
        return [
            None if scope.introduced else translation_line(links),
            unread_warning(links),
            Stack([_overview(every_head, shares, at)], "scroll" if is_broad else "overview"),
            Controls(pickers),
            Line(names[at].capitalize(), "unscripted"),
            Stack([own.legend()], "scale") if sink else own.legend(),
            own.sink_legend(),
            Panels("idiom", [own.matrix(), own.node_link()], view),
            SmallPrint([Line(f"Each thumbnail is scaled to its own strongest {scaled}.", "note")]),
            provenance(links),
        ]

    facts = link_facts(marks)
    for pattern in shares[0]:
        best = max(range(len(heads)), key=lambda at: shares[at][pattern])
        facts[pattern], facts[f"{pattern}.head"] = shares[best][pattern], names[best]
        facts[f"{pattern}.mean"] = sum(own[pattern] for own in shares) / len(heads)
    own_data = marks.data | {"heads": heads} | (_scales(every_head) if sink else {})
    data = {"deferred": {"packed": links.packed}, "links": own_data}
    every, picked = partial(link_table, links, heads), partial(link_table, links, [first])
    stack = Stack(parts({"head": chosen}), "links", data, redraw=parts)
    return View(LiveData(every, stack, picked), facts)


def _scales(every_head: Sequence[LinkMarks]) -> dict[str, object]:
    """What the script puts in place when it opens a head."""
    samples = {own.scale: own for own in every_head}
    return {
        "scales": [
            own.shading | {"scale": own.legend(), "floor": own.floor()} for own in samples.values()
        ],
        "scaleOf": [list(samples).index(own.scale) for own in every_head],
        "sinks": [own.sink_share for own in every_head],
    }


def _shares(links: Links, cells: bytes) -> dict[str, float]:
    """How much of a head's attention follows each pattern that can apply to it."""
    rows, columns = len(links.rows), len(links.columns)

    def total(chosen: bytes) -> float:
        return sum(map(links.weights.__getitem__, chosen))

    whole = (total(cells) or 1) if links.part == "imported" else rows
    shares = {}
    if links.rows == links.columns:
        starts = {"previous": columns, "self": 0, "next": 1}
        shares = {name: total(cells[at :: columns + 1]) / whole for name, at in starts.items()}
    if special := [at for at, label in enumerate(links.columns) if label.special]:
        shares["special"] = sum(total(cells[at::columns]) for at in special) / whole
    return shares


def _overview(every_head: Sequence[LinkMarks], shares: list[dict[str, float]], chosen: int) -> Part:
    links = every_head[0].links

    def draw(index: int) -> list[Shape]:
        picture = _thumbnail(every_head[index])
        return [
            Bitmap(2, 2, SIDE, SIDE, picture, pixelated=True),
            Rect(2, 2, SIDE, SIDE, "hit edged"),
        ]

    def tip(index: int) -> str:
        own = shares[index].items()
        lines = (
            f"{numbers.share(share)} on {PATTERNS[name]}" for name, share in own if share >= 0.1
        )
        return "\n".join(["Layer {}, head {}".format(*divmod(index, links.heads)), *lines])

    layers = [Styled(f"Layer {at}", "quiet small") for at in range(links.depth)]
    rows = row_scale(layers, PITCH, least=NAMES)
    size = f"{numbers.counted(links.depth, 'layer')} of {numbers.counted(links.heads, 'head')}"
    return Grid(
        [range(first, first + links.heads) for first in range(0, len(shares), links.heads)],
        rows,
        column_scale([Styled(str(at), "quiet small") for at in range(links.heads)], PITCH),
        Cells(draw, tip, lambda index: ("head", index), chosen),
        f"Attention in {size}",
        [Label(rows.margin - 8, 14, "Head", "quiet small end")],
    )


def _thumbnail(marks: LinkMarks) -> str:
    """A pixel is the mean weight of the cells under it. A sink has the first column to itself."""
    links, first = marks.links, int(marks.sink)
    size = len(links.columns), len(links.rows)
    small = min(size[0], MOST_PIXELS), min(size[1], MOST_PIXELS)
    weights = Image.frombytes("L", size, marks.cells).point(links.weights, "F")

    def means(left: int, right: int, width: int) -> Sequence[float]:
        part = weights.crop((left, 0, right, size[1]))
        return memoryview(part.resize((width, small[1]), Image.Resampling.BOX).tobytes()).cast("f")

    rest = means(first, size[0], small[0] - first)
    top = min(max(rest), marks.layout.strongest_word(marks.cells) if marks.sink else inf) or 1
    shades = bytes([round((SHADES - 1) * sqrt(min(mean / top, 1))) for mean in rest])
    if marks.sink:
        greys = (SHADES + round((SHADES - 1) * mean / links.full) for mean in means(0, 1, 1))
        rows = zip(greys, batched(shades, small[0] - 1), strict=True)
        shades = bytes(shade for grey, row in rows for shade in (grey, *row))
    picture = Image.frombytes("P", small, shades)
    picture.putpalette(INK * SHADES + GREY * SHADES * first)
    opacities = bytes(255 * shade // (SHADES - 1) for shade in range(SHADES)) * (1 + first)
    return data_uri(picture, "png", transparency=opacities, bits=8 if marks.sink else 4)


HEADS = Idiom(
    "Heads",
    "Every layer and head as a thumbnail, which opens into a matrix or into lines.",
    HeadsOptions,
    needs=lambda options: [Need(LINKS, LinksOptions(None, options.part))],
    draw_block=each_document(draw),
    most_documents=MOST_DOCUMENTS,
    repeats="model",
    assets=ASSETS,
)
