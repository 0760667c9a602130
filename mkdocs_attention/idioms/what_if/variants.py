"""The variants of a text under a block's `swap`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

from mkdocs_attention.core.errors import AttentionError, SafeError, unknown
from mkdocs_attention.core.swaps import Choices
from mkdocs_attention.core.text.edits import Edit
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.words import Span, count_words, find_words

MOST_VARIANTS = 256
MOST_IN_ALL = 2_000
ORIGINAL = "original"


@dataclass(frozen=True)
class Variants:
    """Every way to choose among the words, with the original first and the last word fastest."""

    passage: Passage
    asked: Choices

    @cached_property
    def choices(self) -> Choices:
        """Those of the words that this text has, each with itself as its first option."""
        same = Edit(swaps=tuple((old, old) for old, _ in self.asked))
        found = {move.swap for move in same.moves(self.passage)}
        return tuple((old, (old, *new)) for at, (old, new) in enumerate(self.asked) if at in found)

    def __len__(self) -> int:
        return min(prod(len(options) for _, options in self.choices), MOST_VARIANTS + 1)

    @cached_property
    def edits(self) -> list[Edit]:
        pairs = ([(old, new) for new in options] for old, options in self.choices)
        return [Edit(swaps=swaps) for swaps in product(*pairs)]

    def number(self, picked: Sequence[int]) -> int:
        number = 0
        for (_, options), option in zip(self.choices, picked, strict=True):
            number = number * len(options) + option
        return number

    def names(self, number: int) -> list[str]:
        """What tables and prose call a variant: `good=dull+film=play`, or else `dull+play`."""
        swaps = [(old, new) for old, new in self.edits[number].swaps if old != new]
        full = "+".join(f"{old}={new}" for old, new in swaps)
        short = "+".join(new or f"{old}=" for old, new in swaps)
        return [full, short] if swaps else [ORIGINAL]


def followed(span: Span, edit: Edit, passage: Passage) -> Span:
    """Where a stretch of the passage lies after the edit. It takes in any swap that it touches."""
    start, end = span
    for (left, right), (first, last), _ in edit.moves(passage):
        if left <= span[0]:
            start = first if span[0] < right else span[0] + last - right
        if left < span[1]:
            end = last if span[1] <= right else span[1] + last - right
    return max(start, 0), end


def check_swaps(asked: Choices, passages: Sequence[Passage]) -> None:
    """Without a model, so that a slip is told at once."""
    absent, total = dict(asked), 0
    for variants in (Variants(passage, asked) for passage in passages):
        if len(variants) > MOST_VARIANTS:
            sizes = " × ".join(str(len(options)) for _, options in variants.choices[:12])
            raise SafeError(
                f"A text has at most {MOST_VARIANTS} variants, the original among them. These "
                f"swaps combine into {sizes}{' × …' * (len(variants.choices) > 12)}: give fewer.",
                key="swap",
            )
        if (total := total + len(variants)) > MOST_IN_ALL:
            raise SafeError(
                f"A figure has at most {MOST_IN_ALL:,} variants in all. Show fewer documents, or "
                "give fewer swaps.",
                key="swap",
            )
        emptiest = Edit(swaps=tuple((o, min(new, key=count_words)) for o, new in variants.choices))
        if variants.choices and not count_words(emptiest.apply(variants.passage).text):
            raise SafeError("These swaps could leave a text without any words.", key="swap")
        for old, _ in variants.choices:
            absent.pop(old, None)
    for old in absent:
        raise _absent(old, asked, passages)


def _absent(old: str, asked: Choices, passages: Sequence[Passage]) -> AttentionError:
    said = f"No text here has '{old}' as {'whole words' if ' ' in old else 'a whole word'}."
    if any(Variants(passage, ((old, ()),)).choices for passage in passages):
        return SafeError(
            f"'{old}' stands only within a longer phrase of 'swap', which takes its place.",
            key=f"swap: {old}",
        )
    nearest = unknown("word", old, _runs(passages, max(count_words(old), 1)), private=True).nearest
    error = AttentionError(said + f" Did you mean '{nearest}'?" * bool(nearest), key=f"swap: {old}")
    error.gist = said
    return error


def _runs(passages: Sequence[Passage], length: int) -> Iterator[str]:
    """Each run of so many words."""
    for passage in passages:
        words = list(find_words(passage.text))
        runs = zip(words, words[length - 1 :], strict=False)
        yield from dict.fromkeys(passage.text[start:end] for (start, _), (_, end) in runs)
