"""The values of one document."""

from collections.abc import Sequence
from dataclasses import replace
from math import exp, inf

from mkdocs_attention.core.errors import SafeError, unknown
from mkdocs_attention.core.results.explanation import Case, Explanation
from mkdocs_attention.core.text.words import fold, number_occurrences
from mkdocs_attention.figures import header, verdicts
from mkdocs_attention.figures.thresholds import Worded, beside_threshold, threshold_text
from mkdocs_attention.idioms.statistics.outputs import word_probabilities

Value = float | str | Sequence[str]

_NEEDS = {
    "score": "a regression head, a reranker or a sentence encoder",
    "output": "'generate' or 'output'",
    "log-probability": "'generate' or 'output'",
    "unanswered": "a language model with 'prompt' and 'labels'",
}


class Wording(str):
    """A model's own words. They may quote the document, and their letter case counts."""


class Chance(float):
    """The probability of such words, which may be tiny."""


def of_case(case: Case, kind: str, detail: str) -> Value:
    if kind == "probability":
        return _probability(case, detail)
    if kind in ("prediction", "verdict") and case.quotes_text:
        return Wording(case.prediction)
    if kind == "verdict":
        return verdicts.verdict(case) if case.score is None else case.prediction
    if kind == "threshold":
        if case.threshold is None:
            raise SafeError("This model has no 'threshold'.")
        return Worded(case.threshold, threshold_text(case.threshold))
    if kind not in _NEEDS:
        return header.truth(case) if kind == "truth" else str(getattr(case, kind))
    values: dict[str, Value | None] = {"score": case.score, "unanswered": case.unanswered}
    if kind == "score" and detail and case.score is not None:
        if detail not in case.scores:
            raise unknown("output", detail, case.scores)
        return case.scores[detail]
    if case.output:
        values["output"] = Wording(case.output.text)
        values["log-probability"] = case.output.log_probability
    if (value := values.get(kind)) is None:
        raise SafeError(f"'{kind}' needs {_NEEDS[kind]}.")
    return value


def of_weights(explanation: Explanation, kind: str, word: str) -> Value:
    explanation, word = _for_output_word(explanation, kind, word)
    if kind == "top":
        return explanation.top(len(explanation.spans))
    if kind == "ratio":
        return _ratio(explanation)
    if kind == "on-prompt":
        share = explanation.evidence.get("special_share")
        if not (explanation.prompt or explanation.answers) or not isinstance(share, float):
            raise SafeError(
                "'on-prompt' needs a prompt, and a method that weighs it, such as 'attention'."
            )
        return share
    words = [fold(found) for found in explanation.words]
    for rank, index in enumerate(explanation.order, 1):
        if words[index] == fold(word):
            return rank if kind == "rank" else explanation.weights[index]
    raise unknown("word", word, words, private=True)


def _for_output_word(found: Explanation, kind: str, detail: str) -> tuple[Explanation, str]:
    """`top.Paris` and `weight.France.Paris` are of the weights for one word of an output."""
    word, _, name = ("", "", detail) if kind == "top" else detail.rpartition(".")
    if not (found.output_words and name and (word or kind == "top")):
        return found, detail
    numbered = number_occurrences(own.word for own in found.output_words)
    for own, (said, number) in zip(found.output_words, numbered, strict=True):
        if fold(name) in (said, f"{said}-{number}"):
            return replace(found, weights=own.weights), word
    if kind == "top":
        raise unknown("word of the output", name, (said for said, _ in numbered), private=True)
    return found, detail  # Such as `weight.3.5`.


def _probability(case: Case, name: str) -> float:
    if case.output:
        if not name:
            return Chance(exp(case.output.log_probability))
        chances = {fold(word): own for word, own in word_probabilities(case.output).items()}
        for spelling in (fold(name), fold(name).removesuffix("-1")):
            if spelling in chances:
                return Chance(chances[spelling])
        raise unknown("word of the output", name, chances, private=True)
    if not case.probabilities and case.score is not None:
        raise SafeError("This model has no 'probability'. Try 'score'.")
    found = case.named(name or case.leading or "")
    if found is None and case.has_tokens:
        raise SafeError(f"'{name}' is not among the likeliest tokens: add it to 'target'.")
    if found is None:
        raise unknown("class", name, case.probabilities)
    chance = case.probabilities[found]
    if not name and case.threshold is not None and found in case.predicted and chance < 0.5:
        # Alone, it would read as a prediction that the model itself doubts.
        shown, threshold = beside_threshold(chance, case.threshold)
        whose = "a label" if case.multi_label else case.positive
        return Worded(chance, f"{shown} ({whose} needs {threshold})")
    return Chance(chance) if case.has_tokens else chance


def _ratio(found: Explanation) -> float:
    if found.against is None:
        raise SafeError("'ratio' needs 'against'.")
    own, other = (_probability(found, name or "") for name in (found.target, found.against))
    return own / other if other else inf
