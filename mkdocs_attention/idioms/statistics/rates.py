"""Measures of a model's decisions, and one model's lead over another, with 95% intervals.

Each measure is a share, or a mean over classes of something that rises with a share. Every share
has Wilson's interval. Those of a sum or difference follow from them and from the shares'
correlations (MOVER: Zou and Donner, 2008). For one share under two models, that is Newcombe's
(1998) method 10. Unlike a bootstrap, it keeps a width where a model made no mistake.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from typing import NamedTuple

from mkdocs_attention.core.results.scores import Estimate, f1_from, proportion


class Verdict(NamedTuple):
    truth: frozenset[str]
    predicted: frozenset[str]


@dataclass(frozen=True)
class Rate:
    trials: Callable[[Verdict], Iterable[tuple[str, bool]]]
    """The shares that a document counts in, each with whether it is a success there."""
    from_share: Callable[[Estimate], Estimate] = lambda share: share


ACCURACY = Rate(lambda own: [("", own.truth == own.predicted)])
MACRO_F1 = Rate(
    lambda own: [(c, c in own.truth & own.predicted) for c in sorted(own.truth | own.predicted)],
    f1_from,
)


def recall(name: str) -> Rate:
    return Rate(lambda own: [(name, name in own.predicted)] * (name in own.truth))


def precision(name: str) -> Rate:
    return Rate(lambda own: [(name, name in own.truth)] * (name in own.predicted))


def passed_over(name: str) -> Rate:
    """The share of all documents that nobody need read."""
    return Rate(lambda own: [(name, name not in own.predicted)])


def estimate(rate: Rate, verdicts: Counter[Verdict]) -> Estimate | None:
    """None where there is nothing to count."""
    return _signed_sum(rate, {(own,): count for own, count in verdicts.items()}, [1])


def lead(rate: Rate, first: Iterable[Verdict], second: Iterable[Verdict]) -> Estimate | None:
    """The first model's rate less the second's, from their verdicts on the same documents."""
    return _signed_sum(rate, dict(Counter(zip(first, second, strict=True))), [1, -1])


class _Term(NamedTuple):
    """One share's part in the sum."""

    share: float
    spread: float
    """The root of its trials' summed squared deviations."""
    value: float
    reach: tuple[float, float]
    """How far its interval goes towards the sum's lower end, and its upper. They have its sign."""

    def deviation(self, success: bool) -> float:
        return (success - self.share) / self.spread if self.spread else 0.0


_Key = tuple[int, str]
"""A model's place, and the name of one of its shares."""
_Rows = Sequence[tuple[dict[_Key, bool], int]]
"""The trials of each kind of document, and how many documents are of that kind."""


def _signed_sum(
    rate: Rate, counts: dict[tuple[Verdict, ...], int], signs: Sequence[int]
) -> Estimate | None:
    rows = [
        ({(at, name): won for at, own in enumerate(kind) for name, won in rate.trials(own)}, count)
        for kind, count in counts.items()
    ]
    terms = _terms(rate, rows, signs)
    if len({at for at, _ in terms}) < len(signs):
        return None
    value = sum(term.value for term in terms.values())
    below, above = (sqrt(_squared_reach(terms, rows, end)) for end in (0, 1))
    return Estimate(value, max(value - below, min(*signs, 0)), min(value + above, 1))


def _terms(rate: Rate, rows: _Rows, signs: Sequence[int]) -> dict[_Key, _Term]:
    tried, won = Counter[_Key](), Counter[_Key]()
    for trials, count in rows:
        for key, success in trials.items():
            tried[key] += count
            won[key] += count * success
    shares = {key: share for key in tried if (share := proportion(won[key], tried[key]))}
    sizes, terms = Counter(at for at, _ in shares), {}
    for key, share in shares.items():
        own, weight = rate.from_share(share), signs[key[0]] / sizes[key[0]]
        down, up = weight * (own.value - own.low), weight * (own.high - own.value)
        spread = sqrt(won[key] * (1 - share.value))
        reach = (down, up) if weight > 0 else (up, down)
        terms[key] = _Term(share.value, spread, weight * own.value, reach)
    return terms


def _squared_reach(terms: dict[_Key, _Term], rows: _Rows, end: int) -> float:
    # A share of none or of all is correlated with no other.
    total = sum(term.reach[end] ** 2 for term in terms.values() if not term.spread)
    correlations: dict[str, float] = defaultdict(float)
    for trials, count in rows:
        deviations = {key: terms[key].deviation(success) for key, success in trials.items()}
        total += count * sum(terms[key].reach[end] * z for key, z in deviations.items()) ** 2
        for at, name in deviations:
            if at and (0, name) in deviations:
                correlations[name] += count * deviations[0, name] * deviations[at, name]
    # Newcombe's correction. Without it, two models that happen never to part would seem equal.
    for name, correlation in correlations.items():
        if correlation > 0:
            first, second = terms[0, name], terms[1, name]
            excess = min(correlation, 0.5 / (first.spread * second.spread))
            total -= 2 * excess * first.reach[end] * second.reach[end]
    return total
