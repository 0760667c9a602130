"""Tells a live-reload server when a model or corpus changes.

The server's own watcher stops for good once its path is deleted, and retraining replaces a
folder whole. So it watches a signal file, which is touched whenever the real paths change.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import monotonic

INTERVAL = 0.25


def file_states(path: Path) -> list[tuple[str, int, int]]:
    """Differs whenever a file at or under the path is added, changed, replaced or removed."""
    found = []
    with suppress(OSError):
        for file in path.rglob("[!.]*") if path.is_dir() else [path]:
            if file.suffix != ".pyc" and file.is_file():
                status = file.stat()
                found.append((str(file), status.st_size, status.st_ctime_ns))
    return sorted(found)


class Watcher:
    def __init__(self, paths: Iterable[Path], watch: Callable[[str], None]) -> None:
        self.paths = list(paths)
        """Replace it when the settings change."""
        self._folder = TemporaryDirectory(prefix="mkdocs-attention-")
        self._stopped = Event()
        self._states = {path: file_states(path) for path in self.paths}
        watch(self._folder.name)
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._thread.join()
        self._folder.cleanup()

    def _run(self) -> None:
        pause = INTERVAL
        while not self._stopped.wait(pause):
            started = monotonic()
            states = {path: file_states(path) for path in self.paths}
            if any(self._states.get(path, state) != state for path, state in states.items()):
                Path(self._folder.name, "signal").write_text(str(started))
            self._states = states
            # A folder of many files is looked at less often.
            pause = max(INTERVAL, 10 * (monotonic() - started))
