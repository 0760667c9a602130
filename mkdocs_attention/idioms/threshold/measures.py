"""How well each model ranks, whatever its threshold, and the first one's lead over the others."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mkdocs_attention.core.results.scores import Estimate
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.estimates import Measure, Scored, estimate_table
from mkdocs_attention.figures.parts import Data, Part
from mkdocs_attention.figures.table import Cell, Table
from mkdocs_attention.idioms.threshold.sweep import Sweep

if TYPE_CHECKING:
    from mkdocs_attention.core.results import ranking

KEYS: "tuple[ranking.Measure, ...]" = ("auc", "average-precision", "work-saved")


def scored(sweeps: Sequence[Sweep], recall: float) -> list[Scored]:
    from mkdocs_attention.core.results.ranking import Ranking  # It imports numpy.

    rankings = [Ranking(own.screening.truth, own.screening.scores) for own in sweeps]
    rows = []
    for sweep, own in zip(sweeps, rankings, strict=True):
        estimates: dict[str, Estimate] = {key: own.estimate(key, recall) for key in KEYS}
        leads: dict[str, Estimate] = {
            key: rankings[0].lead(own, key, recall) for key in KEYS if own is not rankings[0]
        }
        counts = {
            "Saved": f"{sweep.records - sweep.own.read:,}",
            "Missed": f"{sweep.sought - sweep.own.found:,}",
        }
        rows.append(Scored(sweep.model, estimates, counts if sweeps[1:] else {}, leads))
    return rows


def measure_table(rows: Sequence[Scored], recall: float) -> Part:
    titles = ("AUC", "Average precision", f"{work_saved_name(recall)}, with hindsight")
    measures = [Measure(key, title) for key, title in zip(KEYS, titles, strict=True)]

    def cells(row: Scored) -> Iterator[Sequence[Cell]]:
        for pair, found in (
            ((row.name, None), row.estimates),
            ((rows[0].name, row.name), row.leads),
        ):
            for key, own in found.items():
                assert own
                yield *pair, key, own.value, own.low, own.high

    columns = ("model", "minus", "measure", "value", "low", "high")
    table = Table(columns, [own for row in rows for own in cells(row)])
    return Data(table, estimate_table("Model", measures, rows))


def work_saved_name(recall: float) -> str:
    return f"WSS@{numbers.weight(recall * 100, 6)}"
