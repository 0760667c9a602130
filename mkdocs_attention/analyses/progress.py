"""Progress bars that stay out of logs and short builds."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import time
from typing import NoReturn

from tqdm import tqdm

PATIENCE_SECONDS = 2
LOG_SECONDS = 30
_muted = ContextVar("muted", default=False)


def progress(what: str, total: int | None, unit: str) -> "tqdm[NoReturn]":
    # `disable=None` turns the bar off where stderr is no terminal.
    disable = _muted.get() or None
    return tqdm(
        desc=what, total=total, unit=unit, delay=PATIENCE_SECONDS, leave=False, disable=disable
    )


@contextmanager
def muted() -> Iterator[None]:
    """Hide the bars of single steps, for a caller that shows a `JobBar`."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)


class JobBar(tqdm):  # type: ignore[type-arg]
    """For a job of hours. In a log, such as a batch system's, it is a line now and then."""

    def __init__(self, what: str, total: int) -> None:
        self._is_live, self._has_begun = sys.stderr.isatty(), False
        bar = "|{bar}|" if self._is_live else ","
        super().__init__(
            desc=what,
            total=total,
            bar_format="{desc}: {percentage:.0f}%" + bar + " {n:,} of {total:,}, {remaining} left",
            delay=PATIENCE_SECONDS,
            leave=False,
            miniters=1,
            smoothing=0,
        )

    def update(self, n: float = 1) -> bool | None:
        if not self._has_begun and self.n + n > self.initial:
            # The first result waits for a model to load and a batch to end, so it tells no speed.
            self._has_begun = True
            self.initial += 1
            self.start_t = self.last_print_t = time()
        return super().update(n)

    def reach(self, done: int) -> None:
        """Pass over work that was done before, without taking it for speed."""
        if (skipped := done - self.n) > 0:
            self.initial += skipped
            self.update(skipped)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if self._is_live:
            super().display(msg, pos)
        elif msg is None:
            print(self, file=sys.stderr, flush=True)
            self.mininterval = LOG_SECONDS
