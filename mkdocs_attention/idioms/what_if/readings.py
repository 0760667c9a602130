"""What the models make of each version of a text, for the target of the first."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import cast

from mkdocs_attention.analyses.predictions.mentions import find_mention, mention_of
from mkdocs_attention.core.errors import AttentionError, SafeError
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.tasks import TAGGING
from mkdocs_attention.core.text.alignment import align
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.words import Span, find_words, fold
from mkdocs_attention.idioms.subject import CASES, WEIGHTS, Series, Subject, Version
from mkdocs_attention.idioms.what_if.variants import Variants, followed


@dataclass(frozen=True)
class Reading:
    case: Case
    """For the target that is held; an `Explanation`, if the figure weighs words."""
    said: Case
    """The model's own verdict. It differs where the model would write something else."""
    name: str | None
    """The class, tag, token or answer that is followed."""

    @property
    def value(self) -> float | None:
        """The one number by which the versions are compared."""
        if self.case.output:
            return self.case.output.log_probability
        if self.case.score is not None:
            return self.case.score
        return self.case.probabilities.get(self.case.named(self.name or "") or "")


class Versions:
    """The variants of the document at a `place`; or, without swaps, all the block's texts."""

    def __init__(self, subject: Subject, place: int = 0, *, weighs: bool = True) -> None:
        self.subject, self._weighs = subject, weighs
        self.variants: Variants | None = None
        self._versions = [Version(at) for at in range(subject.count)]
        if subject.swaps:
            self.variants = Variants(subject.passages[place], subject.swaps)
            others = (Version(place, edit) for edit in self.variants.edits[1:])
            self._versions = [Version(place), *others]

    def __len__(self) -> int:
        return len(self._versions)

    @cached_property
    def series(self) -> Sequence[Series]:
        """Without weights, a model's methods are all alike."""
        each = {series.model: series for series in self.subject.series}
        return self.subject.series if self._weighs else list(each.values())

    def fetch(self) -> None:
        for series in self.series:
            for target in self.subject.targets:
                self.readings(series, target)

    def readings(self, series: Series, target: str | None) -> list[Reading]:
        known, key = self.subject.readings, (self._versions[0], self._weighs, series, target)
        if key not in known:
            known[key] = self._readings(series, target)
        return cast(list[Reading], known[key])

    def _readings(self, series: Series, target: str | None) -> list[Reading]:
        subject, need, first = self.subject, WEIGHTS if self._weighs else CASES, self._versions[0]
        first = first._replace(target=target)
        original = next(subject.read(CASES, series, [first]))
        # A model's own output is weighed below as a given one, as in the other versions.
        if self._weighs and not original.output:
            is_led = subject.leader not in (None, series)
            led = subject.comparable(series, target, first.place) if is_led else None
            original = next(led or subject.read(need, series, [first]))
        held = [self._held(version, original, target) for version in self._versions]
        if original.output:
            cases = list(subject.read(need, series, held))
            said = list(subject.read(CASES, series, self._versions))
        else:
            said = cases = [original, *subject.read(need, series, held[1:])]
        names = [_followed(original, target)]
        for case, own in zip(cases[1:], held[1:], strict=True):
            names.append(_followed(case, own.tag or own.target))
        return list(map(Reading, cases, said, names))

    def _held(self, version: Version, original: Case, target: str | None) -> Version:
        """With whatever makes a model explain in it what it explains in the original."""
        name = _followed(original, target)
        if original.output:
            text = original.output.text
            return version._replace(output=text if original.output.generated else None)
        if original.focus:
            tag = name if original.task == TAGGING else None
            return version._replace(target=self._mention(version, original), tag=tag)
        if original.score is not None or name is None:
            return version._replace(target=target)
        # A token that is a part of a character has no text to ask for.
        if original.has_tokens and target is None and "\ufffd" in name:
            raise SafeError("The likeliest token is a part of a character: name a 'target'.")
        is_typed = original.has_tokens and target is not None
        return version._replace(target=target if is_typed else original.typed.get(name, name))

    def _mention(self, version: Version, original: Case) -> str:
        """The words that stand in this version where the tagged word, or the answer, stood."""
        assert original.focus
        source = self.subject.passages[self._versions[0].place]
        if version.edit:
            passage = version.edit.apply(source)
            span = followed(original.focus, version.edit, source)
        else:
            passage = self.subject.passages[version.place]
            span = _counterpart(original.focus, source.text, passage.text)
        start = 0 if original.task == TAGGING else passage.pair_at or 0
        words = original.text[slice(*original.focus)]
        if not version.edit and fold(passage.text[slice(*span)]) != fold(words):
            span = _found(passage, words, start) or span
        if span[0] < start or not passage.text[slice(*span)].strip():
            raise SafeError(
                "One version lacks the words that the prediction is about, and has none in their "
                "place. Name others as the 'target'.",
                key="swap" if version.edit else "text",
            )
        return mention_of(passage.text, span, start)


def _followed(case: Case, asked: str | None) -> str | None:
    """`asked` is a class or a tag, or else any way in which the block names a target."""
    if case.focus and case.task != TAGGING:
        return case.text[slice(*case.focus)]
    if isinstance(case, Explanation) and case.target:
        return case.target
    if case.has_tokens:
        others = (name for name in case.probabilities if name not in case.asked)
        return case.asked[0] if asked and case.asked else next(others, None)
    return case.named(asked or "") or case.leading


def _found(passage: Passage, words: str, start: int) -> Span | None:
    try:
        return find_mention(passage.text, words, start)
    except AttentionError:
        return None


def _counterpart(span: Span, text: str, other: str) -> Span:
    cuts = [sorted({0, len(own), *chain(*find_words(own))}) for own in (text, other)]
    columns = align([text, other], cuts)
    within = [there for (left, right), there in columns if left < span[1] and right > span[0]]
    return within[0][0], within[-1][1]
