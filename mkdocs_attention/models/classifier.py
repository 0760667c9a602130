"""The public interface of a user's own model. Light to import."""

from collections.abc import Sequence
from typing import Protocol

Text = str | tuple[str, str]
"""A text, or the two segments of a pair."""


class Classifier(Protocol):
    """What a model of your own must have: `labels` and `predict`.

    Any object with those two members is a model. It need not inherit from this class.

    Attributes:
        labels: The names of the classes.
        attention: Optional. A method that takes a text and returns `(spans, weights)`: each token's
            `(start, end)` in the text, in code points, and its weight. A span of `None` is a
            special token. A pair's spans count into its segments joined by a space.
        max_words: Optional. How many words the model reads. Longer texts are cut or divided into
            chunks for it.
        multi_label: Optional. True if each class has a probability of its own.

    Example:
        from mkdocs_attention import explain


        class Keyword:
            labels = ("bad", "good")

            def predict(self, texts):
                return [[0.1, 0.9] if "fine" in text else [0.6, 0.4] for text in texts]


        print(explain(Keyword(), "A fine film").top(1))
    """

    @property
    def labels(self) -> Sequence[str]:
        """The names of the classes."""

    def predict(self, texts: list[Text]) -> Sequence[Sequence[float]]:
        """Give the probabilities of the classes for each text.

        Args:
            texts: Each is a string, or a pair of strings. Methods that remove words pass shortened
                texts, down to the empty one.

        Returns:
            A row for each text, with a probability for each of `labels`. An array or a tensor will
            do.
        """
