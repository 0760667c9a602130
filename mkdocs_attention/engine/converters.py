"""Turns the results of Captum, SHAP and LIME into explanations. None of them is imported."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from mkdocs_attention.core.errors import AttentionError, listing, unknown
from mkdocs_attention.core.files import save_file
from mkdocs_attention.core.results.explanation import FIRST_FORMAT, Explanation
from mkdocs_attention.core.text.words import Span
from mkdocs_attention.engine.interchange import from_record


def from_lime(
    result: Any, *, target: str | None = None, multi_label: bool | None = None, id: str = ""
) -> Explanation:
    """Convert a result of the `lime` library.

    Args:
        result: What `LimeTextExplainer.explain_instance` returned.
        target: The class whose weights to take. By default it is the likeliest of those that LIME
            explained.
        multi_label: Whether each class has a probability of its own, so that they need not add up
            to 1.
        id: The ID by which a block asks for this document, once it is saved.

    Returns:
        An `Explanation`, in which the words that LIME did not select weigh zero.

    Example:
        import numpy as np
        from lime.lime_text import LimeTextExplainer
        from mkdocs_attention import from_lime


        def predict(texts):
            return np.array([[0.1, 0.9] if "fine" in text else [0.6, 0.4] for text in texts])


        explainer = LimeTextExplainer(class_names=["bad", "good"])
        found = from_lime(explainer.explain_instance("A fine film", predict))
    """
    names = [str(name) for name in result.class_names]
    if not len(result.predict_proba) == len(names) == len(set(names)):
        raise AttentionError(
            f"LIME's class_names are {listing(names)}, and the model gave "
            f"{len(result.predict_proba)} probabilities. Give each class a name of its own."
        )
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
    fields = {"id": id, "method": "lime", "target": target, "multi_label": multi_label}
    return _explanation(indexed.raw_string(), weighted, chances, fields, {"units": "probability"})


def from_shap(
    result: Any,
    *,
    text: str | None = None,
    target: str | None = None,
    probabilities: Mapping[str, float] | None = None,
    multi_label: bool | None = None,
    id: str = "",
) -> Explanation:
    """Convert a result of the `shap` library.

    Args:
        result: One text's row of a `shap.Explainer`'s output, such as `explainer([text])[0]`.
        text: The original text. By default it is SHAP's tokens joined together.
        target: The class whose weights to take. By default it is the one with the highest output.
        probabilities: The probability of each class, by name. By default they are SHAP's outputs,
            where those are plainly probabilities.
        multi_label: Whether each class has a probability of its own, so that they need not add up
            to 1.
        id: The ID by which a block asks for this document, once it is saved.

    Returns:
        An `Explanation`.

    Example:
        import shap
        from mkdocs_attention import from_shap


        def predict(texts):
            return [[0.1, 0.9] if "fine" in text else [0.6, 0.4] for text in texts]


        explainer = shap.Explainer(predict, shap.maskers.Text(), output_names=["bad", "good"])
        found = from_shap(explainer(["A fine film"])[0])
    """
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
        # Scores from 0 to 1 may be logits, unless they add up to 1 with and without the text.
        exclusive = abs(sum(outputs.values()) - 1) < 1e-3 and abs(values.sum()) < 1e-3
        in_range = all(-1e-6 < value < 1 + 1e-6 for value in outputs.values())
        if probabilities is None and in_range and (exclusive or multi_label):
            probabilities = {name: min(max(p, 0), 1) for name, p in outputs.items()}
        values = values[:, names.index(target)]
    text = "".join(result.data) if text is None else text
    weighted = zip(_find_in_order(result.data, text), values.tolist(), strict=True)
    fields = {"id": id, "method": "shap", "target": target, "multi_label": multi_label}
    return _explanation(text, list(weighted), probabilities, fields, {})


def from_captum(
    attributions: Any,
    *,
    text: str,
    offsets: Iterable[Sequence[int]],
    method: str = "integrated-gradients",
    target: str | None = None,
    probabilities: Mapping[str, float] | None = None,
    multi_label: bool | None = None,
    id: str = "",
) -> Explanation:
    """Convert the attributions that Captum gives for one text.

    Args:
        attributions: A tensor of the shape `[token]` or `[token, dimension]`, with or without a
            batch of one. Each token's dimensions are summed.
        text: The text that was explained.
        offsets: Each token's `(start, end)` in the text, as a tokenizer's `offset_mapping` gives
            it. An empty span marks a special token, such as `[CLS]`.
        method: The name of the method, for the figure to show.
        target: The class that the attributions are for.
        probabilities: The probability of each class, by name, if the figure is to show a verdict.
        multi_label: Whether each class has a probability of its own, so that they need not add up
            to 1.
        id: The ID by which a block asks for this document, once it is saved.

    Returns:
        An `Explanation`.

    Example:
        import torch
        from mkdocs_attention import from_captum

        attributions = torch.tensor([0.0, 0.8, 0.1])  # As Captum's attribute() returns them
        offsets = [(0, 1), (2, 6), (7, 11)]
        found = from_captum(attributions, text="A fine film", offsets=offsets, target="good")
    """
    spans = [(int(start), int(end)) for start, end in offsets]
    if attributions.ndim == 3 or (attributions.ndim == 2 and len(attributions) != len(spans)):
        attributions = attributions.squeeze(0)
    if len(attributions) != len(spans) or attributions.ndim > 2:
        shape = tuple(attributions.shape)
        raise AttentionError(f"There are {len(spans)} offsets, but the tensor's shape is {shape}.")
    weights = attributions.reshape(len(spans), -1).sum(-1).tolist()
    weighted = list(zip(spans, weights, strict=True))
    fields = {"id": id, "method": method, "target": target, "multi_label": multi_label}
    return _explanation(text, weighted, probabilities, fields, {})


def save_explanations(explanations: Iterable[Explanation], path: str | PathLike[str]) -> None:
    """Write explanations to a `.jsonl` file, which the settings can name as a model's source.

    Args:
        explanations: What `explain` or the converters returned. Each becomes one line.
        path: The file to write. One that exists is replaced.

    Example:
        from mkdocs_attention import explain, save_explanations

        texts = ["Rats were given aspirin.", "Adults were given aspirin."]
        save_explanations(explain("demo", texts), "aspirin.jsonl")
    """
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
    probabilities: Mapping[str, float] | None,
    fields: Mapping[str, object],
    evidence: Mapping[str, str],
) -> Explanation:
    """A token with an empty span is a special one, whose share is reported."""
    if probabilities is not None and not hasattr(probabilities, "items"):
        raise AttentionError("'probabilities' must map each class's name to its probability.")
    placed = [(span, weight) for span, weight in weighted if span[0] < span[1]]
    special = sum(abs(weight) for (start, end), weight in weighted if start >= end)
    total = special + sum(abs(weight) for _, weight in placed)
    record = {
        "format": FIRST_FORMAT,
        **fields,
        "text": str(text),
        "probabilities": {name: float(value) for name, value in (probabilities or {}).items()},
        "spans": [span for span, _ in placed],
        "weights": [weight for _, weight in placed],
        "evidence": {**evidence, **({"special_share": special / total} if special else {})},
    }
    return from_record(record)
