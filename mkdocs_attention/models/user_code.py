"""Finds and runs the module of a `module:name` model. Light to import."""

import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module, invalidate_caches
from importlib.machinery import FileFinder, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from mkdocs_attention.errors import AttentionError, unknown

_PACKAGE = Path(__file__).parent.parent


def module_file(reference: str, root: Path) -> Path | None:
    """The source of the reference's module, under `root` or installed, without importing it."""
    parts = reference.partition(":")[0].split(".")
    if not all(part.isidentifier() for part in parts):
        return None
    for place in (root.resolve(), *map(Path, sys.path)):
        finder = FileFinder(str(place.joinpath(*parts[:-1])), (SourceFileLoader, [".py"]))
        if (spec := finder.find_spec(parts[-1])) and spec.origin:
            return Path(spec.origin)
    return None


@contextmanager
def reporting(name: str) -> Iterator[None]:
    """Word a failure of the user's code in one line, with its place."""
    try:
        yield
    except AttentionError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if _is_users(Path(frame.filename))]
        place = f" at {Path(theirs[-1].filename).name}:{theirs[-1].lineno}" if theirs else ""
        cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        raise AttentionError(f"The model '{name}' failed{place} with {cause}") from error


def _is_users(file: Path) -> bool:
    libraries = (_PACKAGE, Path(traceback.__file__).parent)
    installed = any(part.endswith("-packages") for part in file.parts)
    return file.is_file() and not installed and not any(map(file.is_relative_to, libraries))


class _FromSource(SourceFileLoader):
    """A .pyc file misses an edit that keeps the size and falls in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class UserCode:
    """A reference's module and its neighbours, which are in `sys.modules` only while they run.

    So each load starts from the current source, and two projects may share a module's name.
    """

    def __init__(self, reference: str, root: Path) -> None:
        self.reference, self.root = reference, root.resolve()
        self.module, _, self.member = reference.partition(":")
        names = [*self.module.split("."), *self.member.split(".")]
        if self.module.endswith(".py") or not all(map(str.isidentifier, names)):
            raise AttentionError(
                f"'{reference}' must have the form module:name, with dots for slashes and "
                "without .py, as in models.mine:predict."
            )
        self.neighbours = {path.stem for path in self.root.glob("*")} - {_PACKAGE.name}
        self.imported: dict[str, ModuleType] = {}
        self._foreign: set[str] = set()

    def load(self) -> object:
        invalidate_caches()
        with self.running():
            try:
                found: object = import_module(self.module)
            except ModuleNotFoundError as error:
                if not f"{self.module}.".startswith(f"{error.name}."):
                    raise
                file = self.module.replace(".", "/")
                raise AttentionError(f"There is no {file}.py in {self.root}.") from None
            for name in self.member.split("."):
                if not hasattr(found, name):
                    public = (each for each in dir(found) if not each.startswith("_"))
                    raise unknown(f"name in module '{self.module}':", name, public)
                found = getattr(found, name)
            return found

    @contextmanager
    def running(self) -> Iterator[None]:
        displaced = self._withdraw()
        sys.modules.update(self.imported)
        sys.path.insert(0, str(self.root))
        sys.meta_path.insert(0, self)
        try:
            with reporting(self.reference):
                yield
        finally:
            sys.meta_path.remove(self)
            sys.path.remove(str(self.root))
            self.imported = self._withdraw()
            sys.modules.update(displaced)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """The hook of `sys.meta_path`."""
        spec = PathFinder.find_spec(name, path) if self._may_own(name) else None
        if spec and isinstance(spec.loader, SourceFileLoader) and self._owns(name, spec.origin):
            spec.loader = _FromSource(name, spec.loader.path)
            return spec
        return None

    def _withdraw(self) -> dict[str, ModuleType]:
        # This runs twice for each call of the model, and torch alone has a thousand modules.
        names = set(sys.modules) - self._foreign
        self._foreign.update(name for name in names if not self._may_own(name))
        own = [name for name in names - self._foreign if self._owns(name, _at(sys.modules[name]))]
        return {name: sys.modules.pop(name) for name in own}

    def _may_own(self, name: str) -> bool:
        return name == self.module or name.partition(".")[0] in self.neighbours

    def _owns(self, name: str, origin: str | None) -> bool:
        top = name.partition(".")[0]
        if top == self.module.partition(".")[0]:
            return True
        # A folder such as site/ only shares its name with a library.
        return origin is not None and Path(origin).with_suffix("").is_relative_to(self.root / top)


def _at(module: ModuleType) -> str | None:
    return getattr(module, "__file__", None) or next(iter(getattr(module, "__path__", ())), None)
