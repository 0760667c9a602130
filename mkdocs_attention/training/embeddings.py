"""The vocabulary, and the embeddings that training starts from."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from mkdocs_attention.models.lstm.vocabulary import PADDING, RESERVED, Vocabulary, mask_digits
from mkdocs_attention.training.dataset import FEWEST_RECORDS, nothing_shared
from mkdocs_attention.training.vectors import Vectors

Pretrained = Callable[[Sequence[str]], Vectors]
"""Given the vocabulary's words, commonest first, gives vectors for any of them and for others."""
Texts = Sequence[Sequence[str]]
Records = Sequence[frozenset[str]]
"""The words of each training row, with duplicates as one."""

DIMENSIONS = 64
MOST_WORDS = 50_000
OWN_NUMBER_FROM = 10
"""A word with digits that is in fewer records than this shares the entry of its form."""
SPREAD = 0.4
"""The root mean square of an embedding's components."""
RATE = 3e-3
PRETRAINED_RATE = 1e-3
"""Slower, so that the words seen in training stay comparable with those that are not."""


@dataclass(frozen=True)
class Embeddings:
    vocabulary: Vocabulary
    table: NDArray[np.float32]
    rate: float
    """How fast training may change the table."""


def start_embeddings(
    texts: Texts, records: Records, pretrained: Pretrained | None, seed: int
) -> Embeddings:
    shared = _shared_words(records)
    # Sorted, since the order of first sightings would spell out passages of a private corpus.
    if pretrained:
        vectors = pretrained(shared)
        vocabulary = Vocabulary(sorted({*shared, *vectors}))
        table = _pretrained_table(vocabulary, vectors, seed)
    else:
        vocabulary = Vocabulary(sorted(shared))
        table = _latent_table(vocabulary, texts, seed)
    table = normalize(table) * SPREAD * np.sqrt(table.shape[1])
    table[PADDING] = 0
    return Embeddings(vocabulary, table.astype(np.float32), PRETRAINED_RATE if pretrained else RATE)


def _shared_words(records: Records) -> list[str]:
    """Those in several records, commonest first. A word of one record alone may identify it."""
    spread = Counter(word for record in records for word in record)
    entry = {
        word: word if n >= OWN_NUMBER_FROM else mask_digits(word) for word, n in spread.items()
    }
    counts = Counter(name for record in records for name in {entry[word] for word in record})
    shared = sorted(word for word, count in counts.items() if count >= FEWEST_RECORDS)
    if not shared:
        raise nothing_shared()
    return sorted(shared, key=lambda word: -counts[word])[:MOST_WORDS]


def _pretrained_table(vocabulary: Vocabulary, vectors: Vectors, seed: int) -> NDArray[np.float32]:
    size = len(next(iter(vectors.values())))
    table = np.random.default_rng(seed).standard_normal((len(vocabulary), size), np.float32)
    table[:RESERVED] = 0
    for row, word in enumerate(vocabulary.words, RESERVED):
        table[row] = vectors.get(word, table[row])
    return table


def _latent_table(vocabulary: Vocabulary, texts: Texts, seed: int) -> NDArray[np.float32]:
    """Latent semantic analysis: words that occur in the same texts start close together."""
    weights = TfidfVectorizer(
        analyzer=lambda text: map(vocabulary.id_of, text),
        vocabulary={row: row for row in range(len(vocabulary))},
        lowercase=False,
        sublinear_tf=True,
    ).fit_transform(texts)
    _, strengths, directions = randomized_svd(weights, DIMENSIONS, random_state=seed)
    table = np.zeros((len(vocabulary), DIMENSIONS), np.float32)
    # A tiny corpus has fewer directions than the table has columns.
    table[:, : len(strengths)] = directions.T * np.sqrt(strengths)
    return table
