"""Time features through the API, the command and a cold build, at the usual size and ten times it.

    python -m benchmarks.features [--only tagger check] [--texts abstracts.csv] [--cpu]

Each time is from a process of its own, forked once torch and transformers are imported; the last
line gives the cost of that. The API and the peer have their model loaded, and the command and the
build load theirs. The peer is the library's bare float32 passes, as many as the method needs.
"""

import argparse
import csv
import gc
import json
import os
import re
import time
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import transformers
from mkdocs.__main__ import cli as mkdocs

from benchmarks.measure import block, print_row, run, texts, write_site
from mkdocs_attention import explain, figure, from_captum, save_explanations
from mkdocs_attention.cli.main import main as command
from mkdocs_attention.core.text.words import find_words

GPT, T5 = "distilbert/distilgpt2", "google/flan-t5-small"
CLASSIFIER = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
ANSWERER, TAGGER = "distilbert/distilbert-base-cased-distilled-squad", "dslim/distilbert-NER"
ENCODER, RERANKER = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
ENTAILMENT = "cross-encoder/nli-MiniLM2-L6-H768"
HEADS = {
    **dict.fromkeys((CLASSIFIER, RERANKER, ENTAILMENT), "ForSequenceClassification"),
    **{GPT: "ForCausalLM", T5: "ForSeq2SeqLM", ENCODER: ""},
    **{ANSWERER: "ForQuestionAnswering", TAGGER: "ForTokenClassification"},
}
QUESTION = "What was measured?"
ZERO_SHOT = {"hypothesis": "This is about {}.", "labels": ["animals", "people"]}
PROMPTED = {"prompt": "Abstract: {text}\nIs this about animals?", "labels": ["Yes", "No"]}
ATTENTION, LRP, OCCLUSION = ({"method": own} for own in ("attention", "lrp", "occlusion"))
LENGTH = 150


@dataclass
class Job:
    """One feature at one size, in a folder of its own."""

    blocks: list[dict]
    command: list[str]
    api: Callable[[], object] | None = None
    peer: Callable[[], object] | None = None
    model: object = "demo"
    documents: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    corpus: str = "corpus.jsonl"


@cache
def loaded(source):
    model = getattr(transformers, f"AutoModel{HEADS[source]}").from_pretrained(source)
    tokenizer = transformers.AutoTokenizer.from_pretrained(source)
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    return model, tokenizer


def bare(source, text, keys):
    """One pass; or one for each word's removal, class or written token; or a backward one too."""
    model, tokenizer = loaded(source)
    method, rows = keys.get("method", "occlusion"), [text]
    if method == "occlusion":
        rows += [text[:start] + text[end:] for start, end in find_words(text)]
    if "hypothesis" in keys:
        rows = [(row, keys["hypothesis"].format(own)) for row in rows for own in keys["labels"]]
    elif "prompt" in keys:
        rows = [keys["prompt"].format(text=row) for row in rows]
    elif "text_pair" in keys and source != ENCODER:
        rows = [(QUESTION, row) for row in rows]
    options = {"logits_to_keep": 1} if source == GPT and keys.get("idiom") != "layers" else {}
    for at in range(0, len(rows), 16):
        batch = tokenizer(rows[at : at + 16], padding=True, truncation=True, return_tensors="pt")
        with torch.set_grad_enabled(method == "lrp"):
            if count := keys.get("generate"):
                model.generate(**batch, min_new_tokens=count, max_new_tokens=count)
            elif method == "lrp":
                model(**batch, **options)[0].sum().backward()
            else:
                model(**batch, **options)


def one_text(source, *given, pair=False, idiom="background", grows="text"):
    """A figure of a text that has so many words, or of an output that has so many tokens."""

    def job(size):
        text = draw(1, size if grows == "text" else 30)[0]
        keys = {name: value for own in given for name, value in own.items()}
        keys |= ({"text_pair": text} if pair else {}) | ({} if grows == "text" else {grows: size})
        first = QUESTION if pair else text
        typed = [f"--set={n}={v if isinstance(v, str) else json.dumps(v)}" for n, v in keys.items()]
        return Job(
            [{"text": first, "idiom": idiom, **keys}],
            ["explain", "--model", source, "--text", first, *typed]
            if idiom == "background"
            else [],
            lambda: figure(explain(source, first, **keys), idiom).html,
            (lambda: bare(source, text, keys | {"idiom": idiom})) if source in HEADS else None,
            source,
        )

    return job


def phrased(size):
    phrases = re.findall(r"(?<= )[a-z]+ [a-z]+(?= )", draw(1, size)[0])[::20]
    return one_text("demo", {"unit": list(dict.fromkeys(phrases)), "window": "chunks"})(size)


def query(**keys):
    def job(size):
        chosen = {"documents": keys | {"limit": 5}, "idiom": "probabilities"}
        return Job([chosen], ["compute"], documents=draw(size, LENGTH))

    return job


def checked(size):
    blocks = [{"document": n, "expect": {"probability": {"min": "1%"}}} for n in range(size)]
    return Job(blocks, ["check"], documents=draw(size, LENGTH))


def private(size):
    """A folder of texts inside the docs, beside as many files that are to be published."""
    files = {f"docs/texts/{n}.txt": text for n, text in enumerate(draw(size, LENGTH))}
    files |= {f"docs/data/{n // 50}/{n}.csv": "a,b\n" for n in range(size)}
    return Job([{"document": 0}], ["check"], files=files, corpus="docs/texts")


def imported(size):
    def convert():
        save_explanations((converted(*own) for own in enumerate(documents)), "lines.jsonl")

    def converted(id, text):
        spans = list(find_words(text))
        weights = torch.randn(len(spans))
        chances = {"Not Relevant": 0.2, "Relevant": 0.8}
        return from_captum(weights, text=text, offsets=spans, probabilities=chances, id=str(id))

    documents = draw(size, LENGTH)
    convert()
    blocks = [{"documents": "all", "idiom": "ranking"}, {"document": 0}]
    return Job(blocks, ["check"], convert, model="lines.jsonl", documents=documents)


def exported(ending, many=False):
    def job(size):
        documents = draw(size, LENGTH) if many else draw(1, size)
        found = cache(lambda: explain("demo", documents, window="chunks"))
        return Job(
            [{"documents": "all", "window": "chunks", "id": "f"}],
            ["export", "--format", ending],
            lambda: figure(found()).save(f"figure.{ending}"),
            documents=documents,
        )

    return job


FEATURES = {
    "contains": (5_000, "documents", query(contains=["patients", "double blind"])),
    "sort": (5_000, "documents", query(label="Relevant", sort="-id")),
    "phrases": (500, "words", phrased),
    "check": (30, "figures", checked),
    "private": (300, "files", private),
    "import": (200, "documents", imported),
    "svg": (500, "words", exported("svg")),
    "pdf": (500, "words", exported("pdf")),
    "csv": (20, "documents", exported("csv", many=True)),
    "tagger": (6, "words", one_text(TAGGER)),
    "answer": (6, "words", one_text(ANSWERER, pair=True)),
    "encoder": (6, "words", one_text(ENCODER, {"text_pair": QUESTION})),
    "reranker": (30, "words", one_text(RERANKER, ATTENTION, pair=True)),
    "zero-shot": (30, "words", one_text(ENTAILMENT, ZERO_SHOT, ATTENTION)),
    "prompted": (6, "words", one_text(GPT, PROMPTED, OCCLUSION)),
    "generation": (10, "tokens", one_text(GPT, ATTENTION, grows="generate")),
    "seq2seq": (30, "words", one_text(T5, ATTENTION, {"generate": 10})),
    "lens": (15, "words", one_text(GPT, ATTENTION, idiom="layers")),
    "heads": (15, "words", one_text(GPT, ATTENTION, idiom="heads")),
    "lrp": (30, "words", one_text(CLASSIFIER, LRP)),
    "lrp-decoder": (30, "words", one_text(GPT, LRP)),
}
INTERFACES = ("API", "Command", "Build", "Peer")


def draw(count, length):
    if not settings.texts:
        return texts(count, length, seed=16)
    with settings.texts.open(encoding="utf-8-sig", newline="") as file:
        words = cycle(word for row in csv.DictReader(file) for word in row["abstract"].split())
        return [" ".join(islice(words, length)) for _ in range(count)]


def prepared(name, size, interface):
    """What to time, or None if the feature has no such interface."""
    job = FEATURES[name][2](size)
    plugin = {"models": {"m": job.model}, "corpora": {"c": job.corpus}}
    blocks = [block(**keys) for keys in job.blocks]
    config = f"plugins: [search, attention: {json.dumps(plugin)}]\n"
    write_site(Path(), config, blocks, job.documents or ["Unused."], -(-len(blocks) // 10))
    for path, text in job.files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text, "utf-8")
    if interface == "Build":
        return lambda: mkdocs(["build", "--strict", "--quiet"], standalone_mode=False)
    if interface == "Command":
        return (lambda: command(job.command, standalone_mode=False)) if job.command else None
    smaller = FEATURES[name][2](FEATURES[name][0] - 1) if job.peer else job
    if work := getattr(smaller, interface.lower()):
        work()  # Loads the model.
    return getattr(job, interface.lower())


def measure(name, size, interface):
    clock = time.process_time if settings.cpu else time.perf_counter
    with TemporaryDirectory() as folder, chdir(folder), Path(os.devnull).open("w") as unseen:
        os.environ["XDG_CACHE_HOME"] = str(Path(folder, "cache"))
        with redirect_stdout(unseen), redirect_stderr(unseen):
            if not (work := prepared(name, size, interface)):
                return None
            gc.collect()  # A child's first collection copies all that it shares with its parent.
            started = clock()
            work()
            return clock() - started


def main():
    names = settings.only or FEATURES
    transformers.logging.disable_progress_bar()
    for kind in ("Bert", "DistilBert", "GPT2", "Roberta", "T5"):
        getattr(transformers, f"{kind}Model")  # It imports a family on first use.
    print_row("Feature", "Size", *settings.interfaces)
    print_row("---", *["--:"] * (1 + len(settings.interfaces)))
    for name in names:
        usual, unit, _ = FEATURES[name]
        cells = []
        for interface in settings.interfaces:
            jobs = [(name, size, interface) for size in (usual, 10 * usual)]
            with get_context("fork").Pool(1, maxtasksperchild=1) as pool:
                small, large = pool.starmap(measure, jobs, chunksize=1)
            cells.append("" if small is None else f"{small:.2f} → {large:.2f}")
        print_row(name, f"{usual:,} → {10 * usual:,} {unit}", *cells)
    start = run(Path(), "-c", "from transformers import BertModel")
    print(f"\nTimes are in seconds. Importing torch and transformers takes {start}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", choices=FEATURES)
    parser.add_argument("--texts", type=lambda own: Path(own).resolve(), help="with an `abstract`")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    settings = parser.parse_args()
    main()
