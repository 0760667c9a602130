"""The whole of training an LSTM: from documents to a checkpoint with its held-out results."""

from collections.abc import Iterable
from dataclasses import replace

import torch

from mkdocs_attention.corpus.document import Document
from mkdocs_attention.models.lstm.checkpoint import Checkpoint, checkpoint_files
from mkdocs_attention.training.baselines import count_terms
from mkdocs_attention.training.batches import Batches
from mkdocs_attention.training.dataset import Say, make_dataset
from mkdocs_attention.training.decisions import recall_goal
from mkdocs_attention.training.embeddings import Pretrained, start_embeddings
from mkdocs_attention.training.fit import fit, logits
from mkdocs_attention.training.options import TrainingOptions
from mkdocs_attention.training.report import Contender, Report, make_report
from mkdocs_attention.training.votes import count_votes


def train_classifier(
    documents: Iterable[Document],
    description: str,
    options: TrainingOptions,
    say: Say,
    pretrained: Pretrained | None = None,
) -> Report:
    """`description` is a line on the corpus, for the card. Test rows serve only to be scored."""
    dataset = make_dataset(documents, options, say)
    goal = recall_goal(dataset, options, say)
    texts = [example.words for example in dataset.train]
    embeddings = start_embeddings(texts, dataset.words_by_record(), pretrained, options.seed)
    vocabulary = embeddings.vocabulary
    counts = count_terms(dataset)
    votes = count_votes(dataset, counts, vocabulary, options.group)
    network = fit(dataset, embeddings, votes, options, say)
    val, test = (
        logits(network, Batches(rows, vocabulary, torch.device("cpu"))).double().softmax(1).numpy()
        for rows in (dataset.val, dataset.test)
    )
    read = dataset.window
    cut_short = sum(len(dataset.words_of(row)) > read for row in dataset.splits["test"])
    facts = [
        f"It reads the first {read:,} words, which cuts short {cut_short:,} of the test rows.",
        f"It knows {len(vocabulary.words):,} words, and was trained with seed {options.seed}.",
    ]
    name = f"LSTM {'with' if options.attention else 'without'} attention"
    model = Contender(name, val, test, cut_short, options.attention, facts)
    report = make_report(model, dataset, goal, options, description, counts)
    own = checkpoint_files(Checkpoint(network, vocabulary, read, report.info))
    return replace(report, files=own | report.files)
