"""What a figure is about. It gives idioms the results that they need."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, product
from types import MappingProxyType
from typing import Any, NamedTuple, cast

from mkdocs_attention.analyses.base import Analysis
from mkdocs_attention.analyses.tasks.classes import PREDICTIONS
from mkdocs_attention.core.errors import AttentionError, SafeError
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.swaps import Choices
from mkdocs_attention.core.tasks import GENERATION, TEXT_TO_TEXT, WITH_CLASSES
from mkdocs_attention.core.text.edits import Edit
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.corpus.slices import Slices, slices_without_corpus
from mkdocs_attention.idioms.statistics.agreement import takes_sides

SEEN = ("train", "val")
"""The splits that are not held out."""
UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class Series:
    """One model under one method."""

    model: str
    method: str
    name: str
    """What tells it from the figure's other series."""

    @property
    def keys(self) -> dict[str, str]:
        return {"model": self.model, "method": self.method}


@dataclass(frozen=True)
class Need:
    """What an idiom must have of every document."""

    analysis: Analysis | None = None
    """None for the weights of each method that the block names."""
    options: object = None
    comparable: bool = False
    """Whether those weights are for one target in every series."""
    ranked: bool = False
    """Whether the analysis tests the weights of the block's methods."""
    edit: Edit | None = None
    """What is done to each document before the model reads it."""


CASES, WEIGHTS, COMPARABLE_WEIGHTS = Need(PREDICTIONS), Need(), Need(comparable=True)


class Version(NamedTuple):
    """A document, perhaps edited, and what is to be explained of it."""

    place: int
    edit: Edit | None = None
    target: str | None = None
    tag: str | None = None
    """For a token classifier, whose `target` is a word."""
    output: str | None = None
    """In place of whatever the model would write."""

    def taken_from(self, found: Explanation) -> Explanation | None:
        """From an explanation of its document, if no model need run again."""
        if self.edit or (self.output and found.output and self.output != found.output.text):
            return None
        if self.target is None or (found.has_classes and found.target is None):
            return found
        if found.focus:
            return None
        if found.is_for(self.target):
            return found
        return found.mirrored() if found.opposite == self.target and takes_sides(found) else None


class Subject(ABC):
    series: Sequence[Series]
    targets: Sequence[str | None] = (None,)
    """The classes that the reader can switch between; None is each document's prediction."""
    count: int = 0
    """How many documents there are."""
    matched: int = 0
    """How many documents a query matched, before its limit or sample."""
    wordless: int = 0
    """How many documents a query passed over because they have no words."""
    notice = ""
    """What must be said wherever these documents are shown."""
    unit = "word"
    writes = False
    """Whether an output was asked for, with `generate` or `output`."""
    asked_splits: Container[str] = ()
    """The splits that a query named."""
    by_prediction = False
    """Whether a query chose the documents by what a model says of them."""
    held_out = False
    """Whether a sample was drawn from only the documents that can be scored."""
    unscored: Mapping[str, int] = MappingProxyType({})
    """How many documents a block that only scores has spared its models, by their split or as
    `UNLABELLED`. They are not among its `count`."""
    swaps: Choices = ()
    """What the reader may change in each document."""
    aligned = False
    """Whether the documents are versions of one text, to be shown together."""

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(series.model for series in self.series))

    @property
    def has_versions(self) -> bool:
        return bool(self.swaps) or self.aligned

    def whose(self, model: str) -> str:
        """Its name, where a figure has others to tell it from."""
        return model if len(self.models) > 1 else ""

    @abstractmethod
    def findings(
        self, need: Need, series: Series, target: str | None = None, only: int | None = None
    ) -> Iterator[tuple[Case, Any]]:
        """Each document, or `only` the one at that place, with its result."""

    def read(self, need: Need, series: Series, versions: Sequence[Version]) -> Iterator[Case]:
        """For `CASES` or `WEIGHTS`."""
        raise NotImplementedError

    @cached_property
    def passages(self) -> Sequence[Passage]:
        """All at once, so only for a few documents."""
        return [case.passage for case in self.cases(self.models[0])]

    @cached_property
    def readings(self) -> dict[object, Any]:
        """Those of its versions, which the figure and each of its values ask for."""
        return {}

    @abstractmethod
    def has_target(self, series: Series) -> bool: ...

    def fetch(self, need: Need) -> None:
        """Have it computed and stored for every series and target, and keep none of it."""
        for series, target in product(self.series, self.targets) if self.count else ():
            if need.comparable and not need.edit:
                deque(self.comparable(series, target), maxlen=0)
            else:
                self._fetch(need, series, target)

    def _fetch(self, need: Need, series: Series, target: str | None) -> None:
        deque(self.findings(need, series, target), maxlen=0)

    def cases(self, model: str, target: str | None = None) -> Iterator[Case]:
        """Of next tokens, they hold the probability of every target in the block."""
        series = next(series for series in self.series if series.model == model)

        def under(own: str | None) -> Iterator[Case]:
            return (case for case, _ in self.findings(CASES, series, own))

        if len(self.targets) == 1 or self.info(model).task not in (GENERATION, TEXT_TO_TEXT):
            return under(target)
        return map(_with_all_tokens, under(target), *map(under, self.targets))

    def explanations(
        self, series: Series, target: str | None, only: int | None = None
    ) -> Iterator[Explanation]:
        return (cast(Explanation, case) for case, _ in self.findings(WEIGHTS, series, target, only))

    @cached_property
    def leader(self) -> Series | None:
        """Of several series, the first that speaks for a class. The others follow its choice."""
        several = self.series if len(self.series) > 1 else ()
        return next((series for series in several if self.has_target(series)), None)

    def comparable(
        self, series: Series, target: str | None, only: int | None = None
    ) -> Iterator[Explanation]:
        """As `explanations`, but with one target for a document in every series that has it."""
        own = self.explanations(series, target, only)
        if target is not None or self.leader in (None, series):
            return own
        assert self.leader
        led = self.explanations(self.leader, None, only)
        wanted = [(e.target, e.typed.get(e.target or "")) for e in led]
        pairs = enumerate(zip(own, wanted, strict=True), only or 0)
        return (self._following(series, index, found, *names) for index, (found, names) in pairs)

    def _following(
        self, series: Series, index: int, found: Explanation, wanted: str | None, typed: str | None
    ) -> Explanation:
        """`typed` is what asks a language model for the token that is `wanted`."""
        assert self.leader
        name = found.named(wanted or "") if found.has_classes else None
        if found.has_tokens and self.info(self.leader.model).task in (GENERATION, TEXT_TO_TEXT):
            is_same = (found.target, found.typed.get(found.target or "")) == (wanted, typed)
            # A token that is a part of a character has no text to ask for.
            name = None if is_same or "\ufffd" in (wanted or "") else typed or wanted
        elif found.target == name:
            name = None
        if name is None or found.target is None:
            return found
        mirrors = found.opposite == name and takes_sides(found)
        # Without the model, or an imported line for that class, its legend names its own.
        if found.imported or not mirrors:
            with suppress(AttentionError):
                return next(self.explanations(series, name, index))
        return found.mirrored() if mirrors else found

    def texts(self, read_by: str | None = None) -> Iterator[str]:
        """Each document's text, or the part of it that a model reads."""
        for case in self.cases(read_by or self.models[0]):
            yield case.read if read_by else case.text

    def splits(self) -> Iterator[str]:
        """For each document, the most that any of the models saw of it."""
        cases = zip(*map(self.cases, self.models), strict=True)
        return (most_seen(case.split for case in own) for own in cases)

    def cells(self, column: str) -> list[str]:
        """What a column of the corpus holds for each document."""
        raise SafeError("These documents come from no corpus, so they have no columns.")

    def slices(self, by: str, kept: Iterable[bool]) -> Slices:
        """Those documents that are `kept`, divided by a column of the corpus."""
        return slices_without_corpus(by, compress(self.cases(self.models[0]), kept))

    def rationales(self) -> Iterator[Explanation]:
        """What people marked in each document, for an idiom with the key `rationale`."""
        raise NotImplementedError

    def require_classes(self, idiom: str, advice: str = "") -> None:
        for model in self.models:
            if (task := self.info(model).task) not in WITH_CLASSES:
                prompt = " Give it a 'prompt' and 'labels'." * (task in (GENERATION, TEXT_TO_TEXT))
                raise SafeError(
                    f"'{idiom}' needs a model that puts documents in classes, and the task of "
                    f"'{model}' is {task}.{prompt}{advice}",
                    key="idiom",
                )

    def require_labels(self) -> None:  # noqa: B027
        """Raise if the documents lack gold labels because their column could not be told."""

    def info(self, model: str) -> ModelInfo:
        return ModelInfo(labels=())


def _with_all_tokens(case: Case, *others: Case) -> Case:
    """Two spellings of one token, such as `are` and `␣are`, are listed once."""
    chances, ids = dict(case.probabilities), dict(case.token_ids)
    for other in others:
        for name in other.asked:
            if name not in chances and other.token_ids.get(name, ()) not in ids.values():
                chances[name], ids[name] = other.probabilities[name], other.token_ids.get(name, ())
    return replace(case, probabilities=dict(sorted(chances.items(), key=lambda item: -item[1])))


def most_seen(splits: Iterable[str]) -> str:
    found = set(splits)
    return next((split for split in (*SEEN, "test") if split in found), "")


def unfair_splits(asked: Container[str], include_training: bool) -> list[str]:
    """Those that would flatter a model, and that the author has not asked to score."""
    return [split for split in SEEN if not (include_training or split in asked)]


def name_series(pairs: Sequence[tuple[str, str]]) -> list[Series]:
    """Name each (model, method) by what varies among them."""
    models, methods = (len(set(names)) for names in zip(*pairs, strict=True))

    def name(model: str, method: str) -> str:
        if models == 1:
            return method
        return model if methods == 1 else f"{model}, {method}"

    return [Series(model, method, name(model, method)) for model, method in pairs]
