"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from mkdocs_attention.core.errors import AttentionError, listing, unknown
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.readers.grid import from_grid
from mkdocs_attention.corpus.readers.header import HEADER_WITHIN, find_header
from mkdocs_attention.corpus.spool import Row
from mkdocs_attention.corpus.table import RawTable, as_text


def read(path: Path, hints: Hints) -> RawTable:
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        return from_grid(_rows(_sheet(book, hints)), hints)
    except CalamineError as error:
        raise AttentionError(
            f"The workbook is damaged, has a password, or is another kind of file ({error})."
        ) from None


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.height:
        for row in sheet.iter_rows():
            yield [cell if isinstance(cell, str) else as_text(cell) for cell in row]


def _sheet(book: CalamineWorkbook, hints: Hints) -> CalamineSheet:
    """The sheet asked for, or else the one whose header has the most known names."""
    if hints.sheet is not None:
        for name in book.sheet_names:
            if name.strip().casefold() == hints.sheet.strip().casefold():
                return book.get_sheet_by_name(name, load_merged_cells=False)
        raise unknown("sheet", hints.sheet, book.sheet_names)
    shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False) for name in shown or book.sheet_names
    ]
    if not sheets:
        raise AttentionError("The workbook has no sheets.")
    known = [find_header(list(islice(_rows(s), HEADER_WITHIN)), hints).known for s in sheets]
    # A sheet of notes may hold one known word by chance; a second table holds more.
    enough = min(2, max(known))
    tables = [s for s, count in zip(sheets, known, strict=True) if count >= enough and s.height]
    if len(tables) > 1:
        raise AttentionError(
            f"Set 'sheet' to the one with the documents: {listing(s.name for s in tables)}."
        )
    return (tables or sheets)[0]
