"""What the LSTM is given to learn from: its window, its crops and its words' votes."""

import random

import numpy as np
import pytest
import torch

from mkdocs_attention.corpus.document import Document
from mkdocs_attention.models.lstm.vocabulary import RESERVED, Vocabulary
from mkdocs_attention.training.baselines import count_terms
from mkdocs_attention.training.batches import Batches
from mkdocs_attention.training.dataset import Example, make_dataset
from mkdocs_attention.training.learner import Learner
from mkdocs_attention.training.options import TrainingOptions
from mkdocs_attention.training.run import train_classifier
from mkdocs_attention.training.votes import MOST_DIMENSIONS, count_votes


def dataset_of(rows, **options):
    documents = [
        Document(str(at), text, labels=(label,), columns={"author": str(at // 2)})
        for at, (text, label) in enumerate(rows)
    ]
    return make_dataset(documents, TrainingOptions(**options), lambda said: None)


def votes_of(dataset, group=None):
    vocabulary = Vocabulary(sorted({word for row in dataset.train for word in row.words}))
    return count_votes(dataset, count_terms(dataset), vocabulary, group), vocabulary


@pytest.mark.parametrize(
    ("usual", "longest", "window"), [(12, 12, 150), (310, 4_000, 350), (1_200, 1_200, 1_000)]
)
def test_the_window_fits_nearly_every_row(usual, longest, window):
    rows = [(f"r{n} " + "bap " * ((usual if n else longest) - 1), "ab"[n % 2]) for n in range(160)]
    assert dataset_of(rows).window == window
    assert dataset_of(rows[:12], words=7).window == 7


def test_a_crop_is_the_opening_and_any_later_stretch_and_scoring_reads_all():
    words = [
        f"w{letter}{other}" for letter in "abcdefghijklmnopqrst" for other in "abcdefghijklmno"
    ]
    batches = Batches([Example(words, 0, None)], Vocabulary(words), torch.device("cpu"))
    whole, seen = list(range(RESERVED, RESERVED + 300)), set()
    assert next(iter(batches)).ids[0].tolist() == whole
    for batch, _ in zip(batches.shuffled(np.random.default_rng(0)), range(1000), strict=False):
        ids = batch.ids[0].tolist()
        assert ids == whole[:32] + list(range(ids[32], ids[32] + 118))
        seen.update(ids)
    assert seen == set(whole)


def test_a_telling_word_has_the_strongest_votes(planted):
    rows = [(row["text"], row["decision"]) for row in planted(Include=30, Exclude=60)]
    dataset = dataset_of(rows)
    votes, vocabulary = votes_of(dataset)
    assert set(votes.table.argmax(0)) == {vocabulary.id_of("otter")}
    assert set(votes.table.argmin(0)) == {vocabulary.id_of("heron")}
    assert not votes.table[:RESERVED].any()
    assert votes.logits.argmax(1).tolist() == [row.label for row in dataset.train]


def test_the_votes_that_a_row_trains_on_do_not_give_away_its_label():
    """The labels are noise, and an author's two rows share theirs and all their words."""
    chance, words = (
        random.Random(0),
        [a + b + c for a in "bdfgklmn" for b in "aeiou" for c in "bdfgklmnprst"],
    )
    rows = []
    for number in range(150):
        own = chance.sample(words, 20)
        rows += [(" ".join(order), "ab"[number % 2]) for order in (own, [*own[1:], "zed"])]
    dataset = dataset_of(rows, group="author")
    votes, vocabulary = votes_of(dataset, "author")

    def agreement(tables):
        sums = [
            table[[*map(vocabulary.id_of, row.words)]].sum()
            for table, row in zip(tables, dataset.train, strict=True)
        ]
        return np.corrcoef(sums, [row.label for row in dataset.train])[0, 1]

    assert agreement([votes.table] * len(dataset.train)) > 0.8
    assert agreement(votes.tables[votes.folds]) < 0.25


@pytest.mark.parametrize("classes", [2, 3, 9])
def test_the_fewest_rows_and_many_classes_have_votes(classes):
    rows = [(f"bap den r{n}", f"c{n % classes}") for n in range(3 * classes)]
    votes, _ = votes_of(dataset_of(rows))
    assert votes.table.shape[1] <= MOST_DIMENSIONS and votes.logits.shape == (classes, classes)
    assert np.isfinite(votes.tables).all() and np.isfinite(votes.logits).all()


def test_the_network_learns_on_one_thread_and_gives_the_others_back(planted, monkeypatch):
    seen, before = set(), torch.get_num_threads()
    monkeypatch.setattr(Learner, "step", lambda *_: seen.add(torch.get_num_threads()))
    rows = planted(Include=6, Exclude=6)
    documents = [Document(row["id"], row["text"], labels=(row["decision"],)) for row in rows]
    torch.set_num_threads(2)
    try:
        train_classifier(documents, "", TrainingOptions(epochs=1), lambda said: None)
        assert (seen, torch.get_num_threads()) == ({1}, 2)
    finally:
        torch.set_num_threads(before)
