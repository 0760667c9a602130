"""Makes the manual's API reference from the docstrings of the package's public names."""

import inspect
import re
from collections.abc import Iterator
from textwrap import dedent
from typing import Any

import mkdocs_attention

# In the order of the page. A class's other methods are internal.
NAMES = (
    "explain",
    "figure",
    "Explanation",
    "Explanation.top",
    "Explanation.to_json",
    "Figure",
    "Figure.save",
    "from_captum",
    "from_lime",
    "from_shap",
    "save_explanations",
    "Classifier",
    "Classifier.predict",
    "AttentionError",
)
TABLES = {"Args": "Parameter", "Attributes": "Attribute"}
LONGEST_LINE = 72


def find(name: str) -> Any:
    found = mkdocs_attention
    for part in name.split("."):
        found = getattr(found, part)
    return found


def sections(name: str) -> dict[str, str]:
    """A Google-style docstring's sections by their titles. The opening has the empty title."""
    docstring = inspect.getdoc(find(name)) or ""
    parts = ["", *re.split(r"^(Args|Attributes|Returns|Raises|Example):\n", docstring, flags=re.M)]
    return {
        title: dedent(text).strip() for title, text in zip(parts[::2], parts[1::2], strict=True)
    }


def entries(section: str) -> dict[str, str]:
    """Each `name: meaning`, whose later lines are indented."""
    pairs = (entry.split(": ", 1) for entry in re.split(r"\n(?=\S)", section) if entry)
    return {name: " ".join(meaning.split()) for name, meaning in pairs}


def signature(name: str) -> str:
    whole = inspect.signature(find(name))
    own = [parameter for parameter in whole.parameters.values() if parameter.name != "self"]
    line = re.sub(r"\b(?:\w+\.)+(?=\w)", "", str(whole.replace(parameters=own)))
    if len(name + line) <= LONGEST_LINE:
        return name + line
    inner, returned = line[1:].rsplit(") -> ", 1)
    parameters = re.split(r", (?=\*|\w+: )", inner)
    return "\n".join([f"{name}(", *(f"    {own}," for own in parameters), f") -> {returned}"])


def paragraphs(name: str) -> Iterator[str]:
    yield f"{'###' if '.' in name else '##'} `{name}`"
    if inspect.isfunction(find(name)):
        yield f"```python\n{signature(name)}\n```"
    for title, text in sections(name).items():
        if title in TABLES:
            rows = (f"| `{own}` | {meaning} |" for own, meaning in entries(text).items())
            yield "\n".join([f"| {TABLES[title]} | Meaning |", "|---|---|", *rows])
        elif title == "Example":
            yield f"**Example**\n\n```python\n{text}\n```"
        else:
            yield f"**{title}:** {text}" if title else text


def api_reference() -> str:
    opening = (
        "# Python API\n\nEvery name on this page is imported from `mkdocs_attention`. "
        "[Python and the terminal](python.md) is an introduction, [Concepts](concepts.md) explains "
        "the terms, and the [reference of keys](reference.md) lists what `**keys` may hold."
    )
    return "\n\n".join([opening, *(own for name in NAMES for own in paragraphs(name))]) + "\n"
