"""Joins the results of a text's windows into one attribution."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any, cast

import numpy as np

from mkdocs_attention.analyses.instance import Instance, Weights
from mkdocs_attention.analyses.scores import finite
from mkdocs_attention.core.results.outcomes import Attribution, Evidence
from mkdocs_attention.core.results.packing import pack_spans
from mkdocs_attention.core.text.words import Span
from mkdocs_attention.models.base import Floats

# Counts add up, and a sign of trouble is the worst chunk's. Other numbers are averaged.
_COMBINED: dict[str, Callable[[Sequence[Any]], Any]] = {
    "samples": sum,
    "steps": sum,
    "unsettled": sum,
    "residual": max,
    "fit": min,
    "stability": min,
    "precision": min,  # bfloat16, if any chunk used it.
}


def line_up(instances: Sequence[Instance]) -> tuple[list[Span], list[list[int]]]:
    """Every unit once, in reading order, and where each window's units stand among them.

    The shorter segment of a pair is in every window.
    """
    if len(instances) == 1:
        return list(own := instances[0].spans), [list(range(len(own)))]
    spans = sorted({span for instance in instances for span in instance.spans})
    places = {span: place for place, span in enumerate(spans)}
    return spans, [[places[span] for span in instance.spans] for instance in instances]


def join(instances: Sequence[Instance], results: Sequence[Weights]) -> Attribution:
    """A window's weights count by its share of the verdict, so that they explain the mean."""
    spans, places = line_up(instances)
    weights, errors = np.zeros((2, len(spans)))
    for instance, where, result in zip(instances, places, results, strict=True):
        weights[where] += finite(result.weights) * instance.share
        if result.errors is not None:
            # Windows that share a unit may share their samples too. The sum is a bound for any.
            errors[where] += result.errors * instance.share
    tables = [
        each.probabilities * instance.share
        for instance, each in zip(instances, results, strict=True)
        if each.probabilities is not None
    ]
    without = _without(len(spans), places, tables)
    return Attribution(
        pack_spans(spans),
        tuple(weights.tolist()),
        _evidence(instances, results),
        without,
        errors=() if results[0].errors is None else _briefly(errors),
    )


def traced(instance: Instance, result: Weights, *, averaged: bool) -> Attribution:
    """For a written output. The whole's weights are its units' sum, or else their mean."""
    count = len(instance.units) - len(instance.parts)
    table, offset = finite(result.weights), instance.window.passage.pair_at or 0
    whole = table.mean(axis=0) if averaged else table.sum(axis=0)
    *errors, of_sum = [np.empty(0)] if result.errors is None else result.errors
    return Attribution(
        pack_spans(unit.span for unit in instance.units[:count]),
        tuple(whole[:count].tolist()),
        _evidence([instance], [result]),
        output_spans=pack_spans((p.span[0] - offset, p.span[1] - offset) for p in instance.parts),
        traces=[row[: count + at + 1].tolist() for at, row in enumerate(table)],
        errors=_briefly(of_sum[:count] / (len(table) if averaged else 1)),
        trace_errors=tuple(_briefly(row[: count + at + 1]) for at, row in enumerate(errors)),
    )


def _briefly(errors: Floats) -> tuple[float, ...]:
    """An error is itself an estimate, good to two digits at best."""
    return tuple(float(f"{error:.2g}") for error in finite(errors).tolist())


def _without(count: int, places: Sequence[list[int]], tables: Sequence[Floats]) -> list[float]:
    """The mean probability once a unit is gone from the windows that hold it."""
    if not tables:
        return []
    totals = np.full(count, sum(table[-1] for table in tables))
    for where, table in zip(places, tables, strict=True):
        # Taken away first, so that a tiny probability is not lost beside the whole text's.
        totals[where] = totals[where] - table[-1] + table[:-1]
    return list(map(float, totals))


def _evidence(instances: Sequence[Instance], results: Sequence[Weights]) -> Evidence:
    found: dict[str, list[tuple[Any, float]]] = {}
    for instance, result in zip(instances, results, strict=True):
        for name, value in result.evidence.items():
            found.setdefault(name, []).append((value, instance.share))
    evidence = {name: _combined(name, *zip(*pairs, strict=True)) for name, pairs in found.items()}
    tokens = sum(len(own.window.spans) - own.window.spans.count(None) for own in instances)
    evidence["unknown_share"] = sum(instance.window.unknown for instance in instances) / tokens
    if len(instances) > 1:
        evidence["chunks"] = len(instances)
    return cast(Evidence, evidence)


def _combined(name: str, values: Sequence[Any], shares: Sequence[float]) -> Any:
    if name in _COMBINED:
        return _COMBINED[name](values)
    return fmean(values, shares) if isinstance(values[0], float) else max(values)
