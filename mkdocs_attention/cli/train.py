"""`mkdocs-attention train`."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from mkdocs_attention.cli.common import column_options
from mkdocs_attention.core.errors import AttentionError, listing
from mkdocs_attention.core.keys import Number
from mkdocs_attention.corpus.names import matching, rival_labels
from mkdocs_attention.corpus.options import CORPUS_KEYS, NameOrNone
from mkdocs_attention.corpus.source import Corpus, open_corpus
from mkdocs_attention.training.options import TrainingOptions

MOST_WORDS = 5_000
LSTM_OPTIONS = {
    "--vectors": ("vectors", "an encoder brings its own embeddings"),
    "--no-attention": ("attention", "an encoder is made of attention"),
    "--second-target": ("second_target", "an encoder learns from the labels alone"),
}
COLUMN_KEYS = [key for key in CORPUS_KEYS if key.name not in ("source", "reason", "label_map")]


@click.command(context_settings={"show_default": True})
@click.argument("source")
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="The folder for the model."
)
@click.option("--force", is_flag=True, help="Replace a model that is already in that folder.")
@click.option(
    "--base",
    metavar="HUB_ID",
    help="Fine-tune this Hugging Face encoder, or the one in this folder, in place of an LSTM.",
)
@column_options(COLUMN_KEYS)
@click.option(
    "--label-map",
    multiple=True,
    metavar="OLD=NEW",
    help="Rename a label; `OLD=` leaves its rows out. May be repeated.",
)
@click.option(
    "--split",
    metavar="NAME",
    help="The column that says train, val or test; by default one named split. "
    "With `none` or no such column, the splits are drawn by the seed.",
)
@click.option("--group", metavar="NAME", help="Rows that agree in this column share a split.")
@click.option("--recall", metavar="SHARE", help="Set a threshold to find this share of --positive.")
@click.option("--positive", metavar="CLASS", help="The class that --recall is for.")
@click.option(
    "--second-target", metavar="NAME", help="A column of finer classes to learn from as well."
)
@click.option(
    "--vectors",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="GloVe or word2vec vectors as text, plain or gzipped.",
)
@click.option(
    "--attention/--no-attention",
    default=TrainingOptions.attention,
    help="Without attention, the LSTM's last states are classified.",
)
@click.option(
    "--words",
    type=click.IntRange(1, MOST_WORDS),
    default=TrainingOptions.words,
    help="How many words the model reads in one pass; by default, enough for nearly every row.",
)
@click.option(
    "--epochs",
    type=click.IntRange(min=1),
    default=TrainingOptions.epochs,
    help="The most passes; training stops sooner once validation no longer improves. "
    "With --base, all are made, and the default suits the corpus's size.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=TrainingOptions.seed,
    help="Decides the splits and the training.",
)
@click.option("--device", default=TrainingOptions.device, help="auto, cpu, cuda or mps.")
def train(
    source: str,
    out: Path,
    force: bool,
    base: str | None,
    label_map: tuple[str, ...],
    vectors: Path | None,
    **options: Any,
) -> None:
    """Train a classifier on a labelled corpus, given as a file or a folder.

    It is an LSTM with attention, unless --base names an encoder to fine-tune.
    """
    if base is not None:
        _refuse_lstm_options(base)
    columns = {key.name: options.pop(key.name) for key in COLUMN_KEYS}
    corpus = open_corpus({"source": source, "label_map": _renaming(label_map), **columns}, Path())
    corpus.require("label")
    settings = _settings(corpus, options)
    description = _describe(corpus, settings, vectors)

    from mkdocs_attention.training.card import CARD
    from mkdocs_attention.training.destination import check_destination, save_checkpoint

    check_destination(out, force)
    click.echo(description)
    if columns["label"] is None and (rivals := rival_labels(corpus.columns, corpus.roles)):
        click.echo(f"The labels could also be in {listing(rivals)}. Choose with --label.")
    if base:
        from mkdocs_attention.training.fine_tuning import fine_tune

        epochs = settings.epochs if _is_given("epochs") else None
        report = fine_tune(corpus, description, settings, click.echo, base, epochs)
    else:
        from mkdocs_attention.training.run import train_classifier
        from mkdocs_attention.training.vectors import read_vectors

        pretrained = partial(read_vectors, vectors) if vectors else None
        report = train_classifier(corpus, description, settings, click.echo, pretrained)
    save_checkpoint(report.files, out, force)
    click.echo(f"\nOn the test rows:\n\n{report.comparison}\n")
    click.echo(f"Wrote the model to {out}. Its card is {out / CARD}.")
    click.echo(
        "Its linear baseline is a model too. Name it under 'models' as: "
        f"baseline: {(out / 'baseline').as_posix()}"
    )


def _is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _refuse_lstm_options(base: str) -> None:
    if not base.strip():
        raise AttentionError("--base needs a hub id or a folder.")
    values = click.get_current_context().params
    for option, (name, why) in LSTM_OPTIONS.items():
        if values[name] != getattr(TrainingOptions, name, None):
            raise AttentionError(f"{option} is for the LSTM, and cannot go with --base: {why}.")


def _renaming(pairs: tuple[str, ...]) -> dict[str, str]:
    if stray := [pair for pair in pairs if "=" not in pair]:
        raise AttentionError(f"Write --label-map as OLD=NEW, not '{stray[0]}'.")
    return dict(pair.split("=", 1) for pair in pairs)


def _settings(corpus: Corpus, options: Mapping[str, Any]) -> TrainingOptions:
    values = dict(options)
    if values["split"] is None and matching("split", corpus.columns):
        values["split"] = "split"
    for name in ("split", "group", "second_target"):
        typed = NameOrNone().parse(name, values[name] or "")
        values[name] = corpus.column(typed) if typed else None
    if values["recall"] is not None:
        values["recall"] = Number(0.01, 1).parse("--recall", values["recall"])
    return TrainingOptions(**values)


def _describe(corpus: Corpus, settings: TrainingOptions, vectors: Path | None) -> str:
    """Names the columns, so that one which gives the label away is noticed."""
    roles = corpus.roles
    read = [f"'{roles[role]}'" for role in ("title", "text", "text_pair") if role in roles]
    if corpus.path.is_dir():
        read.append("the files' text")
    return (
        f"{corpus.path.name}: '{roles['label']}' from {' and '.join(read)}"
        + (f", split by '{settings.split}'" if settings.split else "")
        + (f", starting from the vectors in {vectors.name}." if vectors else ".")
    )
