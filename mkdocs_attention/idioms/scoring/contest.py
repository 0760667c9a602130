"""Models that were scored on the same documents, and the measures by which they are compared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from mkdocs_attention.core.results.model_info import ModelInfo, Ranked
from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.figures.estimates import Measure, Scored, lead_facts
from mkdocs_attention.figures.table import Cell
from mkdocs_attention.figures.thresholds import Worded, threshold_text
from mkdocs_attention.figures.verdicts import called
from mkdocs_attention.idioms.base import Fact
from mkdocs_attention.idioms.statistics import rates
from mkdocs_attention.idioms.statistics.audit import Audit

COLUMNS = ("measure", "class", "predicted", "value", "low", "high")
SAVED = Measure("reading-saved", "Reading saved", percent=True)
ENDS = frozenset(("low", "high"))
MOST_CLASSES_IN_SLICE = 10
"""With more, a slice's values leave out the cells of its matrix."""
_OF_SOUGHT = ("recall", "precision")


@dataclass(frozen=True)
class Entrant:
    name: str
    audit: Audit
    info: ModelInfo
    spelling: Mapping[str, str] = field(default_factory=dict)
    """For each of its own classes, the audit's label."""
    ranked: Ranked | None = None
    others: Mapping[str, float] = field(default_factory=dict)
    """Values that its counts do not give."""

    @property
    def positive(self) -> str | None:
        return self.spelling.get(self.info.positive or "")

    @property
    def screens(self) -> bool:
        """Whether a threshold on one class decides."""
        return None not in (self.info.threshold, self.positive) and not self.audit.multi_label


@dataclass(frozen=True)
class Contest:
    entrants: Sequence[Entrant]
    sought: str | None
    """The class whose recall is compared."""
    with_cells: bool = True

    def among(self, places: Sequence[int]) -> "Contest":
        parts = [replace(own, audit=own.audit.among(places), others={}) for own in self.entrants]
        return Contest(parts, self.sought, len(self.first.audit.labels) <= MOST_CLASSES_IN_SLICE)

    @property
    def called(self) -> str:
        """The sought class, in a sentence."""
        return called(self.sought or "")

    @property
    def first(self) -> Entrant:
        return self.entrants[0]

    @property
    def screens(self) -> bool:
        """Then accuracy would mislead, since false alarms are the price of few misses."""
        return self.sought is not None and any(
            own.screens and own.positive == self.sought for own in self.entrants
        )

    @property
    def measures(self) -> list[Measure]:
        """Those that are shown, the weightiest first."""
        if self.screens:
            found = [
                Measure("recall", "Recall", percent=True),
                SAVED,
                Measure("precision", "Precision", percent=True),
            ]
        else:
            accuracy = "All labels right" if self.first.audit.multi_label else "Accuracy"
            found = [Measure("accuracy", accuracy), Measure("macro-f1", "Macro-F1")]
            found += [Measure("recall", f"Recall of {self.called}")] * (self.sought is not None)
        is_ranked = any(own.ranked for own in self.entrants)
        return found + [Measure("average-precision", "Average precision")] * is_ranked

    @cached_property
    def rows(self) -> list[Scored]:
        return [self._row(own) for own in self.entrants]

    def _row(self, own: Entrant) -> Scored:
        known = {"accuracy": rates.ACCURACY, "macro-f1": rates.MACRO_F1}
        if (name := self.sought) is not None:
            known |= {"recall": rates.recall(name), "precision": rates.precision(name)}
            known[SAVED.key] = rates.passed_over(name)
        audit, counts = own.audit, {}
        estimates = {key: rates.estimate(rate, audit.tally) for key, rate in known.items()}
        if ranked := own.ranked:
            estimates |= {"auc": ranked.auc, "average-precision": ranked.average_precision}
            estimates["work-saved"] = ranked.work_saved
        if name is not None and self.screens:
            scores = audit.scores_of(name)
            counts["Missed"] = f"{scores.misses:,} of {scores.support:,}"
        leads = {}
        if own is not self.first and audit.verdicts:
            pair = self.first.audit.verdicts, audit.verdicts
            leads = {key: rates.lead(rate, *pair) for key, rate in known.items()}
        return Scored(own.name, estimates, counts, leads)

    def values(self, place: int) -> Iterator[tuple[str, str | None, str | None, float | Estimate]]:
        """One model's, each after its measure, its class and the predicted class."""
        own, row = self.entrants[place], self.rows[place]
        audit = own.audit
        plain: dict[str, float | Estimate | None] = {"documents": audit.documents}
        plain |= {key: found for key, found in row.estimates.items() if key not in _OF_SOUGHT}
        plain["mistakes"] = audit.mistakes
        if self.sought is not None:
            scores = audit.scores_of(self.sought)
            plain |= {"missed": scores.misses, "false-alarms": scores.false_alarms}
        if (threshold := own.info.threshold) is not None:
            plain["threshold"] = Worded(threshold, threshold_text(threshold))
        for key, value in (plain | dict(own.others)).items():
            if value is not None:
                yield key, None, None, value
        yield from ((key, label, None, found) for (key, label), found in audit.estimates.items())
        for label, counts in (
            zip(audit.labels, audit.matrix, strict=True) if self.with_cells else ()
        ):
            yield from (("count", label, *cell) for cell in zip(audit.columns, counts, strict=True))

    def facts(self, suffix: str = "") -> dict[str, Fact]:
        """The first model's under plain names; and where there are several, each under its name.

        `suffix` comes before that name.
        """
        facts: dict[str, Fact] = {}
        for place, own in enumerate(self.entrants):
            found = {name + suffix: value for name, value in self._facts_of(place).items()}
            facts = facts or dict(found)
            if len(self.entrants) > 1:
                add_named(facts, found, own.name)
        for name, lead in lead_facts(self.rows):
            kind, key, *rival = name.split(".", 2)
            facts[".".join([kind, key + suffix, *rival])] = (
                SAVED.quoted(lead) if key == SAVED.key else lead
            )
        return facts

    def _facts_of(self, place: int) -> dict[str, Fact]:
        estimates, own = self.rows[place].estimates, self.entrants[place]
        # Where a class is called "low", `recall.low` is its recall.
        bare = _OF_SOUGHT if ENDS.isdisjoint(map(str.casefold, own.audit.labels)) else ()
        facts: dict[str, Fact] = {key: found for key in bare if (found := estimates.get(key))}
        if self.sought is not None:
            facts["sought"] = own.audit.scores_of(self.sought).support
        spelled = {label: name for name, label in own.spelling.items()}
        for key, *classes, value in self.values(place):
            names = [name for name in classes if name is not None]
            facts[".".join([key, *names])] = value
            facts[".".join([key, *(spelled.get(name, name) for name in names)])] = value
        return facts

    def records(self) -> Iterator[Sequence[Cell]]:
        """For the table of numbers: the model, and then `COLUMNS`."""
        for place, row in enumerate(self.rows):
            yield from ((row.name, *names, *_ends(value)) for *names, value in self.values(place))
        for row in self.rows:
            for key, lead in row.leads.items():
                if lead:
                    label = self.sought if key in _OF_SOUGHT else None
                    yield f"{self.first.name} − {row.name}", key, label, None, *_ends(lead)


def add_named(facts: dict[str, Fact], more: Mapping[str, Fact], whose: str) -> None:
    """Adds each as `NAME.WHOSE`, unless that already means something else."""
    taken = set(map(str.casefold, facts))
    named = {f"{name}.{whose}": value for name, value in more.items()}
    facts |= {name: value for name, value in named.items() if name.casefold() not in taken}


def _ends(value: float | Estimate) -> tuple[Cell, Cell, Cell]:
    return (
        (value.value, value.low, value.high) if isinstance(value, Estimate) else (value, None, None)
    )
