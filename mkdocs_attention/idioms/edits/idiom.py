"""Tries edits on many documents: how many verdicts flip, by how much, and the worst cases."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import prod

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.keys import Several, Text, key
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.results.scores import FEWEST_RESAMPLED, Estimate
from mkdocs_attention.core.swaps import Swaps
from mkdocs_attention.core.text.edits import Edit
from mkdocs_attention.corpus.classes import spelled_as
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import Axis
from mkdocs_attention.figures.estimates import Measure, Scored, estimate_table, tile
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.parts import (
    Controls,
    Data,
    Line,
    Panels,
    Part,
    Picker,
    SmallPrint,
    Stack,
    Styled,
    Tabular,
)
from mkdocs_attention.figures.table import Cell, Table
from mkdocs_attention.figures.verdicts import called
from mkdocs_attention.idioms.base import Fact, Idiom, Scope, View
from mkdocs_attention.idioms.edits.chart import axis_for, chart
from mkdocs_attention.idioms.edits.trial import Change, Trial
from mkdocs_attention.idioms.subject import CASES, Need, Subject

MOST_EDITS = 12
FLIP_RATE, SHIFT = Measure("flip-rate", "Share", True), Measure("shift", "Mean change", True)
COLUMNS = ("model", "edit", "measure", "from", "to", "document", "value", "low", "high")


@dataclass(frozen=True)
class EditsOptions:
    prepend: tuple[str, ...] | None = key(
        Several(Text()), "Text to put before each document. With a list, each is tried in turn."
    )
    append: tuple[str, ...] | None = key(
        Several(Text()), "Text to put after each document. With a list, each is tried in turn."
    )
    swap: tuple[tuple[str, tuple[str, ...]], ...] | None = key(
        Swaps(), "Words to replace wherever they stand, each with its replacement or a list."
    )


def edits_of(options: EditsOptions) -> list[Edit]:
    """The keys act together, and each choice among their lists is one edit."""
    if not (options.prepend or options.append or options.swap):
        raise SafeError("'edits' needs an edit: give 'prepend', 'append' or 'swap'.", key="idiom")
    swaps = [[(old, new) for new in news] for old, news in options.swap or ()]
    starts, ends = options.prepend or ("",), options.append or ("",)
    if (count := prod(map(len, (starts, ends, *swaps)))) > MOST_EDITS:
        raise SafeError(
            f"'edits' tries at most {MOST_EDITS} edits, and these lists make {count:,}.",
            key="swap" if options.swap else "prepend" if options.prepend else "append",
        )
    edits = [Edit(*own) for own in product(starts, ends, product(*swaps))]
    if not all(own.swaps or (own.prepend + own.append).strip() for own in edits):
        raise SafeError("A blank text is no edit.", key="prepend" if options.prepend else "append")
    return edits


def needs(options: EditsOptions) -> list[Need]:
    return [CASES, *(replace(CASES, edit=edit) for edit in edits_of(options))]


def check(subject: Subject, options: EditsOptions) -> None:
    edits_of(options)
    subject.require_classes("edits", " With another idiom, 'swap' tries an edit on any model.")


def described(edit: Edit) -> str:
    def quoted(text: str) -> str:
        return f"“{shorten(text, 260, 12)}”"

    said = [f"{quoted(edit.prepend)} put first"] if edit.prepend else []
    said += (f"{quoted(old)} → {quoted(new)}" for old, new in edit.swaps if new)
    if removed := [quoted(old) for old, new in edit.swaps if not new]:
        said.append(f"{numbers.series(removed, 'and')} taken out")
    return ", ".join([*said, f"{quoted(edit.append)} put last"] if edit.append else said)


def _spelled(name: str, info: ModelInfo) -> str:
    return spelled_as([name], info.labels)[name]


def _followed(subject: Subject, target: str | None) -> str | None:
    """The class whose probability is shown. It is the same for every model."""
    infos = list(map(subject.info, subject.models))
    is_binary = len(infos[0].labels) == 2 and not infos[0].multi_label
    usual = (own.positive for own in infos if own.positive)
    name = target or next(usual, infos[0].labels[1] if is_binary else "")
    is_shared = all(_spelled(name, own) in own.labels for own in infos)
    return name if is_shared else None


def _trials(
    subject: Subject, options: EditsOptions, followed: str | None
) -> dict[tuple[str, Edit], Trial]:
    trials = {}
    models = {series.model: series for series in subject.series}
    for (model, series), edit in product(models.items(), edits_of(options)):
        edited = (case for case, _ in subject.findings(replace(CASES, edit=edit), series))
        own = followed and _spelled(followed, subject.info(model))
        trials[model, edit] = Trial(zip(subject.cases(model), edited, strict=True), own)
        if not trials[model, edit].changes:
            cause = "None of these documents has a word that 'swap' would change."
            raise SafeError(cause, key="swap")
    return trials


def draw(scope: Scope[EditsOptions]) -> View:
    subject, edits = scope.subject, edits_of(scope.options)
    followed = _followed(subject, scope.target)
    trials = _trials(subject, scope.options, followed)
    thresholds = {model: _threshold(subject.info(model), followed) for model in subject.models}
    changes = [change for trial in trials.values() for change in trial.changes]
    chances = [end for own in changes for end in (own.before, own.after)]
    whose = called(followed) if followed else "the first verdict"
    axis = axis_for([*chances, *filter(None, thresholds.values())], f"Probability of {whose}")
    facts: dict[str, Fact] = {}
    rows, panels, keys = list[Scored](), list[Part](), list[str]()
    for (model, edit), trial in trials.items():
        number = str(edits.index(edit) + 1) if len(edits) > 1 else ""
        keys.append(".".join(filter(None, [subject.whose(model), number])))
        name = ": ".join(filter(None, [subject.whose(model), described(edit)]))
        for fact, value in _facts(trial).items():
            facts.setdefault(fact, value)
            facts |= {f"{fact}.{keys[-1]}": value} if keys[-1] else {}
        counts = {
            "Mean change": f"{SHIFT.number(trial.shift.value, True)} points",
            "Flipped": f"{trial.flips.total():,} of {len(trial.changes):,}",
        }
        rows.append(Scored(name, {FLIP_RATE.key: trial.flip_rate}, counts))
        panels.append(_panel(trial, edit, axis, thresholds[model], whose))
    if len(panels) == 1:
        body = [Line(rows[0].name, "heading"), panels[0]]
    else:
        picker = Picker("edit", "Show", [row.name for row in rows], keys=keys)
        body = [
            estimate_table("Edit", [FLIP_RATE], rows),
            Controls([picker]),
            Panels("edit", panels),
        ]
    table = [(m, described(e), *row) for (m, e), own in trials.items() for row in _rows(own)]
    return View(Data(Table(COLUMNS, table), Stack(body)), facts)


def _threshold(info: ModelInfo, followed: str | None) -> float | None:
    """Where the verdict turns, if that class's probability alone decides it."""
    if not followed:
        return None
    if info.threshold is None:
        return 0.5 if info.multi_label or len(info.labels) == 2 else None
    if info.multi_label or _spelled(followed, info) == info.positive:
        return info.threshold
    return 1 - info.threshold if len(info.labels) == 2 else None


def _panel(trial: Trial, edit: Edit, axis: Axis, threshold: float | None, whose: str) -> Part:
    flips = {f"{was} → {now}": count for (was, now), count in trial.flips.most_common(3)}
    said = f"Verdicts flip, all {next(iter(flips))}" if len(flips) == 1 else "Verdicts flip"
    tiles = [
        tile(f"{trial.flips.total():,} of {len(trial.changes):,}", said),
        *(tile(f"{count:,}", name) for name, count in flips.items() if len(flips) > 1),
        tile(
            f"{SHIFT.number(trial.shift.value, True)} points",
            f"Mean change for {whose}",
            SHIFT.interval(trial.shift, True) if len(trial.changes) >= FEWEST_RESAMPLED else "",
        ),
    ]
    unread = (
        f"In {numbers.counted(trial.unread, 'document')} the edit lies beyond what the model "
        "reads, so it was not put to the test."
    )
    rows = list(map(_case_row, trial.worst))
    return Stack(
        [
            Line(unread, "warning") if trial.unread else None,
            Stack(tiles, "facts"),
            chart(trial.changes, axis, threshold),
            Tabular([f"Worst cases, with the probability of {whose}", "Before", "After"], rows)
            if rows
            else None,
            SmallPrint([Line(note, "note") for note in _notes(trial, edit)]),
        ]
    )


def _case_row(change: Change) -> list[str | Line]:
    verdict = f"{change.was} → {change.now}" if change.flipped else f"still {change.was}"
    truth = f"; truth {change.truth}" if change.truth else ""
    after = Styled(numbers.probability(change.after), "strong" if change.flipped else "")
    name = Line([f"{change.name} ", Styled(f"({verdict}{truth})", "quiet")])
    return [name, numbers.probability(change.before), Line([after])]


def _notes(trial: Trial, edit: Edit) -> Iterator[str]:
    yield (
        "The chart spaces probabilities by their log-odds. The "
        f"share that flips is {FLIP_RATE.words(trial.flip_rate)}. Ranges are 95% intervals: "
        "Wilson's for that share, and the bootstrap's for the mean."
    )
    if trial.untouched:
        count = numbers.counted(trial.untouched, "document")
        emptied = "" if all(new for _, new in edit.swaps) else ", or would leave with no word"
        yield f"Left out: {count} that it does not change{emptied}."
    if trial.trained_on:
        yield f"These include {numbers.counted(trial.trained_on, 'document')} from training."
    if edit.prepend and trial.cut_short:
        yield (
            f"In {numbers.counted(trial.cut_short, 'document')}, the new words push the last ones "
            "beyond what the model reads."
        )


def _facts(trial: Trial) -> dict[str, Fact]:
    assert trial.flip_rate
    return {
        "edited": len(trial.changes),
        "flipped": trial.flips.total(),
        "flip-rate": trial.flip_rate,
        "shift": trial.shift,
    }


def _rows(trial: Trial) -> Iterator[tuple[Cell, ...]]:
    for name, fact in _facts(trial).items():
        ends = (
            (fact.value, fact.low, fact.high) if isinstance(fact, Estimate) else (fact, None, None)
        )
        yield name, None, None, None, *ends
    for (was, now), count in trial.flips.most_common():
        yield "flipped", was, now, None, count, None, None
    for own in trial.worst:
        yield "before", own.was, own.now, own.id, own.before, None, None
        yield "after", own.was, own.now, own.id, own.after, None, None


def published(subject: Subject, options: EditsOptions) -> Mapping[str, Iterable[str]]:
    followed = (_followed(subject, target) for target in subject.targets)
    trials = (trial for name in followed for trial in _trials(subject, options, name).values())
    return {"titles": [own.id for trial in trials for own in trial.worst]}


EDITS = Idiom(
    "Edits",
    "One edit applied to many documents: how many verdicts flip, by how much, and the worst cases.",
    EditsOptions,
    needs=needs,
    draw_block=draw,
    check=check,
    repeats="once",
    publishes="titles",
    published=published,
    seeks=True,
    tallies=True,
)
