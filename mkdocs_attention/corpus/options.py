"""The settings of a corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from mkdocs_attention.core.errors import AttentionError
from mkdocs_attention.core.keys import Entries, Key, Text, parse_keys

ROLES = ("id", "title", "text", "text_pair", "label", "reason")
DEMO = Path(__file__).parent.parent / "demo" / "specimens.jsonl"


class NameOrNone(Text):
    """A name, or the empty string for `none`."""

    def parse(self, name: str, value: object) -> str:
        text = super().parse(name, value).strip()
        return "" if text.lower() in ("none", "false") else text

    def describe(self) -> str:
        return "a name, or 'none'"


class EncodingName(Text):
    def parse(self, name: str, value: object) -> str:
        encoding = super().parse(name, value).strip()
        try:
            "text".encode(encoding)
        except (LookupError, ValueError):
            raise self.refusal(name, value) from None
        return encoding

    def describe(self) -> str:
        return "the name of an encoding, such as cp1251"


class Renaming(Entries):
    def parse(self, name: str, value: object) -> dict[str, str]:
        renamed = {}
        for old, new in super().parse(name, value).items():
            if isinstance(new, bool):
                raise AttentionError(
                    f"In '{name}', put the new name of '{old}' in quotes: "
                    "YAML reads yes, no, on and off as true or false."
                )
            renamed[old] = "" if new is None else Text().parse(name, new).strip()
        return renamed


CORPUS_KEYS = (
    Key("source", Text(), "A file, a folder of text files, or `demo` for the example abstracts."),
    Key("id", NameOrNone(), "The column of IDs; `none` numbers the rows from 1."),
    Key("title", NameOrNone(), "The column of titles, which are read before the text."),
    Key("text", NameOrNone(), "The column of texts; `none` reads the titles alone."),
    Key("text_pair", NameOrNone(), "The column of second segments, for models that read two."),
    Key("label", NameOrNone(), "The column of gold labels."),
    Key("reason", NameOrNone(), "The column that says why a document has its label."),
    Key("label_map", Renaming(), "New names for gold labels; `null` makes one unlabelled."),
    Key("labels", NameOrNone(), "For a folder: the table of its files' labels and other columns."),
    Key("sheet", Text(), "For a workbook: the sheet to read, where several hold documents."),
    Key("encoding", EncodingName(), "The encoding of any of its files that is not Unicode."),
)


@dataclass(frozen=True)
class Options:
    path: Path
    roles: dict[str, str]
    """The columns that the user named; empty for a role left out."""
    label_map: dict[str, str]
    labels: Path | None
    seek_labels: bool
    """Whether a folder's table of labels is to be looked for."""
    sheet: str | None
    encoding: str | None


def parse_options(given: Mapping[str, object], root: Path) -> Options:
    as_typed = {key: str(v) if isinstance(v, Path) else v for key, v in given.items()}
    values = parse_keys(CORPUS_KEYS, as_typed)
    source, labels = values["source"], values["labels"]
    if not source:
        raise AttentionError("A corpus needs a 'source': a file, a folder or 'demo'.", key="source")
    if "://" in source:
        raise AttentionError(f"Download '{source}' first: a corpus is a local file.", key="source")
    return Options(
        path=DEMO if source == "demo" else _located(source, root),
        roles={role: values[role] for role in ROLES if values[role] is not None},
        label_map=values["label_map"] or {},
        labels=_located(labels, root) if labels else None,
        seek_labels=labels is None,
        sheet=values["sheet"],
        encoding=values["encoding"],
    )


def corpus_paths(options: Mapping[str, object], root: Path) -> list[Path]:
    """The files or folder to watch."""
    parsed = parse_options(options, root)
    return [path for path in (parsed.path, parsed.labels) if path]


def _located(typed: str, root: Path) -> Path:
    try:
        # Backslashes, so that settings written on Windows build anywhere.
        return (root / Path(typed.replace("\\", "/")).expanduser()).resolve()
    except (OSError, RuntimeError, ValueError) as error:
        raise AttentionError(f"'{typed}' is not a usable path: {error}") from None
