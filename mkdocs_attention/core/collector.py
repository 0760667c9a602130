"""Spares the garbage collector the objects of torch, which never become garbage.

Going over them, as they are made and again at exit, would take a quarter of a cold build.
"""

import atexit
import gc
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

RARELY = 1_000_000
"""New objects between collections."""


@contextmanager
def collecting_rarely() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(RARELY)
    try:
        yield
    finally:
        if usual[0] != RARELY:  # Else it is another thread's to restore.
            gc.set_threshold(*usual)


@contextmanager
def making_lasting_objects() -> Iterator[None]:
    """Not for what is done often, since each use puts off the next full collection."""
    with collecting_rarely():
        yield
        gc.freeze()
        gc.unfreeze()  # They are now in the oldest generation, unvisited.


@cache
def exit_quickly() -> None:
    """For a process that is only a build, and not for a user's own program."""
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    """Unless a hook or a model has left a file open, which only that collection would write out."""
    with suppress(ValueError):  # A writer that is detached from its file answers nothing.
        if "torch" in sys.modules and not any(map(_is_unclosed, _writers())):
            gc.freeze()


def _writers() -> list[io.BufferedWriter]:
    kinds = io.BufferedWriter, io.BufferedRandom
    return [own for own in gc.get_objects() if type(own) in kinds]


def _is_unclosed(writer: io.BufferedWriter) -> bool:
    return not writer.closed and getattr(writer, "name", "") not in ("<stdout>", "<stderr>")
