"""Several models' classes, which may differ in order and spelling."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import combinations

from mkdocs_attention.core.errors import SafeError, listing
from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.tasks import TAGGING
from mkdocs_attention.corpus.labels import plain_label


def spelled_as(classes: Iterable[str], others: Collection[str]) -> dict[str, str]:
    """Each class under its name among the others, or else under its own."""
    known = {plain_label(name): name for name in others}
    return {own: own if own in others else known.get(plain_label(own), own) for own in classes}


def unlike_classes(*models: tuple[str, Iterable[str]]) -> SafeError:
    said = ", and ".join(f"'{model}' has {listing(classes)}" for model, classes in models)
    return SafeError(
        f"The models must have the same classes, but {said}. Rename one's with its 'labels'.",
        key="model",
    )


def disagree(cases: Sequence[Case]) -> bool:
    """Whether any two models decide differently on one document."""
    for pair in combinations(cases, 2):
        _check_comparable(*pair)
    return len(set(map(_verdict, cases))) > 1


def _check_comparable(first: Case, second: Case) -> None:
    if first.has_classes and second.has_classes:
        own, other = (set(map(plain_label, case.probabilities)) for case in (first, second))
        # One may have a class more, such as "neutral". Other names would never agree.
        if not (own <= other or other <= own):
            raise unlike_classes(*((case.model, case.probabilities) for case in (first, second)))
    elif first.has_classes != second.has_classes or first.quotes_text != second.quotes_text:
        raise SafeError("'disagree' needs models that predict the same kind of thing.")


def _verdict(case: Case) -> Hashable:
    if case.task == TAGGING:
        return tuple((span, plain_label(tag)) for span, tag in case.tags)
    if case.quotes_text:
        return tuple(case.prediction.split())
    if not case.probabilities:
        raise SafeError("'disagree' needs models that decide something, and a score does not.")
    return frozenset(map(plain_label, case.predicted))
