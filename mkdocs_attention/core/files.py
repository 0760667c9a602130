"""Writing files so that no reader ever sees half of one, and saying why a file is out of reach."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from mkdocs_attention.core.errors import AttentionError


@contextmanager
def trying_to(verb: str, path: Path) -> Iterator[None]:
    """Word the system's refusal, as in "Cannot read a.csv: Permission denied"."""
    try:
        yield
    except OSError as error:
        raise AttentionError(f"Cannot {verb} {path}: {error.strerror or error}.") from None


def user_cache() -> Path:
    """Our folder in the user's cache. For a user with no home, one that can never be written."""
    with suppress(RuntimeError):
        if (folder := user_cache_path("mkdocs-attention", appauthor=False)).is_absolute():
            return folder
    return Path(os.devnull, "mkdocs-attention")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Where to write a file that takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(16).hex()}.tmp")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with drafting(path) as draft:
        draft.write_bytes(content)


def save_file(path: Path, content: bytes) -> None:
    """For a file that the user asked for, so that a failure names it."""
    with trying_to("write", path):
        write_atomically(path, content)
