"""The whole of fine-tuning: from documents to a Hugging Face folder with its held-out results."""

from collections.abc import Iterable
from dataclasses import replace

import torch

from mkdocs_attention.analyses.reading import Reading, read
from mkdocs_attention.core.errors import prefixing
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
    model, rows, cut_short = encoder.model, {}, {}
    for name, documents in splits.items():
        own: list[Row] = []
        rows[name], cut_short[name] = own, 0
        for document in documents:
            reading = _read(model, document)
            own.append((reading.windows[0], dataset.labels.index(document.labels[0])))
            cut_short[name] += reading.cut_short
    epochs = epochs or usual_epochs(len(rows["train"]))
    say(f"Fine-tuning {encoder.name} on the {model.device.type} device.")
    val = tune(model, rows["train"], rows["val"], epochs, options.seed, say)
    facts = [
        f"It reads the first {model.tokens.limit:,} tokens, which cuts short "
        f"{cut_short['test']:,} of the test rows.",
        f"It was fine-tuned from {encoder.name}, with seed {options.seed}.",
    ]
    name = f"Fine-tuned {encoder.name.partition(' (commit')[0].rpartition('/')[2]}"
    test = probabilities(model, rows["test"])
    contender = Contender(name, val, test, cut_short["test"], model.info.has_attention, facts)
    report = make_report(contender, dataset, goal, options, description)
    files = encoder.files() | training_files(report.info)
    return replace(report, files=files | report.files)


def _read(model: Model, document: Document) -> Reading:
    with prefixing(f"Document '{document.id}'"):
        return read(model, document.passage, "first")
