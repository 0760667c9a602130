"""Definitions of keys: one source for checking blocks, settings and arguments, and for the manual.

Values arrive as text from a block or the command line, and as Python values from the API.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Any, TypeVar

from mkdocs_attention.core.errors import AttentionError, SafeError, blaming, unknown

Schema = dict[str, Any]
T = TypeVar("T")
_KEYS: dict[type, tuple["Key", ...]] = {}


class Kind(ABC):
    """The values that a key accepts."""

    @abstractmethod
    def parse(self, name: str, value: object) -> Any: ...

    @abstractmethod
    def describe(self) -> str: ...

    def schema(self) -> Schema:
        """The same values in JSON Schema, as an editor's YAML parser would type them."""
        return {}

    def refusal(self, name: str, value: object) -> AttentionError:
        return SafeError(f"'{name}' must be {self.describe()}, not {repr(value)[:80]}.")


@dataclass(frozen=True)
class Key:
    name: str
    kind: Kind
    help: str
    default: Any = None


class Text(Kind):
    def parse(self, name: str, value: object) -> str:
        if not isinstance(value, str | int | float):
            raise self.refusal(name, value)
        return str(value)

    def describe(self) -> str:
        return "text"

    def schema(self) -> Schema:
        return {"type": ["string", "number", "boolean"]}


class Flag(Kind):
    def parse(self, name: str, value: object) -> bool:
        word = str(value).lower()
        if word not in ("true", "yes", "on", "false", "no", "off"):
            raise self.refusal(name, value)
        return word in ("true", "yes", "on")

    def describe(self) -> str:
        return "true or false"

    def schema(self) -> Schema:
        return {"enum": [True, False, "yes", "no", "on", "off"]}


@dataclass(frozen=True)
class Number(Kind):
    least: float
    most: float

    def parse(self, name: str, value: object) -> float:
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not self.least <= number <= self.most:
            raise self.refusal(name, value)
        return number

    def describe(self) -> str:
        return f"a number from {self.least:g} to {self.most:g}"

    def schema(self) -> Schema:
        return {"type": "number", "minimum": self.least, "maximum": self.most}


class Integer(Number):
    def parse(self, name: str, value: object) -> int:
        number = super().parse(name, value)
        if not number.is_integer():
            raise self.refusal(name, value)
        return int(number)

    def describe(self) -> str:
        return f"a whole number from {self.least:,} to {self.most:,}"

    def schema(self) -> Schema:
        return super().schema() | {"type": "integer"}


class Choice(Kind):
    def __init__(self, *names: str) -> None:
        self.names = names

    def parse(self, name: str, value: object) -> str:
        if not isinstance(value, str):
            raise self.refusal(name, value)
        if value.lower() not in self.names:
            raise SafeError(str(unknown(name, value, self.names)))
        return value.lower()

    def describe(self) -> str:
        return " or ".join(f"'{name}'" for name in self.names)

    def schema(self) -> Schema:
        return {"enum": list(self.names)}


@dataclass(frozen=True)
class Either(Kind):
    """A named choice, or else a value of another kind."""

    choice: Choice
    other: Kind

    def parse(self, name: str, value: object) -> Any:
        if isinstance(value, str) and value.lower() in self.choice.names:
            return value.lower()
        if isinstance(value, str) and isinstance(self.other, Number):
            try:
                return self.other.parse(name, value)
            except AttentionError:
                raise self.refusal(name, value) from None
        return self.other.parse(name, value)

    def describe(self) -> str:
        return f"{self.choice.describe()} or {self.other.describe()}"

    def schema(self) -> Schema:
        return {"anyOf": [self.choice.schema(), self.other.schema()]}


@dataclass(frozen=True)
class Several(Kind):
    """One value or a list of them; always parsed to a tuple."""

    item: Kind

    def parse(self, name: str, value: object) -> tuple[Any, ...]:
        values = value if isinstance(value, list | tuple) else [value]
        if not values:
            raise SafeError(f"'{name}' is an empty list.")
        parsed = tuple(self.item.parse(name, item) for item in values)
        seen = set()
        for item in parsed:
            if item in seen:
                raise SafeError(f"'{name}' lists '{item}' twice.")
            seen.add(item)
        return parsed

    def describe(self) -> str:
        return f"{self.item.describe()}, or a list of them"

    def schema(self) -> Schema:
        item = self.item.schema()
        return {"anyOf": [item, {"type": "array", "items": item, "minItems": 1}]}


class Entries(Kind):
    """A mapping whose keys are checked later, by whoever knows them."""

    def parse(self, name: str, value: object) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise self.refusal(name, value)
        return {str(key): item for key, item in value.items()}

    def describe(self) -> str:
        return "a mapping such as {key: value}"

    def schema(self) -> Schema:
        return {"type": "object"}


@dataclass(frozen=True)
class Range:
    least: float
    most: float

    def __contains__(self, number: float) -> bool:
        return self.least <= number <= self.most

    def __str__(self) -> str:
        if self.least == self.most:
            return f"{self.least:.15g}"
        sides = {"at least": self.least, "at most": self.most}
        return " and ".join(f"{side} {x:g}" for side, x in sides.items() if math.isfinite(x))


@dataclass(frozen=True)
class Bounds(Kind):
    """Bounds on a value that itself runs from `least` to `most`. `60%` is 0.6."""

    least: float = -math.inf
    most: float = math.inf
    whole: bool = False

    def parse(self, name: str, value: object) -> Range:
        if self.whole and str(value).isdecimal():
            value = {"min": value, "max": value}
        if not isinstance(value, Mapping) or not value or not set(value) <= {"min", "max"}:
            raise self.refusal(name, value)
        sides = {side: self._bound(name, side, bound) for side, bound in value.items()}
        asked = Range(sides.get("min", -math.inf), sides.get("max", math.inf))
        if asked.least > asked.most:
            raise SafeError(f"'{name}' can never be {asked}: its 'min' is above its 'max'.")
        if self.least in asked and self.most in asked:
            raise SafeError(f"'{name}' is always {asked}, so this bound checks nothing.")
        return asked

    def _bound(self, name: str, side: str, given: object) -> float:
        written = str(given).strip()
        is_percentage = written.endswith("%")
        number = Number(-1e30, 1e30).parse(f"{name}.{side}", written.removesuffix("%"))
        if self.whole and (is_percentage or not number.is_integer()):
            raise SafeError(f"'{name}' is a whole number, so its '{side}' cannot be {written}.")
        if is_percentage:
            number = float(Decimal(repr(number)) / 100)  # 0.7 / 100 is not 0.007
        if number not in (possible := Range(self.least, self.most)):
            could_be = self.most == 1 and not is_percentage and number / 100 in possible
            hint = f" For a percentage, write {written}%." if could_be else ""
            raise SafeError(
                f"'{name}' is always {possible}, so its '{side}' cannot be {written}.{hint}"
            )
        return number

    def describe(self) -> str:
        if self.whole:
            return "a whole number, or bounds such as {min: 1, max: 5}"
        return "bounds such as {min: 0.8} or {min: 20%, max: 50%}"

    def schema(self) -> Schema:
        bound = {"type": ["number", "string"], "pattern": "%$"}
        sides = dict.fromkeys(("min", "max"), bound)
        return {"type": "object", "properties": sides, "additionalProperties": False}


def parse_keys(keys: Iterable[Key], given: Mapping[str, object]) -> dict[str, Any]:
    """Check `given` against the definitions, and fill in the defaults."""
    known = {key.name: key for key in keys}
    values = {name: key.default for name, key in known.items()}
    for name, value in given.items():
        with blaming(name):
            if name not in known:
                raise unknown("key", name, known)
            if value is not None:
                values[name] = known[name].kind.parse(name, value)
    return values


def key(kind: Kind, help: str, default: Any = None) -> Any:
    """A field of a dataclass, which a user sets by its name."""
    return field(default=default, metadata={"kind": kind, "help": help})


def keys_of(record: type) -> tuple[Key, ...]:
    if record not in _KEYS:
        own = (each for each in fields(record) if each.metadata)
        _KEYS[record] = tuple(Key(each.name, **each.metadata, default=each.default) for each in own)
    return _KEYS[record]


def parse_record(record: type[T], given: Mapping[str, object]) -> T:
    """From those of the given keys that are the record's own."""
    keys = keys_of(record)
    return record(**parse_keys(keys, {k.name: given[k.name] for k in keys if k.name in given}))
