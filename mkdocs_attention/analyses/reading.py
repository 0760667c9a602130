"""Which windows of a passage a model reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from weakref import WeakKeyDictionary

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.instance import Instance
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.targets import Focus, Target
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.units import Grouping
from mkdocs_attention.core.text.words import Span, count_words, find_words
from mkdocs_attention.models.base import Model, Window, WordWindow

PASSAGES_AT_ONCE = 128
"""Enough to fill batches, and few enough to bound memory on a large corpus."""
MOST_CHUNKS = 2_000


@dataclass(frozen=True)
class Reading:
    windows: Sequence[Window]
    cut_short: bool

    @property
    def spans(self) -> list[Span]:
        """The stretch of the text that each window stands for. They never overlap."""
        if len(self.windows) == 1:
            return [self.windows[0].extent]
        return [_stretch(window) for window in self.windows]

    @property
    def words(self) -> list[int]:
        """How much each window counts, so that a last few words do not weigh as a page does."""
        if len(self.windows) == 1:
            return [1]
        return [count_words(w.passage.text[slice(*_stretch(w))]) or 1 for w in self.windows]

    def instances(self, unit: Grouping, target: Target | None) -> list[Instance]:
        total = sum(words := self.words)
        pairs = zip(self.windows, words, strict=True)
        return [Instance(window, unit, target, own / total) for window, own in pairs]


_predicted = WeakKeyDictionary[Model, dict[tuple[Passage, str], Reading]]()


def read(model: Model, passage: Passage, window: str, focus: Focus | None = None) -> Reading:
    windows = model.windows(passage) if focus is None else model.focused_windows(passage, focus)
    first = next(windows, None)
    if first is None or not any(find_words(passage.text)):
        raise SafeError("The text has no words for the model to read.")
    # A last full stop, alone in a window, is no chunk.
    rest = (later for later in windows if any(find_words(passage.text, *_stretch(later))))
    if window == "chunks":
        if len(chunks := [first, *islice(rest, MOST_CHUNKS)]) > MOST_CHUNKS:
            raise SafeError(f"A text is read in at most {MOST_CHUNKS:,} chunks. Divide it.")
        return Reading(chunks, cut_short=False)
    return Reading([first], cut_short=first.goes_on if isinstance(first, WordWindow) else any(rest))


def read_all(model: Model, request: Request, jobs: Sequence[Job]) -> list[Reading]:
    """For predictions. The same texts' weights are likely next, so the readings are kept."""
    readings = [read(model, job.passage, request.window) for job in jobs]
    _predicted[model] = {
        (job.passage, request.window): own for job, own in zip(jobs, readings, strict=True)
    }
    return readings


def instances_of(model: Model, request: Request, job: Job) -> list[Instance]:
    kept = _predicted.get(model, {}).pop((job.passage, request.window), None)
    focus = job.target.focus if job.target else None
    reading = kept if kept and focus is None else read(model, job.passage, request.window, focus)
    return reading.instances(request.unit, job.target)


def _stretch(window: Window) -> Span:
    return window.own or window.extent


def first_window(model: Model, passage: Passage, unit: Grouping) -> Instance:
    """For a probe, which has no target and reads no further."""
    return read(model, passage, "first").instances(unit, None)[0]
