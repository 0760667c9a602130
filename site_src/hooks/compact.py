"""Leaves out of our pages the theme's indentation, and the quotes that HTML does not need.

The minify plugin does as much, but the site should build with only this package installed.
"""

import re

from mkdocs.plugins import event_priority

_TAG = re.compile(r"<(?:script|style)\b.*?</(?:script|style)>|(<[a-z][^<>]*>)", re.DOTALL)
_VALUE = re.compile(r"""='[^']*'|="([\w.#%:-]+)"(?=[ >])|="[^"]*\"""")
_INDENT = re.compile(r"\s*\n\s*")


def _unquoted(found: re.Match[str]) -> str:
    if not found[1]:
        return found[0]
    return _VALUE.sub(lambda own: f"={own[1]}" if own[1] else own[0], found[1])


@event_priority(float("-inf"))
def on_post_page(output: str, **_: object) -> str:
    head, opening, rest = output.partition("<article ")
    article, closing, foot = rest.rpartition("</article>")
    whole = _INDENT.sub("\n", head) + opening + article + closing + _INDENT.sub("\n", foot)
    return _TAG.sub(_unquoted, whole)
