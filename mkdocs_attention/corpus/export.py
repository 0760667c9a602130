"""A file of records that are yet to be screened, kept on disk and just as the file has them.

Unlike a corpus, it may repeat an ID, and nothing is read out of its labels or notes.
"""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.contents import Summary, drop_furniture, read_source
from mkdocs_attention.corpus.corpus import Corpus
from mkdocs_attention.corpus.endings import reader_name
from mkdocs_attention.corpus.options import Options
from mkdocs_attention.corpus.readers import citations, naming, plain
from mkdocs_attention.corpus.roles import assign_roles
from mkdocs_attention.corpus.row_ids import identify_rows
from mkdocs_attention.corpus.source import check_paths
from mkdocs_attention.corpus.spool import FileSpool, Row, Spool, SpoolError


class Export:
    def __init__(self, options: Options) -> None:
        check_paths(options)
        self._options = options = replace(
            options, roles=options.roles | {"label": "", "reason": ""}
        )
        self.path, is_folder = options.path, options.path.is_dir()
        with _spooling():
            table, asked, stamps = read_source(options, _temporary)
        with _spooling(), naming(self.path):
            roles, ties = assign_roles(table, asked, has_text=is_folder)
            if not is_folder:
                drop_furniture(table, roles)
            found = identify_rows(table, roles, seek="id" not in asked, must_differ=False)
        roles |= {} if found.at is None else {"id": table.columns[found.at]}
        size = len(table.rows)
        self.summary = Summary(stamps, table.columns, roles, ties, {}, size, size, found.fault)
        self._ids, self._table = list(found), table
        self.documents = Corpus(options, self, Path.cwd())

    def ids(self) -> list[str]:
        return self._ids

    def items(self) -> Iterator[tuple[str, Row]]:
        return zip(self._ids, self._table.rows, strict=True)

    def find(self, id: str) -> Row | None:
        return next((row for own, row in self.items() if own == id), None)

    def cells(self, place: int) -> dict[str, str]:
        """Of a record, counted from 0."""
        return dict(zip(self._table.columns, self._table.rows[place], strict=True))

    def tagged(self, place: int) -> list[tuple[str, str]] | None:
        """Each tag and its value, if the file is RIS or PubMed's. The cells hold only some."""
        if self._tagged is None:
            return None
        lines, records = self._tagged
        record = records[bisect_left(lines, self._table.places[place])]
        return list(zip(record[::2], record[1::2], strict=True))

    @cached_property
    def _tagged(self) -> tuple[list[int], Spool] | None:
        reader, encoding = (
            "" if self.path.is_dir() else reader_name(self.path),
            self._options.encoding,
        )
        if reader != "citations" and not (
            reader == "plain" and plain.is_tagged(self.path, encoding)
        ):
            return None
        lines: list[int] = []
        records = _temporary()

        def rows() -> Iterator[Row]:
            for line, pairs in citations.tagged_records(self.path, encoding):
                lines.append(line)
                yield [part for pair in pairs for part in pair]

        with _spooling(), naming(self.path):
            records.extend(rows())
        return lines, records


def _temporary() -> Spool:
    return FileSpool(TemporaryFile(buffering=0))


@contextmanager
def _spooling() -> Iterator[None]:
    try:
        yield
    except SpoolError as error:
        raise AttentionError(f"Cannot keep the records in the temporary folder: {error}.") from None
