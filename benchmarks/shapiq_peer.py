"""shapiq's estimators, for `samplers.py`. They need Python 3.12, so they run in their own process.

Each line in or out is JSON: an order, then subsets to score and their scores, then the result.
"""

import json
import sys
import time
import warnings

import numpy as np
from shapiq import approximator

OPTIONS = {
    "KernelSHAP": {"pairing_trick": True},
    "RegressionMSR": {"index": "SV"},
    "ProxySHAP": {"index": "SV", "max_order": 1},
}


def answer(name, count, budget, seed):
    waited = 0.0

    def game(keep):
        nonlocal waited
        started = time.process_time()
        send({"keep": np.packbits(np.atleast_2d(keep).astype(bool), axis=1).tolist()})
        scores = np.array(json.loads(sys.stdin.readline()))
        waited += time.process_time() - started
        return scores

    started = time.process_time()
    estimator = getattr(approximator, name)(n=count, random_state=seed, **OPTIONS.get(name, {}))
    found = estimator.approximate(budget, game)
    seconds = time.process_time() - started - waited
    send({"weights": [float(found[(unit,)]) for unit in range(count)], "seconds": seconds})


def send(message):
    print(json.dumps(message), file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.stdout = sys.stderr
    while order := sys.stdin.readline():
        answer(*json.loads(order))
