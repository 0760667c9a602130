"""Zensical runs Markdown extensions and no plugins, so this is all done while a page renders."""

import atexit
import os
import re
import sys
from collections.abc import Mapping
from typing import Any

from mkdocs_attention.project.page import Page

DEEPEST_CACHED = 128
_STRICT_FLAG = re.compile(r"--strict|-c*s")
"""Short flags may be joined, as in `-sf`."""


def finish_page(meta: dict[str, Any], config: Mapping[str, Any], page: Page) -> None:
    _keep_out_of_cache(meta)
    is_strict = config.get("strict") or any(map(_STRICT_FLAG.match, sys.argv[2:]))
    if page.faults and is_strict and sys.argv[1:2] == ["build"]:
        atexit.register(_fail)


def _fail() -> None:
    """Strict mode counts no warning of an extension, and an exception would print a traceback."""
    sys.stdout.flush()
    print("Aborted in strict mode: see the problems above.", file=sys.stderr, flush=True)
    os._exit(1)


def _keep_out_of_cache(meta: dict[str, Any]) -> None:
    """Have the next build render this page again, whatever has changed by then.

    Zensical reuses a page for as long as its source is the same, without calling any extension,
    and cannot be told that it depends on a model. But it renders a page whose cache entry it
    cannot read back, and its reader of JSON stops at a fixed depth. Unlike deleting the entry
    on exit, this holds when the process is killed.
    """
    nested: list[Any] = []
    for _ in range(DEEPEST_CACHED):
        nested = [nested]
    meta["attention_uncached"] = nested
