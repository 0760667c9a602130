"""The style sheets and scripts as files that a site's pages share."""

from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path

from mkdocs.utils import get_relative_url

from mkdocs_attention.core.files import write_atomically
from mkdocs_attention.site.assets import asset_text


def link_relation(name: str) -> str | None:
    """None for a script that loads with the page. The others are fetched when they are needed."""
    if name in ("download.js", "editor.js"):
        return f"attention-{name.removesuffix('.js')}"
    return "stylesheet" if name.endswith(".css") else None


@cache
def asset_path(name: str) -> str:
    """The content's hash is in the name, so that no reader keeps an old script."""
    stem, suffix = name.split(".")
    return f"assets/attention/{stem}.{sha256(asset_text(name).encode()).hexdigest()[:8]}.{suffix}"


def asset_links(names: Iterable[str], page_url: str) -> str:
    urls = {name: get_relative_url(asset_path(name), page_url) for name in names}
    return "".join(
        f'<link rel="{relation}" href="{url}">'
        if (relation := link_relation(name))
        else f'<script defer src="{url}"></script>'
        for name, url in urls.items()
    )


def write_assets(names: Iterable[str], folder: Path) -> None:
    for name in names:
        if not (path := folder / asset_path(name)).is_file():
            write_atomically(path, asset_text(name).encode())
