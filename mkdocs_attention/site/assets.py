"""The style sheets and scripts that figures need."""

import re
from functools import cache
from pathlib import Path

from mkdocs_attention.render.html.markup import tag

ASSETS = Path(__file__).parent.parent / "web"
BASE_ASSETS = ("attention.css", "attention.js")
EDITOR_ASSETS = ("editable.css", "editable.js", "editor.js")
_SHEETS = {"attention.css": ("palette.css", "attention.css", "prose.css", "scrolling.css")}
"""Those that are served as one file."""
_WITH = {"attention": ("small_print",)}
"""Modules that a script brings although it imports nothing from them."""
_FETCHED_BY = {"editor": "editable"}
"""A script that another fetches need not bring that one's modules again."""
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|class|const) (\w+))", re.MULTILINE)
_INDENT = re.compile("^ +", re.MULTILINE)
_COMMENT = re.compile(r"^ *(//.*|/\*\*(?s:.*?)\*/)\n", re.MULTILINE)
# A page that decrypts itself with document.write() keeps its globals, and loses its listeners.
_BUNDLE = """(() => {{
"use strict";
const root = document.documentElement;
if (window.mkdocsAttention?.root !== root) window.mkdocsAttention = {{ root }};
const modules = window.mkdocsAttention;
{modules}modules.{entry}.start?.();
}})();
"""


@cache
def asset_text(name: str) -> str:
    if name.endswith(".js"):
        return bundle(name.removesuffix(".js"))
    return "".join((ASSETS / own).read_text(encoding="utf-8") for own in _SHEETS.get(name, [name]))


def bundle(entry: str) -> str:
    """A module and all that it imports as a classic script, since `file://` loads no modules.

    A module runs once on a page, whichever script brings it first. The entry's `start`, if it
    exports one, runs each time that its script does.
    """
    had = _modules(_FETCHED_BY[entry]) if entry in _FETCHED_BY else {}
    modules = (source for name, source in _modules(entry).items() if name not in had)
    return _BUNDLE.format(modules="".join(modules), entry=entry)


@cache
def _modules(name: str) -> dict[str, str]:
    """Each after those that it imports."""
    source = _COMMENT.sub("", (ASSETS / f"{name}.js").read_text(encoding="utf-8"))
    found: dict[str, str] = {}
    for imported in (*_WITH.get(name, ()), *(own for _, own in _IMPORT.findall(source))):
        found |= _modules(imported)
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r"const \1 = modules.\2;", source))
    body = _INDENT.sub("", body)
    exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
    return found | {name: f"modules.{name} ??= (() => {{\n{body}return {{ {exports} }};\n}})();\n"}


def inline_assets(names: tuple[str, ...]) -> str:
    """For pages that have no shared files to link to."""
    return "".join(tag("style" if n.endswith(".css") else "script", asset_text(n)) for n in names)
