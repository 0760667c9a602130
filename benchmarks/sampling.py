"""Time to r = 0.97 for LIME and SHAP, beside lime, shap and shapiq: CPU seconds on one thread.

    python -m benchmarks.sampling --shapiq PYTHON
    python -m benchmarks.sampling --model lstm --tokens 150

PYTHON is an interpreter of 3.12 or later that has shapiq, xgboost and lightgbm.

r is the correlation with a long run of plain weighted least squares, less that run's own noise,
which its two halves show. A peer is given the very budget at which it reaches r = 0.97, on
average over the seeds. Ours is timed to that point too, and to where `samples: auto` stops, which
is later: it cannot know r, and leaves a margin. All run in float32, the peers' model on token ids
in batches sorted by length.

A time with * is extrapolated: a budget past --most-tokens from the fall of error with samples, and
passes past --timed-tokens from some stretches of them. The first run takes about two hours, nearly
all for DistilBERT. Its scores are kept in .cache/, so a later run takes about ten minutes.
"""

import argparse
import os
from functools import partial
from itertools import islice
from statistics import geometric_mean
from time import process_time
from typing import NamedTuple

os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import numpy as np

from benchmarks import samplers
from benchmarks.games import Game
from benchmarks.measure import print_row
from benchmarks.methods import tasks
from benchmarks.peers import DistilBert, Lstm, run_ours, timed
from mkdocs_attention.analyses.evaluator import scores_keeping
from mkdocs_attention.analyses.methods.lime import LIME
from mkdocs_attention.analyses.methods.shap import SHAPLEY
from mkdocs_attention.analyses.registry import MOST_AUTO_SAMPLES
from mkdocs_attention.analyses.sampling.noise import SETTLED
from mkdocs_attention.analyses.sampling.settling import Sampler, noise_of

ALLOWED = SETTLED**-2 - 1
BLOCK = 2000
BLOCKS = {"lstm": {20: 10, 150: 20, 512: 30}, "distilbert": {20: 8, 150: 12, 512: 10}}
SEEDS = {"lstm": {20: 5, 150: 2, 512: 1}, "distilbert": {20: 3, 150: 1, 512: 1}}
TEXTS = {"lstm": {20: 7, 150: 5, 512: 3}, "distilbert": {20: 3, 150: 1, 512: 1}}
COLUMNS = ("Model", "Tokens", "Texts", "Method", "Estimator", "Samples", "r", "Seconds", "Leads")
SHAPIQ = ["RegressionMSR", "ProxySHAP", "OddSHAP", "LeverageSHAP", "KernelSHAP", "SVARM"]


class Reference:
    """Two independent halves, with no shrinkage, whose sizes suit both methods."""

    def __init__(self, game, blocks):
        self.kept = np.arange(1, game.count) / game.count
        self.density = (self.kept + 0.03) ** -0.9 / ((self.kept + 0.03) ** -0.9).sum()
        drawn = [self._block(game, seed) for seed in range(blocks)]
        parts = (zip(*drawn[start::2], strict=True) for start in (0, 1))
        self.halves = [(np.vstack(keep), np.concatenate(scores)) for keep, scores in parts]

    def _block(self, game, seed):
        random = np.random.default_rng([seed, 1])
        sizes = 1 + random.choice(game.count - 1, BLOCK, p=self.density)
        keep = random.permuted(np.arange(game.count) < sizes[:, None], axis=1)
        return keep, game(keep)

    def judge(self, method):
        """A function from weights to their squared error, as a share of the truth's variance."""
        first, second = (self._slopes(method, *half) for half in self.halves)
        agreement = np.corrcoef(first, second)[0, 1]
        reliability = 2 * agreement / (1 + agreement)
        return lambda weights: reliability / np.corrcoef(weights, first + second)[0, 1] ** 2 - 1

    def _slopes(self, method, keep, scores):
        """Slopes that fall with the size, so each row's weight makes up for that."""
        sizes, kept = keep.sum(axis=1) - 1, self.kept
        nearness = np.exp(-((1 - np.sqrt(kept)) ** 2) / 0.125)
        kernel = nearness if method == "lime" else 1 / (kept * (1 - kept))
        gain = (kept + 0.05) ** -0.7
        weights = (kernel / self.density / gain)[sizes]
        trend = np.vander(np.sqrt(kept), 5)[sizes]
        inputs = np.hstack([(keep - kept[sizes, None]) * gain[sizes, None], trend])
        weighted = inputs.T * weights
        return np.linalg.lstsq(weighted @ inputs, weighted @ scores, rcond=1e-12)[0][:-5]


class Result(NamedTuple):
    samples: int
    error: float
    seconds: float
    is_extrapolated: bool


def passes(game, score, arguments):
    """The time of those that the game was last asked for, and whether it is extrapolated."""
    keep = np.vstack(game.asked)
    most = arguments.timed_tokens if isinstance(game.peer, DistilBert) else 10**9
    return best(lambda: game.seconds(score, keep, most)), keep.sum() > most


def best(measure):
    """Quick work is done three times, so that neither side pays for kernels that compile once."""
    started, times = process_time(), [measure()]
    if process_time() - started < 2:
        times += [measure(), measure()]
    return min(times)


def ours(game, method, judge, seeds, arguments):
    """`samples: auto`; and the point in those runs at which r passed 0.97."""
    runs = [our_run(game, method, judge, seed, arguments) for seed in seeds]
    return [Result(*np.mean(column, axis=0)) for column in zip(*runs, strict=True)]


def our_run(game, method, judge, seed, arguments):
    rounds = []

    @samplers.own_time
    def settle(score, count, budget, seed):
        def noise():
            tokens = sum(keep.sum() + 4 * len(keep) for keep in game.asked)
            rounds.append((judge(sampler.estimates[0].weights), sampler.samples, tokens))
            return noise_of(sampler.estimates)

        surrogate = LIME if method == "lime" else SHAPLEY
        sampler = Sampler(lambda keep: score(keep)[:, None], [count], surrogate, seed)
        sampler.settle(budget, noise)
        noise()

    game.asked.clear()
    _, own = settle(game, game.count, MOST_AUTO_SAMPLES, seed)
    if isinstance(game.peer, Lstm):
        run = partial(run_ours, game.peer, game.instance, method, seed=seed)
        seconds, is_cut = best(lambda: timed(run, 1e-9)[1]), False
    else:
        score = partial(scores_keeping, game.peer.ours, game.instance)
        seconds, is_cut = passes(game, score, arguments)
        seconds += own
    error, samples, tokens = rounds[-1]
    # From the last round that fell short. If none did, the first round counts whole.
    short = max((at for at, found in enumerate(rounds) if found[0] > ALLOWED), default=-1)
    if short == len(rounds) - 1:
        enough = np.array([samples, tokens]) * error / ALLOWED
    else:
        errors, *costs = np.log([rounds[short + 1], rounds[max(short, 0)]]).T
        enough = np.exp([np.interp(np.log(ALLOWED), errors, cost) for cost in costs])
    reached = Result(enough[0], ALLOWED, seconds * enough[1] / tokens, is_cut)
    return Result(samples, error, seconds, is_cut), reached


def theirs(game, name, sampler, judge, seeds, arguments):
    count = game.count
    most = (
        2 * arguments.most_tokens // len(game.ids) if isinstance(game.peer, DistilBert) else 10**5
    )
    budget = 6 * count + 50 if 24 * count < most else most
    # Least squares needs so many rows before error falls as 1/rows. That flatters the others.
    spent = {"lime": count, "permutation": 0}.get(name, 2 * count)
    for _ in range(5):
        runs = []
        for seed in seeds:
            game.asked.clear()
            runs.append(sampler(game, count, budget, seed))
        error = np.mean([judge(weights) for weights, _ in runs])
        used = sum(map(len, game.asked))
        needed = max(spent + (used - spent) * error / ALLOWED, 2 * count + 2)
        if 0.75 < needed / used < 1.33 or (needed > used and budget == most):
            break
        # On a coarse scale, so that a later run finds the same scores in the cache.
        budget = min(int(1.25 ** round(np.log(needed) / np.log(1.25))), most)
    seconds, is_cut = passes(game, lambda keep: game.peer.score(game.rows(keep), True), arguments)
    own = min(own for _, own in runs)
    return Result(needed, ALLOWED, (own + seconds) * needed / used, is_cut or needed > 1.33 * used)


def race(game, model, tokens, arguments):
    """Results, by method and estimator."""
    seeds, reference = range(SEEDS[model][tokens]), Reference(game, BLOCKS[model][tokens])
    rivals = {"kernel": samplers.kernel, "permutation": samplers.permutation}
    for name in arguments.estimators if arguments.shapiq else []:
        rivals[name] = partial(samplers.shapiq, arguments.shapiq, name)
    for method, others in {"shap": rivals, "lime": {"lime": samplers.lime}}.items():
        judge = reference.judge(method)
        auto, reached = ours(game, method, judge, seeds, arguments)
        yield from {(method, "auto"): auto, (method, "ours"): reached}.items()
        for name, sampler in others.items():
            # Imports and compiling are not what is measured.
            sampler(lambda keep: keep @ np.arange(12.0), 12, 100, 0)
            yield (method, name), theirs(game, name, sampler, judge, seeds, arguments)


def report(model, tokens, races):
    """Over several texts: geometric means, and the lowest r."""
    seconds = {}
    for method, name in races[0]:
        samples, errors, times, cuts = np.transpose([own[method, name] for own in races])
        seconds[name] = geometric_mean(times)
        counted, r = f"{geometric_mean(samples):,.0f}", f"{(1 + max(errors)) ** -0.5:.3f}"
        time = f"{seconds[name]:.3g}{'*' if any(cuts) else ''}"
        own = [] if name in ("auto", "ours") else ["ours", "auto"]
        leads = ", ".join(f"{seconds[name] / seconds[each]:.1f}×" for each in own)
        print_row(model, tokens, len(races), method, name, counted, r, time, leads)


def main():
    models = {"lstm": Lstm, "distilbert": DistilBert}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    lengths = [20, 150, 512]
    parser.add_argument("--model", nargs="+", choices=models, default=models)
    parser.add_argument("--tokens", nargs="+", type=int, choices=lengths, default=lengths)
    parser.add_argument("--texts", type=int, help="how many; all but one need ATTENTION_DATA")
    parser.add_argument("--shapiq", metavar="PYTHON")
    parser.add_argument("--estimators", nargs="+", choices=SHAPIQ, default=SHAPIQ[:2])
    parser.add_argument("--most-tokens", type=int, default=1_000_000)
    parser.add_argument("--timed-tokens", type=int, default=6_000)
    arguments = parser.parse_args()
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    for model in arguments.model:
        peer = models[model]()
        for tokens in arguments.tokens:
            chosen = islice(tasks(peer, model, tokens), arguments.texts or TEXTS[model][tokens])
            games = (Game(peer, instance) for _, instance in chosen)
            report(model, tokens, [dict(race(game, model, tokens, arguments)) for game in games])


if __name__ == "__main__":
    main()
