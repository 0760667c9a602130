"""A figure's live values, which prose prints and `expect` checks."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from mkdocs_attention.core.errors import AttentionError, SafeError, blaming, listing, unknown
from mkdocs_attention.core.keys import Bounds, Several, Text
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.core.text.words import find_words, fold
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.prompts import unanswered_share
from mkdocs_attention.figures.thresholds import Worded
from mkdocs_attention.idioms.base import Facts
from mkdocs_attention.idioms.statistics.agreement import agreement
from mkdocs_attention.idioms.subject import Subject
from mkdocs_attention.site.case_values import Chance, Value, Wording, of_case, of_weights
from mkdocs_attention.site.values import NUMBER, OF_CASE, OF_TASKS, OF_WEIGHTS, SHARES, bounds_for

PRINTED_TOP, EXPECTED_TOP = 3, 10
_TOP = re.compile(r"top-?(\d{1,4})?(\..+)?")
_OF_DOCUMENT = OF_CASE + OF_TASKS + OF_WEIGHTS


class FigureFacts:
    """An idiom's own values come first. The rest are a document's, under the first series."""

    def __init__(self, subject: Subject, own: Callable[[], Facts]) -> None:
        self._subject, self._find_own = subject, own
        self.on_print: Callable[[str], None] = lambda kind: None
        """Is told of each value that prose prints: `top` for `top-5`, `weight` for `weight.x`."""

    @cached_property
    def _own(self) -> dict[str, Value]:
        own: dict[str, Value] = {"documents": self._subject.count, "matched": self._subject.matched}
        for name, fact in self._find_own().items():
            if isinstance(fact, Estimate):
                own |= {name: fact.value, f"{name}.low": fact.low, f"{name}.high": fact.high}
            else:
                own[name] = fact
        return own

    def text(self, name: str) -> str:
        """The value as prose prints it; of the first document, if there are several."""
        name, count = _without_count(name)
        _, value = next(self._values(name))
        kind = name.partition(".")[0]
        self.on_print("output" if isinstance(value, Wording) else kind)
        if isinstance(value, str):
            return value
        if isinstance(value, Worded):
            return value.text
        if isinstance(value, Sequence):
            words = list(map(numbers.listed, value[: count or PRINTED_TOP]))
            return numbers.series(words or ["none"], "and")
        if isinstance(value, int):
            return f"{value:,}"
        if kind == "unanswered":
            return unanswered_share(value)
        if isinstance(value, Chance):
            return numbers.chance(value)
        styles = {
            "probability": numbers.probability,
            "weight": numbers.weight,
            "ratio": numbers.ratio,
        }
        return numbers.share(value) if kind in SHARES else styles.get(kind, numbers.score)(value)

    def broken_claims(self, claims: Mapping[str, Any]) -> list[AttentionError]:
        """A claim about a document must hold for every document of the figure."""
        with blaming("expect"):
            errors = [self._broken(claim, wanted) for claim, wanted in claims.items()]
        return [error for error in errors if error]

    def _broken(self, claim: str, wanted: object) -> AttentionError | None:
        name, count = _without_count(claim)
        for where, value in self._values(name):
            if fault := self._fault(claim, wanted, value, count or EXPECTED_TOP):
                expected, found = fault
                message = f"A claim is false{where}: expected {expected}{found}."
                error = AttentionError(message, key="expect")
                # Numbers and classes are the model's; any words may be a corpus's.
                is_class = name == "prediction" and not isinstance(value, Wording)
                is_models = is_class or not isinstance(value, Sequence)
                error.gist = f"A claim is false: expected {expected}{found if is_models else ''}."
                return error
        return None

    def _fault(self, claim: str, wanted: object, value: Value, top: int) -> tuple[str, str] | None:
        """If the claim is false, the words for what it expects and for what there is instead."""
        if isinstance(value, str) and isinstance(wanted, Mapping):
            if set(wanted) != {"contains"}:
                raise SafeError(f"'{claim}' is a text, so it takes one, or {{contains: WORDS}}.")
            phrases = Several(Text()).parse(claim, wanted["contains"])
            missing = listing(own for own in phrases if not _contains(value, own))
            return (f"{missing} in the {claim}", f", but it is '{value}'") if missing else None
        if isinstance(value, Wording):
            expected = Text().parse(claim, wanted)
            holds = expected.split() == value.split()
            return None if holds else (f"the {claim} '{expected}'", f", but it is '{value}'")
        if isinstance(value, str):
            expected = ", ".join(Several(Text()).parse(claim, wanted))
            holds = set(expected.casefold().split(", ")) == set(value.casefold().split(", "))
            return None if holds else (f"the {claim} '{expected}'", f", but it is '{value}'")
        if isinstance(value, Sequence):
            words = Several(Text()).parse(claim, wanted)
            missing = listing(word for word in words if fold(word) not in value[:top])
            return (
                (f"{missing} among the top {top}", f": {listing(value[:top])}") if missing else None
            )
        bounds = self._bounds(claim, value).parse(claim, wanted)
        found = value if isinstance(value, int) else f"{value:.4g}"
        return None if value in bounds else (f"{claim} to be {bounds}", f", but it is {found}")

    def _bounds(self, claim: str, value: float) -> Bounds:
        if claim.startswith("weight.") and not (first := next(self._explanations())).signed:
            # Our attention is shares of 1. Another program's unsigned weights may be anything.
            return Bounds() if first.imported else Bounds(0, 1)
        return bounds_for(claim, value)

    def check_words(self, words: Iterable[str]) -> None:
        """Refuse to light up a word that the figure does not weigh."""
        for word in words:
            if word not in self._words:
                raise unknown("word", word, sorted(self._words), private=True)

    @cached_property
    def _words(self) -> set[str]:
        if not self._subject.count:
            return set()
        return {fold(word) for found in self._explanations() for word in found.words}

    def _explanations(self, series: int = 0) -> Iterator[Explanation]:
        return self._subject.comparable(self._subject.series[series], self._subject.targets[0])

    def _values(self, name: str) -> Iterator[tuple[str, Value]]:
        """Each value of that name, with the words that say whose it is."""
        kind, _, detail = name.partition(".")
        if self._subject.has_versions:
            from mkdocs_attention.idioms.what_if.values import one_version

            if found := one_version(self._subject, name):
                yield from FigureFacts(found[0], dict)._values(found[1])
                return
        own = {known.casefold(): value for known, value in self._own.items()}
        if name.casefold() in own:
            yield "", own[name.casefold()]
        elif name == NUMBER:
            raise SafeError("A figure has a number only in the prose and captions of a page.")
        elif (
            not self._subject.count
            or kind not in _OF_DOCUMENT
            or (kind == "top" and detail and not self._subject.writes)
        ):
            raise self._unknown(name)
        elif kind in OF_CASE + OF_TASKS:
            for case in self._subject.cases(self._model(kind, detail)):
                yield self._whose(case), of_case(case, kind, detail)
        elif kind == "agreement":
            yield from self._agreements()
        else:
            model = self._model(kind, detail)
            series = [own.model for own in self._subject.series].index(model)
            for explanation in self._explanations(series):
                yield self._whose(explanation), of_weights(explanation, kind, detail)

    def _model(self, kind: str, detail: str) -> str:
        """A prompt's values are those of the model that is named, or of the first with a prompt."""
        models = self._subject.models
        if kind not in ("unanswered", "on-prompt"):
            return models[0]
        if detail and detail not in models:
            raise unknown("model", detail, models)
        return detail or next((own for own in models if self._subject.info(own).prompt), models[0])

    def _agreements(self) -> Iterator[tuple[str, float]]:
        if len(self._subject.series) < 2:
            raise SafeError("'agreement' needs a list of methods or of models.")
        for first, second in zip(self._explanations(), self._explanations(1), strict=True):
            if (correlation := agreement(first, second).correlation) is None:
                cause = "there are too few words in common, or one side weighs them all alike"
                error = AttentionError(f"'agreement' is undefined{self._whose(first)}: {cause}.")
                error.gist = f"'agreement' is undefined: {cause}."
                raise error
            yield self._whose(first), correlation

    def _unknown(self, name: str) -> AttentionError:
        names = [*self._own, *(_OF_DOCUMENT if self._subject.count else ()), NUMBER]
        error = AttentionError(str(unknown("value", name, names)))
        # Some names end in a word of the text.
        harmless = {"", *self._subject.info(self._subject.models[0]).labels}
        error.gist = str(
            unknown("value", name, (n for n in names if n.partition(".")[2] in harmless))
        )
        return error

    def _whose(self, case: Case) -> str:
        return f" for '{case.id}'" if self._subject.count > 1 else ""


def _without_count(name: str) -> tuple[str, int | None]:
    """`top-5` is `top`, five long."""
    match = _TOP.fullmatch(name)
    return (f"top{match[2] or ''}", int(match[1] or 0) or None) if match else (name, None)


def _contains(text: str, phrase: str) -> bool:
    """As whole words, in any letter case."""
    whole, part = (
        "\0".join(fold(own[slice(*span)]) for span in find_words(own)) for own in (text, phrase)
    )
    return f"\0{part}\0" in f"\0{whole}\0" if part else phrase in text
