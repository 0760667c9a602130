"""A model's files, in a folder or on the Hugging Face hub."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_attention.core.errors import AttentionError, SafeError, listing
from mkdocs_attention.core.store import content_key
from mkdocs_attention.core.tasks import CLASSIFICATION, GENERATION, SIMILARITY, TEXT_TO_TEXT
from mkdocs_attention.models import layout
from mkdocs_attention.models.adapter import Adapter, read_adapter
from mkdocs_attention.models.digests import digest, has_digest, is_lfs_pointer
from mkdocs_attention.models.hub import NotDownloadedError, cached, download, offers
from mkdocs_attention.models.memory import require_room
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.sources.base import Source, State, not_at_hand
from mkdocs_attention.models.transformer.folder import WRAP_IT, refuse_setfit, settings_in, task_in
from mkdocs_attention.models.transformer.revision import revision_of

if TYPE_CHECKING:
    from mkdocs_attention.models.base import Model
    from mkdocs_attention.models.transformer.loading import Pretrained

MODEL_SUFFIXES = (".json", ".safetensors", ".txt", ".model")
USUAL_FOLDERS = ("model/", "models/")
BASE = "base:"
"""In an adapter's state, this starts the names of its base's, and alone it tells which base."""


def is_pinned(state: State) -> bool:
    return "commit" in state or f"{BASE}commit" in state


class FilesSource(Source):
    """A whole model, or an adapter, whose base is a source of its own."""

    @abstractmethod
    def own_state(self, recorded: State) -> State:
        """Without an adapter's base."""

    @abstractmethod
    def at_hand(self, state: State) -> Path | None:
        """Where its files lie, or would, without fetching any."""

    @abstractmethod
    def fetch(self, state: State) -> Path:
        """Where its files lie, weights and all."""

    @abstractmethod
    def contents(self, state: State) -> str:
        """The same for all the variants that can share a network."""

    def state(self, recorded: State) -> State:
        state = self.own_state(own := _own_part(recorded))
        if not (adapter := self._adapter(state)):
            return recorded if state == own else state
        which, before = content_key(adapter.base, adapter.base_revision), _base_part(recorded)
        if recorded.get(BASE) != which:
            before = {}
        with _about_base(adapter):
            base = self._base(adapter, before).own_state(before)
        return state | {BASE: which} | {BASE + name: value for name, value in base.items()}

    def revision(self, state: State) -> int:
        folder = self.at_hand(state)
        return revision_of(self._inside(folder)) if folder else 0

    def task(self, state: State) -> str | None:
        folder = self.at_hand(state)
        return task_in(self._inside(folder)) if folder else None

    def family(self, state: State) -> str | None:
        folder = self.at_hand(state)
        config = settings_in(self._inside(folder) / "config.json") if folder else {}
        return config.get("model_type")

    def load(self, state: State) -> "Model":
        top = self.fetch(_own_part(state))
        folder, options = self._inside(top), self.options
        places, parts = [folder, top], [(self, state)]
        if adapter := self._adapter(state):
            base = self._base(adapter, base_state := _base_part(state))
            with _about_base(adapter):
                places.append(folder := base.fetch(base_state))
                if layout.is_adapter(folder):
                    raise SafeError("It is an adapter too. Merge it into its own base first.")
            parts.append((base, base_state))
        elif (folder / "classifier.json").is_file():
            from mkdocs_attention.models.lstm.model import load_lstm

            return load_lstm(folder, options.device)
        tokenizer = next(filter(layout.has_tokenizer, places), folder)

        def contents() -> str:
            return "".join(source.contents(own) for source, own in parts)

        model = _load_transformer(folder, options, adapter, tokenizer, contents)
        if not adapter and model.info.task == CLASSIFICATION:
            from mkdocs_attention.models.transformer.trained import with_training

            model.info = with_training(model.info, folder)
        return model

    def _inside(self, top: Path) -> Path:
        return top / (self.options.subfolder or "")

    def _adapter(self, state: State) -> Adapter | None:
        top = self.at_hand(state)
        is_adapter = top and layout.is_adapter(self._inside(top))
        return read_adapter(self._inside(top)) if top and is_adapter else None

    def _base(self, adapter: Adapter, recorded: State) -> "FilesSource":
        """A folder is sought from the config's, and then from the adapter's."""
        options = ModelOptions(
            adapter.base, revision=adapter.base_revision, device=self.options.device
        )
        roots = (root for root in (self.root, adapter.folder) if (root / adapter.base).is_dir())
        root = next(roots, self.root)
        folder = FolderSource(options, root)
        return folder if folder.matches(recorded) else HubSource(options, root)


class FolderSource(FilesSource):
    """What `train` wrote, or a Hugging Face folder."""

    def matches(self, recorded: State) -> bool:
        if self.path.exists() or _names_weights(recorded):
            return True
        if self.name.startswith(USUAL_FOLDERS) and not recorded:
            return True
        is_hub_id = re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", self.name)
        return not is_hub_id or ("/" in self.name and self.path.parent.is_dir())

    def watched(self) -> list[Path]:
        if self.name == "demo":
            return []
        with suppress(AttentionError):  # The adapter is watched until it is mended.
            if adapter := self._adapter({}):
                return [self.path, self._base(adapter, {}).path]
        return [self.path]

    def at_hand(self, state: State) -> Path:
        return self.path

    def own_state(self, recorded: State) -> State:
        folder = self._inside(self.path)
        if not recorded and layout.has_weights(folder) and (folder / "config.json").is_file():
            # It is about to be loaded, and hashing such files would take minutes.
            name = f"The model in {folder}"
            layout.refuse_quantised(folder, name)
            require_room(name, layout.weight_bytes(folder), self.options.device)
        # A classifier's state is what it always was.
        is_plain = task_in(folder) not in (GENERATION, TEXT_TO_TEXT, SIMILARITY)
        files = self._files(is_plain and not (self.options.use or layout.is_adapter(folder)))
        present = {name: digest(path) for name, path in files.items()}
        if self._weights() or not recorded:
            return present
        # Without the weights, the store vouches for them, unless what is here has changed.
        is_same = all(has_digest(path, recorded.get(name, "")) for name, path in files.items())
        return recorded if is_same else present

    def contents(self, state: State) -> str:
        return content_key({name: digest(path) for name, path in self._files(False).items()})

    def fetch(self, state: State) -> Path:
        folder, weights = self._inside(self.path), self._weights()
        is_lstm = (folder / "classifier.json").is_file()
        if any(map(is_lfs_pointer, weights)) or (
            not weights and (is_lstm or _names_weights(state))
        ):
            raise not_at_hand(f"the weights are absent from {self.name}")
        if is_lstm or (folder / "config.json").is_file() or layout.is_adapter(folder):
            return self.path
        refuse_setfit(folder)
        if folder.suffix == ".gguf" or any(folder.glob("*.gguf")):
            raise layout.gguf_refusal(str(folder))
        if self.options.subfolder and self.path.is_dir():
            raise SafeError(f"There is no model at {folder}.", key="subfolder")
        if inner := sorted({own.parent.name for own in folder.glob("*/*.safetensors")}):
            raise SafeError(
                f"There is no model at {folder}, but one in {listing(inner)}: set 'subfolder'."
            )
        raise AttentionError(
            f"There is no model at {self.path}. Check its path, or {_how_to_train(self.name)}. "
            "A model is a folder "
            "with classifier.json (from 'train') or config.json (Hugging Face), a hub id, "
            "'module:name' or a .jsonl file."
        )

    def _files(self, is_plain: bool) -> dict[str, Path]:
        folder = self._inside(self.path)
        files = [path for path in folder.glob("[!.]*") if path.suffix in MODEL_SUFFIXES]
        # Never loaded; but retraining may leave one where the safetensors were.
        files += folder.glob("pytorch_model*.bin")
        if not is_plain:
            more = layout.CHAT_TEMPLATE, "adapter_model.bin", *layout.module_files(folder)
            files += filter(Path.is_file, (folder / name for name in more))
        if folder != self.path and not layout.has_tokenizer(folder):
            files += (path for name in layout.TOKENIZER_FILES for path in self.path.glob(name))
        return {path.relative_to(self.path).as_posix(): path for path in files}

    def _weights(self) -> list[Path]:
        return list(self._inside(self.path).glob("*.safetensors"))


class HubSource(FilesSource):
    """A hub id stays at the commit that the store recorded, until `revision` changes."""

    def matches(self, recorded: State) -> bool:
        return True

    def watched(self) -> list[Path]:
        """The name may be that of a folder which is yet to be trained."""
        return [self.path]

    def at_hand(self, state: State) -> Path | None:
        return self._snapshots.get(state["commit"]) or cached(self.name, state["commit"])

    def state(self, recorded: State) -> State:
        """Only an adapter's base in a folder can change."""
        is_settled = recorded and not _names_weights(_base_part(recorded))
        return recorded if is_settled else super().state(recorded)

    def own_state(self, recorded: State) -> State:
        if recorded:
            return recorded
        snapshot, commit = self._download(self.options.revision)
        # The pickle is never fetched, and an early SetFit model has no other sign.
        is_encoder = not self.options.task and (snapshot / "modules.json").is_file()
        if is_encoder and offers(self.name, commit, "model_head.pkl"):
            raise SafeError(
                f"The hub's '{self.name}' is from SetFit, and its head is never loaded. Load it "
                f"with its own library, {WRAP_IT}."
            )
        return {"commit": commit}

    def contents(self, state: State) -> str:
        return state["commit"]

    def fetch(self, state: State) -> Path:
        return self._download(state["commit"])[0]

    @cached_property
    def _snapshots(self) -> dict[str, Path]:
        return {}

    def _download(self, revision: str | None) -> tuple[Path, str]:
        options = self.options
        try:
            snapshot, commit = download(self.name, revision, options.subfolder, options.device)
        except NotDownloadedError as error:
            if revision != options.revision:
                raise not_at_hand(str(error).rstrip(".")) from None
            raise AttentionError(
                f"There is no folder {self.path}, so the name was taken for a hub id. {error} "
                f"If you meant a folder, check its path, or {_how_to_train(self.name)}."
            ) from None
        self._snapshots[commit] = snapshot
        return snapshot, commit


@contextmanager
def _about_base(adapter: Adapter) -> Iterator[None]:
    try:
        yield
    except AttentionError as error:
        kind = SafeError if isinstance(error, SafeError) else AttentionError
        raise kind(f"The adapter's base is '{adapter.base}'. {error}") from None


def _own_part(state: State) -> State:
    return {name: value for name, value in state.items() if not name.startswith(BASE)}


def _base_part(state: State) -> State:
    named = (name for name in state if name.startswith(BASE) and name != BASE)
    return {name.removeprefix(BASE): state[name] for name in named}


def _names_weights(state: State) -> bool:
    return any(name.endswith(".safetensors") for name in _own_part(state))


def _how_to_train(name: str) -> str:
    return f"train a model there with 'mkdocs-attention train CORPUS --out {name}'"


def _load_transformer(
    folder: Path,
    options: ModelOptions,
    adapter: Adapter | None,
    tokenizer: Path,
    contents: Callable[[], str],
) -> "Model":
    from mkdocs_attention.models.device import choose_device
    from mkdocs_attention.models.transformer.loading import read_pretrained
    from mkdocs_attention.models.transformer.registry import load_pretrained
    from mkdocs_attention.models.transformer.shared import shared

    def read(folder: Path, auto_class: str, task: str, device: str) -> "Pretrained":
        def afresh() -> "Pretrained":
            pretrained = read_pretrained(folder, auto_class, task, device, adapter, tokenizer)
            if contents() != before:  # Else it would be shared under the old files' name.
                raise AttentionError(f"{options.source} changed while it loaded. Build again.")
            return pretrained

        before, place = contents(), choose_device(device)
        return shared((folder, adapter and adapter.folder, before, auto_class, place), afresh)

    return load_pretrained(folder, options, read, adapter.task(folder) if adapter else None)
