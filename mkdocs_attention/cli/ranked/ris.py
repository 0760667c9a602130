"""Ranked records as RIS. Whatever has no tag of its own goes into a note, under its name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from mkdocs_attention.cli.ranked.records import Ranked, Record
from mkdocs_attention.corpus.names import plain

Field = tuple[str, str]

NOTE, OURS = "N1", "mkdocs-attention: "
_COLUMNS = {
    "AU": "authors author author_names",
    "PY": "year publication_year published_year",
    "T2": "journal journal/book source_title publication_title",
    "VL": "volume",
    "IS": "issue",
    "SP": "pages first_page start_page",
    "EP": "last_page end_page",
    "SN": "issn isbn",
    "DO": "doi",
    "UR": "url link full_text_link",
    "LA": "language article_language",
    "PB": "publisher",
    "KW": "keywords author_keywords mesh_terms",
    "AN": "pmid pubmed_id medline_pmid accession_number",
    "C2": "pmcid pmc_id",
    "AD": "affiliations author_addresses",
    NOTE: "notes note",
}
_TAG_OF = {plain(name): tag for tag, names in _COLUMNS.items() for name in names.split()}
_FROM_PUBMED = {
    **{tag: tag for tag in ("TI", "AB", "AU", "AD", "LA", "PB")},
    **{"PMID": "AN", "FAU": "AU", "CN": "AU", "OAB": "AB", "BTI": "T2", "JT": "T2", "TA": "J2"},
    **{"VI": "VL", "IP": "IS", "PG": "SP", "IS": "SN", "DP": "DA", "PMC": "C2", "PT": "M3"},
    **{"MH": "KW", "OT": "KW", "PL": "CY"},
}
_REPEATABLE = ("AU", "KW", "AD", NOTE)
_PAGES = re.compile(r"(\w+) ?[-–]+ ?(\w+)")
_SURNAME_AND_INITIALS = re.compile(r"(.+) ((?:[^\W\da-z_][.-]*){1,4})")
_INITIALS_AND_SURNAME = re.compile(r"((?:[^\W\da-z_]\.[ -]?)*[^\W\da-z_]\.) (.+)")
_DOI = re.compile(r"(\S+) \[doi\]")


def write_ris(ranked: Ranked, path: Path) -> None:
    """With a byte-order mark, by which a reference manager knows UTF-8."""
    export = ranked.export
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="\r\n") as file:
        file.write("\n")  # Some readers pass over a record that shares the mark's line.
        for rank, record in enumerate(ranked, 1):
            fields: Iterable[Field] | None = export.tagged(record.place)
            if fields is None:
                fields = _from_cells(record.id, export.cells(record.place), export.summary.roles)
            elif (fields := list(fields))[0][0] == "PMID":
                fields = _from_pubmed(fields)
            kept = (own for own in fields if own[0] != NOTE or not own[1].startswith(OURS))
            for tag, value in (*kept, (NOTE, _note(record, rank, len(ranked)))):
                # A line break would let a text pass for a tag.
                if (value := " ".join(value.splitlines()).strip()) or tag == "TY":
                    file.write(f"{tag}  - {value}\n")
            file.write("ER  - \n\n")


def _note(record: Record, rank: int, count: int) -> str:
    """The rank is padded, so that sorting by the note restores the order."""
    facts = [f"rank {rank:0{len(str(count))}} of {count}", f"id {record.id}"]
    facts += [f"prediction {record.prediction}"] if record.probabilities else []
    facts += (f"probability.{name} {chance}" for name, chance in record.probabilities.items())
    facts += [f"split {record.split}"] if record.split else []
    return OURS + "; ".join([*facts, *record.remarks])


def _from_cells(id: str, cells: Mapping[str, str], roles: Mapping[str, str]) -> Iterator[Field]:
    own = {roles.get("title"): "TI", roles.get("text"): "AB"}
    tags = {name: own.get(name) or _TAG_OF.get(plain(name)) for name in cells}
    fields = (
        (name, tags[name], cell)
        for name, cell in cells.items()
        if tags[name] or name != roles.get("id")
    )
    yield from [("TY", "JOUR"), ("ID", id)]
    for tag, value in _placed(fields):
        if tag == "AU":
            yield from ((tag, name) for name in _authors(value))
        else:
            yield from ((tag, part) for part in (value.split(";") if tag == "KW" else [value]))


def _from_pubmed(fields: list[Field]) -> Iterator[Field]:
    present = {tag for tag, _ in fields}
    tags = _FROM_PUBMED | ({} if "TI" in present else {"BTI": "TI"})
    dates = (value for tag, value in fields if tag == "DP")
    dois = (_DOI.fullmatch(value) for tag, value in fields if tag in ("AID", "LID"))
    yield "TY", ("CHAP" if "TI" in present else "BOOK") if "BTI" in present else "JOUR"
    yield "PY", next(dates, "")[:4]
    yield "DO", next((found[1] for found in dois if found), "")
    # Each author is there in full, and again with initials.
    kept = (field for field in fields if field[0] != "AU" or "FAU" not in present)
    yield from _placed((name, tags.get(name), value) for name, value in kept)


def _placed(fields: Iterable[tuple[str, str | None, str]]) -> Iterator[Field]:
    """From a name, its tag and a value. Most tags hold one value, and a second would be lost."""
    used, rest = set[str](), []
    for name, tag, value in fields:
        if not (value := value.strip()):
            continue
        if tag is None or (tag in used and tag not in _REPEATABLE):
            rest.append(f"{name}: {value}")
        elif tag == "SP" and (pages := _PAGES.fullmatch(value)):
            yield from zip(("SP", "EP"), pages.groups(), strict=True)
            used |= {"SP", "EP"}
        else:
            yield tag, value
            used.add(tag)
    yield NOTE, " | ".join(rest)  # Some programs make an item of each note.


def _authors(cell: str) -> list[str]:
    """As Covidence, EndNote, Rayyan, PubMed and Embase join them. A cell in doubt stays whole."""
    if ";" in cell or "\n" in cell:
        return re.split(r"[;\n]", cell)
    leading = [_INITIALS_AND_SURNAME.fullmatch(name) for name in re.split(",? and |, ", cell)]
    if all(leading):
        return [f"{own[2]}, {own[1]}" for own in leading if own]
    if " and " in cell and all("," in name for name in cell.split(" and ")[:-1]):
        return cell.split(" and ")
    names = [name.strip() for name in cell.split(",")]
    found = [_SURNAME_AND_INITIALS.fullmatch(name) for name in names]
    if 2 * sum(map(bool, found)) <= len(names):
        return [cell]
    return [f"{own[1]}, {own[2]}" if own else name for name, own in zip(names, found, strict=True)]
