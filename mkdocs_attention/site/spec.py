"""A block's keys, checked."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from mkdocs_attention.analyses.kinds import Method
from mkdocs_attention.analyses.registry import METHODS, find_method
from mkdocs_attention.core.errors import AttentionError, blaming, listing, unknown
from mkdocs_attention.core.keys import (
    Choice,
    Either,
    Entries,
    Flag,
    Integer,
    Key,
    Kind,
    Schema,
    Several,
    Text,
    key,
    keys_of,
    parse_record,
)
from mkdocs_attention.core.swaps import Choices, Swaps
from mkdocs_attention.core.text.units import Grouping
from mkdocs_attention.corpus.query import QUERY_KEYS
from mkdocs_attention.idioms.base import Chosen, Idiom
from mkdocs_attention.idioms.registry import IDIOMS, IN_TEXT, load_idiom
from mkdocs_attention.models.options import USE_KEYS, UseKeys
from mkdocs_attention.render.width import Width
from mkdocs_attention.site.units import Units
from mkdocs_attention.site.values import is_familiar

LONGEST_CAPTION = 3_000
MOST_GENERATED = 1_000
QUERY_NAMES = frozenset(key.name for key in QUERY_KEYS)


class OneDocument(Text):
    def refusal(self, name: str, value: object) -> AttentionError:
        return AttentionError(f"'{name}' takes one ID. For a list or a query, use 'documents'.")


class Texts(Kind):
    def parse(self, name: str, value: object) -> str | tuple[str, ...]:
        if not isinstance(value, list | tuple):
            return Text().parse(name, value)
        if len(value) == 1:
            raise AttentionError(
                f"A list in '{name}' has two texts or more. If the brackets are a part of the "
                "text, put quotes around it."
            )
        if any(isinstance(own, Mapping | list) for own in value):
            raise AttentionError(f"Put quotes around each text of the list in '{name}'.")
        return Several(Text()).parse(name, value)

    def describe(self) -> str:
        return "text, or a list of texts"

    def schema(self) -> Schema:
        return Several(Text()).schema()


class Documents(Kind):
    def parse(self, name: str, value: object) -> object:
        kind = Entries() if isinstance(value, Mapping) else Either(Choice("all"), Several(Text()))
        return kind.parse(name, value)

    def describe(self) -> str:
        return "a list of IDs, 'all', or a query"


class Anchor(Kind):
    def parse(self, name: str, value: object) -> str:
        if not isinstance(value, str) or not re.fullmatch(r"\w[\w-]*", value):
            raise self.refusal(name, value)
        return value

    def describe(self) -> str:
        return "a name of letters, digits, '-' and '_'"


class Caption(Text):
    def parse(self, name: str, value: object) -> str:
        # Markdown takes quadratic time over some runs of signs.
        if len(text := super().parse(name, value)) > LONGEST_CAPTION:
            raise AttentionError(f"A caption holds at most {LONGEST_CAPTION:,} characters.")
        return text


@dataclass(frozen=True)
class SubjectKeys:
    document: str | None = key(OneDocument(), "The ID of one document.")
    documents: tuple[str, ...] | str | Mapping[str, object] | None = key(
        Documents(), "Several documents."
    )
    text: str | tuple[str, ...] | None = key(
        Texts(), "The text itself, in place of a document. A list shows texts together."
    )
    text_pair: str | None = key(Text(), "A second segment for `text`.")
    swap: Choices | None = key(Swaps(), "Words that the reader may change, with their options.")
    corpus: str | None = key(
        Text(), "A corpus from the settings, or `demo`. Optional if they have one."
    )
    model: tuple[str, ...] | None = key(
        Several(Text()), "A model from the settings, or `demo`. Optional if they have one."
    )
    method: tuple[str, ...] | None = key(
        Several(Text()), "How words are weighed. A list sets methods side by side."
    )
    target: tuple[str, ...] | None = key(
        Several(Text()),
        "The class or next token to explain, if not the predicted one; or the word to tag. With a "
        "list, or `all` classes, the reader picks.",
    )
    against: str | None = key(Text(), "The class, tag or token that the target is compared with.")
    generate: int | None = key(
        Integer(1, MOST_GENERATED), "The most tokens that a language model writes."
    )
    output: str | None = key(Text(), "A text to explain as if the model had written it.")
    unit: Grouping = key(
        Units(), "What gets a weight. With phrases, the rest of the text is in words.", "word"
    )
    window: str | None = key(Choice("first", "chunks"), "Read a long text's start, or all of it.")


@dataclass(frozen=True)
class FigureKeys:
    idiom: tuple[str, ...] = key(
        Several(Choice(*IDIOMS, "all")),
        "How to draw it. A list, or `all` for the five in-text idioms, shows each.",
        ("background",),
    )
    layout: str = key(
        Choice("flow", "columns", "fixed"),
        "How running text is set. `fixed` makes the whole figure one SVG, without pickers.",
        "flow",
    )
    width: float | None = key(Width(), "The width of a `fixed` figure, and of the exported file.")
    wide: bool = key(Flag(), "Let the figure be wider than the column, where there is room.", False)
    editable: bool = key(Flag(), "Let the reader edit the text. This publishes the model.", False)
    aligned: bool | None = key(
        Flag(), "Show the documents together, word against word. A list in `text` implies it."
    )
    id: str | None = key(Anchor(), "An anchor, and the name by which prose quotes the figure.")
    caption: str | None = key(Caption(), "A caption, in Markdown.")
    expect: Mapping[str, object] | None = key(Entries(), "Claims that the build checks.")
    reveal: bool | None = key(Flag(), "Let the reader open the block that made the figure.")
    download: bool | None = key(
        Flag(), "Let the reader save the figure as SVG, and its numbers as CSV."
    )


@dataclass(frozen=True)
class BlockKeys(FigureKeys, UseKeys, SubjectKeys):
    """Those that any block may have."""


SUBJECT_KEYS, FIGURE_KEYS, COMMON_KEYS = map(keys_of, (SubjectKeys, FigureKeys, BlockKeys))


@dataclass(frozen=True)
class Spec:
    written: Mapping[str, Any]
    keys: BlockKeys
    idioms: Mapping[str, Chosen]

    @property
    def model_keys(self) -> dict[str, Any]:
        """Those of a model's settings that the block sets for itself."""
        given = (key.name for key in USE_KEYS if self.written.get(key.name) is not None)
        return {name: self.written[name] for name in given}

    def method_options(self, methods: Iterable[str]) -> dict[str, object]:
        """Each method's keys. Checked late, since the default method depends on the model."""
        found = {name: find_method(name) for name in methods}
        owners: list[Method | Idiom[Any]] = [
            *found.values(),
            *(idiom for idiom, _ in self.idioms.values()),
        ]
        used = {key.name for owner in owners for key in owner.keys} | set(vars(self.keys))
        for name in self.written:
            if name not in used:
                raise _misplaced(name, "method", {n: m.keys for n, m in METHODS.items()})
        return {name: parse_record(method.options, self.written) for name, method in found.items()}


def parse_spec(given: Mapping[str, Any]) -> Spec:
    _refuse_unindented(given)
    _refuse_indented(given)
    keys = parse_record(BlockKeys, {**given, "swap": None})
    names = (IN_TEXT if name == "all" else (name,) for name in keys.idiom)
    idioms = {name: load_idiom(name) for group in names for name in group}
    if keys.window is None and any(idiom.reads_chunks for idiom in idioms.values()):
        keys = replace(keys, window="chunks")
    # An idiom with a `swap` of its own gives it another meaning.
    if not any(own.name == "swap" for idiom in idioms.values() for own in idiom.keys):
        keys = replace(keys, swap=parse_record(SubjectKeys, {"swap": given.get("swap")}).swap)
    if keys.aligned is None:
        keys = replace(keys, aligned=isinstance(keys.text, tuple) and not keys.swap)
    _refuse_unknown_keys(given, idioms.values())
    chosen = {name: (idiom, parse_record(idiom.options, given)) for name, idiom in idioms.items()}
    return Spec(given, keys, chosen)


@cache
def key_names() -> frozenset[str]:
    """Every key that some block takes. It loads all the idioms, so it is for wording errors."""
    groups = [COMMON_KEYS, *(load_idiom(name).keys for name in IDIOMS)]
    groups += [method.keys for method in METHODS.values()]
    return frozenset(key.name for group in groups for key in group)


def _refuse_unindented(given: Mapping[str, Any]) -> None:
    """A claim, or a query's condition, that stands among the block's own keys."""
    above = ""
    for name in given:
        fits = {"expect": is_familiar(name), "documents": name in QUERY_NAMES}
        parents = [parent for parent in fits if fits[parent]]
        if above in fits and given[above] is None and (fits[above] or name not in key_names()):
            raise AttentionError(f"Indent '{name}', to put it under '{above}'.", key=name)
        if parents and name not in key_names():
            parent = above if above in parents else parents[0]
            what = "a claim" if parent == "expect" else "a part of a query"
            near = " Or did you mean 'samples'?" if name == "sample" else ""
            raise AttentionError(f"'{name}' is {what}: indent it under '{parent}'.{near}", key=name)
        above = name


def _refuse_indented(given: Mapping[str, Any]) -> None:
    """The reverse, among claims. In a query, any name may be a column's."""
    claims = given["expect"] if isinstance(given.get("expect"), Mapping) else {}
    for name in (own.name for own in COMMON_KEYS):
        if name in claims and name not in ("documents", "output"):
            message = f"'{name}' is a key of the block: do not indent it under 'expect'."
            raise AttentionError(message, key=f"expect: {name}")


def _refuse_unknown_keys(given: Mapping[str, Any], idioms: Iterable[Idiom[Any]]) -> None:
    keys = [*COMMON_KEYS, *(key for idiom in idioms for key in idiom.keys)]
    keys += [key for method in METHODS.values() for key in method.keys]
    known = [key.name for key in keys]
    for name in given:
        if name in known:
            continue
        if name in key_names():
            raise _misplaced(name, "idiom", {other: load_idiom(other).keys for other in IDIOMS})
        with blaming(name):
            raise unknown("key", name, known)


def _misplaced(name: str, kind: str, keys: Mapping[str, Sequence[Key]]) -> AttentionError:
    owners = [owner for owner, own in keys.items() if any(key.name == name for key in own)]
    return AttentionError(
        f"The key '{name}' does nothing here. It goes with the {kind} {listing(owners)}.", key=name
    )
