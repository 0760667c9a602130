"""The `mkdocs-attention` command."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from mkdocs_attention.core.errors import AttentionError, Halt

COMMANDS = ("new", "train", "predict", "explain", "check", "compute", "export")


class _Commands(click.Group):
    """Loads only the command that is asked for, and words its errors in one line."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Windows gives redirected output a code page, which lacks most of the world's letters.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (AttentionError, Halt, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mkdocs-attention")
def main() -> None:
    """Figures of which words mattered to a classifier or a language model."""
