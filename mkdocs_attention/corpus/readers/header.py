"""Telling a table's header from the lines above it and the documents below it."""

from collections.abc import Sequence
from typing import NamedTuple

from mkdocs_attention.corpus.names import USUAL, plain
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.spool import Row
from mkdocs_attention.corpus.table import is_filled

HEADER_WITHIN = 50
LONGEST_NAME = 200
MOST_WORDS = 3


class Header(NamedTuple):
    at: int
    names: set[str]
    known: int
    """How many of its cells are names that we look for."""
    asked: int
    """How many are names from the settings."""
    roles: int
    """How many roles its names play: "abstract" and "review" are both names for a text."""
    reach: int
    is_terse: bool
    """Whether every cell is short enough for a name, and none is a number."""


def find_header(rows: Sequence[Row], hints: Hints) -> Header:
    """The first row, unless a later one shows it to be a title or a note."""
    headers = [_measured(at, row, hints) for at, row in enumerate(rows or [[]])]
    best, widest = headers[0], 0
    for header in headers:
        is_better = (header.asked, header.roles) > (best.asked, best.roles)
        # A document may fill a last column that the header leaves unnamed.
        leeway = 1 if best.known and not header.is_terse else 0
        is_wider = header.reach > widest + leeway
        if is_better and (is_wider or _displaces(header, best, hints)):
            best = header
        widest = max(widest, header.reach)
    return best if best.known else next((h for h in headers if len(h.names) > 1), best)


def reach(row: Row) -> int:
    """The length of a row without its last empty cells."""
    return max((at for at, cell in enumerate(row, 1) if is_filled(cell)), default=0)


def _measured(at: int, row: Row, hints: Hints) -> Header:
    cells = [cell[:LONGEST_NAME] for cell in row if is_filled(cell)]
    names = set(map(plain, cells))
    known = names & hints.names.keys()
    roles = {hints.names[name] for name in known}
    is_terse = not any(len(cell.split()) > MOST_WORDS or plain(cell).isdigit() for cell in cells)
    return Header(at, names, len(known), len(names & hints.asked), len(roles), reach(row), is_terse)


def _displaces(later: Header, earlier: Header, hints: Hints) -> bool:
    """Whether a row that is no wider than those above it is surely not a document."""
    if hints.asked and earlier.asked == len(hints.asked):
        return False
    if later.roles == len(later.names) > 1 or later.names in ({"text"}, {"abstract"}):
        return True
    # A usual name, such as "abstract", is also a usual cell.
    is_named = later.asked > 1 or bool(later.names & hints.asked - USUAL.keys())
    return later.is_terse and (is_named or (not earlier.known and later.roles + later.asked > 1))
