"""A version's values: `probability.with.dull` of a swap, and `probability.text.2` of a list."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from mkdocs_attention.core.errors import SafeError, unknown
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.text.words import fold
from mkdocs_attention.idioms.subject import CASES, Need, Series, Subject
from mkdocs_attention.idioms.what_if.readings import Versions
from mkdocs_attention.idioms.what_if.variants import Variants

_OF_VARIANT = re.compile(r"(.+?)\.with\.(.+)")
_OF_TEXT = re.compile(r"(.+)\.text\.(\d{1,4})")


def one_version(subject: Subject, name: str) -> tuple[Subject, str] | None:
    """If the name is of a version: that version of each document, and the rest of the name."""
    if subject.aligned and (match := _OF_TEXT.fullmatch(name)):
        if not 1 <= int(match[2]) <= subject.count:
            raise SafeError(f"There is no text {match[2]}: the figure has {subject.count}.")
        return _OneVersion(subject, {0: int(match[2]) - 1}), match[1]
    if not (subject.swaps and (match := _OF_VARIANT.fullmatch(name))):
        return None
    each = [Variants(passage, subject.swaps) for passage in subject.passages]
    numbers = {at: _number(own, match[2]) for at, own in enumerate(each)}
    if not (found := {at: number for at, number in numbers.items() if number is not None}):
        known = (own.names(number)[-1] for own in each for number in range(len(own)))
        raise SafeError(str(unknown("variant", match[2], known)))
    return _OneVersion(subject, found), match[1]


def _number(variants: Variants, name: str) -> int | None:
    def forms(written: str) -> list[str]:
        return sorted(fold(part.strip()) for part in written.split("+"))

    each = [variants.names(number) for number in range(len(variants))]
    exact = [number for number, names in enumerate(each) if name in names]
    found = exact or [at for at, names in enumerate(each) if forms(name) in map(forms, names)]
    if len(found) > 1:
        options = " or ".join(f"'{each[number][0]}'" for number in found[:2])
        raise SafeError(f"'{name}' names several variants. Write {options}.")
    return found[0] if found else None


class _OneVersion(Subject):
    def __init__(self, whole: Subject, numbers: Mapping[int, int]) -> None:
        self._whole, self._numbers = whole, numbers
        self.series, self.targets, self.writes = whole.series, whole.targets, whole.writes
        self.count = self.matched = len(numbers)

    def findings(
        self, need: Need, series: Series, target: str | None = None, only: int | None = None
    ) -> Iterator[tuple[Case, Any]]:
        for place, number in self._numbers.items():
            versions = Versions(self._whole, place, weighs=need != CASES)
            reading = versions.readings(series, target or self.targets[0])[number]
            yield reading.said if need == CASES else reading.case, None

    def comparable(
        self, series: Series, target: str | None, only: int | None = None
    ) -> Iterator[Explanation]:
        return self.explanations(series, target)

    def has_target(self, series: Series) -> bool:
        return self._whole.has_target(series)

    def info(self, model: str) -> ModelInfo:
        return self._whole.info(model)
