"""How good models are: on the block's documents, or else by their cards."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from mkdocs_attention.core.errors import SafeError, blaming
from mkdocs_attention.core.keys import Flag, Text, key
from mkdocs_attention.corpus.classes import spelled_as, unlike_classes
from mkdocs_attention.figures.estimates import estimate_table
from mkdocs_attention.figures.facets import Level, in_turn
from mkdocs_attention.figures.intervals import comparison_chart
from mkdocs_attention.figures.parts import (
    Controls,
    Data,
    Line,
    Panels,
    Part,
    Picker,
    SmallPrint,
    Stack,
)
from mkdocs_attention.figures.table import Table
from mkdocs_attention.idioms.base import Fact, Idiom, Scope, View, always
from mkdocs_attention.idioms.confusion import check_classes, confusion
from mkdocs_attention.idioms.scoring import wording
from mkdocs_attention.idioms.scoring.contest import COLUMNS, Contest, add_named
from mkdocs_attention.idioms.scoring.entries import ScoredDocuments, card_contest, merged_cards
from mkdocs_attention.idioms.scoring.slices import SlicedContest
from mkdocs_attention.idioms.subject import CASES, Subject

THIS_MODEL = "This model"


@dataclass(frozen=True)
class MetricsOptions:
    include_training: bool = key(Flag(), "Count training and validation documents too.", False)
    by: str | None = key(
        Text(),
        "A column. The documents that share each of its values are scored separately.",
    )


def check(subject: Subject, options: MetricsOptions) -> None:
    first = subject.models[0], subject.info(subject.models[0]).labels
    subject.require_classes("metrics")
    for model in subject.models:
        info = subject.info(model)
        check_classes(info.labels)
        # Each may have classes that no document is labelled with, but they must share a choice.
        shared = set(spelled_as(info.labels, first[1]).values()).intersection(first[1])
        if subject.count and len(shared) < min(2, len(info.labels), len(first[1])):
            raise unlike_classes(first, (model, info.labels))
    if options.by is not None and not subject.count:
        raise SafeError("A card has no slices, so 'by' needs 'documents'.", key="by")


def published(subject: Subject, options: MetricsOptions) -> dict[str, Iterable[str]]:
    """Slices list no document."""
    return {} if options.by else {"titles": (case.id for case in subject.cases(subject.models[0]))}


def draw(scope: Scope[MetricsOptions]) -> View:
    return _of_documents(scope) if scope.subject.count else _of_cards(scope)


def _of_documents(scope: Scope[MetricsOptions]) -> View:
    subject, by = scope.subject, scope.options.by
    scored = ScoredDocuments(subject, scope.options.include_training)
    contest, several = scored.contest(scope.target), len(subject.models) > 1
    parts: list[Part | None] = [
        *(Line(text, "warning") for text in scored.rows.warnings),
        *(own.line(subject.whose(model)) for model, own in scored.unanswered.items()),
        None if several else wording.headline(contest),
        wording.summary(contest, len(subject.models)),
    ]
    notes = scored.rows.notes
    if by is None:
        facts, table = contest.facts(), Table(("model", *COLUMNS), list(contest.records()))
        parts += [Stack(_compared(contest), "section")] if several else []
        parts.append(_matrices(contest, len(subject.models)))
    else:
        with blaming("by"):
            sliced = SlicedContest(contest, subject.slices(by, scored.rows.kept))
        facts = sliced.facts() | contest.facts()
        table = Table(("slice", "model", *COLUMNS), list(sliced.records()))
        parts += sliced.parts()
        notes += sliced.notes
    parts.append(_small_print([*notes, *wording.methods(contest)]))
    return View(Data(table, Stack(parts)), facts)


def _of_cards(scope: Scope[MetricsOptions]) -> View:
    subject, facts = scope.subject, dict[str, Fact]()
    cards = [card_contest(model, subject.info(model), scope.target) for model in subject.models]
    for card in cards:
        own = _as_this_model(card).facts()
        add_named(own, {"macro-f1": own["macro-f1"]}, THIS_MODEL)  # Even with no baseline.
        facts = facts or dict(own)
        add_named(facts, own, card.first.name)
    if merged := merged_cards(cards):
        return View(_card(merged, len(cards)), facts)
    apart = "These models were tested on different documents, so their scores do not compare."
    levels = [Level({}, _card(card, 1), card.first.name) for card in cards]
    return View(Stack([Line(apart, "warning"), *in_turn(levels)]), facts)


def _as_this_model(contest: Contest) -> Contest:
    return replace(
        contest, entrants=[replace(contest.first, name=THIS_MODEL), *contest.entrants[1:]]
    )


def _card(contest: Contest, models: int) -> Part:
    """The first so many entrants are the block's models, and the rest their baselines."""
    card = contest.first.info.card
    notes = [
        f"Held-out results, on the {card.split} split.",
        "The model read only the first window of each text." if card.cut_short else "",
        card.data,
    ]
    if contest.entrants[models:] and contest.screens:
        notes.append("Each baseline has a threshold of its own, set in the same way.")
    if contest.entrants[1:]:
        notes.append(
            "A card keeps only counts, so the models' differences have no paired intervals."
        )
    if models > 1:
        parts = [
            wording.summary(contest, models),
            Stack(_compared(contest), "section"),
            _matrices(contest, models),
        ]
    else:
        parts = [
            wording.headline(contest),
            wording.summary(contest, 1),
            _matrices(contest, 1),
        ]
        if contest.entrants[1:] or contest.first.ranked:
            heading = Line("Beside its baselines", "heading") if contest.entrants[1:] else None
            parts[-1] = Stack(parts[-1:], "section")
            parts.append(Stack([heading, *_compared(_as_this_model(contest))], "section"))
    parts.append(_small_print([*notes, *wording.methods(contest)]))
    return Data(Table(("model", *COLUMNS), list(contest.records())), Stack(parts))


def _compared(contest: Contest) -> list[Part | None]:
    measures, rows = contest.measures, contest.rows
    chart = comparison_chart(measures, rows) if rows[1:] else None
    return [estimate_table("Model", measures, rows), chart]


def _matrices(contest: Contest, count: int) -> Part:
    """Those of the first so many models."""
    models = contest.entrants[:count]
    sought = contest.sought if contest.screens else None
    panels: Sequence[Part] = [
        confusion(e.audit, sought, e.name if count > 1 else "") for e in models
    ]
    if count == 1:
        return panels[0]
    picker = Picker("model", "In detail", [own.name for own in models], evident=True)
    return Stack([Controls([picker]), Panels("model", panels)], "section")


def _small_print(notes: Iterable[str]) -> Part:
    return SmallPrint([Line(note, "note") for note in notes if note])


METRICS = Idiom(
    "Metrics",
    "Scores with intervals and the confusion matrix, for one model or several; without documents, "
    "from the model's card.",
    MetricsOptions,
    needs=always(CASES),
    draw_block=draw,
    check=check,
    scores=True,
    seeks=True,
    repeats="once",
    publishes="titles",
    published=published,
    needs_documents=False,
)
