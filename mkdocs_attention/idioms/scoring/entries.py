"""Gathers a contest: from the models' predictions for documents, or from their cards."""

from collections.abc import Sequence
from dataclasses import replace

from mkdocs_attention.core.errors import AttentionError, SafeError, blaming, unknown
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.corpus.classes import spelled_as
from mkdocs_attention.figures.prompts import Unanswered
from mkdocs_attention.idioms.scoring.contest import Contest, Entrant
from mkdocs_attention.idioms.statistics.audit import Audit
from mkdocs_attention.idioms.statistics.scored import ScoredRows
from mkdocs_attention.idioms.statistics.sought import sought_class
from mkdocs_attention.idioms.subject import Subject


class ScoredDocuments:
    """In one pass over them. Classes have the first model's spelling and order."""

    def __init__(self, subject: Subject, include_training: bool) -> None:
        self._subject = subject
        self._entrants: list[Entrant] = []
        self.unanswered = {model: Unanswered() for model in subject.models}
        self.rows = ScoredRows(subject, include_training, self._add)

    def contest(self, target: str | None) -> Contest:
        entrants = []
        for own in self._entrants:
            others = {"cut-short": own.audit.cut_short / own.audit.documents}
            if (share := self.unanswered[own.name].mean) is not None:
                others["unanswered"] = share
            entrants.append(replace(own, others=others))
        return Contest(entrants, _sought(entrants, target))

    def _add(self, cases: Sequence[Case]) -> None:
        if not self._entrants:
            named = zip(self._subject.models, cases, strict=True)
            self._entrants = [self._entrant(model, case, cases[0]) for model, case in named]
        for own, case in zip(self._entrants, cases, strict=True):
            if {*(case.truth or ()), *case.probabilities} != own.spelling.keys():
                raise AttentionError(f"Document '{case.id}' has other classes than the first.")
            own.audit.add(case, own.spelling)
            self.unanswered[own.name].add(case)

    def _entrant(self, model: str, case: Case, first: Case) -> Entrant:
        spelling = spelled_as(case.probabilities, first.probabilities)
        shared = [name for name in first.probabilities if name in spelling.values()]
        audit = Audit(list(dict.fromkeys([*shared, *spelling.values()])), case.multi_label)
        info = replace(self._subject.info(model), threshold=case.threshold, positive=case.positive)
        return Entrant(model, audit, info, spelling)


def card_contest(model: str, info: ModelInfo, target: str | None) -> Contest:
    entrants = _from_card(model, info)
    ranked_by = info.card.ranked.sought if info.card.ranked else None
    sought = _sought(entrants, target or (ranked_by if ranked_by in info.labels else None))
    if target and sought != ranked_by:
        entrants = [replace(own, ranked=None) for own in entrants]
    return Contest(entrants, sought)


def merged_cards(cards: Sequence[Contest]) -> Contest | None:
    """The models, and then their baselines; if all were tested on the same documents."""
    models = [card.first for card in cards]
    tested = {(frozenset(e.info.splits.get("test", [e.name])), *e.info.labels) for e in models}
    if len(tested) > 1:
        return None
    # Cards may have the same baselines, and the block may name a baseline as a model.
    named = [own.audit.tally for own in models[1:]]
    baselines = {own.name: own for card in reversed(cards) for own in card.entrants[1:]}
    rest = (own for own in baselines.values() if own.audit.tally not in named)
    return replace(cards[0], entrants=[*models, *rest])


def _from_card(model: str, info: ModelInfo) -> list[Entrant]:
    """The model, and then its baselines."""
    card, spelling = info.card, {label: label for label in info.labels}
    if card.outdated:
        raise SafeError("The model's card was made at another threshold: give 'documents'.")
    if not card.confusion:
        raise SafeError(f"The model '{model}' has no card of held-out results: give 'documents'.")
    audit = Audit.from_card(info.labels, card.confusion)
    others = {"cut-short": card.cut_short / audit.documents}
    entrants = [Entrant(model, audit, info, spelling, card.ranked, others)]
    for rival in card.baselines:
        audit = Audit.from_card(info.labels, rival.confusion)
        entrants.append(Entrant(rival.name, audit, ModelInfo(info.labels), spelling, rival.ranked))
    return entrants


def _sought(entrants: Sequence[Entrant], target: str | None) -> str | None:
    """The block's target; or a model's positive class; or, of two, the one a screener seeks."""
    audit = entrants[0].audit
    if target is not None:
        if (name := spelled_as([target], audit.labels)[target]) not in audit.labels:
            with blaming("target"):
                raise unknown("class", target, audit.labels)
        return name
    for own in sorted(entrants, key=lambda own: not own.screens):
        if own.positive is not None:
            return own.positive
    if len(audit.labels) != 2 or audit.multi_label:
        return None
    support = {label: scores.support for label, scores in audit.scores.items()}
    return sought_class(entrants[0].info, support)[0]
