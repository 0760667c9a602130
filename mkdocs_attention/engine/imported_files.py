"""The files of imported explanations, told without the code that reads them."""

from contextlib import suppress
from pathlib import Path

from mkdocs_attention.core.errors import AttentionError


def imported_paths(path: Path) -> list[Path]:
    """The file, and the pictures that it names."""
    paths = [path]
    with suppress(AttentionError, OSError):
        # Most files have none, and need not be parsed twice.
        if b'"grid"' in path.read_bytes():
            from mkdocs_attention.engine.imported_views import is_view, picture_path
            from mkdocs_attention.engine.interchange import read_records

            grids = (line for _, line in read_records(path) if is_view(line) and "grid" in line)
            paths += (picture_path(line, path.parent) for line in grids)
    return paths
