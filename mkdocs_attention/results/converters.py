"""Turns the results of Captum, SHAP and LIME into explanations. None of them is imported."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from mkdocs_attention.errors import AttentionError, listing, unknown
from mkdocs_attention.files import save_file
from mkdocs_attention.results.explanation import Explanation
from mkdocs_attention.results.interchange import FORMAT, from_record
from mkdocs_attention.text.words import Span


def from_lime(result: Any, *, target: str | None = None, id: str = "") -> Explanation:
    """From `LimeTextExplainer.explain_instance`. Words that LIME did not select weigh zero."""
    names = [str(name) for name in result.class_names]
    explained = [names[index] for index in result.local_exp]
    chances = dict(zip(names, map(float, result.predict_proba), strict=True))
    target = target or max(explained, key=chances.__getitem__)
    if target not in explained:
        raise AttentionError(f"LIME explained {listing(explained)}, and not '{target}'.")
    indexed, weights = (
        result.domain_mapper.indexed_string,
        dict(result.local_exp[names.index(target)]),
    )
    weighted = sorted(
        ((int(start), int(start) + len(indexed.word(feature))), float(weights.get(feature, 0)))
        for feature in range(indexed.num_words())
        for start in indexed.string_position(feature)
    )
    evidence = {"units": "probability"}
    return _explanation(indexed.raw_string(), weighted, "lime", target, chances, id, evidence)


def from_shap(
    result: Any,
    *,
    text: str | None = None,
    target: str | None = None,
    probabilities: Mapping[str, float] | None = None,
    id: str = "",
) -> Explanation:
    """From one text's row of a `shap.Explainer`'s output, such as `explainer([text])[0]`."""
    if not all(isinstance(token, str) for token in result.data):
        raise AttentionError("from_shap takes one text's row of the result, such as result[0].")
    values = result.values
    if values.ndim == 2:
        given = range(values.shape[1]) if result.output_names is None else result.output_names
        names = [str(name) for name in given]
        outputs = dict(zip(names, (values.sum(axis=0) + result.base_values).tolist(), strict=True))
        target = target or max(outputs, key=outputs.__getitem__)
        if target not in names:
            raise unknown("class", target, names)
        values = values[:, names.index(target)]
        if abs(sum(outputs.values()) - 1) < 1e-3 and min(outputs.values()) > -1e-6:
            probabilities = probabilities or {name: max(p, 0) for name, p in outputs.items()}
    text = "".join(result.data) if text is None else text
    weighted = zip(_find_in_order(result.data, text), values.tolist(), strict=True)
    return _explanation(text, list(weighted), "shap", target, probabilities, id, {})


def from_captum(
    attributions: Any,
    *,
    text: str,
    offsets: Iterable[Sequence[int]],
    method: str = "integrated-gradients",
    target: str | None = None,
    probabilities: Mapping[str, float] | None = None,
    id: str = "",
) -> Explanation:
    """From one text's tensor, [token] or [token, dimension], with or without a batch of one.

    `offsets` is each token's (start, end), as a tokenizer's `offset_mapping` gives it.
    """
    spans = [(int(start), int(end)) for start, end in offsets]
    if attributions.ndim == 3 or (attributions.ndim == 2 and len(attributions) != len(spans)):
        attributions = attributions.squeeze(0)
    if len(attributions) != len(spans) or attributions.ndim > 2:
        shape = tuple(attributions.shape)
        raise AttentionError(f"There are {len(spans)} offsets, but the tensor's shape is {shape}.")
    weights = attributions.reshape(len(spans), -1).sum(-1).tolist()
    weighted = list(zip(spans, weights, strict=True))
    return _explanation(text, weighted, method, target, probabilities, id, {})


def save_explanations(explanations: Iterable[Explanation], path: str | PathLike[str]) -> None:
    """Write a .jsonl file that the settings can name as a model's source."""
    lines = "".join(f"{explanation.to_json()}\n" for explanation in explanations)
    save_file(Path(path), lines.encode())


def _find_in_order(tokens: Iterable[str], text: str) -> list[Span]:
    spans, position = [], 0
    for token in map(str.strip, tokens):
        start = text.find(token, position)
        if start < 0:
            raise AttentionError(
                f"The token '{token}' is not in the text after position {position}."
            )
        position = start + len(token)
        spans.append((start, position))
    return spans


def _explanation(
    text: str,
    weighted: Sequence[tuple[Span, float]],
    method: str,
    target: str | None,
    probabilities: Mapping[str, float] | None,
    id: str,
    evidence: Mapping[str, str],
) -> Explanation:
    """A token with an empty span is a special one, whose share is reported."""
    placed = [(span, weight) for span, weight in weighted if span[0] < span[1]]
    special = sum(abs(weight) for (start, end), weight in weighted if start >= end)
    total = special + sum(abs(weight) for _, weight in placed)
    record = {
        "format": FORMAT,
        "id": id,
        "text": str(text),
        "method": method,
        "target": target,
        "probabilities": {name: float(value) for name, value in (probabilities or {}).items()},
        "spans": [span for span, _ in placed],
        "weights": [weight for _, weight in placed],
        "evidence": {**evidence, **({"special_share": special / total} if special else {})},
    }
    return from_record(record)
