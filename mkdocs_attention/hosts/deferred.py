"""Moves a heavy view's data out of its page, into a file that the view's script asks for.

A view holds its data in `data-deferred`, so it works under any host. The file is a script, since
a page opened from disk may load no other kind.
"""

import json
import re
from collections.abc import Callable
from hashlib import sha256
from html import unescape

_DEFERRED = re.compile(r"""(<div class="attention-[a-z-]+") data-deferred='([^']*)'""")


def defer(html: str, publish: Callable[[str, bytes], str]) -> str:
    """`publish` writes a file at a path within the site, and returns its address from the page."""

    def moved(match: re.Match[str]) -> str:
        data = json.dumps(json.loads(unescape(match[2])), separators=(",", ":"))
        script = f"document.currentScript.value={data}".encode()
        address = publish(f"assets/attention/data.{sha256(script).hexdigest()[:16]}.js", script)
        return f'{match[1]} data-source="{address}"'

    return _DEFERRED.sub(moved, html)
