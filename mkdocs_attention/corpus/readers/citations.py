"""RIS, and PubMed's format (nbib), which differs from it only in how its lines are tagged."""

import re
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from rispy import TAG_KEY_MAPPING

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.placeholders import is_placeholder
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.readers.decoding import find_encoding, read_blocks
from mkdocs_attention.corpus.table import RawTable, from_records

# At the start of a line. A pattern that opens with plain letters is far quicker to search for.
_RECORD_STARTS = (
    re.compile(r"TY(?<![^\r\n\ufeff]TY)(?:  -| -(?= *[A-Z]\w*(?: [A-Z]\w*)* *(?:[\r\n]|$)))"),
    re.compile(r"PMID(?<![^\r\n\ufeff]PMID)-"),
)
# A tag as a web page or a word processor leaves it.
_RETYPED = re.compile(r"(\n[A-Z][A-Z0-9])(?!  - )[ \xa0]{2}[-–][ \xa0]")
_END = re.compile(r"^ER {1,2}-", re.MULTILINE)
_YEAR = re.compile(r"\b[12]\d{3}\b")
_WRAP = "\n" + " " * 6
_EMBASE_ID = re.compile(r"L\d+")
_TITLE_TAGS, _ABSTRACT_TAGS = {"TI", "T1"}, {"AB", "N2"}
_RUNNING_TEXT = frozenset(
    ("title", "primary_title", "CT", "book_title", "abstract", "notes_abstract", "other_abstract")
)
_ONE_TO_A_LINE = ("KW", "AU", "A1", "UR")
_STAND_INS = {
    "primary_title": "title",
    "CT": "title",
    "book_title": "title",
    "notes_abstract": "abstract",
    "other_abstract": "abstract",
    "publication_year": "year",
    "first_authors": "authors",
}


class _Format(NamedTuple):
    start: str
    """The tag that opens a record."""
    tagged: re.Pattern[str]
    names: dict[str, str]
    """Of the column for each tag."""


_RIS = _Format(
    "TY",
    re.compile(r"([A-Z][A-Z0-9]) {1,2}-(?: |$)"),
    # Renamed, as rispy's "id" would have to be in every record, and its "label" is no class.
    TAG_KEY_MAPPING
    | {"ID": "reference_id", "BT": "book_title"}
    | {tag: tag for tag in "LB CT ED LK M2 L3 U1 U2 U3 U4 U5 UK".split()},  # noqa: SIM905
)
_PUBMED = _Format(
    "PMID",
    re.compile(r"([A-Z]{2,4}) {0,2}-(?: |$)"),
    {
        "PMID": "pmid",
        "TI": "title",
        "BTI": "book_title",
        "AB": "abstract",
        "OAB": "other_abstract",
        "AU": "authors",
        "JT": "journal",
        "DP": "date",
        "LA": "language",
        "PT": "publication_types",
        "MH": "mesh_terms",
        "OT": "keywords",
        "PMC": "pmcid",
        "AID": "article_ids",
    },
)


class _Record(NamedTuple):
    line: int
    kind: _Format
    fields: list[tuple[str, str]]
    """Each line's tag and value. One that only goes on from the line before has no tag."""


def read(path: Path, hints: Hints) -> RawTable:
    records = ((own.line, _cells(own)) for own in _records(path, hints.encoding))
    return from_records(records, "line", hints.new_rows)


def record_starts(text: str) -> list[int]:
    return sorted(found.start() for start in _RECORD_STARTS for found in start.finditer(text))


def tagged_records(path: Path, encoding: str | None) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """The line at which each starts, and all its tags and their values, in their order."""
    for line, _, fields in _records(path, encoding):
        pairs: list[tuple[str, str]] = []
        for tag, value in fields:
            if tag:
                pairs.append((tag, value))
            elif not pairs or pairs[-1][0] in _ONE_TO_A_LINE:
                pairs.append((pairs[-1][0] if pairs else "N1", value))
            else:
                pairs[-1] = pairs[-1][0], f"{pairs[-1][1]} {value}".strip()
        yield line, pairs


def _records(path: Path, encoding: str | None) -> Iterator[_Record]:
    """Cut at their starts, so that a missing end tag can't merge two or lose the last."""
    texts = _texts(read_blocks(path, find_encoding(path, encoding)))
    line, kind, ended, count, is_cut = 1 + next(texts).count("\n"), None, 0, 0, False
    for text in texts:
        kind = kind or (_PUBMED if text.startswith("PMID") else _RIS)
        source = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        unwrapped = " ".join(map(str.strip, source.split(_WRAP), repeat(" ")))
        lines = list(filter(str.strip, unwrapped.split("\n")))
        if kind is _RIS:
            if "-" in [own[3:4] for own in lines]:
                lines = list(_set_apart(lines))
            is_ended = any(map(_END.match, reversed(lines)))
            is_cut = not is_ended and 0 < ended == count
            ended, count = ended + is_ended, count + 1
        fields = _fields(lines, kind)
        if not text.startswith(kind.start) or any(
            own.startswith(kind.start) for own in lines[len(fields) :]
        ):
            raise AttentionError(f"Line {line} starts a record in another format than the first.")
        yield _Record(last := line, kind, fields)
        after_end = unwrapped.partition("\nER  -")[2]
        if any(map(kind.tagged.match, after_end.split("\n"))):
            raise AttentionError(f"The record after the one at line {line} lacks its 'TY  -' line.")
        line += source.count("\n")
    if kind is None:
        raise AttentionError("No record starts with 'TY  -' (RIS) or 'PMID-' (PubMed).")
    if is_cut:
        raise AttentionError(
            f"The last record, at line {last}, lacks its 'ER  -' line: "
            "the file seems to be cut short."
        )


def _texts(blocks: Iterator[str]) -> Iterator[str]:
    """What comes before the first record, and then each record."""
    parts: list[str] = []
    line_end = "\n"
    for block in blocks:
        # A tag is known by the line end before it, which the last block took.
        text = _RETYPED.sub(r"\1  - ", line_end + block)[1:]
        done, line_end = 0, block[-1]
        for start in record_starts(text):
            yield "".join([*parts, text[done:start]])
            parts, done = [], start
        parts.append(text[done:])
    yield "".join(parts)


def _set_apart(lines: list[str]) -> Iterator[str]:
    """Indent the lines of a title or abstract that only look tagged: "AF - atrial fibrillation"."""
    is_standard = lines[0].startswith("TY  -")
    present = {line[:2] for line in lines if line[2:5] == "  -"}
    lacking = {t for tags in (_TITLE_TAGS, _ABSTRACT_TAGS) if not tags & present for t in tags}
    # Where tags have their two spaces, one space makes a tag only of a title or abstract.
    tags = lacking if is_standard else _RIS.names.keys() - {"TY", "ER"}
    in_text = False
    for line in lines:
        if tagged := _RIS.tagged.match(line):
            if in_text and line[3] == "-" and tagged[1] not in tags and line.strip() != "ER -":
                line = f" {line}"
            else:
                in_text = _RIS.names.get(tagged[1]) in _RUNNING_TEXT
        yield line


def _fields(lines: list[str], kind: _Format) -> list[tuple[str, str]]:
    """Up to the end tag."""
    fields = []
    for line in lines:
        if not (tagged := kind.tagged.match(line)):
            fields.append(("", line.strip()))
        elif tagged[1] == "ER":
            break
        else:
            fields.append((tagged[1], line[tagged.end() :].strip()))
    return fields


def _cells(record: _Record) -> dict[str, str]:
    """RIS's unknown tags come last, as columns of their own names. PubMed's are left out."""
    kind, tag = record.kind, ""
    cells, unknown = {kind.names[kind.start]: record.fields[0][1]}, dict[str, str]()
    for own, value in record.fields[1:]:
        if name := kind.names.get(tag := own or tag):
            cells[name] = _joined(name, cells[name], value) if name in cells else value
        elif tag and kind is _RIS:
            unknown[tag] = _joined(tag, unknown.get(tag, ""), value)
    cells |= unknown
    for stand_in, name in _STAND_INS.items():
        if stand_in in cells and (value := cells.pop(stand_in)):
            cells[name] = value if is_placeholder(cells.get(name, "")) else cells[name]
    if not cells.get("year") and (year := _YEAR.search(cells.get("date", ""))):
        cells["year"] = year[0]
    if _EMBASE_ID.fullmatch(cells.get("U2", "")):
        cells["pui"] = cells.pop("U2")
    return cells


def _joined(name: str, *values: str) -> str:
    separator = " " if name in _RUNNING_TEXT else " | " if name == "notes" else "; "
    return separator.join(filter(None, values))
