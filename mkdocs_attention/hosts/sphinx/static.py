"""Figures for builders without a script: a picture where they take one, and else words."""

import re

from docutils import nodes

from mkdocs_attention.core.files import write_atomically
from mkdocs_attention.core.store import content_key
from mkdocs_attention.figures.parts import Part, Stack
from mkdocs_attention.hosts.sphinx.builds import Build
from mkdocs_attention.hosts.sphinx.nodes import attention_figure
from mkdocs_attention.render.paper import paper
from mkdocs_attention.render.words import in_words
from mkdocs_attention.site.drawing import Drawing
from mkdocs_attention.site.page import Placed

PICTURES = {"latex": ("pdf", "application/pdf", 624), "html": ("svg", "image/svg+xml", 480)}
"""By the builder's format: the picture's, and its width. 624 px is Sphinx's 6.5 inches of text."""


def place(node: attention_figure, placed: Placed, build: Build, name: str) -> None:
    caption = [child for child in node.children if isinstance(child, nodes.caption)]
    error = [nodes.error("", nodes.paragraph("", placed.error))] if placed.error else []
    holder: nodes.Element
    if placed.drawing is None:
        holder = nodes.container()
    elif build.builder.format not in PICTURES:
        picture, small_print = paper(placed.drawing.part)
        lines = [nodes.paragraph("", "", *own.children) for own in caption]
        holder = nodes.container("", *_words([picture]), *lines, *_words(small_print))
    elif caption:
        image = _picture(placed.drawing, build, name, small_print=False)
        holder = nodes.figure("", image, *caption, align="default")
        if notes := _words(paper(placed.drawing.part).small_print):
            holder += nodes.legend("", *notes)
    else:
        # With no number to find it by, it must not float away from its prose.
        image = _picture(placed.drawing, build, name, small_print=True)
        holder = nodes.container("", nodes.paragraph("", "", image))
    node.replace_self([holder, *error])


def _words(parts: list[Part]) -> list[nodes.paragraph]:
    return [nodes.paragraph("", line) for line in in_words(Stack(parts))]


def _picture(drawing: Drawing, build: Build, name: str, *, small_print: bool) -> nodes.image:
    format, media_type, width = PICTURES[build.builder.format]
    # The same name in every build, since an EPUB packs whatever earlier builds left behind.
    stem = f"{re.sub(r'[^A-Za-z0-9]+', '-', name)}-{content_key(name)[:6]}"
    path = build.folder / f"attention-{stem}.{format}"
    asked = drawing.spec.keys.width or width
    write_atomically(path, drawing.export(format, asked, small_print=small_print))
    env = build.builder.env
    env.images.add_file(env.docname, str(path))
    alternative = ". ".join(line.rstrip(".") for line in in_words(drawing.part))
    return nodes.image(uri=str(path), candidates={media_type: str(path)}, alt=alternative)
