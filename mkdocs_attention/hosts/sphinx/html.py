"""Interactive figures, for the HTML builders."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders import Builder
from sphinx.util.osutil import relative_uri
from sphinx.writers.html5 import HTML5Translator

from mkdocs_attention.hosts import deferred
from mkdocs_attention.hosts.assets import asset_path, link_relation, write_assets
from mkdocs_attention.hosts.sphinx.nodes import attention_figure
from mkdocs_attention.render.html.markup import attributes, tag
from mkdocs_attention.site.assets import BASE_ASSETS
from mkdocs_attention.site.page import Placed, cue_attributes

_CAPTION = "\0"
_STATIC = "_static"
_DATA = f"{_STATIC}/attention-data"


def prepare(node: attention_figure, placed: Placed, builder: Builder) -> None:
    """The markup goes in an attribute, where the search index does not look."""
    placed = placed._replace(anchor=next(iter(node["ids"]), None))
    markup = placed.html(_CAPTION if node.children else "")
    node["markup"] = deferred.defer(markup, partial(_publish, node["page"], builder))
    node["assets"] = list(placed.assets)


def remove_data(page: str, builder: Builder) -> None:
    deferred.remove_data(Path(builder.outdir, _DATA), page)


def remove_other_data(pages: Iterable[str], builder: Builder) -> None:
    """It may have been another builder that saw a page lose its last block."""
    kept = tuple(map(deferred.data_prefix, pages))
    for path in list(Path(builder.outdir, _DATA).rglob("*.js")):
        if not path.name.startswith(kept):
            path.unlink()


def _publish(page: str, builder: Builder, script: bytes) -> str:
    path = f"{_DATA}/{deferred.publish(Path(builder.outdir, _DATA), page, script)}"
    return relative_uri(builder.get_target_uri(builder.env.docname), path)


def cue(content: list[nodes.Node], anchor: str, words: Sequence[str]) -> list[nodes.Node]:
    opening = f"<a{attributes({**cue_attributes(anchor, words)})}>"
    return [nodes.raw("", opening, format="html"), *content, nodes.raw("", "</a>", format="html")]


def visit(translator: HTML5Translator, node: attention_figure) -> None:
    translator.body += [tag("span", id=other) for other in node["ids"][1:]]
    translator.context.append(len(translator.body))


def depart(translator: HTML5Translator, node: attention_figure) -> None:
    """Sphinx has written the caption, with its number and its link: move it into the figure."""
    start = translator.context.pop()
    caption = "".join(translator.body[start:]).removeprefix("<figcaption>")
    translator.body[start:] = [node["markup"].replace(_CAPTION, caption.strip()), "\n"]


def link_assets(
    app: Sphinx, page: str, template: str, context: Any, tree: nodes.document | None
) -> None:
    figures = tree.findall(attention_figure) if tree else ()
    names = [name for figure in figures for name in figure["assets"]]
    if "attention-error" in context.get("body", ""):
        names.append(BASE_ASSETS[0])
    write_assets(names, Path(app.outdir, _STATIC))
    for name in dict.fromkeys(names):
        path = asset_path(name)
        if relation := link_relation(name):
            app.add_css_file(path, rel=relation)
        else:
            app.add_js_file(path, loading_method="defer")
