"""One model's scores for the class that is sought, on the rows that can be scored."""

from bisect import insort
from dataclasses import dataclass
from math import isclose

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.corpus.classes import spelled_as, unlike_classes
from mkdocs_attention.figures.prompts import Unanswered
from mkdocs_attention.figures.verdicts import called, is_ruled

MOST_NAMED = 200


@dataclass(frozen=True)
class Record:
    """One that is sought."""

    case: Case
    score: float
    is_found: bool
    """By the model's own decision."""


class Screening:
    def __init__(self, model: str, sought: str) -> None:
        self.model, self.sought = model, sought
        self.truth: list[bool] = []
        self.scores: list[float] = []
        self.decisions: list[bool] = []
        self.hardest: list[Record] = []
        """The sought records with the lowest scores, from the lowest."""
        self.unanswered = Unanswered()
        self._first: Case | None = None

    @property
    def has_threshold(self) -> bool:
        """Whether it was given one."""
        return bool(self._first and self._first.threshold is not None)

    @property
    def called(self) -> str:
        """What to call the records that are sought."""
        return called(self.sought)

    @property
    def rest(self) -> str:
        """What to call the records that are not sought."""
        assert self._first
        others = [name for name in self._first.probabilities if name != self._name]
        return (
            called(others[0]) if len(others) == 1 and not self._first.multi_label else "The others"
        )

    def own_threshold(self) -> float | None:
        """The one that gives the model's decisions. Among several classes, none need."""
        case = self._first
        assert case
        if case.multi_label or case.threshold is None:
            threshold = 0.5 if case.threshold is None else case.threshold
            if not case.multi_label and len(case.probabilities) > 2:
                return None
        elif is_ruled(case) and case.positive == self._name:
            threshold = case.threshold
        elif len(case.probabilities) == 2:
            threshold = 1 - case.threshold
        else:
            return None
        pairs = zip(self.scores, self.decisions, strict=True)
        # Imported lines may each have a threshold of their own.
        holds = all(read == (own >= threshold) or isclose(own, threshold) for own, read in pairs)
        return threshold if holds else None

    def add(self, case: Case) -> None:
        if self._first is None:
            self._first = case
            self._name = spelled_as([self.sought], case.probabilities)[self.sought]
            if self._name not in case.probabilities:
                raise unlike_classes(("target", [self.sought]), (self.model, case.probabilities))
        if self._name not in case.probabilities:
            raise AttentionError(f"Document '{case.id}' has other classes than the first.")
        score, is_read = case.probabilities[self._name], self._name in case.predicted
        self.truth.append(self._name in (case.truth or ()))
        self.scores.append(score)
        self.decisions.append(is_read)
        self.unanswered.add(case)
        if self.truth[-1]:
            insort(self.hardest, Record(case, score, is_read), key=lambda record: record.score)
            del self.hardest[MOST_NAMED:]
