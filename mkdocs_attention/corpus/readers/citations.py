"""RIS, and PubMed's format (nbib), which differs from it only in how its lines are tagged."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from rispy import TAG_KEY_MAPPING, RisParser

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.placeholders import is_placeholder
from mkdocs_attention.corpus.readers import Hints
from mkdocs_attention.corpus.readers.decoding import read_blocks
from mkdocs_attention.corpus.table import RawTable, from_records

# At the start of a line. Looking behind after the tag makes the search far quicker.
_RECORD_START = re.compile(
    r"TY(?<![^\r\n\ufeff]TY)(?:  -| -(?= *[A-Z]\w*(?: [A-Z]\w*)* *(?:[\r\n]|$)))"
    r"|PMID(?<![^\r\n\ufeff]PMID)-"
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


class Ris(RisParser):  # type: ignore[misc]
    TAGGED = re.compile(r"([A-Z][A-Z0-9]) {1,2}-(?: |$)")
    # Renamed, as rispy's "id" would have to be in every record, and its "label" is no class.
    DEFAULT_MAPPING: ClassVar = TAG_KEY_MAPPING | {
        "ID": "reference_id",
        "BT": "book_title",
        **{tag: tag for tag in ("LB", "CT", "ED", "LK", "M2", "L3", "U1", "U2", "U3", "U4", "U5")},
    }

    def parse_line(self, line: str) -> tuple[str | None, str]:
        tagged = self.TAGGED.match(line)
        return (tagged[1], line[tagged.end() :].strip()) if tagged else (None, line.strip())


class PubMed(Ris):
    START_TAG = "PMID"
    TAGGED = re.compile(r"([A-Z]{2,4}) {0,2}-(?: |$)")
    DEFAULT_MAPPING: ClassVar = {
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
    }


class _Source(NamedTuple):
    line: int
    kind: type[Ris]
    lines: list[str]


def read(path: Path, hints: Hints) -> RawTable:
    return from_records(_records(_sources(path, hints.encoding)), "line", hints.new_rows)


def record_starts(text: str) -> list[int]:
    return [found.start() for found in _RECORD_START.finditer(text)]


def tagged_records(path: Path, encoding: str | None) -> Iterator[tuple[int, list[tuple[str, str]]]]:
    """The line at which each starts, and all its tags and their values, in their order."""
    for place, kind, lines in _sources(path, encoding):
        pairs: list[tuple[str, str]] = []
        for line in lines:
            tagged = kind.TAGGED.match(line)
            if tagged and tagged[1] == "ER":
                break
            if tagged:
                pairs.append((tagged[1], line[tagged.end() :].strip()))
            elif not pairs or pairs[-1][0] in _ONE_TO_A_LINE:
                pairs.append((pairs[-1][0] if pairs else "N1", line.strip()))
            else:
                pairs[-1] = pairs[-1][0], f"{pairs[-1][1]} {line.strip()}".strip()
        yield place, pairs


def _records(sources: Iterator[_Source]) -> Iterator[tuple[int, dict[str, str]]]:
    """Parse a record at a time, so that a missing end tag can't merge two or lose the last."""
    parser = None
    for line, kind, lines in sources:
        parser = parser or kind(
            list_tags=frozenset(kind.DEFAULT_MAPPING),
            delimiter_tags_mapping={},
            skip_unknown_tags=kind is PubMed,
        )
        records = parser.parse_lines(iter([*lines, "ER  - "]))
        if len(records) != 1:
            raise AttentionError(f"Line {line} starts a record in another format than the first.")
        yield line, _cells(records[0])


def _sources(path: Path, encoding: str | None) -> Iterator[_Source]:
    texts = _texts(read_blocks(path, encoding))
    line, kind, ended, count, is_cut = 1 + next(texts).count("\n"), None, 0, 0, False
    for text in texts:
        kind = kind or (PubMed if text.startswith("PMID") else Ris)
        source = text.replace("\r\n", "\n").replace("\r", "\n")
        unwrapped = " ".join(part.strip(" ") for part in source.split(_WRAP))
        lines = list(filter(str.strip, unwrapped.split("\n")))
        if kind is Ris:
            lines = list(_set_apart(lines))
            is_ended = any(map(_END.match, lines))
            is_cut = not is_ended and 0 < ended == count
            ended, count = ended + is_ended, count + 1
        yield _Source(last := line, kind, lines)
        after_end = unwrapped.partition("\nER  -")[2]
        if any(map(kind.TAGGED.match, after_end.split("\n"))):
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
    for block in blocks:
        # A tag is known by the line end before it, which the last block took.
        text = _RETYPED.sub(r"\1  - ", f"\n{block}")[1:]
        done = 0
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
    tags = lacking if is_standard else Ris.DEFAULT_MAPPING.keys() - {"TY", "ER"}
    in_text = False
    for line in lines:
        if tagged := Ris.TAGGED.match(line):
            if in_text and line[3] == "-" and tagged[1] not in tags and line.strip() != "ER -":
                line = f" {line}"
            else:
                in_text = Ris.DEFAULT_MAPPING.get(tagged[1]) in _RUNNING_TEXT
        yield line


def _cells(record: dict[str, Any]) -> dict[str, str]:
    tags = record.pop("unknown_tag", {})
    cells = {
        name: value if isinstance(value, str) else _joined(name, value)
        for name, value in (record | tags).items()
    }
    for stand_in, name in _STAND_INS.items():
        if value := cells.pop(stand_in, ""):
            cells[name] = value if is_placeholder(cells.get(name, "")) else cells[name]
    if not cells.get("year") and (year := _YEAR.search(cells.get("date", ""))):
        cells["year"] = year[0]
    if _EMBASE_ID.fullmatch(cells.get("U2", "")):
        cells["pui"] = cells.pop("U2")
    return cells


def _joined(name: str, values: list[str]) -> str:
    separator = " " if name in _RUNNING_TEXT else " | " if name == "notes" else "; "
    return separator.join(filter(None, values))
