"""`predict`: an unscreened export, in the order in which to read it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import click

from mkdocs_attention.analyses.tasks.classes import class_named
from mkdocs_attention.cli.common import (
    column_options,
    config_option,
    executor_at,
    scheduler_option,
    setting,
)
from mkdocs_attention.cli.ranked.records import Ranked, ranking
from mkdocs_attention.cli.ranked.ris import write_ris
from mkdocs_attention.cli.ranked.sheets import MOST_ROWS, write_csv, write_workbook
from mkdocs_attention.core.errors import AttentionError, listing
from mkdocs_attention.core.files import drafting, trying_to
from mkdocs_attention.core.results.model_info import ModelInfo
from mkdocs_attention.core.store import Store
from mkdocs_attention.core.tasks import WITH_CLASSES
from mkdocs_attention.corpus.export import Export
from mkdocs_attention.corpus.options import CORPUS_KEYS, parse_options
from mkdocs_attention.engine.explainer import Explainer
from mkdocs_attention.figures import numbers
from mkdocs_attention.hosts.sites import find_config, open_site
from mkdocs_attention.idioms.statistics.sought import named_class
from mkdocs_attention.models.options import ModelOptions, parse_model
from mkdocs_attention.site.project import Project

WRITERS: dict[str, Callable[[Ranked, Path], None]] = {
    ".csv": write_csv,
    ".xlsx": write_workbook,
    ".ris": write_ris,
}
COLUMN_KEYS = [
    key for key in CORPUS_KEYS if key.name not in ("source", "label", "reason", "label_map")
]
# What Excel reads as a number or a date, and does not write back alike.
_ALTERED = re.compile(r"0\d+|\d{12,}|[\d.]+[eE][-+]?\d+|\d+\.\d*0|\d\d?[-/]\d+|\d{4}-\d\d?(-\d+)?")


class _Passing(Store):
    """Reads a site's store, for its pinned commits and its results, and keeps no prediction."""

    def put(self, kind: str, key: str, value: Any) -> None:
        if kind == "models":
            self._unsaved[self._use(kind, key)] = value

    def _packing(self, kind: str, work: object) -> None:
        pass


@click.command()
@click.argument("file")
@click.option("--model", required=True, help="A source, or a name from the site's settings.")
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="A .csv, .xlsx or .ris file."
)
@click.option("--positive", metavar="CLASS", help="The class to rank by, if not the model's own.")
@click.option("--threshold", metavar="NUMBER", help="Predict that class from this probability up.")
@click.option(
    "--set", "pairs", multiple=True, metavar="KEY=VALUE", help="Any other key of a model."
)
@column_options(COLUMN_KEYS)
@config_option
@scheduler_option
def predict(
    file: str,
    model: str,
    out: Path,
    positive: str | None,
    threshold: str | None,
    pairs: tuple[str, ...],
    config: Path | None,
    scheduler: str | None,
    **columns: str | None,
) -> None:
    """Score the records of a file, and write them with the likeliest to be sought first."""
    if not (write := WRITERS.get(out.suffix.lower())):
        raise AttentionError(f"--out must end in {numbers.series(list(WRITERS), 'or')}.")
    project = _project(model, config)
    keys = dict(map(setting, pairs)) | ({"threshold": threshold} if threshold else {})
    positive = positive or keys.pop("positive", None)
    export = Export(parse_options({"source": file, **columns}, Path()))
    _check_destination(out, export)
    with closing(executor := executor_at(scheduler)):
        project.engine.executor, project.engine.page = executor, export.path.name
        explainer, positive = _open(project, model, keys, positive)
        if scheduler and project.unstored_models():
            click.echo(f"'{model}' runs here, not on the cluster, until it has 'files'.", err=True)
        with ranking(export, explainer, positive) as ranked, drafting(out) as draft:
            with trying_to("write", out):
                write(ranked, draft)
            if not export.documents.is_current():
                raise AttentionError(f"{export.path.name} changed while it was read. Run it again.")
    if write is write_csv and (odd := next(filter(_ALTERED.fullmatch, export.ids()), None)):
        click.echo(f"Excel would alter IDs such as {odd}. For Excel, write .xlsx.", err=True)
    click.echo(f"{'; '.join(_summary(ranked, out))}.")


def _project(model: str, config: Path | None) -> Project:
    """A site is opened if it is asked for, or is at hand and may be what gives the name meaning."""
    may_be_name = model != "demo" and not re.search(r"[/\\:]", model)
    if config or (may_be_name and find_config(None) and not Path(model).exists()):
        with open_site(config) as site:
            own = site.project
        if config or model in own.settings.models:
            project = Project({}, own.root, _Passing(own.store.folder))
            project.settings = own.settings
            return project
    return Project({}, Path(), _Passing(None))


def _open(
    project: Project, model: str, keys: Mapping[str, Any], positive: str | None
) -> tuple[Explainer, str]:
    """The model, and the class to rank by. That alone moves no threshold to another class."""
    is_here = model not in project.settings.models and Path(model).exists()
    source = str(Path(model).resolve()) if is_here and model != "demo" else model
    own = project.settings.models.get(model, ModelOptions(source)).written()
    rule = {name: keys[name] for name in ("threshold", "recall", "corpus") if name in keys}
    if "threshold" in rule:
        own |= {"recall": None, "corpus": None}
    elif "recall" in rule:
        own |= {"threshold": None}
    plain = own | {name: value for name, value in keys.items() if name not in rule}
    explainer = project.open_model(model, parse_model(plain))
    positive = _positive(explainer.info, positive)
    if rule:
        explainer = project.open_model(model, parse_model(plain | rule | {"positive": positive}))
    return explainer, positive


def _positive(info: ModelInfo, asked: str | None) -> str:
    if info.task not in WITH_CLASSES or not info.labels:
        raise AttentionError(
            f"Records are ranked by a class, and this model is for {info.task}. A language model "
            "needs a 'prompt' and 'labels', and a reranker 'labels': give them with --set."
        )
    if name := asked or info.positive or named_class(info.labels):
        return class_named(name, info.labels)
    raise AttentionError(
        f"Which class should come first? Add --positive with one of {listing(info.labels)}."
    )


def _check_destination(out: Path, export: Export) -> None:
    """Before the work rather than after."""
    with trying_to("write", out):
        if out.is_dir():
            raise AttentionError(f"{out} is a folder. --out names a file.")
        if out.exists() and any(out.samefile(read) for read in export.summary.stamps):
            raise AttentionError(f"{out} is what is being read. Choose another --out.")
        out.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out.parent).close()
    if out.suffix.lower() == ".xlsx" and export.summary.size > MOST_ROWS:
        raise AttentionError(f"A workbook holds {MOST_ROWS:,} rows. Write a .csv file instead.")


def _summary(ranked: Ranked, out: Path) -> Iterator[str]:
    info, tally, count = ranked.info, ranked.tally, len(ranked)
    has_threshold = info.threshold is not None and (
        info.multi_label or info.positive == ranked.positive
    )
    yield (
        f"Ranked {numbers.counted(count, 'record')} in {out}: {tally.sought:,} "
        f"({numbers.share(tally.sought / count)}) predicted '{ranked.positive}'"
        + (f", from a probability of {info.threshold:.3g} up" if has_threshold else "")
    )
    seen = ranked.splits["train"] + ranked.splits["val"]
    uses = f"used to train '{info.lender}'" if info.lender else "used to train the model"
    counts = {
        "not scored, and put last for you to read": tally.unscored,
        "marked as duplicates": tally.duplicates,
        f"{uses} (see 'split')": seen,
        "so long that the model read only a part": tally.cut_short,
    }
    yield from (f"{count:,} {what}" for what, count in counts.items() if count)
    if 0 < (new := ranked.splits[""]) < count:
        yield f"of the {new:,} with no 'split', {tally.new_sought:,} predicted '{ranked.positive}'"
