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

from mkdocs_attention.core.results.scores import class_scores, macro_f1
from mkdocs_attention.models.lstm.checkpoint import read_checkpoint
from mkdocs_attention.training.card import accuracy, contenders, markdown_table

RECIPE = [sys.executable, Path(__file__).parent.parent / "model" / "recipe.py", "train", "--data"]
TRAIN = [Path(sys.executable).with_name("mkdocs-attention"), "train"]
TASKS = {
    "demo": (RECIPE, "studytypeteller", []),
    "airline": (TRAIN, "airline/tweets.csv", []),
    "airline-no-attention": (TRAIN, "airline/tweets.csv", ["--no-attention"]),
    "bannach-brown": (TRAIN, "bannach-brown/Bannach-Brown_2019.csv", []),
    # The genres were derived from the titles, and an author's books resemble each other.
    "ecco": (TRAIN, "ecco/genres.csv", ["--title", "none", "--group", "author"]),
}


def children_seconds() -> float:
    usage = getrusage(RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def spread(values: list[float]) -> str:
    return f"{mean(values):.3f} ({min(values):.3f}–{max(values):.3f})"


def measure(task: str, data: Path, seeds: int, models: Path) -> str:
    command, source, options = TASKS[task]
    matrices = defaultdict(list)
    start = children_seconds()
    for seed in range(seeds):
        out = models / f"{task}-{seed}"
        arguments = [data / source, *options, "--seed", str(seed), "--out", out]
        subprocess.run([*command, *arguments], check=True, stdout=sys.stderr)
        for model in contenders("LSTM", read_checkpoint(out).info):
            matrices[model.name].append(model.confusion)
    rows = [
        [name, spread([*map(accuracy, runs)]), spread([macro_f1(class_scores(m)) for m in runs])]
        for name, runs in matrices.items()
    ]
    seconds = (children_seconds() - start) / seeds
    results = markdown_table(["Model", "Accuracy", "Macro-F1"], rows)
    return f"{task}: {seconds:.0f} s of CPU a run\n{results}\n"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("tasks", nargs=-1, type=click.Choice(list(TASKS)))
@click.option("--seeds", default=3, show_default=True, type=click.IntRange(min=1))
@click.option("--keep", type=Path, help="A folder to keep the trained models in.")
def main(data: Path, tasks: tuple[str, ...], seeds: int, keep: Path | None) -> None:
    with TemporaryDirectory() as scratch:
        for task in tasks or TASKS:
            click.echo(measure(task, data, seeds, keep or Path(scratch)))


if __name__ == "__main__":
    main()
