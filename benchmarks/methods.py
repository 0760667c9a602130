"""Our attribution methods beside Captum, lime and shap, in CPU seconds on one thread.

    python benchmarks/methods.py
    python benchmarks/methods.py --model lstm --method lime --tokens 150
    python benchmarks/methods.py --memory

The peers run in float32, without parameter gradients, in batches of 16 (DistilBERT) or 128 (the
LSTM) that are padded to their longest text. They explain the same log-odds as we do. `--sorted`
also sorts their texts by length, which neither library does by itself.

The column r compares our weights with a reference that uses neither our forward pass nor our
batching: a converged run of Captum for integrated gradients, and for the others our regression
over the same samples, scored by the peers' function. `--no-accuracy` skips that work.
Captum may not converge on the LSTM's long texts, so its own residual stands beside r.
"""

import argparse
import os
import resource
from functools import partial

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np
import shap
import torch
from captum.attr import IntegratedGradients
from lime.lime_text import LimeTextExplainer

from benchmarks.peers import DistilBert, Lstm, run_ours, task_of, timed
from mkdocs_attention.analyses.methods import lime as our_lime
from mkdocs_attention.analyses.methods import shap as our_shap

CAPTUM_STEPS = 50
CONVERGED_STEPS = {"distilbert": 96, "lstm": 1000}
SAMPLES = {"lime": 300, "shap": 500}


def run_captum(peer, instance, steps=CAPTUM_STEPS):
    ids = torch.tensor(peer.tokenize([instance.window.passage.text]))
    blank = ids * torch.tensor([span is None for span in instance.window.spans])
    weights = IntegratedGradients(peer.from_embeddings).attribute(
        peer.embedding(ids), peer.embedding(blank), n_steps=steps, internal_batch_size=peer.batch
    )
    return instance.from_tokens(weights.sum(dim=-1)[0].detach().numpy()).weights


def run_lime(peer, instance, samples):
    LimeTextExplainer(random_state=0).explain_instance(
        instance.window.passage.text,
        lambda texts: peer.score_texts(texts)[:, None],
        labels=[0],
        num_features=len(instance.units),
        num_samples=samples,
    )


def run_shap(peer, instance, samples):
    """Returns how many texts it evaluated: on a short text it stops before its budget."""
    counts = []

    def score(texts):
        counts.append(len(texts))
        return peer.score_texts(texts)

    explainer = shap.Explainer(score, shap.maskers.Text(peer.masker))
    explainer([instance.window.passage.text], max_evals=samples, batch_size=peer.batch, silent=True)
    return sum(counts)


PEERS = {"integrated-gradients": run_captum, "lime": run_lime, "shap": run_shap}


def reference(peer, instance, method, samples, steps):
    if method == "integrated-gradients":
        return run_captum(peer, instance, steps)
    count, ids = len(instance.units), np.array(instance.window.ids)
    owners = instance.window.owners(instance.units)

    def score(keep):
        return peer.score([ids[np.append(row, True)[owners]].tolist() for row in keep], sort=True)

    if method == "lime":
        keep = our_lime.draw(count, samples, 0)
        return our_lime.explain(keep, score(keep))[0]
    keep, importance = our_shap.draw(count, samples // 2 - 1, 0)
    rows = np.vstack([np.ones(count, bool), np.zeros(count, bool), keep, ~keep])
    return our_shap.explain(keep, importance, score(rows))[0]


def warm_up(peer, name, method):
    """Imports, and shap's compilation, are not what is measured."""
    instance = task_of(peer, name, 6)
    PEERS[method](peer, instance, 10)
    run_ours(peer, instance, method)


def compare(peer, name, method, tokens, arguments):
    instance, keys = task_of(peer, name, tokens), {"precision": arguments.precision}
    if method == "integrated-gradients":
        effort = CAPTUM_STEPS
        _, theirs = timed(partial(run_captum, peer, instance))
    else:
        effort = arguments.samples or SAMPLES[method]
        used, theirs = timed(partial(PEERS[method], peer, instance, effort))
        keys["samples"] = effort = used or effort
    found, ours = timed(partial(run_ours, peer, instance, method, **keys))
    accuracy = "-"
    if arguments.accuracy:
        expected = reference(peer, instance, method, effort, CONVERGED_STEPS[name])
        accuracy = f"{np.corrcoef(found.weights, expected)[0, 1]:.4f}"
        if method == "integrated-gradients":
            change = found.evidence["log_odds"] - found.evidence["baseline_log_odds"]
            accuracy += f" ({abs(expected.sum() / change - 1):.1%})"
    evidence = found.evidence
    cells = [name, method, tokens, f"{evidence['log_odds']:.1f}", effort, f"{theirs:.3g}"]
    cells += [evidence.get("steps") or evidence["samples"], f"{ours:.3g}", evidence["precision"]]
    print("|", " | ".join(map(str, [*cells, f"{theirs / ours:.1f}×", accuracy])), "|", flush=True)


def memory(peer, name, samples):
    run_ours(peer, task_of(peer, name, 512), "lime", samples=samples)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"LIME on {name}, {samples} samples, 512 tokens: the process peaked at {peak:.2f} GiB")


def main():
    models, methods = {"lstm": Lstm, "distilbert": DistilBert}, list(PEERS)
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--model", nargs="+", choices=models, default=models)
    parser.add_argument("--method", nargs="+", choices=methods, default=methods)
    parser.add_argument("--tokens", nargs="+", type=int, default=[20, 150, 512])
    parser.add_argument("--samples", type=int, help="for both sides; by default 300 and 500")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--sorted", action="store_true")
    parser.add_argument("--accuracy", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--memory", action="store_true", help="LIME's peak, with 5,000 samples")
    arguments = parser.parse_args()
    if arguments.memory:
        for name in arguments.model:
            memory(models[name](), name, arguments.samples or 5000)
        return
    print("| Model | Method | Tokens | Log-odds | Peer's evaluations | Peer, s ", end="")
    print("| Our evaluations | Ours, s | Precision | Speed-up | r |\n" + "|---" * 11 + "|")
    for name in arguments.model:
        peer = models[name]()
        peer.sort = arguments.sorted
        for method in arguments.method:
            warm_up(peer, name, method)
            for tokens in arguments.tokens:
                compare(peer, name, method, tokens, arguments)


if __name__ == "__main__":
    main()
