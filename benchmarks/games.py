"""A text as a game: the score of any subset of its words, kept on disk since it is costly."""

import sqlite3
import time
from hashlib import sha256

import numpy as np

from benchmarks.peers import HERE
from mkdocs_attention.analyses.evaluator import scores_keeping

FOLDER = HERE.parent / ".cache" / "benchmarks"
STRETCHES = 4


class Game:
    """For measuring error alone, so it takes the quickest way to a score. Nothing here is timed."""

    def __init__(self, peer, instance):
        self.peer, self.instance, self.count = peer, instance, len(instance.units)
        self.ids = np.array(instance.window.ids)
        self.owners = instance.window.owners(instance.units)
        self.asked = []
        FOLDER.mkdir(parents=True, exist_ok=True)
        name = sha256(f"{type(peer).__name__} {self.ids.tolist()}".encode()).hexdigest()[:16]
        self._known = sqlite3.connect(FOLDER / f"{name}.db", timeout=60)
        self._known.execute("CREATE TABLE IF NOT EXISTS scores (keep PRIMARY KEY, score)")

    def __call__(self, keep):
        self.asked.append(keep)
        names = [row.tobytes() for row in np.packbits(keep, axis=1)]
        query = "SELECT score FROM scores WHERE keep = ?"
        found = (self._known.execute(query, [name]).fetchone() or [np.nan] for name in names)
        scores = np.array([row[0] for row in found])
        if len(lacking := np.flatnonzero(np.isnan(scores))):
            model = self.peer.ours
            precision = model.precision("auto")
            scores[lacking] = scores_keeping(model, self.instance, keep[lacking], precision)
            rows = [(names[at], scores[at]) for at in lacking]
            with self._known:
                self._known.executemany("INSERT OR IGNORE INTO scores VALUES (?, ?)", rows)
        return scores

    def rows(self, keep):
        """The tokens that are left."""
        return [
            self.ids[row].tolist()
            for row in np.pad(keep, [(0, 0), (0, 1)], constant_values=1)[:, self.owners]
        ]

    def seconds(self, score, keep, most_tokens):
        """What `score` takes for these subsets. Past a limit, it is timed on some stretches.

        Each stretch has subsets of one length, as a batch of the whole sorted run would.
        """
        keep = keep[np.argsort(keep.sum(axis=1))]
        reached = np.cumsum(keep.sum(axis=1) + self.peer.special)
        stretches = [(0, len(keep))]
        if reached[-1] > most_tokens:
            middles = (np.arange(STRETCHES) + 0.5) / STRETCHES * reached[-1]
            ends = middles[:, None] + np.array([-0.5, 0.5]) * most_tokens / STRETCHES
            stretches = np.searchsorted(reached, ends) + np.array([0, 1])
        rates = []
        for start, end in stretches:
            started = time.process_time()
            score(keep[start:end])
            tokens = (keep[start:end].sum(axis=1) + self.peer.special).sum()
            rates.append((time.process_time() - started) / tokens)
        return np.mean(rates) * reached[-1]
