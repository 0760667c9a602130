"""The import format: one explanation per line of JSON."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.heads import adds_up
from mkdocs_attention.core.results.explanation import FIRST_FORMAT, FORMAT, Explanation
from mkdocs_attention.core.text.passage import LONGEST_TEXT, clean
from mkdocs_attention.core.text.words import Span

LARGEST_WEIGHT = 1e30
LONGEST_LINE = 200_000_000


def read_records(path: Path) -> Iterator[tuple[int, Any]]:
    """The line number and value of each line that is not blank."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
                if not line.isspace():
                    yield number, _parsed(line.removesuffix("\n"), f"{path.name}:{number}")
    except (OSError, UnicodeError) as error:
        raise AttentionError(f"Cannot read {path.name} as UTF-8 text: {error}") from None


def _parsed(line: str, place: str) -> Any:
    if len(line) > LONGEST_LINE:
        raise AttentionError(f"{place}: a line holds at most {LONGEST_LINE:,} characters.")
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise AttentionError(f"{place}: not one JSON object on one line ({error}).") from None


def check_format(record: Any) -> None:
    if not isinstance(record, Mapping):
        raise AttentionError("a line must be a JSON object.")
    if (given := record.get("format")) not in (FIRST_FORMAT, FORMAT):
        raise AttentionError(
            f"'format' is {given!r:.40}, and this release reads {FIRST_FORMAT} and {FORMAT}."
        )


def from_record(record: Any) -> Explanation:
    """Check an object of the import format. Line ends become LF, and the spans follow them."""
    check_format(record)
    text = _field(record, "text", str, "text")
    if len(text) > LONGEST_TEXT:
        raise AttentionError(f"a text holds at most {LONGEST_TEXT:,} characters.")
    spans = checked_spans(_field(record, "spans", list, "a list of [start, end]"), len(text))
    weights = checked_weights(_field(record, "weights", list, "a list of numbers"), len(spans))
    errors = _checked_errors(
        _field(record, "standard_errors", list, "a list of numbers", []), len(spans)
    )
    probabilities = _field(record, "probabilities", dict, "an object", {})
    if not all(_is_number(value) and 0 <= value <= 1.001 for value in probabilities.values()):
        raise AttentionError("each of 'probabilities' must be a number from 0 to 1.")
    probabilities = {clean(name): float(value) for name, value in probabilities.items()}
    label = _field(record, "label", str | int | list | tuple, "a class or a list of them", "")
    labels = label if isinstance(label, list | tuple) else [label]
    pair_at = _field(record, "pair_at", int, "a position", 0)
    method = text_field(record, "method").strip()
    positive = text_field(record, "positive") or None
    if positive and positive not in probabilities:
        raise AttentionError(f"'positive' is '{positive}', which is not among 'probabilities'.")
    threshold = _field(record, "threshold", float | int, "a number", 0)
    if not 0 <= threshold <= 1:
        raise AttentionError("'threshold' must be a probability, from 0 to 1.")
    dropped = [match.start() for match in re.finditer("\r\n", text)]

    def shift(position: int) -> int:
        return position - bisect_left(dropped, position)

    kept = [index for index, (start, end) in enumerate(spans) if shift(start) < shift(end)]
    if not kept:
        raise AttentionError("'spans' covers only line ends, so there is nothing to draw.")
    found = Explanation(
        id=text_field(record, "id"),
        text=clean(text),
        title=text_field(record, "title"),
        pair_at=shift(min(max(pair_at, 0), len(text))) or None,
        truth=None if label == "" else tuple(clean(str(name)) for name in labels),
        reason=text_field(record, "reason"),
        probabilities=probabilities,
        multi_label=_are_independent(record, probabilities),
        threshold=threshold or None,
        positive=positive,
        spans=[(shift(spans[index][0]), shift(spans[index][1])) for index in kept],
        weights=[weights[index] for index in kept],
        errors=[errors[index] for index in kept] if errors else (),
        method=method.lower() if method.lower() in METHODS else method or "imported",
        target=text_field(record, "target") or None,
        evidence={
            clean(name): clean(value) if isinstance(value, str) else value
            for name, value in _field(record, "evidence", dict, "an object", {}).items()
            if isinstance(value, str) or _is_number(value)
        },
        imported=True,
    )
    if record["format"] == FIRST_FORMAT:
        return found
    from mkdocs_attention.engine.interchange_tasks import with_task

    found = with_task(found, record, kept, shift)
    # The likeliest tokens do not add up to 1, and still exclude each other.
    return found if found.has_classes else replace(found, multi_label=False)


def checked_spans(spans: list[Any], length: int) -> list[Span]:
    if not spans:
        raise AttentionError("'spans' is empty, so there is nothing to draw.")
    for span in spans:
        if not (
            isinstance(span, list | tuple)
            and len(span) == 2
            and all(_is_number(edge) and edge == int(edge) for edge in span)
            and 0 <= span[0] < span[1] <= length
        ):
            raise AttentionError(
                f"the span {span!r:.40} is not [start, end] within the text's {length} code points."
            )
    return [(int(start), int(end)) for start, end in spans]


def checked_weights(weights: list[Any], count: int) -> list[float]:
    if len(weights) != count:
        raise AttentionError(f"there are {count} spans but {len(weights)} weights.")
    for position, weight in enumerate(weights, 1):
        if not _is_number(weight):
            raise AttentionError(f"weight {position} is {weight!r:.40}, not a finite number.")
    return [float(weight) for weight in weights]


def _checked_errors(errors: list[Any], count: int) -> list[float]:
    if errors and len(errors) != count:
        raise AttentionError(f"there are {count} weights but {len(errors)} 'standard_errors'.")
    if not all(_is_number(error) and error >= 0 for error in errors):
        raise AttentionError("each of 'standard_errors' must be a finite number, 0 or more.")
    return [float(error) for error in errors]


def _are_independent(record: Mapping[str, Any], probabilities: Mapping[str, float]) -> bool:
    """Unless the line says, labels are independent where their probabilities don't add up to 1."""
    is_whole, total = adds_up(probabilities), sum(probabilities.values())
    independent: bool = _field(record, "multi_label", bool, "true or false", not is_whole)
    if total > 1 and not (is_whole or independent):
        raise AttentionError(f"'probabilities' add up to {total:.3g}, but 'multi_label' is false.")
    return independent


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) <= LARGEST_WEIGHT


def text_field(record: Mapping[str, Any], name: str) -> str:
    """Empty if the line lacks it."""
    return clean(str(_field(record, name, str | int, "text", "")))


def _field(
    record: Mapping[str, Any], name: str, kind: Any, wanted: str, default: Any = None
) -> Any:
    value = record.get(name)
    if value is None and default is not None:
        return default
    if not isinstance(value, kind):
        raise AttentionError(f"'{name}' must be {wanted}.")
    return value
