"""Which column plays which role."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from mkdocs_attention.core.errors import AttentionError, blaming, unknown
from mkdocs_attention.corpus import names
from mkdocs_attention.corpus.placeholders import is_placeholder
from mkdocs_attention.corpus.table import RawTable

SAMPLE = 200
FEWEST_WORDS = 3
_BIBLIOGRAPHIC = re.compile("author|citation|address|affiliation|keyword|term|note|journal|source")


def find_column(name: str, columns: Sequence[str]) -> str:
    found = names.matching(name, columns)
    if len(found) > 1:
        raise AttentionError(f"'{name}' could be {_quoted(found, ' or ')}. Spell it exactly.")
    if not found:
        error = unknown("column", name, columns)
        if "Choose from" in str(error):
            raise error
        raise AttentionError(f"{error} The columns are {_quoted(columns)}.")
    return found[0]


def cannot_tell(role: str, columns: Sequence[str], tied: Sequence[str] = ()) -> AttentionError:
    cause = f"it could be {_quoted(tied, ' or ')}" if tied else "none has a usual name"
    return AttentionError(
        f"Cannot tell which column is the {role}: {cause}. "
        f"Set '{role}' to one of the columns: {_quoted(columns)}.",
        key=role,
    )


def _quoted(columns: Sequence[str], separator: str = ", ") -> str:
    """Unlike `listing`, long enough for the widest exports."""
    return separator.join(f"'{column[:60]}'" for column in columns[:80])


def assign_roles(
    table: RawTable, asked: Mapping[str, str], *, has_text: bool = False
) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The column of each role that has one, bar an unasked ID, and the columns that tie.

    A tie over what the model reads is an error. One over labels or reasons only leaves them out,
    since a figure is right without them.
    """
    roles, ties = {}, {}
    for role, name in asked.items():
        if name:
            with blaming(role):
                roles[role] = find_column(name, table.columns)
    for role in names.TIERS:
        if role in asked or (role == "text" and has_text):
            continue
        free = [column for column in table.columns if column not in roles.values()]
        if role == "text" and "title" in roles:
            # Beside a title, a comment is a screener's remark, which must not be published.
            free = [column for column in free if names.plain(column) != "comment"]
        found = _partners(roles, free) if role == "text_pair" else []
        found = found or names.candidates(role, free)
        if len(found) > 1:
            found = [c for c in found if not all(map(is_placeholder, table.cells(c)))] or found
        if len(found) == 1:
            roles[role] = found[0]
        elif found and role in ("label", "reason"):
            ties[role] = found
        elif found:
            raise cannot_tell(role, table.columns, found)
    if "text" not in roles and not has_text:
        _check_titles_suffice(table, roles, asked)
    return roles, ties


def _partners(roles: Mapping[str, str], columns: Sequence[str]) -> list[str]:
    partner = names.PAIRS.get(names.plain(roles.get("text", "")))
    return [column for column in columns if names.plain(column) == partner]


def _check_titles_suffice(
    table: RawTable, roles: Mapping[str, str], asked: Mapping[str, str]
) -> None:
    """Titles alone make a corpus, unless a column of longer prose would be passed over."""
    if "title" not in roles:
        raise cannot_tell("text", table.columns)
    if "text" in asked:
        return
    sample = list(islice(table.rows, SAMPLE))
    lengths = {
        column: _usual_length([row[at] for row in sample])
        for at, column in enumerate(table.columns)
        if column == roles["title"] or not _BIBLIOGRAPHIC.search(column.casefold())
    }
    usual_title = max(lengths[roles["title"]], FEWEST_WORDS)
    if prose := [c for c, n in lengths.items() if n > usual_title and c not in roles.values()]:
        raise cannot_tell("text", table.columns, [*prose, "none"])


def _usual_length(cells: list[str]) -> int:
    lengths = sorted(len(cell.split()) for cell in cells if not is_placeholder(cell))
    return lengths[len(lengths) // 2] if lengths else 0
