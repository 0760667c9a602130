"""What linear models of the training rows make of each word, for the LSTM to read.

A few thousand rows teach a logistic regression more about single words than they teach a network.
So the last dimensions of a word's embedding are its votes: what it adds to such models' log-odds.
In training, a row is given the votes of models that never saw it. Otherwise its rare words would
spell out its label, and the network would trust them far more than new rows deserve.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from sklearn.linear_model import LogisticRegression

from mkdocs_attention.models.base import Floats, Integers
from mkdocs_attention.models.linear.regression import pieces_of
from mkdocs_attention.models.lstm.vocabulary import RESERVED, Vocabulary
from mkdocs_attention.training.baselines import INVERSE_PENALTY, Counts
from mkdocs_attention.training.dataset import Dataset
from mkdocs_attention.training.embeddings import SPREAD
from mkdocs_attention.training.splits import find_families

FOLDS, FOLDS_FOR_MANY = 10, 5
"""With two classes, and with more, each of which needs models of its own."""
MOST_DIMENSIONS = 16


@dataclass(frozen=True)
class Votes:
    table: NDArray[np.float32]
    """[word, dimension], from all the training rows."""
    tables: NDArray[np.float32]
    """[fold, word, dimension], each from the rows of the other folds."""
    folds: Integers
    """That of each training example."""
    logits: NDArray[np.float32]
    """[example, class]: the best blend of the models that never saw it."""


def count_votes(
    dataset: Dataset, counts: Counts, vocabulary: Vocabulary, group: str | None
) -> Votes:
    rows, labels, classes = dataset.splits["train"], np.array(counts.labels), len(dataset.labels)
    places = {id(row): place for place, row in enumerate(rows)}
    families = sorted(find_families(rows, group), key=lambda family: family[0].labels)
    folds = np.empty(len(rows), np.int64)
    for at, family in enumerate(families):
        folds[[places[id(row)] for row in family]] = at % (FOLDS_FOR_MANY if classes > 2 else FOLDS)
    shares, uses = _terms_by_word([*map(dataset.words_of, rows)], counts, vocabulary)
    is_single = np.array([" " not in term for term in counts.counter.vocabulary])

    def fitted(chosen: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """Votes [word, dimension], and log-odds [row, dimension] of the other rows."""
        models = [
            _one_against_rest(counts.train[chosen], labels[chosen] == label, is_single)
            for label in ([1] if classes == 2 else range(classes))
        ]
        coefficients, intercepts = map(np.hstack, zip(*models, strict=True))
        return shares @ coefficients, counts.train[~chosen] @ coefficients + intercepts

    table, _ = fitted(np.ones(len(rows), bool))
    spreads = np.sqrt(np.average(table**2, axis=0, weights=uses))
    basis = np.diag(SPREAD / np.where(spreads > 0, spreads, 1))
    if len(basis) > MOST_DIMENSIONS:
        basis = basis @ np.linalg.svd(table @ basis, full_matrices=False).Vh[:MOST_DIMENSIONS].T
    tables, odds = [], np.empty((len(rows), len(basis)))
    for fold in range(folds.max() + 1):
        own, odds[folds == fold] = fitted(folds != fold)
        tables.append((own @ basis).astype(np.float32))
    blend = LogisticRegression(max_iter=1_000).fit(odds, labels).decision_function(odds)
    logits = (np.column_stack([-blend, blend]) / 2 if classes == 2 else blend).astype(np.float32)
    examples = [places[id(example.document)] for example in dataset.train]
    table = (table @ basis).astype(np.float32)
    return Votes(table, np.stack(tables), folds[examples], logits[examples])


def _one_against_rest(
    rows: csr_matrix, truth: NDArray[np.bool_], is_single: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """Coefficients [term, model] of three models, and their intercepts.

    Which is best depends on the corpus: the baseline's own; that with each term scaled by its naive
    Bayes log-ratio (Wang and Manning, 2012); or that of single words.
    """
    if truth.all() or not truth.any():  # A rare class may lie in one fold.
        return np.zeros((rows.shape[1], 3)), np.zeros(3)
    inside, outside = (1 + rows[own].getnnz(axis=0) for own in (truth, ~truth))
    ratios = np.log(inside / inside.sum() / (outside / outside.sum()))
    # Single words make up about half of a row's squared length.
    scales = [np.ones_like(ratios), ratios, is_single * np.sqrt(2)]
    model = LogisticRegression(
        C=INVERSE_PENALTY, class_weight="balanced", solver="liblinear", tol=1e-3
    )
    coefficients, intercepts = [], []
    for scale in scales:
        model.fit(rows @ diags(scale), truth)
        coefficients.append(model.coef_[0] * scale)
        intercepts.append(model.intercept_[0])
    return np.column_stack(coefficients), np.array(intercepts)


def _terms_by_word(
    texts: Sequence[Sequence[str]], counts: Counts, vocabulary: Vocabulary
) -> tuple[csr_matrix, Integers]:
    """[word, term]: how much of each term a word brings on average; and how often it is used.

    A pair is shared between its two words.
    """
    columns, id_of = counts.counter.vocabulary_, cache(vocabulary.id_of)
    brought: dict[tuple[int, int], float] = defaultdict(float)
    uses = np.zeros(len(vocabulary), np.int64)
    for words in texts:
        np.add.at(uses, [*map(id_of, words)], 1)
        pieces = [(id_of(word), piece) for word in words for piece in pieces_of(word)]
        found = [(row, piece, 1.0) for row, piece in pieces]
        for (left, first), (right, second) in pairwise(pieces):
            found += ((row, f"{first} {second}", 0.5) for row in (left, right))
        for row, term, share in found:
            if row >= RESERVED and term in columns:
                brought[row, columns[term]] += share
    cells = np.reshape([*brought], (-1, 2)).T
    sums = csr_matrix(([*brought.values()], tuple(cells)), (len(vocabulary), len(columns)))
    return diags(1 / uses.clip(min=1)) @ sums @ diags(counts.counter.idf_), uses
