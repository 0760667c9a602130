"""A model that can be solved by hand: each word adds its score to the log-odds of `good`."""

import math
import re

SCORES = {"good": 2.0, "great": 3.0, "fine": 0.5, "dull": -1.5, "awful": -3.0}


def words(text):
    text = text if isinstance(text, str) else " ".join(text)
    return [(m.span(), SCORES.get(m[0].lower(), 0.0)) for m in re.finditer(r"\w[\w-]*", text)]


class Lexicon:
    labels = ("bad", "good")
    max_words = 12

    def predict(self, texts):
        chances = [1 / (1 + math.exp(-sum(score for _, score in words(t)))) for t in texts]
        return [[1 - chance, chance] for chance in chances]

    def attention(self, text):
        """In proportion to one more than the size of the word's score."""
        found = words(text)
        total = sum(1 + abs(score) for _, score in found)
        return [span for span, _ in found], [(1 + abs(score)) / total for _, score in found]


model = Lexicon()
