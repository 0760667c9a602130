"""A language model's next token after each layer."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch

from mkdocs_attention.models.base import Floats, Integers, Window
from mkdocs_attention.models.language.logits import logits_at
from mkdocs_attention.models.language.model import LanguageModel
from mkdocs_attention.models.language.rows import token_log_probabilities
from mkdocs_attention.models.transformer.lens import through_layers


class Guesses(NamedTuple):
    """Each is [layer, place, token]. The last token is the likeliest, after those watched."""

    ids: Integers
    ranks: Integers
    log_probabilities: Floats


def lead(model: LanguageModel, context: Window) -> Sequence[int]:
    """What the layers read before an output: the context, or a decoder's opening tokens."""
    return model.opening_of(context) if model.has_decoder else context.ids


def guesses(
    model: LanguageModel,
    context: Window,
    output: Sequence[int],
    places: Sequence[int],
    watched: Sequence[Sequence[int]],
) -> Guesses:
    """`places` count along the lead and then the output. Each has some tokens to watch."""
    tensor = partial(torch.tensor, device=model.device)
    read = [*lead(model, context), *output]
    inputs: dict[str, Any] = {"use_cache": False}
    if model.has_decoder:
        inputs["decoder_input_ids"] = tensor([read])
    run = partial(model._forward.over, context.ids if model.has_decoder else read, **inputs)

    def guess() -> list[np.ndarray]:
        with model._arithmetic.of("float32"):
            logits = logits_at(model.network, run, 0, tensor(places)).float()
        ids = torch.cat([tensor(watched), logits.argmax(dim=-1, keepdim=True)], dim=1)
        ranks = [(logits > own[:, None]).sum(dim=-1) + 1 for own in logits.gather(1, ids).T]
        logs = token_log_probabilities(logits, tensor(range(len(places)))[:, None], ids)
        return [own.cpu().numpy() for own in (ids, torch.stack(ranks, dim=1), logs.double())]

    return Guesses(*map(np.stack, zip(*through_layers(model.network, guess), strict=True)))


def log_probabilities(
    model: LanguageModel, context: Window, outputs: Sequence[Sequence[int]]
) -> Floats:
    """[layer, output], each scored whole. Those that differ only in the last token share a pass."""
    found: dict[int, Floats] = {}
    first = len(lead(model, context)) - 1
    for start in {tuple(own[:-1]) for own in outputs}:
        alike = {at: own for at, own in enumerate(outputs) if tuple(own[:-1]) == start}
        places, watched = range(first, first + len(start) + 1), zip(*alike.values(), strict=True)
        logs = guesses(model, context, start, places, list(watched)).log_probabilities
        found.update(zip(alike, logs.sum(axis=1).T, strict=False))
    return np.column_stack([found[at] for at in range(len(outputs))])
