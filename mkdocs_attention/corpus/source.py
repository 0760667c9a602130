"""From a corpus's settings to its documents."""

from collections.abc import Mapping
from pathlib import Path

from mkdocs_attention.core.errors import AttentionError, unknown
from mkdocs_attention.corpus.contents import read_contents
from mkdocs_attention.corpus.corpus import Corpus
from mkdocs_attention.corpus.endings import reader_name
from mkdocs_attention.corpus.options import CORPUS_KEYS, Options, parse_options
from mkdocs_attention.corpus.readers import naming
from mkdocs_attention.corpus.stamps import FIRST_NAMES, first_names

__all__ = ["CORPUS_KEYS", "Corpus", "open_corpus"]

INDEX_FROM_BYTES = 250_000
INDEX_PACKED_FROM_BYTES = {"workbook": 50_000, "parquet": 0}
"""Compressed formats hold more to a byte, and Parquet's library is slow even to import."""


def open_corpus(options: Mapping[str, object], root: Path) -> Corpus:
    check_paths(parsed := parse_options(options, root))
    with naming(parsed.path):
        is_small = _is_small(parsed)
    if is_small:
        return Corpus(parsed, read_contents(parsed), root)
    from mkdocs_attention.corpus.index import Index

    return Corpus(parsed, Index(parsed), root)


def check_paths(parsed: Options) -> None:
    with naming(parsed.path):
        is_folder = parsed.path.is_dir()
    _check_exists(parsed.path, "source")
    if parsed.labels:
        if not is_folder:
            raise AttentionError(
                "'labels' is the table that goes with a folder. For a column, use 'label'.",
                key="labels",
            )
        _check_exists(parsed.labels, "labels")


def _check_exists(path: Path, key: str) -> None:
    if path.is_file() or path.is_dir():
        return
    message = f"There is no file or folder at {path}."
    if path.parent.is_dir():
        with naming(path.parent):
            message += f" {unknown('name', path.name, sorted(first_names(path.parent)))}"
    raise AttentionError(message, key=key)


def _is_small(options: Options) -> bool:
    """Whether reading it all is about as quick as opening an index."""
    paths = [options.path]
    if options.path.is_dir():
        names = first_names(options.path)
        if len(names) == FIRST_NAMES:
            return False
        tables = [options.path / n for n in names if reader_name(Path(n)) not in ("", "plain")]
        paths = [options.labels] if options.labels else tables
    return all(
        path.stat().st_size < INDEX_PACKED_FROM_BYTES.get(reader_name(path), INDEX_FROM_BYTES)
        for path in paths
    )
