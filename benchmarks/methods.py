"""Integrated gradients beside Captum at equal error, in float32, in CPU seconds on one thread.

    python -m benchmarks.methods
    python -m benchmarks.methods --model lstm --tokens 512 --texts 3

An error is the distance of the words' weights from a converged integral, over that integral's
length. The integral uses the peers' network, in float64 for the LSTM. Its residual, and its change
on doubling its points, stand beside it.

Captum gets the fewest steps at which any of its rules is as close as our default, even by luck,
and its quickest batch size. The integral's interpolant finds those steps, and the error at Captum's
default of 50; the error shown beside its time is that of the timed run. With '>', no rule was as
close within 2,000 steps.

The real texts are read from the folder that ATTENTION_DATA names. A run takes about three minutes.
The first takes ten more, for the integrals, which are kept in the temporary folder.
"""

import argparse
import csv
import hashlib
import os
import tempfile
from contextlib import nullcontext
from copy import copy, deepcopy
from functools import cache, partial
from itertools import islice
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np
import torch
from captum.attr import IntegratedGradients
from captum.attr._utils.approximation_methods import SUPPORTED_METHODS, approximation_parameters
from scipy.special import roots_legendre

from benchmarks.integral import Integral, error, integrate
from benchmarks.peers import HERE, DistilBert, Lstm, run_ours, task_of, timed
from mkdocs_attention.analyses.instance import Instance
from mkdocs_attention.core.targets import ClassTarget
from mkdocs_attention.core.text.passage import Passage
from mkdocs_attention.models.transformer.arithmetic import Arithmetic

DATA = Path(os.environ.get("ATTENTION_DATA", HERE.parent.parent / "shared" / "data"))
KEPT = Path(tempfile.gettempdir(), "mkdocs-attention-integrals")
CORPORA = {
    "abstract": ("studytypeteller/test.csv", "abstract"),
    "book": ("ecco/genres.csv", "text"),
    "screened": ("bannach-brown/Bannach-Brown_2019.csv", "abstract"),
}
STEPS = np.unique([*range(2, 100), *np.geomspace(100, 2000, 100).round().astype(int)]).tolist()
MODELS = {"lstm": Lstm, "distilbert": DistilBert}
TOLERANCE = {"lstm": 1e-4, "distilbert": 3e-3}
"""Of one panel of the integral, in log-odds."""
BATCH_TOKENS = {"lstm": (1024, 2048, 4096, 8192, 16384), "distilbert": (512, 1024, 2048)}
"""Captum's choice."""
COLUMNS = (
    *("Model", "Tokens", "Text", "Integral's residual", "Its doubling"),
    *("Our error", "Steps", "Time, s", "Captum's error", "Steps", "Rule", "Batch", "Time, s"),
    *("Lead", "Captum's error at 50"),
)


def tasks(peer, name, tokens):
    """Our invented text; then from each corpus in turn, the next text that is long enough."""
    yield "invented", task_of(peer, name, tokens)
    csv.field_size_limit(2**30)
    present = {kind: own for kind, own in CORPORA.items() if (DATA / own[0]).exists()}
    corpora = [(kind, cut(peer, tokens, *own)) for kind, own in present.items()]
    while found := [(kind, own) for kind, each in corpora for own in islice(each, 1)]:
        yield from found


def cut(peer, tokens, file, column):
    with (DATA / file).open(encoding="utf-8") as lines:
        texts = [row[column][: 12 * tokens] for row in csv.DictReader(lines)]
    for text in filter(lambda text: len(text) > 3 * tokens, texts):
        spans = [span for span in next(peer.ours.windows(Passage(text))).spans if span]
        if len(spans) >= tokens - peer.special:
            passage = Passage(text[: spans[tokens - peer.special - 1][1]])
            yield Instance(next(peer.ours.windows(passage)), "word", ClassTarget("", 1))


def ends_of(peer, instance):
    """The embeddings of the text, and of the baseline."""
    ids = torch.tensor(peer.tokenize([instance.window.passage.text]))
    blank = ids * torch.tensor([span is None for span in instance.window.spans])
    return peer.embedding(ids), peer.embedding(blank)


def run_captum(peer, instance, steps, rule, batch):
    weights = IntegratedGradients(peer.from_embeddings).attribute(
        *ends_of(peer, instance), n_steps=steps, method=rule, internal_batch_size=batch
    )
    return instance.from_tokens(weights.sum(dim=-1)[0].detach().numpy()).weights


def reference(peer, name, instance):
    end, start = ends_of(peer, instance)
    digest = hashlib.sha256(f"{TOLERANCE[name]} {instance.window.passage.text}".encode())
    for weight in peer.network.parameters():
        digest.update(weight.detach().numpy())
    if (file := KEPT / f"{digest.hexdigest()}.npz").exists():
        return Integral(**np.load(file))
    quickly = partial(Arithmetic(peer.network, end.device).of, "float32")
    if name == "lstm":
        quickly = nullcontext
        peer, end, start = copy(peer), end.double(), start.double()
        peer.network = deepcopy(peer.network).double()

    def rows(points):
        inputs = (start + points[:, None, None] * (end - start)).requires_grad_()
        with quickly():
            scores = peer.from_embeddings(inputs)
        slopes = (torch.autograd.grad(scores.sum(), inputs)[0] * (end - start)).sum(dim=-1)
        return np.column_stack([scores.detach(), instance.from_tokens(slopes.numpy()).weights])

    batch = max(BATCH_TOKENS[name]) // end.shape[1]
    found = integrate(
        lambda points: np.vstack([*map(rows, end.new_tensor(points).split(batch))]), TOLERANCE[name]
    )
    KEPT.mkdir(exist_ok=True)
    np.savez(file, panels=found.panels, scores=found.scores, slopes=found.slopes)
    return found


@cache
def nodes_of(rule, steps):
    """Points and widths. Captum takes seconds to find thousands of Gauss's."""
    if rule == "gausslegendre":
        points, widths = roots_legendre(steps)
        return (points + 1) / 2, widths / 2
    widths, points = approximation_parameters(rule)
    return np.array(points(steps)), np.array(widths(steps))


def error_of(integral, rule, steps):
    return error(integral.by_rule(*nodes_of(rule, steps)), integral.weights)


def fewest_steps(integral, most_error):
    """The steps and the rule, and whether they are close enough."""
    for steps in STEPS:
        least, rule = min((error_of(integral, rule, steps), rule) for rule in SUPPORTED_METHODS)
        if least <= most_error:
            break
    return steps, rule, least <= most_error


def quickest_batch(peer, name, instance):
    sizes = [max(1, size // len(instance.window.ids)) for size in BATCH_TOKENS[name]]
    run = partial(run_captum, peer, instance, max(2, *sizes), "riemann_middle")
    return min(sizes, key=lambda size: timed(partial(run, size), 0.3)[1])


def race(peer, name, instance, batch):
    integral = reference(peer, name, instance)
    method = "integrated-gradients"
    found, ours = timed(partial(run_ours, peer, instance, method, precision="float32"))
    our_error = error(np.array(found.weights), integral.weights)
    steps, rule, suffices = fewest_steps(integral, our_error)
    weights, theirs = timed(partial(run_captum, peer, instance, steps, rule, batch))
    more = "" if suffices else ">"
    return (
        *(f"{integral.residual:.3%}", f"{integral.doubling:.3%}"),
        *(f"{our_error:.2%}", found.evidence["steps"], f"{ours:.3g}"),
        *(f"{error(weights, integral.weights):.2%}", f"{more}{steps}", rule, batch),
        *(f"{theirs:.3g}", f"{more}{theirs / ours:.1f}×"),
        f"{error_of(integral, 'gausslegendre', 50):.2%}",
    )


def show(cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--model", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--tokens", nargs="+", type=int, default=[20, 150, 512])
    parser.add_argument("--texts", type=int, help="of each length; by default 2 to 5")
    arguments = parser.parse_args()
    show(COLUMNS)
    show(["---"] * len(COLUMNS))
    for name in arguments.model:
        peer = MODELS[name]()
        # Imports are not what is measured.
        run_ours(peer, task_of(peer, name, 6), "integrated-gradients")
        run_captum(peer, task_of(peer, name, 6), 2, "gausslegendre", None)
        for tokens in arguments.tokens:
            count = arguments.texts or (5 if name == "lstm" else np.clip(500 // tokens, 2, 5))
            batch = quickest_batch(peer, name, task_of(peer, name, tokens))
            for kind, instance in islice(tasks(peer, name, tokens), count):
                show([name, tokens, kind, *race(peer, name, instance, batch)])


if __name__ == "__main__":
    main()
