"""The whole of fine-tuning: from documents to a Hugging Face folder with its held-out results."""

from collections.abc import Iterable
from dataclasses import replace

import torch

from mkdocs_attention.analyses.reading import read
from mkdocs_attention.core.errors import AttentionError, prefixing
from mkdocs_attention.corpus.document import Document
from mkdocs_attention.models.base import Model
from mkdocs_attention.models.transformer.trained import training_files
from mkdocs_attention.training.dataset import Say, make_dataset
from mkdocs_attention.training.decisions import recall_goal
from mkdocs_attention.training.encoder import Encoder
from mkdocs_attention.training.options import TrainingOptions
from mkdocs_attention.training.report import Contender, Report, make_report
from mkdocs_attention.training.tuner import Row, probabilities, tune, usual_epochs


def fine_tune(
    documents: Iterable[Document],
    description: str,
    options: TrainingOptions,
    say: Say,
    base: str,
    epochs: int | None = None,
) -> Report:
    """`base` is a hub id or a folder. Test rows serve only to be scored."""
    dataset = make_dataset(documents, options, say)
    goal, splits = recall_goal(dataset, options, say), dataset.splits
    torch.manual_seed(options.seed)
    encoder = Encoder(base, dataset.labels, splits["train"], options.words, options.device)
    if seen := sum(row.digest in encoder.seen for row in (*splits["val"], *splits["test"])):
        raise AttentionError(
            f"'{base}' was trained on {seen:,} of the rows that are held out here, so the card "
            "would flatter it. Start from its own base, or keep its splits with --split."
        )
    model, rows, cut_short = encoder.model, {}, {}
    for split, own in splits.items():
        rows[split], cut_short[split] = _read(model, own, dataset.labels)
    epochs = epochs or usual_epochs(len(rows["train"]))
    say(f"Fine-tuning {encoder.origin} on the {model.device.type} device.")
    val = tune(model, rows["train"], rows["val"], epochs, options.seed, say)
    facts = [
        f"It reads the first {model.tokens.limit:,} tokens, which cuts short "
        f"{cut_short['test']:,} of the test rows.",
        f"It was fine-tuned from {encoder.origin}, with seed {options.seed}.",
    ]
    name = f"Fine-tuned {encoder.name}"
    test = probabilities(model, rows["test"])
    contender = Contender(name, val, test, cut_short["test"], model.info.has_attention, facts)
    report = make_report(contender, dataset, goal, options, description)
    files = encoder.files() | training_files(report.info)
    return replace(report, files=files | report.files)


def _read(model: Model, documents: list[Document], labels: list[str]) -> tuple[list[Row], int]:
    """And how many are cut short."""
    rows, cut_short = [], 0
    for document in documents:
        with prefixing(f"Document '{document.id}'"):
            reading = read(model, document.passage, "first")
        # Without each token's span, which would take gigabytes on a large corpus.
        window = reading.windows[0]
        window = replace(window, spans=[span and (0, 0) for span in window.spans])
        rows.append((window, labels.index(document.labels[0])))
        cut_short += reading.cut_short
    return rows, cut_short
