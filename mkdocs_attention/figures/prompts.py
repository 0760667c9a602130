"""What a language model reads beside the document, and how often it answers as it is asked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.results.outcomes import MOSTLY_UNANSWERED
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.parts import Disclosure, Line, Listing, Part, Styled, Variants

MOST_NAMED = 3
LONGEST_ON_PAPER = 600


def prompt_note(info: ModelInfo, model: str = "") -> Part | None:
    """`model` is its name, where a figure has several."""
    whose = f" of {model}" if model else ""
    rows = list(zip(info.labels, info.answers, strict=False))
    if not (prompt := info.prompt or "{text}" * bool(rows)):
        return None
    answers = f", with the answers {_quoted(info.answers)}" if rows else ""
    slots = "The document stands at {text}"
    slots += ", and its second segment at {text_pair}." if "{text_pair}" in info.prompt else "."
    parts: list[Part] = [
        Listing(prompt),
        Line(f"This is all that the model reads. {slots}", "note"),
    ]
    parts += (
        Line([Styled(label, "strong"), f" is the answer “{answer}”"]) for label, answer in rows
    )
    summary, printed = f"The prompt{whose}{answers}", prompt.replace("\n", "↵ ")
    if len(printed) > LONGEST_ON_PAPER:
        printed = f"{printed[: LONGEST_ON_PAPER // 2]} … {printed[-LONGEST_ON_PAPER // 2 :]}"
    return Variants(
        Disclosure(summary, parts, "Prompt"), Disclosure(f"{summary}: {printed}", [], "Prompt")
    )


def hypotheses_note(info: ModelInfo, model: str = "") -> Part:
    sentence = info.prompt.split(" ", 2)[-1]  # After the text and the separator.
    hypotheses = [sentence.replace("{}", answer) for answer in info.answers]
    summary = f"The hypotheses{f' of {model}' * bool(model)}: “{sentence.replace('{}', '[label]')}”"
    rows = zip(info.labels, hypotheses, strict=True)
    lines = [Line([Styled(label, "strong"), f" is the hypothesis “{own}”"]) for label, own in rows]
    note = Line("The model reads the document before each, and judges whether it follows.", "note")
    return Disclosure(summary, [*lines, note], "Hypotheses")


class Unanswered:
    """The probability that fell on none of the answers, over one model's documents.

    Unless a figure `quotes` its documents, it names no token that the model may have copied.
    """

    def __init__(self, cases: Iterable[Case] = (), *, quotes: bool = False) -> None:
        self._total, self._count, self._mostly, self._quotes = 0.0, 0, 0, quotes
        self._instead: dict[str, float] = defaultdict(float)
        for case in cases:
            self.add(case)

    def add(self, case: Case) -> None:
        if case.unanswered is None:
            return
        self._total += case.unanswered
        self._count += 1
        self._mostly += case.unanswered > MOSTLY_UNANSWERED
        for token, chance in case.instead.items():
            if token not in case.answers and (self._quotes or _is_harmless(token, case)):
                self._instead[token] += chance

    @property
    def mean(self) -> float | None:
        return self._total / self._count if self._count else None

    def line(self, model: str = "") -> Line | None:
        if self.mean is None:
            return None
        several, whose = self._count > 1, f"{model}'s" if model else "the model's"
        said = f"{unanswered_share(self.mean)} of {whose} probability fell on none of the answers"
        said = f"On average, {said}" if several else said
        if several and 0 < self._mostly < self._count:
            said += f"; most of it did for {self._mostly:,} of the {self._count:,} documents"
        if self.mean <= MOSTLY_UNANSWERED:
            return Line(f"{said}.", "note")
        said += f", so {'its verdicts mean' if several else 'its verdict means'} little."
        ranked = sorted(self._instead.items(), key=lambda item: -item[1])[:MOST_NAMED]
        # Only some documents' tokens are known, so several have no true mean.
        others = [f"“{token}”" + f" ({numbers.chance(p)})" * (not several) for token, p in ranked]
        if others:
            said += f" It would rather start with {numbers.series(others, 'or')}."
        return Line(said, "warning")


def unanswered_share(value: float) -> str:
    """It is never all, though the store may have rounded it so."""
    return numbers.share(min(value, 0.999))


def _is_harmless(token: str, case: Case) -> bool:
    own = token.strip("…␣").casefold()
    return (
        own in " ".join([case.prompt, *case.answers]).casefold() or own not in case.text.casefold()
    )


def _quoted(texts: Sequence[str]) -> str:
    quoted = [f"“{text}”" for text in texts]
    if len(texts) > MOST_NAMED + 1:
        quoted[MOST_NAMED:] = [f"{len(texts) - MOST_NAMED:,} more"]
    return numbers.series(quoted, "and")
