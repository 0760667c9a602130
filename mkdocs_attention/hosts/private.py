"""The files that stay out of a site unless its author asks: corpora, models and the store.

A file is known by its identity on disk, so neither a link nor another spelling disguises it.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from mkdocs_attention.corpus.endings import READERS, TEXT_ENDINGS
from mkdocs_attention.models.sources.pretrained import MODEL_SUFFIXES
from mkdocs_attention.site.project import Project

_OTHER_MODELS = (".bin", ".ckpt", ".h5", ".joblib", ".npy", ".npz", ".onnx", ".pkl", ".pt", ".pth")
_DATA_ENDINGS = frozenset({*TEXT_ENDINGS, *READERS, *MODEL_SUFFIXES, *_OTHER_MODELS, ".py"})
_STORE_ENTRY = re.compile(r"[0-9a-f]{2}/[0-9a-f]{30}\.json|packs/\.?[0-9a-f]{32}\.(pack|journal)")
BLOCK = re.compile(rb"(`{3,}|~{3,})[ \t]*\{?[ \t]*\.?attention\b", re.IGNORECASE)
Identity = tuple[int, int]


class PrivateFiles:
    """All that lies in a private folder is private, unless the site's own files share it."""

    def __init__(self, project: Project, site_folders: Iterable[Path]) -> None:
        self.paths = project.watched_paths()
        around = {_identity(above) for folder in site_folders for above in _upwards(folder)}
        self._store = _identity(project.store.folder) if project.store.folder else None
        inputs = set(filter(None, map(_identity, self.paths)))
        self._shared = inputs & around
        self._whole = {*inputs, self._store} - around - {None}
        for path in self.paths:
            if _identity(path) in self._whole:
                self._whole.update(filter(None, map(_identity, _belongings(path))))
        self._folders: dict[Path, bool] = {}

    def __contains__(self, path: Path) -> bool:
        if _identity(path) in self._whole or self._is_mixed_in(path):
            return True
        if self._is_within(path.parent):
            return not _is_page(path, "index")
        if _STORE_ENTRY.fullmatch(f"{path.parent.name}/{path.name}"):
            return self._store is not None and _identity(path.parent.parent.parent) == self._store
        return path.is_symlink() and path.exists() and path.resolve() in self

    def may_be_a_page(self, path: Path) -> bool:
        """Whether a private file could as well be the author's: no corpus reads its subfolders."""
        is_below = _identity(path.parent) not in self._whole and self._is_within(path.parent)
        return self._is_mixed_in(path) or (is_below and path.stem != "README")

    def _is_mixed_in(self, path: Path) -> bool:
        """Whether it is data in a folder that the site shares, rather than plainly a page."""
        if not self._shared or _identity(path.parent) not in self._shared:
            return False
        return path.suffix.lower() in _DATA_ENDINGS and not _is_page(path, "index", "README")

    def _is_within(self, folder: Path) -> bool:
        if folder not in self._folders:
            self._folders[folder] = not self._whole.isdisjoint(map(_identity, _upwards(folder)))
        return self._folders[folder]


def remove_output(path: Path, site: Path) -> bool:
    """Whether there was one. Through a link out of the site, it would be the author's own file."""
    if not (path.is_file() and path.parent.resolve().is_relative_to(site.resolve())):
        return False
    path.unlink(missing_ok=True)
    return True


def names_a_path(pattern: str) -> bool:
    """One that starts with a wildcard, such as `*.md`, was not written with a corpus in mind."""
    return not pattern.lstrip("!/").startswith(("*", "?", "["))


def mixed_in_warning(pages: Iterable[str], remedy: str) -> str:
    return (
        "A corpus or model shares the folder of the pages, so these are taken for its files and "
        f"left out: {', '.join(sorted(pages)[:10])}. Give it a folder of its own, or {remedy}."
    )


def _is_page(path: Path, *names: str) -> bool:
    if not (path.suffix.lower() == ".md" and path.is_file()):
        return False
    return path.stem in names or bool(BLOCK.search(path.read_bytes()))


def _identity(path: Path) -> Identity | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def _upwards(folder: Path) -> set[Path]:
    """The folder and those that hold it, both as written and with links followed."""
    ways = (Path(os.path.abspath(folder)), Path(os.path.realpath(folder)))  # noqa: PTH100
    return {step for way in ways for step in (way, *way.parents)}


def _belongings(path: Path) -> Iterator[Path]:
    """What is part of it yet lies elsewhere: a module's byte code, and what a folder links to."""
    if path.suffix == ".py":
        yield from path.parent.glob(f"__pycache__/{path.stem}.*.pyc")
    with suppress(OSError), os.scandir(path) as entries:
        for entry in entries:
            if entry.is_symlink():
                yield Path(entry)
            elif entry.is_dir():
                yield from _belongings(Path(entry))
