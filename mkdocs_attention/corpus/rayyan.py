"""Rayyan's decisions, which its exports pack into the notes beside the reviewers' names."""

import re

from mkdocs_attention.corpus.names import matching, plain
from mkdocs_attention.corpus.table import Table

_SECTION = re.compile(r"(RAYYAN-[A-Z-]+|USER-NOTES):")
_VOTE = re.compile(r'(?:=>|=&gt;|":)\s*"?(\w+)"?\s*[,}]')
_DECISIONS = {
    "included": "Included",
    "true": "Included",
    "excluded": "Excluded",
    "false": "Excluded",
}


def unpack_notes(table: Table, roles: dict[str, str]) -> dict[str, str]:
    """Move what Rayyan wrote to columns of its own. Roles that named the notes now name those."""
    for at, notes in enumerate(table.columns):
        if plain(notes) in ("notes", "note") and any("RAYYAN-" in row[at] for row in table.rows):
            break
    else:
        return roles
    unpacked = []
    for row in table.rows:
        own_note, *parts = (part.strip(" |;\r\n") for part in _SECTION.split(row[at]))
        row[at] = own_note
        # Reversed, so that the first section of a name wins over one quoted in a user's note.
        unpacked.append(_read(dict(zip(parts[-2::-2], parts[::-2], strict=True))))
    roles = dict(roles)
    names = {"label": "decision", "reason": "reason", "tags": "tags"}
    for (role, name), cells in zip(names.items(), zip(*unpacked, strict=True), strict=True):
        column = f"Rayyan {name}" if matching(name, table.columns) else name
        table.add_column(column, cells)
        if matching(roles.get(role, ""), [notes]):
            roles[role] = column
    return roles


def _read(sections: dict[str, str]) -> tuple[str, str, str]:
    """The decision if all who voted agree on one, the reasons for an exclusion, and the tags."""
    votes = _VOTE.findall(sections.get("RAYYAN-INCLUSION", ""))
    decisions = {_DECISIONS.get(vote.lower(), "") for vote in votes}
    decision = decisions.pop() if len(decisions) == 1 else ""
    reasons = sections.get("RAYYAN-EXCLUSION-REASONS", "") if decision == "Excluded" else ""
    return decision, _items(reasons), _items(sections.get("RAYYAN-LABELS", ""))


def _items(section: str) -> str:
    """Each item of a comma-separated section once, without a note that follows it."""
    items = map(str.strip, section.partition(" | ")[0].split(","))
    return ", ".join(dict.fromkeys(filter(None, items)))
