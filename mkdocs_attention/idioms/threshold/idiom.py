"""The figure: its keys, the class that it seeks, and its parts in order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.keys import Flag, Number, key
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.estimates import lead_facts
from mkdocs_attention.figures.excerpts import excerpt, is_whole
from mkdocs_attention.figures.palette import SERIES
from mkdocs_attention.figures.parts import (
    Controls,
    Line,
    LiveData,
    Panels,
    Part,
    Picker,
    Row,
    SmallPrint,
    Stack,
)
from mkdocs_attention.idioms.base import Fact, Idiom, Scope, View, always
from mkdocs_attention.idioms.statistics.scored import ScoredRows
from mkdocs_attention.idioms.statistics.sought import sought_class
from mkdocs_attention.idioms.subject import CASES, Subject
from mkdocs_attention.idioms.threshold import charts, measures, outcome
from mkdocs_attention.idioms.threshold.screening import MOST_NAMED, Record, Screening
from mkdocs_attention.idioms.threshold.sweep import EVERY_SCORE, Sweep

MOST_MODELS = len(SERIES)


@dataclass(frozen=True)
class ThresholdOptions:
    recall: float = key(Number(0.01, 1), "The recall at which work saved is measured.", 0.95)
    excerpts: bool | None = key(
        Flag(),
        "Whether to publish the text of every listed record (true) or of none (false). By "
        "default, only those that the model misses at its own threshold have their text.",
    )
    include_training: bool = key(Flag(), "Count training and validation documents too.", False)


def check(subject: Subject, options: ThresholdOptions) -> None:
    if len(subject.models) > MOST_MODELS:
        raise SafeError(f"'threshold' compares at most {MOST_MODELS} models.", key="model")
    subject.require_classes("threshold")


def draw(scope: Scope[ThresholdOptions]) -> View:
    subject, options = scope.subject, scope.options
    sought, reason = (scope.target, "") if scope.target else _default_class(subject, options)
    rows, screenings = _screened(subject, options, sought)
    sweeps = [Sweep(own, options.recall) for own in screenings]
    scored = measures.scored(sweeps, options.recall)
    notes = [f"{screenings[0].called} is sought because {reason}." if reason else ""]
    notes += rows.notes
    parts = [
        *(Line(note, "warning") for note in rows.warnings),
        *(sweep.screening.unanswered.line() for sweep in sweeps),
        _view(sweeps, options),
        measures.measure_table(scored, options.recall),
        SmallPrint([Line(own, "note") for own in _small_print(sweeps, options, notes) if own]),
    ]
    facts: dict[str, Fact] = {"documents": rows.count, "sought": sweeps[0].sought, "target": sought}
    for sweep, row in zip(sweeps, scored, strict=True):
        estimates = {name: own for name, own in row.estimates.items() if own}
        for name, fact in (outcome.facts(sweep) | estimates).items():
            facts[f"{name}.{sweep.model}"] = fact
            if sweep is sweeps[0]:
                facts[name] = fact
    return View(Stack(parts), facts | dict(lead_facts(scored)))


def published(subject: Subject, options: ThresholdOptions) -> Mapping[str, list[str]]:
    """Only the records that the reader could find among the missed."""
    ids: dict[str, list[str]] = {}
    for target in subject.targets:
        _, screenings = _screened(subject, options, target or _default_class(subject, options)[0])
        opening = _opening(screenings, options)
        for case in (record.case for own in screenings for record in own.hardest):
            extent = "text" if is_whole(case) else "excerpts"
            ids.setdefault(extent if case.id in opening else "titles", []).append(case.id)
    return ids


def _opening(screenings: Iterable[Screening], options: ThresholdOptions) -> dict[str, Record]:
    """The records that open into their text, by their IDs."""
    return {
        record.case.id: record
        for own in screenings
        for record in own.hardest
        if (not record.is_found if options.excerpts is None else options.excerpts)
    }


def _default_class(subject: Subject, options: ThresholdOptions) -> tuple[str, str]:
    infos, support = list(map(subject.info, subject.models)), Counter[str]()
    info = next((own for own in infos if own.positive), infos[0])

    def count(cases: Sequence[Case]) -> None:
        support.update({name: name in (cases[0].truth or ()) for name in cases[0].probabilities})

    if not info.positive:
        ScoredRows(subject, options.include_training, count)
    return sought_class(info, support)


def _screened(
    subject: Subject, options: ThresholdOptions, sought: str
) -> tuple[ScoredRows, list[Screening]]:
    found = [Screening(model, sought) for model in subject.models]

    def add(cases: Sequence[Case]) -> None:
        for screening, case in zip(found, cases, strict=True):
            screening.add(case)

    rows = ScoredRows(subject, options.include_training, add)
    if len(set(found[0].truth)) == 1:
        raise SafeError(
            f"'threshold' needs documents that are labelled '{sought}' and documents that are "
            f"not. Of the {rows.count:,} that can be scored, "
            f"{'all are' if found[0].truth[0] else 'none is'}.",
            key="documents",
        )
    if any(own.truth != found[0].truth for own in found):
        raise SafeError("The models' documents differ in their gold labels.", key="model")
    return rows, found


def _view(sweeps: Sequence[Sweep], options: ThresholdOptions) -> Part:
    """The reader moves the threshold of one model at a time."""
    names = [sweep.model for sweep in sweeps]
    whose = names if sweeps[1:] else [""]
    pickers = [Picker("model", "Model", names)] if sweeps[1:] else []
    tiles = list(map(outcome.tiles, sweeps, whose))
    scores = [charts.score_chart(sweep, at, whose[at]) for at, sweep in enumerate(sweeps)]
    legend = charts.legend(sweeps)
    quotes = options.excerpts is not False
    lists = [outcome.missed_list(sweep, whose[at], quotes) for at, sweep in enumerate(sweeps)]

    def parts(chosen: Mapping[str, int]) -> list[Part | None]:
        recall = charts.recall_chart(sweeps, chosen.get("model", 0), options.recall)
        return [
            Controls(pickers),
            Stack([Panels("model", tiles)], "outcome"),
            legend,
            Row([Stack([recall], "recall"), Stack([Panels("model", scores)], "scores")]),
            Panels("model", lists),
        ]

    stack = Stack(parts({}), "threshold", _for_script(sweeps, options), redraw=parts)
    return LiveData(lambda: outcome.table(sweeps, quotes), stack)


def _for_script(sweeps: Sequence[Sweep], options: ThresholdOptions) -> dict[str, object]:
    screenings = [sweep.screening for sweep in sweeps]
    opening = _opening(screenings, options)
    named = opening | {record.case.id: record for own in screenings for record in own.hardest}
    places = {id: at for at, id in enumerate(named)}
    models = [
        {
            "name": sweep.model,
            "axis": [sweep.axis.low, sweep.axis.high, sweep.axis.is_stretched],
            "stops": sweep.stops,
            "own": sweep.stops.index(sweep.own),
            "hardest": [
                [places[own.case.id], own.score, numbers.chance(own.score), int(own.is_found)]
                for own in sweep.screening.hardest
            ],
        }
        for sweep in sweeps
    ]
    data = {
        "records": sweeps[0].records,
        "sought": sweeps[0].sought,
        "frame": [charts.TOP, charts.BOTTOM, charts.BASES[0]],
        "named": [[id, outcome.described(own, id in opening)[1]] for id, own in named.items()],
        "opening": len(opening),
        "models": models,
    }
    texts = {"texts": [excerpt(record.case) for record in opening.values()]}
    return {"deferred": texts, "sweep": data} if opening else {"sweep": data}


def _small_print(
    sweeps: Sequence[Sweep], options: ThresholdOptions, notes: Sequence[str]
) -> Iterator[str]:
    first, recall = sweeps[0], numbers.percent(options.recall)
    yield " ".join(
        [
            f"Scored on {numbers.counted(first.records, 'record')}, {first.sought:,} of them "
            f"labelled {first.screening.called}.",
            *filter(None, notes),
        ]
    )
    yield (
        "Records are read from the threshold up, and the rest are saved. The diagonal is a random "
        "order. A dot on a curve marks the model's own decisions, and a red tick under the scores "
        "a missed record. Each class's bars have a scale of their own."
    )
    for sweep in sweeps:
        if sweep.own.threshold is None:
            yield f"No threshold on this class alone gives the decisions of {sweep.model}."
        elif not sweep.screening.has_threshold:
            yield f"No threshold was set for {sweep.model}, so it decides at 50%."
    yield (
        f"Work saved over sampling ({measures.work_saved_name(options.recall)}) is the share of "
        f"records left unread on reaching {recall} recall, less the share that a random order "
        "leaves. It uses hindsight, by stopping at the best place for these very records, and so "
        "does a threshold chosen in this figure. One that was set beforehand, on validation "
        "records, shows what to expect of new ones."
    )
    paired = " Its counts are at each model's own threshold, and its differences are paired."
    yield (
        "Ranges are 95% intervals: Wilson's for recall, and the bootstrap's in the table."
        f"{paired if sweeps[1:] else ''} Tied records are read together."
    )
    if any(len(sweep.curve) - 1 > EVERY_SCORE for sweep in sweeps):
        yield "The threshold moves in steps, and the counts at each are exact."
    if first.sought > MOST_NAMED:
        yield f"Only the {MOST_NAMED} missed records with the lowest scores are named and ticked."


THRESHOLD = Idiom(
    "Threshold",
    "Recall against the share of records read; drag the threshold to see what is saved and missed.",
    ThresholdOptions,
    needs=always(CASES),
    draw_block=draw,
    check=check,
    scores=True,
    seeks=True,
    repeats="once",
    publishes="excerpts",
    published=published,
    assets=("threshold.css", "threshold.js"),
)
