"""The decisions that Rayyan and ASReview pack into the notes of their exports."""

import re

from mkdocs_attention.corpus.names import candidates, matching, plain
from mkdocs_attention.corpus.spool import Row
from mkdocs_attention.corpus.table import RawTable

_SECTION = re.compile(r"(RAYYAN-[A-Z-]+|USER-NOTES):")
_VOTE = re.compile(r'(?:=>|=&gt;|":)\s*"?(\w+)"?\s*[,}]')
_ASREVIEW = re.compile(r"\bASReview_(relevant|irrelevant|not_seen)\b", re.IGNORECASE)
_DECISIONS = {
    "relevant": "Included",
    "irrelevant": "Excluded",
    "included": "Included",
    "true": "Included",
    "excluded": "Excluded",
    "false": "Excluded",
}


def unpack_notes(table: RawTable, roles: dict[str, str]) -> dict[str, str]:
    """Move what they wrote to columns of its own. Roles that named the notes now name those."""
    roles = dict(roles)
    for at, notes in enumerate(table.columns):
        if plain(notes) not in ("notes", "note", "n1"):
            continue
        if any("RAYYAN-" in cell for cell in table.rows.column(at)):
            tool, names = "Rayyan", {"label": "decision", "reason": "reason", "tags": "tags"}
            break
        # ASReview's tables have a column of labels, which is newer than the notes.
        is_named = matching(roles.get("label", ""), [notes])
        is_wanted = is_named or not candidates("label", table.columns)
        if is_wanted and any(map(_ASREVIEW.search, table.rows.column(at))):
            tool, names = "ASReview", {"label": "decision"}
            break
    else:
        return roles
    columns = list(table.columns)
    for role, name in names.items():
        columns.append(f"{tool} {name}" if matching(name, columns) else name)
        if matching(roles.get(role, ""), [notes]):
            roles[role] = columns[-1]
    table.rewrite(columns, (_unpacked(row, at)[: len(columns)] for row in table.rows))
    return roles


def _unpacked(row: Row, at: int) -> Row:
    votes = [vote for vote in _ASREVIEW.findall(row[at]) if vote.lower() != "not_seen"]
    own_note, *parts = (part.strip(" |;\r\n") for part in _SECTION.split(row[at]))
    # Reversed, so that the first section of a name wins over one quoted in a user's note.
    sections = dict(zip(parts[-2::-2], parts[::-2], strict=True))
    return [*row[:at], own_note, *row[at + 1 :], *_read(sections, votes)]


def _read(sections: dict[str, str], other_votes: list[str]) -> tuple[str, str, str]:
    """The decision if all who voted agree on one, the reasons for an exclusion, and the tags."""
    votes = _VOTE.findall(sections.get("RAYYAN-INCLUSION", "")) + other_votes
    decisions = {_DECISIONS.get(vote.lower(), "") for vote in votes}
    decision = decisions.pop() if len(decisions) == 1 else ""
    reasons = sections.get("RAYYAN-EXCLUSION-REASONS", "") if decision == "Excluded" else ""
    return decision, _items(reasons), _items(sections.get("RAYYAN-LABELS", ""))


def _items(section: str) -> str:
    """Each item of a comma-separated section once, without a note that follows it."""
    items = map(str.strip, section.partition(" | ")[0].split(","))
    return ", ".join(dict.fromkeys(filter(None, items)))
