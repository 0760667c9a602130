"""What a figure says of a document: its title, the prediction, and the truth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.tasks import ANSWERING
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.numbers import chance
from mkdocs_attention.figures.parts import Line, Part, Picker, Stack, Styled
from mkdocs_attention.figures.verdicts import prediction_line, score_text, with_probability


def header(case: Case, *, with_prediction: bool = True, with_title: bool = True) -> Part | None:
    facts = [prediction_line(case) if with_prediction else None]
    if case.truth is not None:
        is_comparable = case.has_classes or case.score is not None or case.task == ANSWERING
        facts.append(_fact("Ground truth" if is_comparable else "Label", truth(case)))
    if case.reason:
        facts.append(_fact("Reason", case.reason))
    if case.split == "train":
        facts.append(Line([Styled("The model was trained on this document", "quiet")]))
    title = case.title if with_title else ""
    if not (title or case.notice or any(facts)):
        return None
    return Stack(
        [
            Line(case.notice, "note") if case.notice else None,
            Line(title, "title") if title else None,
            Stack(facts, "facts"),
        ],
        "header",
    )


def truth(case: Case) -> str:
    return "unlabelled" if case.truth is None else ", ".join(case.truth) or "none"


def name(case: Case, width: float = 420) -> str:
    """A short handle for a document whose text is on the page."""
    return shorten(case.title or case.id or case.text, width, 12)


def verdicts(case: Case) -> str:
    said = []
    if case.quotes_text and (case.output or case.probabilities):
        verb = "given" if case.output and not case.output.generated else "predicted"
        said.append(f"{verb} “{shorten(case.prediction, 200, 12)}”")
    elif case.score is not None:
        said.append(f"score {score_text(case, case.score)}")
    elif case.probabilities:
        said.append(f"predicted {case.prediction}")
    if case.truth is not None:
        said.append(f"{'truth' if case.has_classes else 'label'} {truth(case)}")
    return ", ".join(said)


def document_picker(
    cases: Sequence[Case], chosen: int = 0, by_model: Mapping[str, Sequence[Case]] | None = None
) -> Picker:
    """`by_model` has the same documents under each of a figure's models."""
    options = [
        _parted_option({model: own[at] for model, own in (by_model or {}).items()}) or _option(case)
        for at, case in enumerate(cases)
    ]
    return Picker("document", "Document", options, chosen, document_keys(cases), numbered=True)


def document_keys(cases: Sequence[Case]) -> list[str]:
    """Their IDs; or their numbers, where IDs would not tell them apart."""
    ids = [case.id for case in cases]
    is_clear = all(ids) and len(set(ids)) == len(ids)
    return ids if is_clear else [str(number) for number in range(1, len(ids) + 1)]


def _option(case: Case) -> str:
    return " · ".join(filter(None, [_mark(case) + name(case, 330), verdicts(case)]))


def _parted_option(cases: Mapping[str, Case]) -> str:
    """Each model's verdict, where they differ. The title gives way to them."""
    if len({case.prediction.casefold() for case in cases.values()}) < 2:
        return ""
    each = (
        f"{_mark(own)}{model}: {shorten(own.prediction, 120, 12)}" for model, own in cases.items()
    )
    return " · ".join([name(next(iter(cases.values())), 220), *each])


def _mark(case: Case) -> str:
    return {True: "✓ ", False: "✗ ", None: ""}[case.correct] + "missed: " * case.is_missed


def verdict_without(explanation: Explanation, index: int) -> str:
    """The target's probability once a word is removed; after the other class's, if that wins."""
    if explanation.quotes_text:
        return f"“{explanation.target}” {chance(explanation.without[index])}"
    chances = {explanation.target or "": explanation.without[index]}
    if other := explanation.opposite:
        chances[other] = 1 - explanation.without[index]
    after = replace(explanation, probabilities=chances).predicted if other else ()
    names = dict.fromkeys([*after, explanation.target or ""])
    return ", ".join(with_probability(name, chances[name]) for name in names)


def _fact(label: str, value: str) -> Line:
    return Line([Styled(f"{label} ", "quiet"), Styled(value, "strong")])
