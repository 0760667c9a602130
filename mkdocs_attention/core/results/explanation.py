"""A text with a model's verdict on it, and with weights on its words."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import fsum
from typing import Any

from mkdocs_attention.core.heads import Head, Sigmoids, Softmax, adds_up
from mkdocs_attention.core.measures import LOG_ODDS
from mkdocs_attention.core.results.language import Output, OutputWord
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.results.outcomes import Chunk
from mkdocs_attention.core.targets import Anchors
from mkdocs_attention.core.tasks import (
    ANSWERING,
    CLASSIFICATION,
    GENERATION,
    TEXT_TO_TEXT,
    WITH_CLASSES,
)
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.units import Grouping, group_tokens, unit_name
from mkdocs_attention.core.text.words import Span, fold

FIRST_FORMAT, FORMAT = 1, 2
"""Of a line of the import format. The first has only a classifier's weights for one class."""
WITH_WORDS = (GENERATION, TEXT_TO_TEXT, ANSWERING)
"""The tasks whose predictions are words, which may be the document's."""


@dataclass(frozen=True, kw_only=True)
class Case:
    """A document and what a model made of it."""

    text: str
    probabilities: Mapping[str, float] = field(default_factory=dict)
    id: str = ""
    title: str = ""
    pair_at: int | None = None
    truth: tuple[str, ...] | None = None
    """The gold classes; None when the document is unlabelled."""
    reason: str = ""
    notice: str = ""
    """What must be said wherever the document is shown."""
    model: str = ""
    multi_label: bool = False
    threshold: float | None = None
    positive: str | None = None
    chunks: Sequence[Chunk] = ()
    cut_short: bool = False
    split: str = ""
    """`train`, `val` or `test`, where the model remembers the document."""
    task: str = CLASSIFICATION
    score: float | None = None
    """From a regression head, a reranker or a sentence encoder."""
    scores: Mapping[str, float] = field(default_factory=dict)
    """Each output of a regression head. `score` is the target's."""
    tags: Sequence[tuple[Span, str]] = ()
    """From a token classifier: each word that was read, but those outside every entity."""
    anchors: Mapping[str, Anchors] = field(default_factory=dict)
    """For each tag or answer that has a probability, where the model gives it."""
    focus: Span | None = None
    """The part of the text that the prediction is about: a tagged word, or an answer."""
    output: Output | None = None
    asked: Sequence[str] = ()
    """The continuations that the block named."""
    token_ids: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """Of each continuation that has a probability."""
    typed: Mapping[str, str] = field(default_factory=dict)
    """By continuation, as in `Candidate`."""
    prompt: str = ""
    answers: Sequence[str] = ()
    """As in `ModelInfo`."""
    unanswered: float | None = None
    """The share of a prompted model's probability that fell on none of the answers."""
    instead: Mapping[str, float] = field(default_factory=dict)
    """Where that is most of it: the likeliest first tokens."""

    def fields(self) -> dict[str, Any]:
        """The arguments that would make this case again."""
        return {name: getattr(self, name) for name in Case.__dataclass_fields__}

    @property
    def has_classes(self) -> bool:
        """Whether its probabilities are those of classes for the whole document."""
        return self.task in WITH_CLASSES

    @property
    def has_tokens(self) -> bool:
        """Whether its probabilities are those of what may follow the text."""
        return self.task in (GENERATION, TEXT_TO_TEXT) and not self.output

    @property
    def has_hypotheses(self) -> bool:
        """Whether its `answers` go into a hypothesis, which follows the text in `prompt`."""
        return bool(self.answers) and self.unanswered is None

    def named(self, name: str) -> str | None:
        """The key of `probabilities`. A class may be in any case, but "The" is not "the"."""
        if name in self.probabilities:
            return name
        alike = (own for own in self.probabilities if own.casefold() == name.casefold())
        return None if self.has_tokens else next(alike, None)

    @property
    def info(self) -> ModelInfo:
        """As much as it tells of its model."""
        labels = () if self.quotes_text else tuple(self.probabilities or self.scores)
        return ModelInfo(
            labels, self.multi_label, task=self.task, prompt=self.prompt, answers=self.answers
        )

    @property
    def _head(self) -> Head:
        kind = Sigmoids if self.multi_label else Softmax
        return kind(tuple(self.probabilities), self.threshold, self.positive)

    @cached_property
    def predicted(self) -> tuple[str, ...]:
        """The classes that the model decides on: one, or any number if it is multi-label."""
        return self._head.decide(self.probabilities)

    @property
    def prediction(self) -> str:
        if self.output:
            return self.output.text
        if self.score is not None and not self.probabilities:
            return f"{self.score:.4g}"
        return ", ".join(self.predicted) or "none"

    @property
    def quotes_text(self) -> bool:
        """Whether its prediction may."""
        return self.task in WITH_WORDS

    @property
    def leading(self) -> str | None:
        """The class explained by default: the likeliest of those predicted."""
        candidates = self.predicted or self.probabilities
        return max(candidates, key=self.probabilities.__getitem__, default=None)

    @property
    def confidence(self) -> float:
        """The probability of the decision; of the least certain one, if there are several."""
        return self._head.confidence(self.probabilities)

    @property
    def margin(self) -> float:
        """How sure the decision is, as a probability would be if its threshold were one half."""
        return self._head.margin(self.probabilities)

    @property
    def correct(self) -> bool | None:
        if self.truth is None or not (self.probabilities and self.has_classes):
            return None
        is_graded = self.score is not None and self.truth[0] not in self.probabilities
        return None if is_graded else set(self.truth) == set(self.predicted)

    @property
    def is_missed(self) -> bool:
        """Whether it is of the class that a threshold is set for, and falls short of that."""
        is_sought = self.threshold is not None and self.positive in (self.truth or ())
        return is_sought and self.correct is False and self.positive not in self.predicted

    @property
    def read(self) -> str:
        """The text, less what the model never reached."""
        return " ".join(self.text[slice(*chunk.span)] for chunk in self.chunks) or self.text

    @property
    def passage(self) -> Passage:
        titled = self.title and self.text.startswith(f"{self.title} ")
        return Passage(self.text, len(self.title) + 1 if titled else 0, self.pair_at)


@dataclass(frozen=True, kw_only=True)
class Explanation(Case):
    """A text with a model's verdict, and a weight for each word that the model read.

    `explain` and the converters make these. They cannot be changed afterwards.

    Attributes:
        text: The document. The two segments of a pair are joined by a space.
        words: The words that have a weight, in order. Under another `unit` they are tokens,
            sentences or phrases.
        spans: The `(start, end)` of each of `words` in `text`.
        weights: The weight of each of `words`.
        errors: Under `lime` and `shap`, the standard error of each of `weights`: how far it
            typically lies from what endless samples would give. It is 0 for an exact value. Under
            other methods `errors` is empty, as it is once sampled weights are summed into larger
            units.
        prediction: The model's verdict, as text.
        probabilities: The probability of each class, or of the likeliest next tokens, by name.
        method: The name of the method that gave the weights.
        target: What a positive weight speaks for. It is `None` where the weights are the same for
            every class, as attention is.
        against: In a contrast, what a negative weight speaks for.
        measure: The quantity that signed weights explain, such as `log-odds`.
        evidence: What the method reports about its own work, such as `stability` or `residual`.
        score: The number that a regression model, a reranker or a sentence encoder gives. It is
            `None` for other models.
        focus: The span of the tagged word, or of the answer to a question.
        output: What a language model wrote, or was given to score. Its text is `output.text`.
        output_words: An entry for each word of the output, with its `word`, its `probability` and
            its `weights` on the input. Its `errors` start with those of its `weights`.
        prompt: All that a prompted model reads, with `{text}` in place of the document.
        answers: What a prompted model would write for each class.
        unanswered: The share of a prompted model's probability that fell on none of those answers.

    Example:
        from mkdocs_attention import explain

        found = explain("demo", "Rats were given aspirin.")
        for word, weight in zip(found.words, found.weights):
            print(f"{word}: {weight:.2f}")
    """

    spans: Sequence[Span]
    weights: Sequence[float]
    errors: Sequence[float] = ()
    method: str = "attention"
    target: str | None = None
    evidence: Mapping[str, float | str] = field(default_factory=dict)
    unit: str = "word"
    phrases: tuple[str, ...] = ()
    """Those that the block's `unit` named."""
    without: Sequence[float] = ()
    """From occlusion: for each span, the target's probability once it is removed."""
    imported: bool = False
    """Computed elsewhere, so its units and baseline are not ours to state."""
    against: str | None = None
    """In a contrast, what a negative weight speaks for."""
    measure: str = LOG_ODDS.name
    output_words: Sequence[OutputWord] = ()
    """Each unit of `output` with its own weights. `weights` are for the whole of it."""

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @cached_property
    def is_sampled(self) -> bool:
        """Whether any weight has an error to show."""
        return any(self.errors) or any(any(own.errors) for own in self.output_words)

    def error(self, index: int) -> float | None:
        """A weight's standard error, where a figure shows them."""
        return self.errors[index] if self.is_sampled else None

    @cached_property
    def signed(self) -> bool:
        negative = any(weight < 0 for weight in self.weights)
        return negative or not (self.imported or self.target is None)

    @cached_property
    def order(self) -> list[int]:
        """Positions from the largest weight to the smallest, whatever the sign."""
        return sorted(range(len(self.weights)), key=lambda index: -abs(self.weights[index]))

    def top(self, count: int) -> list[str]:
        """Find the distinct words with the largest weights, whatever their sign.

        Args:
            count: The most words to give.

        Returns:
            The words in lower case, with the heaviest first.
        """
        words = self.words
        return list(dict.fromkeys(fold(words[index]) for index in self.order))[:count]

    @property
    def read(self) -> str:
        return " ".join(self.words)

    def is_for(self, target: str | None) -> bool:
        """Two models may spell a class in different cases."""
        if self.has_tokens:
            return self.target == target
        return (self.target or "").casefold() == (target or "").casefold()

    @property
    def opposite(self) -> str | None:
        """The other of two classes: what speaks for the target speaks against it."""
        return self._head.opposite(self.target) if self.has_classes and not self.against else None

    def mirrored(self) -> "Explanation":
        """The same weights, for the opposite class."""
        evidence = {
            name: -value if name.endswith("log_odds") and not isinstance(value, str) else value
            for name, value in self.evidence.items()
        }
        weights = [0.0 - weight for weight in self.weights]
        without = [1 - chance for chance in self.without]
        return replace(
            self, target=self.opposite, weights=weights, evidence=evidence, without=without
        )

    def regroup(self, unit: Grouping) -> "Explanation":
        """The same weights, summed into whole graphemes, words, sentences or named phrases."""
        units = group_tokens(self.passage, self.spans, unit)

        def summed(weights: Sequence[float]) -> list[float]:
            return [fsum(weights[index] for index in group.tokens) for group in units]

        count, errors = len(self.spans), self.errors
        # A sum's error depends on how those of its terms go together, which is not kept.
        are_known = len(errors) == count and (len(units) == count or not self.is_sampled)

        def carried(errors: Sequence[float]) -> Sequence[float]:
            if not (are_known and errors):
                return ()
            return [*(errors[group.tokens[0]] for group in units), *errors[count:]]

        return replace(
            self,
            unit=unit_name(unit),
            phrases=self.phrases if isinstance(unit, str) else tuple(unit),
            spans=[group.span for group in units],
            weights=summed(self.weights),
            errors=carried(errors),
            output_words=[
                replace(own, weights=summed(own.weights), errors=carried(own.errors))
                for own in self.output_words
            ]
            or (),
            without=self.without if len(units) == count else (),
        )

    def to_json(self) -> str:
        """Write the explanation in the import format.

        Returns:
            One line of JSON. It is in format 1, unless only format 2 can say it all.
        """
        is_plain = self.task == CLASSIFICATION and self.against is None
        record: dict[str, object] = {
            "format": FIRST_FORMAT if is_plain else FORMAT,
            "id": self.id,
            "text": self.text,
            "method": self.method,
            "target": self.target,
            "probabilities": dict(self.probabilities),
            "spans": [list(span) for span in self.spans],
            "weights": list(self.weights),
            "evidence": dict(self.evidence),
        }
        optional = {
            "standard_errors": list(self.errors),
            "title": self.title,
            "label": self.truth,
            "reason": self.reason,
            "pair_at": self.pair_at,
            "threshold": self.threshold,
            "positive": self.positive,
        }
        record |= {name: value for name, value in optional.items() if value or value == ()}
        if self.has_classes and (self.multi_label or not adds_up(self.probabilities)):
            record["multi_label"] = self.multi_label
        if not is_plain:
            record |= self._of_task()
        return json.dumps(record, ensure_ascii=False, default=float)

    def _of_task(self) -> dict[str, object]:
        names = ("task", "measure", "against", "score", "scores", "focus", "tags", "asked")
        of_prompt = ("prompt", "unanswered", "instead")
        record = {name: getattr(self, name) for name in (*names, *of_prompt)}
        record["answers"] = dict(zip(self.probabilities, self.answers, strict=False))
        if self.output:
            record["output"] = {
                "text": self.output.text,
                "spans": self.output.written.spans,
                "log_probabilities": self.output.log_probabilities,
                "generated": self.output.generated,
                "finished": self.output.finished,
            }
            record["output_words"] = list(map(_record_of, self.output_words))
        return {name: value for name, value in record.items() if value or value == 0}


def _record_of(word: OutputWord) -> dict[str, object]:
    record = dict(vars(word))
    errors = record.pop("errors")
    return record | {"standard_errors": errors} if errors else record
