"""What a review team runs: intervals beside scipy's bootstrap, and `predict` on an export."""

import csv
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.metrics import average_precision_score

from benchmarks.measure import print_row, run, texts
from mkdocs_attention.core.results.ranking import Ranking
from mkdocs_attention.core.results.resampling import ROUNDS


def intervals(records: int) -> None:
    """Average precision, with one record in ten sought."""
    generator = np.random.default_rng(records)
    truth = np.arange(records) < records // 10
    scores = generator.normal(size=records) + 2 * truth
    started = time.perf_counter()
    ours = Ranking(truth, scores).average_precision()
    between = time.perf_counter()
    theirs = stats.bootstrap(
        (scores[truth], scores[~truth]),
        lambda sought, others: average_precision_score(truth, np.append(sought, others)),
        n_resamples=ROUNDS,
        method="percentile",
    ).confidence_interval
    own, peer = between - started, time.perf_counter() - between
    ends = (f"{found.low:.3f}–{found.high:.3f}" for found in (ours, theirs))
    print_row(f"{records:,}", f"{own:.3f} s", f"{peer:.2f} s", f"{peer / own:.0f}×", *ends)


def predict(folder: Path, records: int) -> None:
    with (folder / "export.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ((n, f"Record {n}", text) for n, text in enumerate(texts(records, seed=records)))
        csv.writer(file).writerows([("id", "title", "abstract"), *rows])
    command = "-m", "mkdocs_attention", "predict", "export.csv", "--model", "demo"
    outs = (("--positive", "Relevant", "--out", f"{records}.{kind}") for kind in ("csv", "ris"))
    print_row(f"{records:,}", *(run(folder, *command, *out) for out in outs))


if __name__ == "__main__":
    print_row("Records", "Ours", "scipy and scikit-learn", "Lead", "Our interval", "Theirs")
    for count in (500, 5_000):
        intervals(count)
    print_row("Records", "To CSV", "To RIS")
    with tempfile.TemporaryDirectory() as scratch:
        for count in (2_000, 20_000):
            predict(Path(scratch), count)
