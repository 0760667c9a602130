"""What a language model says after a text."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp, fsum

from msgspec import Struct

from mkdocs_attention.core.targets import Written
from mkdocs_attention.core.text.words import Span

BLANKS = str.maketrans({" ": "␣", "\n": "↵", "\t": "⇥"})
"""Signs for white space, where a token is nothing else."""


class Candidate(Struct, frozen=True):
    name: str
    ids: tuple[int, ...]
    probability: float
    typed: str = ""
    """What a block types to ask for just this token, where its name would gain or lose a space."""


class NextToken(Struct, frozen=True):
    candidates: Sequence[Candidate]
    """The likeliest tokens, and whatever was asked for; from the likeliest down."""
    asked: Sequence[str]
    """The names of the target and of what it is set against, as far as they were given."""
    read: Span
    cut_short: bool


@dataclass(frozen=True)
class Output:
    """A text that the model wrote, or was given to score."""

    written: Written
    log_probabilities: tuple[float, ...]
    """Of each token, after the input and the tokens before it."""
    generated: bool
    finished: bool
    """False where the model was stopped before it ended the text."""

    @property
    def text(self) -> str:
        return self.written.text

    @property
    def log_probability(self) -> float:
        return fsum(self.log_probabilities)

    def probability(self, span: Span) -> float:
        """That of all the tokens within a span of `text`, after those before them."""
        pairs = zip(self.written.spans, self.log_probabilities, strict=True)
        return exp(fsum(log for (start, _), log in pairs if span[0] <= start < span[1]))


class Generation(Struct, frozen=True):
    output: Output
    read: Span
    cut_short: bool


@dataclass(frozen=True)
class OutputWord:
    """One unit of an output, with what led to it."""

    word: str
    span: Span
    """In the output's text."""
    probability: float
    weights: Sequence[float]
    """For each span of the input."""
    output_weights: Sequence[float]
    """For each unit of the output up to this one. The last is on its own earlier tokens."""
    errors: Sequence[float] = ()
    """From sampling: the standard error of each of `weights`, and then of `output_weights`."""
