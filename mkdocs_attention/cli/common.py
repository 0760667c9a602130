"""What several commands have in common."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.keys import Key
from mkdocs_attention.engine.executor import Executor
from mkdocs_attention.figures.numbers import counted
from mkdocs_attention.site.block_text import read_block

Command = Callable[..., None]

config_option = click.option(
    "-f",
    "--config-file",
    "config",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="mkdocs.yml, properdocs.yml, zensical.toml, conf.py, or a YAML file of just the settings.",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the models on this Dask cluster."
)


def column_options(keys: Sequence[Key]) -> Callable[[Command], Command]:
    """An option for each of these keys of a corpus."""

    def add(command: Command) -> Command:
        for key in reversed(keys):
            name = f"--{key.name.replace('_', '-')}"
            command = click.option(name, metavar="NAME", help=key.help)(command)
        return command

    return add


def setting(written: str) -> tuple[str, Any]:
    """A key and its value, from `--set`."""
    name, equals, value = written.partition("=")
    if not equals or name in ("model", "text"):
        raise AttentionError(
            f"--set takes a key and its value, such as unit=token; not '{written}'."
        )
    if name in ("labels", "files") or (name == "unit" and value.startswith("[")):
        written = value if value.startswith("{") else f"[{value.strip('[]')}]"
        return name, read_block(f"list: {written}").keys["list"]
    if name == "swap":
        written = value if value.startswith("{") else f"{{{value}}}"
        return name, read_block(f"swap: {written}").keys["swap"]
    if name in ("prompt", "output") and len(value) > 1 and value[0] == value[-1] == '"':
        return name, read_block(f"text: {value}").keys["text"]  # For its escapes, such as \n.
    return name, value


def executor_at(address: str | None) -> Executor:
    if address is None:
        return Executor()
    if find_spec("distributed") is None:
        raise AttentionError(
            "--scheduler needs Dask. Install mkdocs-attention with its 'dask' extra, "
            "or run: pip install distributed"
        )
    from mkdocs_attention.engine.cluster import Cluster

    return Cluster(address)


def report_faults(warnings: Sequence[str]) -> None:
    """Print them, and fail if there are any."""
    warnings = list(dict.fromkeys(warnings))
    for warning in warnings:
        click.echo(warning, err=True)
    if warnings:
        raise click.ClickException(f"{counted(len(warnings), 'problem')}.")
