"""Trains on real corpora as a user would, and prints the held-out results over several seeds.

python benchmarks/training.py DATA_FOLDER [TASK]...
"""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from resource import RUSAGE_CHILDREN, getrusage
from statistics import mean
from tempfile import TemporaryDirectory

import click

from mkdocs_attention.core.results.model_info import Baseline
from mkdocs_attention.core.results.scores import class_scores, macro_f1
from mkdocs_attention.models.lstm.checkpoint import read_checkpoint
from mkdocs_attention.training.card import accuracy, contenders, markdown_table

RECIPE = [sys.executable, Path(__file__).parent.parent / "model" / "recipe.py"]
TRAIN = [Path(sys.executable).with_name("mkdocs-attention"), "train"]
TASKS = {
    "bannach-brown": (TRAIN, "bannach-brown/Bannach-Brown_2019.csv", []),
    "studytypeteller": (TRAIN, "studytypeteller", []),
    "airline": (TRAIN, "airline/tweets.csv", []),
    "airline-no-attention": (TRAIN, "airline/tweets.csv", ["--no-attention"]),
    # The genres were derived from the titles, and an author's books resemble each other.
    "ecco": (TRAIN, "ecco/genres.csv", ["--title", "none", "--group", "author"]),
    "demo": ([*RECIPE, "train", "--data"], "studytypeteller", []),
}


def children_seconds() -> float:
    usage = getrusage(RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def spread(values: tuple[float, ...]) -> str:
    return f"{mean(values):.3f} ({min(values):.3f}–{max(values):.3f})"


def measures(model: Baseline) -> dict[str, float]:
    found = {
        "Accuracy": accuracy(model.confusion),
        "Macro-F1": macro_f1(class_scores(model.confusion)),
    }
    if ranked := model.ranked:
        found["Average precision"] = ranked.average_precision.value
        found["AUC"] = ranked.auc.value
        found["Work saved"] = ranked.work_saved.value
    return found


def measure(task: str, data: Path, seeds: int, models: Path) -> str:
    command, name, options = TASKS[task]
    source = data / name
    if task == "studytypeteller":
        source = models / "abstracts.csv"
        subprocess.run([*RECIPE, "prepare", "--data", data / name, "--out", source], check=True)
    runs, seconds = defaultdict(list), []
    for seed in range(seeds):
        out, start = models / f"{task}-{seed}", children_seconds()
        arguments = [source, *options, "--seed", str(seed), "--out", out]
        subprocess.run([*command, *arguments], check=True, stdout=sys.stderr)
        seconds.append(children_seconds() - start)
        for model in contenders("LSTM", read_checkpoint(out).info):
            runs[model.name].append(measures(model))
    rows = [
        [name, *map(spread, zip(*(run.values() for run in own), strict=True))]
        for name, own in runs.items()
    ]
    results = markdown_table(["Model", *runs["LSTM"][0]], rows)
    return f"{task}: {min(seconds):.0f} to {max(seconds):.0f} s of CPU a run\n{results}\n"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("tasks", nargs=-1, type=click.Choice(list(TASKS)))
@click.option("--seeds", default=5, show_default=True, type=click.IntRange(min=1))
@click.option("--keep", type=Path, help="A folder to keep the trained models in.")
def main(data: Path, tasks: tuple[str, ...], seeds: int, keep: Path | None) -> None:
    with TemporaryDirectory() as scratch:
        for task in tasks or TASKS:
            click.echo(measure(task, data, seeds, keep or Path(scratch)))


if __name__ == "__main__":
    main()
