"""Progress bars that stay out of logs and short builds."""

from typing import NoReturn

from tqdm import tqdm

PATIENCE_SECONDS = 2


def progress(what: str, total: int | None, unit: str) -> "tqdm[NoReturn]":
    # `disable=None` turns the bar off where stderr is no terminal.
    return tqdm(
        desc=what, total=total, unit=unit, delay=PATIENCE_SECONDS, leave=False, disable=None
    )
