"""Class probabilities, always from single precision or better."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import fmean

import numpy as np

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.predictions.continuations import likeliest_names
from mkdocs_attention.analyses.progress import progress
from mkdocs_attention.analyses.reading import PASSAGES_AT_ONCE, Reading, read_all
from mkdocs_attention.analyses.scores import finite
from mkdocs_attention.core.heads import head_of
from mkdocs_attention.core.iterators import batched
from mkdocs_attention.core.results.outcomes import (
    MOSTLY_UNANSWERED,
    Chunk,
    Prediction,
    PromptedPrediction,
)
from mkdocs_attention.models.base import Floats, Model
from mkdocs_attention.models.capabilities import Predicts, Prompted, can, require


def run(model: Model, request: Request, jobs: Sequence[Job]) -> Iterator[Prediction]:
    head = head_of(model.info)
    prompted = require(model, Prompted) if can(model, Prompted) else None
    for reading, logits in outputs(model, request, jobs):
        rows = map(tuple, head.probabilities(logits, np).tolist())
        chunks = tuple(map(Chunk, reading.spans, rows, reading.words))
        if prompted is None:
            yield Prediction(chunks, reading.cut_short)
        else:
            share = fmean(map(prompted.unanswered, reading.windows, logits), reading.words)
            is_lost = share > MOSTLY_UNANSWERED
            instead = likeliest_names(model, reading.windows[0], 5) if is_lost else ()
            yield PromptedPrediction(chunks, reading.cut_short, share, instead)


def outputs(
    model: Model, request: Request, jobs: Sequence[Job]
) -> Iterator[tuple[Reading, Floats]]:
    """For each text, its windows and their logits [window, output]."""
    predictor = require(model, Predicts)
    with progress("Predicting", len(jobs), "text") as bar:
        for group in batched(jobs, PASSAGES_AT_ONCE):
            readings = read_all(model, request, group)
            windows = [part for reading in readings for part in reading.windows]
            logits = finite(predictor.logits(windows)).astype(float)
            ends = list(accumulate(len(reading.windows) for reading in readings))
            yield from zip(readings, np.split(logits, ends[:-1]), strict=True)
            bar.update(len(readings))
