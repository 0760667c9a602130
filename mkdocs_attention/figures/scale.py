"""Maps a weight to the strength of its mark. One scale serves the marks and their legend."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from math import expm1, log, log1p, sqrt
from typing import Any

from mkdocs_attention.core.keys import Choice, Either, Flag, Number, Several, key, keys_of
from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.core.tasks import GENERATION
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.parts import Line

Function = Callable[[float], float]


def _logarithm(x: float) -> float:
    """Spans two decades below the top, and still passes through zero."""
    return log1p(99 * x) / log(100)


def _exponential(x: float) -> float:
    return expm1(x * log(100)) / 99


def _square(x: float) -> float:
    return x * x


CURVES: dict[str, tuple[Function, Function]] = {
    "linear": (float, float),
    "sqrt": (sqrt, _square),
    "log": (_logarithm, _exponential),
    "quadratic": (_square, sqrt),
    "exponential": (_exponential, _logarithm),
}
"""Each curve on [0, 1], with its inverse."""


def curve_key(default: str = "linear") -> Any:
    return key(Choice(*CURVES), "How a weight maps to the strength of its mark.", default)


@dataclass(frozen=True)
class ScaleOptions:
    scale: str = curve_key()
    invert: bool = key(Flag(), "Give the lightest words the strongest marks.", False)
    domain: str | float = key(
        Either(Choice("auto", "document", "shared"), Number(1e-12, 1e12)),
        "The weight that gets the strongest mark: the largest in each document, "
        "the largest in the block (`shared`), or a number.",
        "auto",
    )


def _switched(name: str) -> Any:
    own = next(own for own in keys_of(ScaleOptions) if own.name == name)
    return key(Several(own.kind), f"{own.help} With several, the reader switches.", own.default)


@dataclass(frozen=True)
class ScaleChoices(ScaleOptions):
    """Each key may be a list for the reader to pick from. Its field is then the first choice."""

    scale: str = _switched("scale")
    invert: bool = _switched("invert")
    domain: str | float = _switched("domain")
    lists: Mapping[str, Sequence[Any]] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        given = {name: own for name, own in vars(self).items() if isinstance(own, tuple)}
        vars(self).update({name: own[0] for name, own in given.items()})
        vars(self)["lists"] = self.lists or {name: own for name, own in given.items() if own[1:]}


_ROUND_STEPS = ((4, 8), (2, 4, 6), (2, 4), (1, 2, 3), (1, 2), (0.5, 1, 1.5), (0.5, 1))
"""A legend's ticks, in units of a power of ten: the first of these that fits."""
PER_DOCUMENT = ("auto", "document")
SINK_RATIO = 2
"""How many times any other weight a first word's must be, to be left off the scale."""
OUTPUT_RATIO = 5
"""How many times the top of the scale a weight on the output so far may be."""


@dataclass(frozen=True)
class Scale:
    top: float
    signed: bool = False
    """Signed scales are symmetric about zero: the strength shows size, the colour shows sign."""
    curve: str = "linear"
    invert: bool = False
    clipped: bool = False
    """Whether some weight exceeds the top."""
    own: bool = False
    """Whether the figure's other documents have other scales, which the legend must say."""
    skips_sink: bool = False
    """Whether the top is the largest weight after a language model's first word."""

    def __call__(self, weight: float) -> float:
        """The strength, from 0 to 1."""
        share = min(abs(weight) / self.top, 1) if self.top else 0
        strength = CURVES[self.curve][0](share)
        return max(1 - strength, 0) if self.invert else strength

    def leaves_off(self, first: float) -> bool:
        """Whether this weight of a first word is past the top, as a sink's."""
        return self.skips_sink and abs(first) > self.top

    def samples(self) -> list[float]:
        """Round weights for a legend, whose marks step about evenly.

        The top is among them only if it is round itself, or if some weight exceeds it.
        """
        if not self.top:
            return [0.0]
        top = Decimal(repr(self.top)).normalize()
        power, is_round = top.adjusted(), top.as_tuple().digits[1:] in ((), (5,))
        scaled = ([float(f"{step}e{power}") for step in own] for own in _ROUND_STEPS)
        between = next(own for own in scaled if own[-1] <= self.top)
        last = self.top if self.clipped or is_round else between[-1]
        if self.top == 1 and not self.signed:  # Shares go in quarters.
            between = [0.25, 0.5, 0.75]
        if self.signed:  # Seven would take two lines of a narrow column.
            between = between[:1]
        curve, inverse = CURVES[self.curve]
        if curve(last / self.top) < 0.5:  # The strong marks would have no sample.
            last = float(f"{0.95 * self.top:.2g}")
        if inverse(0.5) < 0.5:
            steps = (0.5,) if self.signed else (0.25, 0.5, 0.75)
            between = [_one_two_five(inverse(step) * self.top) for step in steps]
        sizes = {0.0, *(size for size in between if size < 0.9 * last), last}
        return sorted(sizes | {-size for size in sizes if self.signed and size})


def _one_two_five(size: float) -> float:
    written = f"{size:.0e}"
    return float("0122555555"[int(written[0])] + written[1:])


def scale_for(explanations: Iterable[Explanation], options: ScaleOptions) -> Scale:
    """One scale for all of these explanations."""
    return _scale_over(((own, own.weights) for own in explanations), options)


def scale_of_traces(
    explanation: Explanation, traces: Sequence[Sequence[float]], options: ScaleOptions
) -> Scale:
    """One scale for these weights of the words of its output.

    The word just before often outweighs the whole input, which by default it must not blank.
    """
    count, ratio = len(explanation.spans), OUTPUT_RATIO if options.domain == "auto" else 1
    damped = ([*own[:count], *(float(f"{w / ratio:.3g}") for w in own[count:])] for own in traces)
    scale = _scale_over(((explanation, own) for own in damped), options)
    least, most = min(map(min, traces)), max(map(max, traces))
    return replace(scale, signed=scale.signed or least < 0, clipped=max(most, -least) > scale.top)


def _scale_over(
    weighed: Iterable[tuple[Explanation, Sequence[float]]], options: ScaleOptions
) -> Scale:
    largest, past_sinks, signed = 0.0, 0.0, False
    for explanation, weights in weighed:
        own = max(map(abs, weights))
        rest = max(map(abs, weights[1:]), default=0) if _may_have_sink(explanation) else own
        largest, past_sinks = max(largest, own), max(past_sinks, rest)
        signed |= explanation.signed
    if options.domain in ("auto", "shared") and largest > SINK_RATIO * past_sinks > 0:
        return replace(scale_up_to(past_sinks, signed, options), clipped=True, skips_sink=True)
    return scale_up_to(largest, signed, options)


def _may_have_sink(explanation: Explanation) -> bool:
    """A decoder parks attention on its first token, whatever that is. Here it is a word's.

    What the removal of that word does is its own effect, however large.
    """
    prompt, evidence = explanation.prompt, explanation.evidence
    is_first = prompt.startswith("{text}") if prompt else explanation.task == GENERATION
    is_removal = evidence.get("baseline") == "removal"
    return is_first and not (evidence.get("special_share") or is_removal)


def sink_note(
    explanation: Explanation,
    scale: Scale | None,
    traces: Iterable[tuple[Scale, Sequence[float]]] = (),
) -> Line | None:
    """`scale` is for its own weights, if they are shown; `traces` are its output's words'."""
    if not _may_have_sink(explanation):
        return None
    unit, said = explanation.unit, []
    if scale and scale.leaves_off(first := explanation.weights[0]):
        whole = " for the whole output" if explanation.output_words else ""
        said.append(f"at {numbers.weight(first)}{whole}")
    if off := [row[0] for own, row in traces if own.leaves_off(row[0])]:
        amount = "up to " * (len(off) > 1) + numbers.weight(max(off, key=abs))
        said.append(f"at {amount} for {numbers.counted(len(off), unit)} of the output")
    why = "A language model puts much weight on its first token, whatever that is."
    note = f"The first {unit} is off the scale, {', and '.join(said)}. {why}"
    return Line(note, "note") if said else None


def scale_up_to(largest: float, signed: bool, options: ScaleOptions) -> Scale:
    top = largest if isinstance(options.domain, str) else options.domain
    return Scale(top, signed, options.scale, options.invert, clipped=largest > top)
