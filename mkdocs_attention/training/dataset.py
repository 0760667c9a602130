"""From a corpus's documents to checked splits of words and classes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from math import ceil
from sys import intern

from mkdocs_attention.core.errors import AttentionError, listing
from mkdocs_attention.core.text.words import find_words, fold
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.training.options import TrainingOptions
from mkdocs_attention.training.splits import NAMES, Splits, divide, find_families, stated_split

Say = Callable[[str], None]

FEWEST_RECORDS = 2
"""A model keeps no word that fewer training rows have, with duplicates counted as one."""
SHORTEST_WINDOW, LONGEST_WINDOW, WINDOW_STEP = 150, 1_000, 50
READ_WHOLE = 0.99
"""The share of the training rows that fit in the default window."""
ENOUGH_WORDS = 300_000
"""If the first windows of the training rows have room for fewer, later ones are used too."""


@dataclass(frozen=True)
class Example:
    words: list[str]
    """One window, folded."""
    label: int
    document: Document


@dataclass(frozen=True)
class Dataset:
    labels: list[str]
    splits: Splits
    train: list[Example]
    val: list[Example]
    test: list[Example]
    window: int = SHORTEST_WINDOW
    """How many words an example holds at most."""
    _words: dict[str, list[str]] = field(default_factory=dict)

    def words_of(self, row: Document) -> list[str]:
        """All of them, folded."""
        return self._words[row.passage.text]

    def words_by_record(self) -> list[frozenset[str]]:
        """The words read in each training row, with its duplicates as one."""
        return list(self._records)

    @property
    def records(self) -> list[list[Document]]:
        """The training rows, each with its duplicates."""
        return list(self._records.values())

    @cached_property
    def _records(self) -> dict[frozenset[str], list[Document]]:
        words: dict[str, set[str]] = defaultdict(set)
        for example in self.train:
            words[example.document.id].update(example.words)
        records: dict[frozenset[str], list[Document]] = defaultdict(list)
        for rows in find_families(self.splits["train"], group=None):
            # Rows that differ only beyond what is read are duplicates too.
            records[frozenset().union(*(words[row.id] for row in rows))] += rows
        return records


def nothing_shared() -> AttentionError:
    return AttentionError(
        "No word occurs in two different training rows, so there is nothing to learn from. "
        "Check --text, or add rows."
    )


def make_dataset(documents: Iterable[Document], options: TrainingOptions, say: Say) -> Dataset:
    rows = _usable(list(documents), say)
    labels = _classes(rows)
    splits = divide(rows, options)
    _check_splits(splits, labels, options)
    say(f"Rows: {', '.join(f'{len(splits[name]):,} {name}' for name in NAMES)}.")
    if options.split:
        stated = [(stated_split(row, options.split), n) for n in NAMES for row in splits[n]]
        wished = {wish for wish, _ in stated}
        if moved := sum(wish != name and name in wished for wish, name in stated):
            say(f"Moved to join held-out duplicates or groups: {moved:,}.")

    whole = {row.passage.text: first_words(row, None) for row in rows}
    size = options.words or _window([len(whole[row.passage.text]) for row in splits["train"]])

    def examples(name: str, windows: int = 1) -> list[Example]:
        return [
            Example(words, labels.index(row.labels[0]), row)
            for row in splits[name]
            for words in _windows(whole[row.passage.text], size, windows)
        ]

    windows = max(1, ENOUGH_WORDS // (size * len(splits["train"])))
    train, val, test = examples("train", windows), examples("val"), examples("test")
    return Dataset(labels, splits, train, val, test, size, whole)


def first_words(document: Document, most: int | None) -> list[str]:
    text = document.passage.text
    return [intern(fold(text[start:end])) for start, end in islice(find_words(text), most)]


def _window(lengths: list[int]) -> int:
    enough = sorted(lengths)[ceil(READ_WHOLE * len(lengths)) - 1]
    return min(max(ceil(enough / WINDOW_STEP) * WINDOW_STEP, SHORTEST_WINDOW), LONGEST_WINDOW)


def _windows(words: list[str], size: int, most: int) -> list[list[str]]:
    """The first window, and later ones only where they are full."""
    words = words[: size * most]
    return [words[at : at + size] for at in range(0, max(1, len(words) - size + 1), size)]


def _usable(documents: list[Document], say: Say) -> list[Document]:
    labelled = [row for row in documents if row.labels]
    if several := next((row for row in labelled if len(row.labels) > 1), None):
        raise AttentionError(
            f"Document '{several.id}' has the labels {listing(several.labels)}. "
            "Training needs one label for each row."
        )
    worded = [row for row in labelled if first_words(row, 1)]
    if unlabelled := len(documents) - len(labelled):
        say(f"Unlabelled rows, left out: {unlabelled:,}.")
    if empty := len(labelled) - len(worded):
        say(f"Rows without any words, left out: {empty:,}.")
    return worded


def _classes(rows: Sequence[Document]) -> list[str]:
    counts = Counter(row.labels[0] for row in rows)
    if len(counts) < 2:
        found = f"every labelled row is {listing(counts)}" if counts else "no row has a label"
        raise AttentionError(f"Training needs two or more classes, but {found}.")
    if rare := [label for label, count in counts.items() if count < len(NAMES)]:
        raise AttentionError(
            f"Each class needs {len(NAMES)} rows or more, one for each split, but there are fewer "
            f"of {listing(rare)}. Check --label, or merge or drop classes with --label-map."
        )
    return sorted(counts)


def _check_splits(splits: Splits, labels: list[str], options: TrainingOptions) -> None:
    columns = [column for column in (options.split, options.group) if column]
    advice = "Duplicates and groups stay in one split: add distinct rows" + (
        f", or check {listing(columns)}." if columns else "."
    )
    for name, rows in splits.items():
        if not rows:
            raise AttentionError(f"No row is left for the {name} split. {advice}")
    trained = {row.labels[0] for row in splits["train"]}
    if missing := [label for label in labels if label not in trained]:
        raise AttentionError(f"The train split has no row of {listing(missing)}. {advice}")
