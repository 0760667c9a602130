"""The weights that led to each word of an output: as a table, and packed for a page."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.parts import Line, Styled
from mkdocs_attention.figures.table import ERROR, Cell, Table

COLUMNS = ("output position", "output word", "probability", "source", "position", "word", "weight")
WHOLE = "(whole output)"
SINGLE = 7
"""The digits of a float32, beyond which a model's numbers are noise."""
DECADES = 9
"""A weight further than this below its word's largest is zero on a page."""


def rounded(weight: float, digits: int = 3) -> float:
    """As a page holds it."""
    return float(f"{weight:.{digits}g}")


@dataclass(frozen=True)
class Traces:
    """A trace is one output word's weights: on each word of the input, then of the output."""

    explanation: Explanation

    @cached_property
    def rows(self) -> list[list[float]]:
        """A word is among its own sources only where its earlier tokens have a weight."""
        return [
            [*own.weights, *own.output_weights[: at + any(own.output_weights[at:])]]
            for at, own in enumerate(self.explanation.output_words)
        ]

    @cached_property
    def errors(self) -> list[Sequence[float]]:
        """Those of `rows`, if they were sampled."""
        found = self.explanation
        pairs = zip(found.output_words, self.rows, strict=True)
        return [own.errors[: len(row)] for own, row in pairs] if found.is_sampled else []

    @property
    def whole(self) -> list[float]:
        """The weights for the whole output, as a page holds them."""
        return [rounded(weight, SINGLE) for weight in self.explanation.weights]

    @property
    def heading(self) -> Line:
        output = self.explanation.output
        assert output
        ending = "finished" if output.finished else "cut off"
        origin = f"generated, {ending}" if output.generated else "given"
        about = f" · {origin} · with each {self.explanation.unit}'s probability"
        return Line(["Output", Styled(about, "quiet")], "heading")

    def table(self, *, whole: bool) -> Table:
        """With `whole`, the weights for the whole output come first."""
        table = Table(COLUMNS, list(self._records(whole)))
        errors = chain(self.explanation.errors if whole else (), *self.errors)
        return table.with_column(ERROR, errors) if self.errors else table

    def _records(self, whole: bool) -> Iterator[Sequence[Cell]]:
        found = self.explanation
        sides = {"input": found.words, "output": [own.word for own in found.output_words]}
        sources = [(side, *pair) for side, own in sides.items() for pair in enumerate(own, 1)]
        for source, weight in zip(sources, found.weights if whole else (), strict=False):
            yield None, WHOLE, None, *source, weight
        for number, (own, row) in enumerate(zip(found.output_words, self.rows, strict=True), 1):
            for source, weight in zip(sources, row, strict=False):
                yield number, own.word, own.probability, *source, weight

    def with_words(self, digits: int = 3, *, whole: bool) -> dict[str, object]:
        """As `data`, with all else that the table needs."""
        found = self.explanation
        return self.data(digits) | {
            "inputs": found.words,
            "outputs": [own.word for own in found.output_words],
            "whole": self.whole if whole else [],
        }

    def data(self, digits: int = 3) -> dict[str, object]:
        """What web/traces.js reads, with weights to so many significant digits."""
        chances = [own.probability for own in self.explanation.output_words]
        data = {
            "chances": [rounded(own, SINGLE) for own in chances],
            "printed": list(map(numbers.chance, chances)),
            **_packed(self.rows, digits),
        }
        if self.errors:  # The last row is for the whole output.
            data["errors"] = _packed([*self.errors, self.explanation.errors], 2)
        return data


def _packed(rows: Sequence[Sequence[float]], digits: int) -> dict[str, object]:
    """Each number is a code of 14 bits. The low byte is noise, and the rest is kept apart from it
    as a character, which a server's gzip shrinks to a few bits."""
    powers, coded = zip(*(_codes(row, digits) for row in rows), strict=True)
    codes = list(chain(*coded))
    return {
        "lengths": list(map(len, rows)),
        "powers": powers,
        "digits": digits,
        "high": bytes(ord("?") + (code >> 8) for code in codes).decode(),
        "low": b64encode(bytes(code & 255 for code in codes)).decode(),
    }


def _codes(weights: Sequence[float], digits: int) -> tuple[int, list[int]]:
    """The power of ten of the largest weight's last digit, and a code for each weight.

    A code counts the numbers of so many digits, by decades from the largest down. Its last bit is
    the sign, and 0 is zero.
    """
    written = (f"{weight:.{digits - 1}e}".split("e") for weight in weights)
    pairs = [(int(own.replace(".", "")), int(power)) for own, power in written]
    top, least = max((power for own, power in pairs if own), default=0), 10 ** (digits - 1)
    codes = [
        2 * ((top - power) * 9 * least + abs(own) - least + 1) + (own < 0)
        if own and top - power < DECADES
        else 0
        for own, power in pairs
    ]
    return top + 1 - digits, codes
