"""Classifiers of word counts, which the network has to beat to be worth its cost."""

from collections.abc import Iterator

from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from mkdocs_attention.models.base import Floats
from mkdocs_attention.training.dataset import Dataset

MOST_ROWS_PER_TREE = 10_000


def run_baselines(dataset: Dataset, seed: int) -> Iterator[tuple[str, Floats, Floats]]:
    """Each one's name and its probabilities on val and on test, from the network's own windows."""
    counter = TfidfVectorizer(analyzer=list, sublinear_tf=True)
    train = counter.fit_transform(example.words for example in dataset.train)
    val, test = (counter.transform(e.words for e in rows) for rows in (dataset.val, dataset.test))
    classifiers = {
        "TF-IDF + logistic regression": LogisticRegression(
            C=3, class_weight="balanced", max_iter=1_000
        ),
        "TF-IDF + random forest": RandomForestClassifier(
            class_weight="balanced",
            max_samples=min(len(dataset.train), MOST_ROWS_PER_TREE),
            random_state=seed,
        ),
    }
    for name, classifier in classifiers.items():
        classifier.fit(train, [example.label for example in dataset.train])
        yield name, classifier.predict_proba(val), classifier.predict_proba(test)
