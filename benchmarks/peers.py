"""The demo LSTM and DistilBERT as the peers' users call them, and the texts that all explain.

The peers run in float32, without parameter gradients, in batches that are padded to their longest
text. They explain the same log-odds as we do.
"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.instance import Instance
from mkdocs_attention.analyses.registry import METHODS
from mkdocs_attention.core.keys import parse_record
from mkdocs_attention.core.targets import ClassTarget
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.core.text.words import find_words
from mkdocs_attention.models.hub import download
from mkdocs_attention.models.lstm.checkpoint import read_checkpoint
from mkdocs_attention.models.lstm.model import LSTMModel
from mkdocs_attention.models.lstm.network import pad
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.transformer.registry import load_pretrained

HERE = Path(__file__).parent
SST2 = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


class Peer:
    """A model as the peers' users call it: on lists of texts, or on embeddings."""

    sort = False

    @torch.no_grad()
    def score(self, rows, sort):
        order = np.argsort([len(row) for row in rows]) if sort else np.arange(len(rows))
        batches = np.split(order, range(self.batch, len(rows), self.batch))
        logits = torch.cat([self.logits([rows[index] for index in batch]) for batch in batches])
        return log_odds(logits).double().numpy()[order.argsort()]

    def score_texts(self, texts):
        return self.score(self.tokenize([str(text) for text in texts]), self.sort)


class DistilBert(Peer):
    batch = 16
    special = 2

    def __init__(self):
        folder, _ = download(SST2, None)
        self.ours = load_pretrained(folder, ModelOptions(str(folder), device="cpu"))
        self.masker = self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.network = AutoModelForSequenceClassification.from_pretrained(folder)
        self.embedding = self.network.requires_grad_(False).get_input_embeddings()

    def tokenize(self, texts):
        return self.tokenizer(texts, truncation=True)["input_ids"]

    def logits(self, rows):
        return self.network(**self.tokenizer.pad({"input_ids": rows}, return_tensors="pt")).logits

    def from_embeddings(self, embeddings):
        return log_odds(self.network(inputs_embeds=embeddings).logits)


class Lstm(Peer):
    batch = 128
    special = 0
    masker = r"\s+"

    def __init__(self):
        checkpoint = read_checkpoint(HERE.parent / "model" / "screening")
        self.ours = LSTMModel(replace(checkpoint, max_words=512))
        self.network, self.vocabulary = checkpoint.network, checkpoint.vocabulary
        self.embedding = self.network.embedding

    def tokenize(self, texts):
        words = ([text[start:end] for start, end in find_words(text)] for text in texts)
        return [[self.vocabulary.id_of(word) for word in row] for row in words]

    def logits(self, rows):
        return self.network(*pad(rows))

    def from_embeddings(self, embeddings):
        lengths = torch.full((len(embeddings),), embeddings.shape[1])
        return log_odds(self.network.from_embeddings(embeddings, lengths))


def log_odds(logits):
    return logits[:, 1] - logits[:, 0]


def run_ours(peer, instance, method, **keys):
    request = Request(METHODS[method], parse_record(METHODS[method].options, keys))
    return next(
        request.analysis.run(peer.ours, request, [Job(instance.window.passage, instance.target)])
    )


def task_of(peer, name, tokens):
    text = (HERE / "texts" / f"{name}.txt").read_text().replace("\n", " ")
    spans = [span for span in next(peer.ours.windows(Passage(text))).spans if span]
    passage = Passage(text[: spans[tokens - peer.special - 1][1]])
    return Instance(next(peer.ours.windows(passage)), "word", ClassTarget("", 1))


def timed(work, least=1.5):
    """The result and its CPU seconds. Quick work is repeated, and its best time counts."""
    times = []
    while sum(times) < least:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return result, min(times)
