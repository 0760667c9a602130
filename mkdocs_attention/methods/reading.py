"""Which windows of a passage a model reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.methods.task import Task
from mkdocs_attention.models.base import Model, Window
from mkdocs_attention.text.passage import Passage
from mkdocs_attention.text.words import find_words

PASSAGES_AT_ONCE = 64


@dataclass(frozen=True)
class Reading:
    windows: Sequence[Window]
    cut_short: bool

    def tasks(self, unit: str, target: int | None) -> list[Task]:
        return [Task(window, unit, target or 0) for window in self.windows]


def read(model: Model, passage: Passage, window: str) -> Reading:
    windows = model.windows(passage)
    first = next(windows, None)
    if first is None or not any(find_words(passage.text)):
        raise AttentionError("The text has no words for the model to read.")
    if window == "chunks":
        return Reading([first, *windows], cut_short=False)
    return Reading([first], any(any(find_words(passage.text, *rest.extent)) for rest in windows))


def in_groups(count: int) -> Iterator[slice]:
    """Enough passages to fill batches, and few enough to bound memory on a large corpus."""
    return (slice(start, start + PASSAGES_AT_ONCE) for start in range(0, count, PASSAGES_AT_ONCE))
