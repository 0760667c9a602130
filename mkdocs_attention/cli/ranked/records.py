"""Scores every record of an export, and gives them back best first. They wait on disk."""

import json
import sqlite3
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from mkdocs_attention.analyses.base import Request
from mkdocs_attention.analyses.tasks.registry import task_for
from mkdocs_attention.core.errors import AttentionError, Halt
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.targets import Aim
from mkdocs_attention.core.text.passage import LONGEST_TEXT
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.corpus.export import Export
from mkdocs_attention.engine.explainer import Explainer

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE seen (digest TEXT PRIMARY KEY, place INTEGER) WITHOUT ROWID;
CREATE TABLE records (chance REAL, against REAL, place INTEGER, fields TEXT);
"""


class Record(NamedTuple):
    place: int
    """In the export, from 0."""
    id: str
    split: str
    remarks: list[str]
    prediction: str = ""
    probabilities: Mapping[str, float] = {}
    """Empty if it was not scored."""


@dataclass
class Tally:
    sought: int = 0
    """How many are predicted to be of the class that they are ranked by."""
    new_sought: int = 0
    """Those of them that are in none of the model's splits."""
    unscored: int = 0
    duplicates: int = 0
    cut_short: int = 0


class Ranked:
    def __init__(
        self, export: Export, explainer: Explainer, positive: str, database: sqlite3.Connection
    ) -> None:
        self.export, self.info, self.positive = export, explainer.info, positive
        self.tally, self.splits = Tally(), Counter[str]()
        self._explainer, self._database = explainer, database
        self._waiting: deque[Record] = deque()
        """Those that the model has been handed, and has yet to answer."""
        request = Request(task_for(self.info, Aim()), window=explainer.window)
        for _, case, _ in explainer.findings(request, self._readable(), len(self)):
            self._add_scored(self._waiting.popleft(), case)

    def __len__(self) -> int:
        return self.export.summary.size

    def __iter__(self) -> Iterator[Record]:
        """Ties keep the file's order, and those without a score come last."""
        query = "SELECT fields FROM records ORDER BY chance DESC, against, place"
        return (Record(*json.loads(fields)) for (fields,) in self._database.execute(query))

    def _readable(self) -> Iterator[Document]:
        for place, document in enumerate(self.export.documents):
            text = self._explainer.as_read(document).passage.text
            has_words = any(find_words(text))
            split = self._explainer.split_of(document) if has_words else ""
            self.splits[split] += 1
            record = Record(place, document.id, split, [])
            if has_words and (original := self._original(document, place)):
                self.tally.duplicates += 1
                record.remarks.append(original)
            if has_words and len(text) <= LONGEST_TEXT:
                self._waiting.append(record)
                yield document
            else:
                self.tally.unscored += 1
                record.remarks.append(f"Not scored: {'too long' if has_words else 'no text'}")
                self._add(record, -1, 0)

    def _original(self, document: Document, place: int) -> str:
        """Which earlier record it repeats, by the signs that keep duplicates in one split."""
        found = ""
        for digest in document.digests:
            query = "SELECT place FROM seen WHERE digest = ?"
            if not (earlier := self._database.execute(query, [digest]).fetchone()):
                self._database.execute("INSERT INTO seen VALUES (?, ?)", [digest, place])
            elif not found:
                part = "text" if digest == document.digest and document.body else "title"
                found = f"Duplicate: same {part} as {self.export.ids()[earlier[0]] or 'another'}"
        return found

    def _add_scored(self, record: Record, case: Case) -> None:
        if (chance := case.probabilities.get(self.positive)) is None:
            raise AttentionError(f"Document '{record.id}' has no probability of '{self.positive}'.")
        self.tally.sought += self.positive in case.predicted
        self.tally.new_sought += self.positive in case.predicted and not record.split
        self.tally.cut_short += case.cut_short
        # Near 1 a probability is rounded flat, but the others' still tell records apart.
        others = (own for name, own in case.probabilities.items() if name != self.positive)
        scored = record._replace(prediction=case.prediction, probabilities=case.probabilities)
        self._add(scored, chance, 0 if case.multi_label else sum(others))

    def _add(self, record: Record, chance: float, against: float) -> None:
        fields = json.dumps(record)
        self._database.execute(
            "INSERT INTO records VALUES (?, ?, ?, ?)", [chance, against, record.place, fields]
        )


@contextmanager
def ranking(export: Export, explainer: Explainer, positive: str) -> Iterator[Ranked]:
    try:
        # Without a name, it is a temporary file that SQLite deletes.
        with closing(sqlite3.connect("")) as database:
            database.executescript(_SCHEMA)
            yield Ranked(export, explainer, positive, database)
    except sqlite3.OperationalError as error:
        raise Halt(f"Cannot keep the scores in the temporary folder: {error}.") from None
