"""Divides documents into a few slices, by what a column holds."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, log10
from unicodedata import normalize

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.text.passage import clean
from mkdocs_attention.corpus import names
from mkdocs_attention.corpus.cells import Column, Value
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.labels import plain_label, split_cell
from mkdocs_attention.corpus.placeholders import is_missing_text, is_placeholder
from mkdocs_attention.corpus.roles import find_column

MOST_SLICES, MOST_RANGES = 20, 8
LONGEST_NAME = 100
"""What is longer is prose, and never names a slice."""
OTHERS = "all others"
_PARTS = {"title": "title", "text": "body", "text_pair": "pair"}
"""By role, the document's field."""
_OF_PROSE = frozenset(name for role in ("title", "text") for name in names.TIERS[role][0])
"""Columns that hold prose, even where no model reads them."""
Members = dict[str, list[int]]
"""By the name of each slice, in the order for showing them: the places of its documents."""


@dataclass(frozen=True)
class Slices:
    column: str
    members: Members
    notes: Sequence[str] = ()
    """Sentences on how they were made."""


def slices_by(
    asked: str, documents: Iterable[Document], columns: Sequence[str], roles: Mapping[str, str]
) -> Slices:
    """A column of prose gives two slices: the documents that have it, and those that do not."""
    role = {"abstract": "text"}.get(names.plain(asked), names.plain(asked))
    if names.matching(asked, columns) or role not in (*roles, "text"):
        column = find_column(asked, columns)
        role = next((own for own, name in roles.items() if name == column), "")
    else:
        column = roles.get(role, asked)
    if role in _PARTS:
        return _by_presence(asked, [bool(getattr(own, _PARTS[role]).strip()) for own in documents])
    cells = ["; ".join(d.labels) if role == "label" else d.columns[column] for d in documents]
    filled = [len(cell) for cell in cells if not is_placeholder(cell)]
    if names.plain(column) in _OF_PROSE or sum(filled) > LONGEST_NAME * len(filled):
        return _by_presence(asked, [not is_missing_text(own, in_citation=True) for own in cells])
    return _by_number(column, cells) or _by_name(column, cells)


def slices_without_corpus(asked: str, cases: Iterable[Case]) -> Slices:
    """By what an imported or explained text itself holds."""

    def document(case: Case) -> Document:
        body = case.text.removeprefix(case.title)
        cells = {"reason": case.reason}
        return Document(case.id, body, case.title, labels=case.truth or (), columns=cells)

    roles = {role: role for role in ("title", "text", "label", "reason")}
    return slices_by(asked, map(document, cases), list(roles), roles)


def _grouped(found: Iterable[Iterable[str]], order: Iterable[str]) -> Members:
    members: Members = {name: [] for name in order}
    for place, own in enumerate(found):
        for name in dict.fromkeys(own):
            members[name].append(place)
    return {name: places for name, places in members.items() if places}


def _by_presence(column: str, present: Sequence[bool]) -> Slices:
    both = f"with {column}", f"no {column}"
    return Slices(column, _grouped(([both[not own]] for own in present), both))


def _by_name(column: str, cells: Sequence[str]) -> Slices:
    """The commonest first, each under its commonest spelling."""
    listed = {cell: _listed(cell) for cell in set(cells)}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for cell in cells:
        for folded, name in listed[cell].items():
            spellings[folded][name] += 1
    ranked = sorted(spellings, key=lambda folded: (-spellings[folded].total(), folded))
    kept = [folded for folded in ranked if len(folded) <= LONGEST_NAME]
    if len(kept) > MOST_SLICES:
        kept = [folded for folded in kept[: MOST_SLICES - 1] if spellings[folded].total() > 1]
        if not kept:
            if all(listed.values()):
                raise SafeError("No two of these documents share a value of the column in 'by'.")
            return _by_presence(column, [bool(listed[cell]) for cell in cells])
    named, blank = {own: spellings[own].most_common(1)[0][0] for own in kept}, f"no {column}"
    found = ([named.get(folded, OTHERS) for folded in listed[cell]] or [blank] for cell in cells)
    notes = []
    if rest := len(ranked) - len(kept):
        notes.append(f"“{OTHERS}” pools the column's other values, of which there are {rest:,}.")
    if any(len(own) > 1 for own in listed.values()):
        notes.append("A document that lists several values is in the slice of each.")
    return Slices(column, _grouped(found, [*named.values(), OTHERS, blank]), notes)


def _listed(cell: str) -> dict[str, str]:
    """Its values, by the form in which spellings of one value are equal."""
    parts = (part for item in split_cell(clean(cell)) for part in re.split("[;|]", item))
    values = (part.strip() for part in parts if not is_placeholder(part))
    return {plain_label(normalize("NFKC", own)).removesuffix(".") or own: own for own in values}


def _by_number(column: str, cells: Sequence[str]) -> Slices | None:
    """In their order, where most cells are numbers or dates."""
    rows = [Document("", "", columns={column: cell}) for cell in dict.fromkeys(cells)]
    reader = Column(column, rows)
    read = {row.columns[column]: reader.sort_key(row, row.columns[column]) for row in rows}
    values: dict[str, Value] = {cell: key[0] for cell, (rank, key) in read.items() if rank == 0}
    ranks = Counter(read[cell][0] for cell in cells)
    if ranks[0] <= 4 * ranks[1]:
        return None
    named, notes = _name_values(sorted(set(values.values())))
    rest = OTHERS, f"no {column}"
    found = ([named[values[own]] if own in values else rest[read[own][0] - 1]] for own in cells)
    if ranks[1]:
        notes.append(f"“{OTHERS}” pools the cells that are neither numbers nor dates.")
    return Slices(column, _grouped(found, [*named.values(), *rest]), notes)


def _name_values(values: Sequence[Value]) -> tuple[dict[Value, str], list[str]]:
    """Dates go by year, or by month or day where they share it. Many numbers go by range."""
    depth = next((n for n in (1, 2) if len({value[:n] for value in values}) > 1), 3)
    firsts = sorted({value[0] for value in values})
    if len(firsts) <= MOST_SLICES:
        parts = ([_number(own[0]), *(f"{part:02}" for part in own[1:depth])] for own in values)
        return dict(zip(values, map("-".join, parts), strict=True)), []
    edges, is_whole = _edges(firsts), all(own == int(own) for own in firsts)
    spans = (dict.fromkeys((low, high - is_whole)) for low, high in pairwise(edges))
    between = (" to ".join(map(_number, ends)) for ends in spans)
    lowest = f"up to {_number(edges[0] - 1)}" if is_whole else f"under {_number(edges[0])}"
    ranges = [lowest, *between, f"from {_number(edges[-1])}"]
    notes = [] if is_whole else ["A range holds its lower end, and not its upper."]
    return {value: ranges[bisect_right(edges, value[0])] for value in values}, notes


def _edges(numbers: Sequence[float]) -> list[float]:
    """Round and evenly spaced, among all but the farthest few. Skewed ones go by quantiles."""
    trim = len(numbers) // 20
    low, high = numbers[trim], numbers[-1 - trim]
    rough = high / MOST_RANGES - low / MOST_RANGES
    power = floor(log10(rough))
    step = next(own for factor in (1, 2, 5, 10) if (own := factor * 10.0**power) >= rough)
    edges = [round(n * step, -power) for n in range(floor(low / step) + 1, ceil(high / step))]
    quantiles = (numbers[len(numbers) * n // MOST_RANGES] for n in range(1, MOST_RANGES))
    rounded = sorted({float(f"{own:.1g}") for own in quantiles})
    return rounded if numbers[len(numbers) // 2] < edges[0] and rounded[2:] else edges


def _number(value: float) -> str:
    return f"{value + 0.0:.15g}"
