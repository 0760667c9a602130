"""Screeners whose scores a test chooses."""

import csv
import io
import random

from mkdocs_attention.core.results.explanation import Case
from mkdocs_attention.idioms.threshold.screening import Screening
from mkdocs_attention.idioms.threshold.sweep import Sweep

MODELS = """
class Reader:
    labels = ("Exclude", "Include")

    def __init__(self, place):
        self.place = place

    def predict(self, texts):
        scores = [float(text.split(" at ")[1].split()[self.place]) for text in texts]
        return [[1 - score, score] for score in scores]

first, second = Reader(0), Reader(1)
"""
ODD = '<b>&amp; </script> "q" {{y}}'


def drawn(count=80, seed=0):
    """The truth, and two models' scores, with ties."""
    chance = random.Random(seed)
    truth = [at % 4 == 0 for at in range(count)]
    scores = [
        [round(chance.betavariate(*((skill, 2) if own else (2, skill))), 2) for own in truth]
        for skill in (4, 2.5)
    ]
    return truth, *scores


def screen(site, truth, first, second):
    rows = [
        [f"r{at}", f"Paper {at} {ODD}", f"Body{at}x at {a} {b} end", ["Exclude", "Include"][own]]
        for at, (own, a, b) in enumerate(zip(truth, first, second, strict=True))
    ]
    csv.writer(text := io.StringIO()).writerows([["id", "title", "text", "label"], *rows])
    site.write("records.csv", text.getvalue())
    site.write("screeners.py", MODELS)
    site.settings["corpora"] = {"records": "records.csv"}
    site.settings["models"] = {
        "one": {"source": "screeners:first", "files": [], "threshold": 0.45, "positive": "Include"},
        "two": {"source": "screeners:second", "files": []},
    }
    return site


def sweep_of(truth, scores):
    screening = Screening("m", "yes")
    for own, score in zip(truth, scores, strict=True):
        chances = {"no": 1 - score, "yes": score}
        screening.add(Case(text="x", probabilities=chances, truth=(["no", "yes"][own],)))
    return Sweep(screening, 0.95)
