"""The settings of a model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import Any
from warnings import warn

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.keys import (
    Choice,
    Flag,
    Kind,
    Number,
    Schema,
    Several,
    Text,
    key,
    keys_of,
    parse_keys,
)
from mkdocs_attention.core.tasks import TASK_NAMES, ZERO_SHOT

SLOT = re.compile(r"(\{text(?:_pair)?\})")
MOST_ANSWERS = 1_000


class Files(Kind):
    def parse(self, name: str, value: object) -> tuple[str, ...]:
        return () if value in ([], ()) else Several(Text()).parse(name, value)

    def describe(self) -> str:
        return "a list of paths"


class Labels(Kind):
    def parse(self, name: str, value: object) -> tuple[str, ...]:
        return Several(Text()).parse(name, list(value) if isinstance(value, Mapping) else value)

    def describe(self) -> str:
        return "a list of names, or a mapping from each name to its answer"

    def schema(self) -> Schema:
        mapping = {"type": "object", "additionalProperties": Text().schema()}
        return {"anyOf": [Several(Text()).schema(), mapping]}


class Prompt(Text):
    def parse(self, name: str, value: object) -> str:
        slots = sorted(SLOT.findall(prompt := super().parse(name, value)))
        if slots not in (["{text}"], ["{text_pair}", "{text}"]):
            raise SafeError(
                "'prompt' needs {text} once, where the document goes. It may have {text_pair} "
                "once too."
            )
        return prompt

    def refusal(self, name: str, value: object) -> SafeError:
        return SafeError("'prompt' must be text. Put it in quotes, since it holds braces.")


class Hypothesis(Text):
    def parse(self, name: str, value: object) -> str:
        if (sentence := super().parse(name, value)).count("{}") != 1:
            raise SafeError("'hypothesis' needs {} once, where each label goes.")
        return sentence


class Subfolder(Text):
    def parse(self, name: str, value: object) -> str | None:  # type: ignore[override]
        path = PureWindowsPath(super().parse(name, value))  # It takes either slash.
        if path.anchor or ".." in path.parts:
            raise SafeError("'subfolder' must lie inside the model's source, as 'checkpoint-500'.")
        return "/".join(path.parts) or None


@dataclass(frozen=True)
class UseKeys:
    """What a model is asked to be. A block may set these too, for itself."""

    task: str | None = key(
        Choice(*TASK_NAMES), "What a Hugging Face model is for, if not what its checkpoint says."
    )
    prompt: str | None = key(
        Prompt(), "What a language model reads, with `{text}` where the document goes."
    )
    hypothesis: str | None = key(
        Hypothesis(), "Makes a classifier of an entailment model. Each label goes at `{}`."
    )
    labels: tuple[str, ...] | None = key(
        Labels(),
        "Names for the classes, in the model's order. With `prompt` or `hypothesis`, the classes "
        "themselves.",
    )
    chat: bool | None = key(Flag(), "Set it to false to leave out the tokenizer's chat template.")


@dataclass(frozen=True)
class _SourceKey:
    source: str = key(
        Text(),
        "`demo`, a folder, a Hugging Face hub id, `module:name`, or a .jsonl file of explanations.",
    )


@dataclass(frozen=True)
class ModelOptions(UseKeys, _SourceKey):
    revision: str | None = key(Text(), "The branch, tag or commit of a hub model.")
    subfolder: str | None = key(Subfolder(), "Where in its source a Hugging Face model lies.")
    threshold: float | None = key(
        Number(0, 1), "Predict `positive`, or each label, from this probability up."
    )
    positive: str | None = key(Text(), "The class that `threshold` or `recall` applies to.")
    splits: str | None = key(
        Text(),
        "Borrow the splits of a model from `train`: its name in the settings, or its folder.",
    )
    recall: float | None = key(
        Number(0.01, 1), "Set `threshold` to find this share of `positive` in the validation rows."
    )
    corpus: str | None = key(
        Text(), "For `recall`: the name or file of the corpus with those rows. By default, any."
    )
    multi_label: bool | None = key(Flag(), "Whether each label has a probability of its own.")
    window: str = key(Choice("first", "chunks"), "Read a long text's start, or all of it.", "first")
    files: tuple[str, ...] | None = key(
        Files(), "What a `module:name` model depends on. Its results are stored if set."
    )
    device: str = key(Choice("auto", "cpu", "cuda", "mps"), "Where the model runs.", "auto")
    answers: tuple[str, ...] = ()
    """Under a prompt or a hypothesis: the words that stand for each label."""

    @property
    def is_imported(self) -> bool:
        """Whether it is a file of explanations, which stands in for a model."""
        return self.source.lower().endswith(".jsonl")

    @property
    def names_classes(self) -> bool:
        """Whether `labels` are the classes, and not just new names for the model's."""
        return bool(self.prompt or self.hypothesis) or self.task == ZERO_SHOT

    @property
    def use(self) -> list[dict[str, object]]:
        """What results depend on beside the model's files. It is empty where nothing is set."""
        names = ("task", "prompt", "hypothesis", "chat", "answers", "subfolder")
        given = {name: value for name in names if (value := getattr(self, name)) not in (None, ())}
        return [given] if given else []

    def refuse_use(self) -> None:
        """For a model that is not from Hugging Face."""
        for name in (name for given in self.use for name in given):
            raise SafeError(f"'{name}' is only for a Hugging Face model.", key=name)

    def written(self) -> dict[str, Any]:
        """The keys that would give these options again."""
        keys = {each.name: getattr(self, each.name) for each in MODEL_KEYS}
        if self.labels and self.answers:
            keys["labels"] = dict(zip(self.labels, self.answers, strict=True))
        return keys


MODEL_KEYS, USE_KEYS = keys_of(ModelOptions), keys_of(UseKeys)


def parse_model(given: Mapping[str, Any]) -> ModelOptions:
    options, labels = ModelOptions(**parse_keys(MODEL_KEYS, given)), given.get("labels")
    if options.recall is not None and options.threshold is not None:
        raise SafeError("'recall' sets the threshold, so leave out 'threshold'.", key="recall")
    if options.corpus and options.recall is None:
        raise SafeError("A model takes 'corpus' only with 'recall'.", key="corpus")
    if not (options.labels and options.names_classes):
        if isinstance(labels, Mapping):
            raise SafeError(
                "'labels' has answers only with 'prompt' or 'hypothesis'.", key="labels"
            )
        return options
    if not 2 <= len(options.labels) <= MOST_ANSWERS:
        raise SafeError(f"'labels' needs from 2 to {MOST_ANSWERS:,} classes.", key="labels")
    names = list(labels) if isinstance(labels, Mapping | list | tuple) else [labels]
    answers = labels.values() if isinstance(labels, Mapping) else names
    words = (Several(Text()).parse("labels", [*map(_word, each)]) for each in (names, answers))
    return replace(options, labels=next(words), answers=next(words))


def _word(value: object) -> object:
    """The hosts restore what YAML takes for a boolean. One from Python or TOML has no spelling."""
    if not isinstance(value, bool):
        return value
    word = "yes" if value else "no"
    warn(f"In 'labels', {value} is read as '{word}'. Put an answer in quotes.", stacklevel=1)
    return word
