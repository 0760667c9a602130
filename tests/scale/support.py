"""A corpus of several batches, and a model that keeps a log and can be held up."""

import random
import signal
import subprocess
import sys
import time
from functools import partial

WORDS = ["the", "cast", "plot", "is", "and", "good", "great", "fine", "dull", "awful"]
WATCHED = """
import os, time
from pathlib import Path
from lexicon import Lexicon

HERE = Path(__file__).parent


def note(line):
    with (HERE / "log").open("a") as log:
        log.write(f"{os.getpid()} {line}\\n")


class Watched(Lexicon):
    def predict(self, texts):
        # Only a method gives the model a text without its number.
        if not all(text[-1:].isdigit() for text in texts):
            number = max(texts, key=len).rpartition(" ")[2] or "none"
            if (HERE / f"hold-{number}").exists():
                (HERE / f"hold-{number}").rename(HERE / f"held-{os.getpid()}")
                time.sleep(60)
            note(number)
        return super().predict(texts)


note("loaded")
model = Watched()
"""


def stock(site, count):
    chance = random.Random(0)
    rows = (
        f"d{n},{' '.join(chance.choices(WORDS, k=7))} n{n},{chance.choice(['good', 'bad'])}\n"
        for n in range(count)
    )
    site.write("reviews.csv", "id,text,label\n" + "".join(rows))
    site.write("watched.py", WATCHED)
    site.settings["models"] = {"watched": {"source": "watched:model", "files": []}}
    return site


def log(site):
    """The process and the event of each line."""
    return [tuple(line.split()) for line in (site.root / "log").read_text().splitlines()]


def explained(site):
    return [event for _, event in log(site) if event != "loaded"]


def stored(site):
    files = (path for path in site.store.rglob("*") if path.is_file())
    return {path.relative_to(site.store): path.read_bytes() for path in files}


def start_compute(site, *arguments):
    command = [sys.executable, "-m", "mkdocs_attention", "compute", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A test run in the background ignores Ctrl-C, and its children would too.
    heed = partial(signal.signal, signal.SIGINT, signal.default_int_handler)
    return subprocess.Popen(command, cwd=site.root, text=True, preexec_fn=heed, **pipes)


def until(find):
    deadline = time.monotonic() + 45
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def held(site):
    """Waits until the model has stopped at a `hold-` file, and gives the ID of its process."""
    return int(until(lambda: next(site.root.glob("held-*"), None)).name.partition("-")[2])
