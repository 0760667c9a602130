import numpy as np
import pytest

from mkdocs_attention.training.dataset import Dataset, Example
from mkdocs_attention.training.decisions import RecallGoal, held_out_confusion


def examples(labels):
    return [Example([], label, None) for label in labels]


@pytest.mark.parametrize(("recall", "positives"), [(0.95, 19), (0.95, 50), (0.8, 12)])
def test_the_threshold_reaches_the_recall_on_new_rows(recall, positives):
    """With uniform scores, the recall on new rows is exactly one less the threshold."""
    draws = np.random.default_rng(0).random((2000, positives, 1))
    goal, rows = RecallGoal(0, recall), examples([0] * positives)
    reached = 1 - np.mean([goal.threshold(scores, rows) for scores in draws])
    assert recall - 0.003 < reached < recall + 1 / (positives + 1)


def test_the_threshold_comes_from_val_and_the_other_classes_compete_below_it():
    dataset = Dataset(["a", "b", "c"], {}, [], examples([0, 0, 1]), examples([0, 0, 1, 2]))
    val = np.array([[0.9, 0.1, 0], [0.6, 0.4, 0], [0.1, 0.9, 0]])
    test = np.array([[0.6, 0.4, 0], [0.5, 0.2, 0.3], [0.5, 0.3, 0.2], [0.7, 0, 0.3]])
    confusion = held_out_confusion(dataset, RecallGoal(0, 1), val, test)
    assert confusion == [[1, 0, 1], [0, 1, 0], [1, 0, 0]]
    assert held_out_confusion(dataset, None, val, test) == [[2, 0, 0], [1, 0, 0], [1, 0, 0]]
