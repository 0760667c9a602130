"""Classifiers of word counts, which a network has to beat to be worth its cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from mkdocs_attention.models.base import Floats
from mkdocs_attention.models.linear.regression import Regression, terms_of
from mkdocs_attention.training.dataset import FEWEST_RECORDS, Dataset, nothing_shared

LINEAR, FOREST = "TF-IDF + logistic regression", "TF-IDF + random forest"
INVERSE_PENALTY = 10
MOST_TERMS = 200_000
MOST_ROWS_PER_TREE = 10_000


@dataclass(frozen=True)
class Counts:
    """The training rows' whole texts, as the TF-IDF of their words and pairs of words."""

    counter: TfidfVectorizer
    train: csr_matrix
    labels: Sequence[int]


def count_terms(dataset: Dataset) -> Counts:
    spread = Counter(
        term
        for record in dataset.records
        for term in {term for row in record for term in terms_of(dataset.words_of(row))}
    )
    # As in the LSTM's vocabulary, a term of one record alone might identify it.
    shared = sorted(term for term, count in spread.items() if count >= FEWEST_RECORDS)
    if not shared:
        raise nothing_shared()
    terms = sorted(sorted(shared, key=lambda term: -spread[term])[:MOST_TERMS])
    counter = TfidfVectorizer(analyzer=terms_of, vocabulary=terms, sublinear_tf=True)
    rows = dataset.splits["train"]
    train = counter.fit_transform(map(dataset.words_of, rows))
    return Counts(counter, train, [dataset.labels.index(row.labels[0]) for row in rows])


def run_baselines(
    dataset: Dataset, counts: Counts, seed: int
) -> tuple[Regression, dict[str, tuple[Floats, Floats]]]:
    """The linear one; and by name, each one's probabilities on val and on test."""
    val, test = ([*map(dataset.words_of, dataset.splits[name])] for name in ("val", "test"))
    linear = _fit_linear(counts)
    forest = RandomForestClassifier(
        class_weight="balanced",
        max_samples=min(len(counts.labels), MOST_ROWS_PER_TREE),
        random_state=seed,
    ).fit(counts.train, counts.labels)
    return linear, {
        LINEAR: (softmax(linear.logits(val), axis=1), softmax(linear.logits(test), axis=1)),
        FOREST: tuple(forest.predict_proba(counts.counter.transform(own)) for own in (val, test)),
    }


def _fit_linear(counts: Counts) -> Regression:
    model = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", max_iter=1_000)
    model.fit(counts.train, counts.labels)
    weights = np.vstack([model.coef_.T, model.intercept_])
    if weights.shape[1] == 1:  # For two classes, it gives only the log-odds of the second.
        weights = np.hstack([-weights, weights]) / 2
    arrays = (counts.counter.idf_, weights[:-1], weights[-1])
    return Regression(counts.counter.vocabulary, *(own.astype(np.float32) for own in arrays))
