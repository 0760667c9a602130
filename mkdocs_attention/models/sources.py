"""Where models come from. A source can tell whether it has changed without loading anything."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs_attention.errors import AttentionError
from mkdocs_attention.models.classifier import module_file
from mkdocs_attention.models.digests import digest, is_lfs_pointer

if TYPE_CHECKING:
    from mkdocs_attention.models.base import Model

_PACKAGE = Path(__file__).parent.parent
# A wheel holds the checkpoint; a checkout of the repository keeps it beside its recipe.
DEMO_FOLDER = (
    _PACKAGE / "demo" / "model"
    if (_PACKAGE / "demo" / "model").is_dir()
    else _PACKAGE.parent / "model" / "screening"
)
MODEL_SUFFIXES = (".json", ".safetensors", ".txt", ".model")
COMPUTE_AND_COMMIT = (
    "Where the model is at hand, run 'mkdocs-attention compute' and commit the store."
)

State = dict[str, str]
"""Hashes that together fix what a model computes."""


@dataclass(frozen=True)
class Source(ABC):
    options: Mapping[str, Any]
    root: Path

    @property
    def name(self) -> str:
        return str(self.options["source"])

    @property
    def path(self) -> Path:
        return DEMO_FOLDER if self.name == "demo" else self.root / Path(self.name).expanduser()

    @property
    def is_durable(self) -> bool:
        """Whether its state says enough for results to outlive the process."""
        return True

    @abstractmethod
    def matches(self, recorded: State) -> bool:
        """Whether the settings name a source of this kind. `recorded` is the last state stored."""

    @abstractmethod
    def state(self, recorded: State) -> State: ...

    @abstractmethod
    def load(self, state: State) -> "Model": ...

    def watched(self) -> list[Path]:
        return []


class CodeSource(Source):
    """`module:name`."""

    def matches(self, recorded: State) -> bool:
        return bool(re.fullmatch(r"[\w.]+:[\w.]+", self.name))

    @property
    def is_durable(self) -> bool:
        return self.options["files"] is not None

    def watched(self) -> list[Path]:
        module = module_file(self.name, self.root)
        return [*filter(None, [module]), *(self.root / n for n in self.options["files"] or ())]

    def state(self, recorded: State) -> State:
        module = module_file(self.name, self.root)
        state = {"": digest(module) if module else ""}
        for name in self.options["files"] or ():
            path = self.root / name
            if path.is_dir():
                inside = (p for p in path.rglob("*") if p.is_file() and p.suffix != ".pyc")
                state |= {f"{name}/{p.relative_to(path).as_posix()}": digest(p) for p in inside}
            elif path.exists():
                state[name] = digest(path)
            elif absent := {n: d for n, d in recorded.items() if f"{n}/".startswith(f"{name}/")}:
                state |= absent
            else:
                raise AttentionError(f"The model's 'files' list {path}, which does not exist.")
        return state

    def load(self, state: State) -> "Model":
        from mkdocs_attention.models.custom import load_custom

        for path in self.watched():
            if not path.exists():
                raise _not_at_hand(f"{path} is absent")
        options = self.options
        return load_custom(self.name, self.root, options["labels"], options["multi_label"])


class FolderSource(Source):
    """What `train` wrote, or a Hugging Face folder."""

    def matches(self, recorded: State) -> bool:
        if self.path.exists() or any(name.endswith(".safetensors") for name in recorded):
            return True
        is_hub_id = re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", self.name)
        return not is_hub_id or ("/" in self.name and self.path.parent.is_dir())

    def watched(self) -> list[Path]:
        return [] if self.name == "demo" else [self.path]

    def state(self, recorded: State) -> State:
        files = [path for path in self.path.glob("[!.]*") if path.suffix in MODEL_SUFFIXES]
        # Never loaded; but retraining may leave one where the safetensors were.
        files += self.path.glob("pytorch_model*.bin")
        present = {path.name: digest(path) for path in files}
        if self._weights() or not recorded:
            return present
        # Without the weights, the store vouches for them, unless what is here has changed.
        return recorded if present.items() <= recorded.items() else present

    def load(self, state: State) -> "Model":
        weights = self._weights()
        vouched_for = any(name.endswith(".safetensors") for name in state)
        if any(map(is_lfs_pointer, weights)) or (vouched_for and not weights):
            raise _not_at_hand(f"the weights are absent from {self.name}")
        if (self.path / "classifier.json").is_file():
            from mkdocs_attention.models.lstm.model import load_lstm

            if not weights:
                raise _not_at_hand(f"the weights are absent from {self.name}")
            return load_lstm(self.path, self.options["device"])
        if (self.path / "config.json").is_file():
            return _load_transformer(self.path, self.options)
        raise AttentionError(
            f"There is no model at {self.path}. A model is a folder with classifier.json (from "
            "'train') or config.json (Hugging Face), a hub id, 'module:name' or a .jsonl file."
        )

    def _weights(self) -> list[Path]:
        return list(self.path.glob("*.safetensors"))


class HubSource(Source):
    """A hub id stays at the commit that the store recorded, until `revision` changes."""

    def matches(self, recorded: State) -> bool:
        return True

    def state(self, recorded: State) -> State:
        return recorded or {"commit": self._download(self.options["revision"])[1]}

    def load(self, state: State) -> "Model":
        return _load_transformer(self._download(state["commit"])[0], self.options)

    def _download(self, revision: str | None) -> tuple[Path, str]:
        from mkdocs_attention.models.hub import download

        try:
            return download(self.name, revision)
        except AttentionError as error:
            if revision == self.options["revision"]:
                raise AttentionError(f"{error} There is no folder of that name either.") from None
            raise _not_at_hand(str(error).rstrip(".")) from None


SOURCES = (CodeSource, FolderSource, HubSource)
"""In the order in which they are tried."""


def find_source(options: Mapping[str, Any], root: Path, recorded: State) -> Source:
    return next(source for kind in SOURCES if (source := kind(options, root)).matches(recorded))


def _load_transformer(folder: Path, options: Mapping[str, Any]) -> "Model":
    from mkdocs_attention.models.hub import require_transformers

    require_transformers()
    from mkdocs_attention.models.transformer.model import load_transformer
    from mkdocs_attention.models.transformer.translator import Translator, is_translator

    if is_translator(folder):
        return Translator(folder, options["device"])
    return load_transformer(folder, options["multi_label"], options["device"])


def _not_at_hand(cause: str) -> AttentionError:
    return AttentionError(f"A result is not in the store, and {cause}. {COMPUTE_AND_COMMIT}")
