"""The peers of `sampling.py`. Each is given a game, which scores subsets of a text's words.

A sampler returns the weights, and the CPU seconds that it spent outside the game.
"""

import json
import subprocess
import time
from functools import cache
from pathlib import Path

import numpy as np
import shap
from lime.lime_text import LimeTextExplainer


def own_time(sampler):
    def run(game, count, budget, seed):
        waited = 0.0

        def watched(keep, read=np.asarray):
            nonlocal waited
            started = time.process_time()
            scores = game(read(keep) > 0)
            waited += time.process_time() - started
            return scores

        started = time.process_time()
        weights = sampler(watched, count, budget, seed)
        return weights, time.process_time() - started - waited

    return run


@own_time
def kernel(game, count, budget, seed):
    np.random.seed(seed)
    explainer = shap.KernelExplainer(game, np.zeros((1, count)))
    return explainer.shap_values(np.ones(count), nsamples=budget, l1_reg=False, silent=True)


@own_time
def permutation(game, count, budget, seed):
    explainer = shap.PermutationExplainer(game, np.zeros((1, count)), seed=seed)
    return explainer(np.ones((1, count)), max_evals=budget, silent=True).values[0]


@own_time
def lime(game, count, budget, seed):
    """Each word is spelt as its place, so that a repeated word counts each time, as ours does."""

    def read(texts):
        keep = np.zeros((len(texts), count), dtype=bool)
        for row, text in zip(keep, texts, strict=True):
            row[list(map(int, text.split()))] = True
        return keep

    found = LimeTextExplainer(feature_selection="none", random_state=seed).explain_instance(
        " ".join(map(str, range(count))),
        lambda texts: game(texts, read)[:, None],
        labels=[0],
        num_samples=budget,
    )
    return np.array([weight for _, weight in sorted(found.as_map()[0])])


@cache
def _process(python):
    script = Path(__file__).with_name("shapiq_peer.py")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    return subprocess.Popen([python, "-P", script], text=True, bufsize=1, **pipes)


def shapiq(python, name, game, count, budget, seed):
    process = _process(python)
    print(json.dumps([name, count, budget, seed]), file=process.stdin)
    while "keep" in (message := json.loads(process.stdout.readline())):
        keep = np.unpackbits(np.array(message["keep"], np.uint8), axis=1, count=count)
        print(json.dumps(game(keep > 0).tolist()), file=process.stdin)
    return np.array(message["weights"]), message["seconds"]
