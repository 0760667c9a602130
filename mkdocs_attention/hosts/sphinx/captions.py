"""A block's caption is written in the markup of its page, with that page's roles and links."""

from types import SimpleNamespace
from typing import Any

from docutils import nodes
from docutils.parsers.rst import languages
from docutils.parsers.rst.states import Inliner
from sphinx.environment import BuildEnvironment
from sphinx.util import get_filetype


def parse_caption(
    text: str, block: nodes.Element, document: nodes.document, env: BuildEnvironment
) -> nodes.caption:
    caption = nodes.caption(text)
    caption.source, caption.line = block.source, block.line
    is_rst = get_filetype(env.config.source_suffix, env.doc2path(env.docname)) == "restructuredtext"
    if is_rst or not hasattr(env, "myst_config"):
        _add_rst(caption, document)
    else:
        _add_myst(caption, document, env.myst_config)
    return caption


def _add_rst(caption: nodes.caption, document: nodes.document) -> None:
    inliner = Inliner()
    inliner.init_customizations(document.settings)
    language = languages.get_language(document.settings.language_code, document.reporter)
    memo: Any = SimpleNamespace(document=document, reporter=document.reporter, language=language)
    caption += inliner.parse(caption.rawsource, caption.line or 0, memo, caption)[0]


def _add_myst(caption: nodes.caption, document: nodes.document, config: Any) -> None:
    from myst_parser.mdit_to_docutils.sphinx_ import SphinxRenderer
    from myst_parser.parsers.mdit import create_md_parser

    parser = create_md_parser(config, SphinxRenderer)
    renderer: Any = parser.renderer
    renderer.setup_render({**parser.options, "document": document, "current_node": caption}, {})
    renderer.nested_render_text(caption.rawsource, (caption.line or 1) - 1, inline=True)
