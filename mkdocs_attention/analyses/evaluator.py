"""Runs a model on many shortened copies of one window. Every removal method goes through here."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mkdocs_attention.analyses.instance import Instance
from mkdocs_attention.analyses.progress import progress
from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.models.base import Flags, Floats, Model
from mkdocs_attention.models.capabilities import Predicts, require

# Bounds the memory held at once, and the time between steps of the progress bar.
TOKENS_AT_ONCE = 32_768
MOST_CELLS = 60_000_000


def players(instance: Instance) -> range:
    """For each part, how many units come before it. Its score depends on no others."""
    count = len(instance.units)
    return range(count - len(instance.parts), count) if instance.parts else range(count, count + 1)


def as_weights(instance: Instance, rows: Sequence[Floats]) -> Floats:
    """From each part's weights for its own players. Later units get exactly 0."""
    table = np.stack([np.pad(row, (0, len(instance.units) - len(row))) for row in rows])
    return table if instance.parts else table[0]


def check_size(instance: Instance, samples: int) -> None:
    """Only a model that states no limit of its own reads enough at once to be refused."""
    if samples * len(instance.units) > MOST_CELLS:
        raise SafeError(
            f"{samples:,} copies of {len(instance.units):,} units are too much to hold: "
            f"the product may be {MOST_CELLS:,}. Use 'unit: sentence', or give the model "
            "'max_words'."
        )


def row_names(keep: Flags) -> NDArray[np.void]:
    """Each row as one value, which sorts and hashes."""
    packed = np.ascontiguousarray(np.packbits(keep, axis=1))
    return packed.view(f"V{packed.shape[1]}").ravel()


def scores_keeping(
    model: Model, instance: Instance, keep: Flags, precision: str = "float32"
) -> Floats:
    """The target's score for each row of `keep` [sample, unit]. Equal rows run once.

    Any units past the last column stay.
    """
    classifier = require(model, Predicts)
    keep = np.pad(keep, [(0, 0), (0, len(instance.units) - keep.shape[1])], constant_values=True)
    _, distinct, copies = np.unique(row_names(keep), return_index=True, return_inverse=True)
    # Similar lengths go together, so that models which pad waste little.
    order = np.argsort(keep[distinct].sum(axis=1), kind="stable")
    scores = np.empty((len(distinct), len(instance.parts)) if instance.parts else len(distinct))
    # A prompt's tokens are not counted: they are the same in every row.
    size = max(1, TOKENS_AT_ONCE // sum(len(unit.tokens) for unit in instance.units))
    with progress("Removing words", len(distinct), "text") as bar:
        for start in range(0, len(order), size):
            part = order[start : start + size]
            logits = classifier.logits_keeping(
                instance.window, instance.units, keep[distinct[part]], precision
            )
            scores[part] = instance.score(logits)
            bar.update(len(part))
    return scores[copies]
