"""Runs a method over each window of each text."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import chain, islice

from mkdocs_attention.analyses.base import Job, Request
from mkdocs_attention.analyses.chunks import join, traced
from mkdocs_attention.analyses.kinds import Method
from mkdocs_attention.analyses.progress import progress
from mkdocs_attention.analyses.reading import PASSAGES_AT_ONCE, instances_of
from mkdocs_attention.analyses.registry import nominal_samples
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.iterators import batched
from mkdocs_attention.core.results.outcomes import Attribution
from mkdocs_attention.models.base import Model, Window

MOST_SAMPLES_OF_TEXT = 2_000_000
MOST_TRACED = 1_000_000


def run(model: Model, request: Request, jobs: Sequence[Job]) -> Iterator[Attribution]:
    name, options = request.analysis.name, request.options
    weigh = import_module(f"{__package__}.methods.{name.replace('-', '_')}").weigh
    is_signed = isinstance(request.analysis, Method) and request.analysis.signed
    with progress(name, len(jobs), "text") as bar:
        for group in batched(jobs, PASSAGES_AT_ONCE):
            texts = [instances_of(model, request, job) for job in group]
            _check_samples(max(map(len, texts)), nominal_samples(options))
            for instances in texts:
                _check_output(instances[0].window)
            found = weigh(model, list(chain(*texts)), options)
            for instances in texts:
                results = list(islice(found, len(instances)))
                if instances[0].parts:
                    yield traced(instances[0], results[0], averaged=not is_signed)
                else:
                    yield join(instances, results)
                bar.update()


def _check_output(window: Window) -> None:
    if window.written * len(window.ids) > MOST_TRACED:
        raise SafeError(
            f"An output of {window.written:,} tokens is too long to trace to {len(window.ids):,}: "
            f"the product may be {MOST_TRACED:,}. Shorten the output or the text."
        )


def _check_samples(chunks: int, samples: int) -> None:
    if samples * chunks > MOST_SAMPLES_OF_TEXT:
        raise SafeError(
            f"{samples:,} samples of each of {chunks:,} chunks are too many: the product may be "
            f"{MOST_SAMPLES_OF_TEXT:,}.",
            key="samples",
        )
