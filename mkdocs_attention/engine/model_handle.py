"""A configured model, which is loaded only when the store lacks something."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, convert, to_builtins

from mkdocs_attention.core.collector import making_lasting_objects
from mkdocs_attention.core.errors import AttentionError, SafeError, listing, unknown
from mkdocs_attention.core.results.model_info import Card, ModelInfo
from mkdocs_attention.core.store import Store, content_key
from mkdocs_attention.core.tasks import CLASSIFICATION, GENERATION, RANKING, TEXT_TO_TEXT
from mkdocs_attention.engine import variants
from mkdocs_attention.engine.splits import Splits
from mkdocs_attention.models.options import ModelOptions
from mkdocs_attention.models.sources import CodeSource, State, find_source
from mkdocs_attention.models.sources.pretrained import is_pinned
from mkdocs_attention.models.transformer.folder import BERT_FAMILY

if TYPE_CHECKING:
    from mkdocs_attention.models.base import Model


class ModelAbsent(AttentionError):
    """A result is not in the store, and its model cannot be loaded."""


class ModelRecord(Struct, frozen=True):
    """What the store keeps of a model, so that a warm build need not load it."""

    state: State
    info: ModelInfo
    revision: int | None = None
    """The first release's records have none."""


class ModelHandle:
    def __init__(self, options: ModelOptions, root: Path, store: Store) -> None:
        self.options, self.root, self._shared_store = options, root, store
        self._own_store = Store(None)
        self._is_code = CodeSource(options, root).matches({})
        self.record_key = _record_key(options, self._is_code)
        self.origin = root, options.source, options.revision, options.subfolder
        """The same for variants, which differ in what they ask of one model."""
        self._state: State | None = None
        self._loaded: Model | None = None
        self._absent: ModelAbsent | None = None
        self.on_failure: Callable[[], object] = lambda: None
        """Is told whenever the model is asked for and cannot be had, or fails as it runs."""
        self.splits = Splits()
        self.info = ModelInfo(())
        self.store = store
        self.record = ModelRecord({}, self.info)
        self.fingerprint = ""

    def refresh(self) -> None:
        """Look at the model's files again. Everything else here is valid only after this."""
        self._absent = None
        stored = self._shared_store.get("models", self.record_key)
        record = convert(stored, ModelRecord) if stored else None
        recorded = record.state if record else {}
        # Where there is a record, asking for the pin keeps it from being pruned.
        has_pin = not self._is_code and (not recorded or is_pinned(recorded))
        pinned = (has_pin and self._shared_store.get("models", self._pin_key)) or {}
        known = recorded or pinned or self._plain_pin()
        self._source = source = find_source(self.options, self.root, known)
        state = source.state(known)
        self.store = self._shared_store if source.is_durable else self._own_store
        if state != recorded or not source.is_durable or (record and self._is_retired(record)):
            record = None
        if state != self._state:
            self._loaded = None
        elif record == self.record or not source.is_durable:
            return
        self._state = None  # In case what follows fails.
        if record is None:
            stored = to_builtins(ModelRecord(state, self._load(state).info, source.revision(state)))
            self.store.put("models", self.record_key, stored)
            record = convert(stored, ModelRecord)
            if not self._is_code and is_pinned(state) and state != pinned:
                self.store.put("models", self._pin_key, state)
        self._adopt(record)

    @property
    def _pin_key(self) -> str:
        """Of the state at which a new variant starts, so that all stay at one commit."""
        return content_key("pin", *self.origin[1:])

    def _plain_pin(self) -> State:
        """A store of the first release has no pins, but the record of the model as it comes."""
        options = self.options
        if self._is_code or options.subfolder:
            return {}
        plain = ModelOptions(
            options.source, revision=options.revision, multi_label=options.multi_label
        )
        stored = self._shared_store.get("models", _record_key(plain, is_code=False))
        return dict(stored["state"]) if stored and is_pinned(stored["state"]) else {}

    def _adopt(self, record: ModelRecord) -> None:
        info = record.info
        if record.revision is None:
            info = _with_task(info, self._source.task(record.state))
        self.info = with_settings(info, self.options)
        self.splits = Splits(info)
        # A function's name picks the model out of its module, so it belongs in the key.
        entry = self.options.source.partition(":")[2] if self._is_code else ""
        revised = [record.revision] if record.revision else []
        self.fingerprint = content_key(
            record.state, entry, info.multi_label, *revised, *self.options.use
        )
        self.record, self._state = record, record.state

    def model(self) -> "Model":
        """An unreachable hub is tried once for each `refresh`."""
        assert self._state is not None
        if self._absent is None:
            try:
                return self._load(self._state)
            except AttentionError as error:
                self._absent = ModelAbsent(str(error))
                vars(self._absent).update(vars(error))  # Its key, and what a page may say of it.
                self._absent.__context__ = error
        self.on_failure()
        raise self._absent

    @property
    def is_stored(self) -> bool:
        """Whether its results outlive the process."""
        return self.store is self._shared_store

    @property
    def is_beyond_bert(self) -> bool:
        """Whether files at hand show it to be a transformer outside the BERT family."""
        return bool(self._state) and self._source.family(self.record.state) not in (
            None,
            *BERT_FAMILY,
        )

    @property
    def is_known(self) -> bool:
        """Whether its source is a folder, or was when the store was filled."""
        folder = self.root / Path(self.options.source).expanduser()
        return folder.is_dir() or bool(self._shared_store.get("models", self.record_key))

    def unload(self) -> None:
        self._loaded = None

    def _is_retired(self, record: ModelRecord) -> bool:
        """A record without a revision stands unless the model's files fault it, so that its
        results serve a build which lacks the model."""
        return record.revision is None and self._source.revision(record.state) > 0

    def _load(self, state: State) -> "Model":
        if self._loaded is None:
            variants.make_room(self, state)
            with making_lasting_objects():
                model = self._source.load(state)
            if not model.is_pretrained:
                self.options.refuse_use()
            # Else new weights' results would be stored under the old weights' name, for good.
            if self._source.state(state) != state:
                raise AttentionError(f"{self._source.name} changed while it loaded. Build again.")
            self._loaded = model
            if model.is_pretrained:
                variants.hold(self, state)
        return self._loaded


class LiveHandle(ModelHandle):
    """A model that a program hands over in memory."""

    def __init__(self, model: "Model", options: ModelOptions) -> None:
        super().__init__(options, Path(), Store(None))
        options.refuse_use()
        self._loaded, self._state = model, {}
        self.info = with_settings(model.info, options)

    def refresh(self) -> None:
        pass


def _record_key(options: ModelOptions, is_code: bool) -> str:
    # A function's or a prompt's classes come from `labels`; any other model's are renamed.
    labels = options.labels if is_code or options.names_classes else None
    return content_key(
        [options.source, options.revision, options.multi_label, labels, *options.use]
    )


def _with_task(info: ModelInfo, saved_for: str | None) -> ModelInfo:
    """Format 1 has no tasks. Its only models without classes are encoder-decoders."""
    if not info.labels:
        return replace(info, task=TEXT_TO_TEXT, has_attention=True)
    return replace(info, task=RANKING) if saved_for == RANKING else info


def with_settings(info: ModelInfo, options: ModelOptions) -> ModelInfo:
    """The model's own description, with the author's class names and threshold."""
    if options.labels and info.task in (GENERATION, TEXT_TO_TEXT):
        raise SafeError("A language model needs a 'prompt' to choose among 'labels'.", key="labels")
    has_classes = options.labels or options.recall or options.threshold is not None
    if info.task == RANKING and options.task is None and has_classes:
        info = replace(info, task=CLASSIFICATION)
    labels = tuple(options.labels or info.labels)
    if len(labels) != len(info.labels):
        raise AttentionError(
            f"'labels' names {len(labels)} classes, and the model has {len(info.labels)}: "
            f"{listing(info.labels)}."
        )
    if set(labels) == set(info.labels) and labels != tuple(info.labels):
        raise AttentionError(
            f"'labels' would swap the model's classes. Their order is {listing(info.labels)}."
        )
    if len(set(labels)) < len(labels):
        raise AttentionError(f"The model's classes repeat a name: {listing(labels)}. Set 'labels'.")
    positive = options.positive or dict(zip(info.labels, labels, strict=True)).get(
        info.positive or ""
    )
    if positive is not None and positive not in labels:
        raise unknown("positive class", positive, labels)
    threshold = info.threshold if options.threshold is None else options.threshold
    if threshold is not None and positive is None and not info.multi_label:
        raise AttentionError(f"'threshold' needs 'positive', one of {listing(labels)}.")
    changed = options.threshold not in (None, info.threshold) or (
        info.positive and labels.index(positive or "") != info.labels.index(info.positive)
    )
    # The card's counts were made under the checkpoint's own rule.
    card = Card(outdated=True) if changed and info.card.confusion else info.card
    goal = None if changed else info.goal
    return replace(
        info, labels=labels, card=card, threshold=threshold, positive=positive, goal=goal
    )
