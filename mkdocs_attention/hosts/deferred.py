"""Moves a heavy view's data out of its page, into a file that the view's script asks for.

A view holds its data in `data-deferred`, so it works under any host. The file is a script, since
a page opened from disk may load no other kind.
"""

import json
import os
import re
from collections.abc import Callable
from hashlib import sha256
from html import unescape
from pathlib import Path

from mkdocs_attention.core.files import write_atomically
from mkdocs_attention.core.store import content_key

# A plugin that parses or minifies the page may have changed the quotes.
_DEFERRED = re.compile(
    r"""(<div class="?attention-[a-z-]+"?) data-deferred=('\{"[^']*'|"\{&[^"]*")"""
)


def defer(html: str, save: Callable[[bytes], str]) -> str:
    """`save` puts a script in the site, and returns its address from the page."""

    def moved(match: re.Match[str]) -> str:
        data = json.dumps(json.loads(unescape(match[2][1:-1])), separators=(",", ":"))
        address = save(f"document.currentScript.value={data}".encode())
        return f'{match[1]} data-source="{address}"'

    return _DEFERRED.sub(moved, html)


def data_prefix(page: str) -> str:
    return f"data.{content_key(page)[:12]}."


def publish(folder: Path, page: str, script: bytes) -> str:
    """Returns the file's name in the folder."""
    name = f"{data_prefix(page)}{sha256(script).hexdigest()[:16]}.js"
    write_atomically(folder / name, script)
    return name


def remove_data(folder: Path, page: str) -> None:
    """Where the output is not emptied first, old data may hold text that a page no longer shows."""
    prefix = data_prefix(page)
    for name in os.listdir(folder) if folder.is_dir() else ():  # noqa: PTH208, as `glob` is slow
        if name.startswith(prefix):
            (folder / name).unlink()
