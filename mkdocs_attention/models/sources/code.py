"""A model in the author's own Python."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.corpus.stamps import stamp, unchanged
from mkdocs_attention.models.custom.audit import noticing
from mkdocs_attention.models.custom.code_files import CodeFiles, is_module
from mkdocs_attention.models.custom.listed_files import files_seen_here
from mkdocs_attention.models.custom.user_code import UserCode
from mkdocs_attention.models.custom.vouching import Verdict, judge
from mkdocs_attention.models.digests import digest, has_digest, is_lfs_pointer
from mkdocs_attention.models.sources.base import Source, State, not_at_hand

if TYPE_CHECKING:
    from mkdocs_attention.models.base import Model
    from mkdocs_attention.models.custom.model import CustomModel

_UNSEEN_IMPORTS = re.compile(
    rb"importlib|__import__|runpy|pickle|joblib|dill|torch\.load|sys\.path"
)


@dataclass
class _Seen:
    """The files that a model is known to run or read, which its source may not name."""

    stamps: dict[str, str] = field(default_factory=dict)
    edits: int = 0

    def add(self, paths: set[Path]) -> None:
        self.stamps |= {str(path): stamp(path) for path in paths if str(path) not in self.stamps}


_SEEN: dict[tuple[Path, str], _Seen] = defaultdict(_Seen)


class CodeSource(Source):
    """`module:name`."""

    def matches(self, recorded: State) -> bool:
        return bool(re.fullmatch(r"[\w.]+:[\w.]+", self.name))

    @property
    def is_durable(self) -> bool:
        return self.options.files is not None

    def watched(self) -> list[Path]:
        files = self._files()
        modules = [*filter(None, [files.entry]), *files.imported.values(), *files.awaited()]
        modules += map(Path, self._seen.stamps)
        return [*dict.fromkeys(modules), *(self.root / name for name in files.entries)]

    def state(self, recorded: State) -> State:
        """Where `recorded` is out of date the model is loaded, since it may import yet more."""
        files, seen = self._files(), self._seen
        if not self.is_durable:
            if not unchanged(seen.stamps):
                seen.stamps, seen.edits = {}, seen.edits + 1
            return _digests(files.present) | {"edits": str(seen.edits)}
        verdict = self._judge(files, recorded)
        if verdict is Verdict.HOLDS:
            return recorded
        if verdict is not Verdict.OUTDATED and (fault := self._fault()):
            lacks_something = isinstance(fault.__cause__, ImportError | OSError)
            if lacks_something or verdict is Verdict.FILES_ABSENT:
                return recorded
        if gone := files.absent_entries:
            path = self.root / gone[0]
            if gone[0] in map(files.entry_of, recorded):
                raise not_at_hand(f"{path} is absent")
            raise AttentionError(f"The model's 'files' list {path}, which does not exist.")
        self._refuse_pointers(files)
        state = _digests(files.present)
        _ = self._model  # Loading it shows what else it runs.
        sources = (path for path in {*files.present.values()} if path.suffix == ".py")
        if any(_UNSEEN_IMPORTS.search(path.read_bytes()) for path in sources):
            self._fault()
        return _digests(files.after_running(self._code.search_path, self._code.ran)) | state

    def holds(self, recorded: State) -> bool:
        return self.is_durable and self._judge(self._files(), recorded) is Verdict.HOLDS

    def _judge(self, files: CodeFiles, recorded: State) -> Verdict:
        self._seen.add(set(files.locate(filter(is_module, recorded)).values()))
        if inner := [path for name, path in files.listed.items() if name not in files.entries]:
            files_seen_here(files.root, inner)
        return judge(files, recorded)

    def load(self, state: State) -> "Model":
        if not self.is_durable:
            return self._load_noting_reads()
        files = self._files()
        needed = files.locate(state)
        if gone := files.absent_entries:
            raise not_at_hand(f"{self.root / gone[0]} is absent")
        if absent := [path for path in needed.values() if not path.exists()]:
            # Another build then tries the model, rather than take the store's word.
            files_seen_here(files.root, absent)
            raise not_at_hand(f"{absent[0]} is absent (if the model runs without it, build again)")
        self._refuse_pointers(files)
        # `state` may have another name for a module that was installed in another way.
        known = {path.resolve(): digest(path) for path in files.imported.values()}
        known |= {path.resolve(): state[name] for name, path in needed.items()}
        self._model.running = partial(self._running_within, known, files, set())
        return self._model

    def _load_noting_reads(self) -> "Model":
        """Without `files`, all that tells of its weights is what it opens as it loads."""
        with noticing("open") as opened:
            model = self._model
        for path in ((self.root / name).resolve() for name in opened):
            is_installed = "site-packages" in path.parts or path.suffix == ".pyc"
            if path.is_relative_to(self.root) and not is_installed:
                self._seen.stamps[str(path)] = stamp(path)
        return model

    @contextmanager
    def _running_within(
        self, known: dict[Path, str], files: CodeFiles, checked: set[Path]
    ) -> Iterator[None]:
        """A function may import a module long after the results' names were fixed."""
        with self._code.running():
            yield
        for path in sorted(self._code.ran - checked):
            if path in known and not has_digest(path, known[path]):
                raise AttentionError(f"{path} changed while the model ran. Build again.")
            if path not in known and not files.is_generated(path):
                raise AttentionError(
                    f"The model '{self.name}' runs {path}, but no import names that file, so "
                    "the store would miss a change to it. Add it to the model's 'files'."
                )
            checked.add(path)

    @property
    def _seen(self) -> _Seen:
        return _SEEN[self.root, self.name]

    @cached_property
    def _code(self) -> UserCode:
        return UserCode(self.name, self.root, self._seen.add)

    @cached_property
    def _model(self) -> "CustomModel":
        from mkdocs_attention.models.custom.model import CustomModel

        return CustomModel(self._code.load(), self.options, self._code.running)

    def _fault(self) -> AttentionError | None:
        """Why the model does not run here. Some import and read nothing until they are called."""
        try:
            self._model.try_out()
        except AttentionError as error:
            return error
        return None

    def _files(self) -> CodeFiles:
        return CodeFiles(self.name.partition(":")[0], self.options.files or (), self.root)

    def _refuse_pointers(self, files: CodeFiles) -> None:
        for path in filter(is_lfs_pointer, files.listed.values()):
            raise not_at_hand(f"{path} is only a Git LFS pointer")


def _digests(files: dict[str, Path]) -> State:
    return {"": ""} | {name: digest(path) for name, path in files.items()}
