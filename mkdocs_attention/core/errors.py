"""The one exception that users see, and help in wording it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

MOST_LISTED = 12
MOST_COMPARED = 5_000
LONGEST_MESSAGE = 6_000


class AttentionError(Exception):
    """A fault in what the package was given. The message says what is wrong, and how to mend it.

    Example:
        from mkdocs_attention import AttentionError, explain

        try:
            explain("demo", "Rats were given aspirin.", "oclusion")
        except AttentionError as error:
            print(error)
    """

    def __init__(
        self,
        message: str,
        *,
        key: str | None = None,
        line: int | None = None,
        public: str | None = None,
    ) -> None:
        if len(message) > LONGEST_MESSAGE:  # It quotes some huge value.
            message = f"{message[:300]} … {message[-300:]}"
        super().__init__(message)
        self.public = public
        """What a built page says instead, where the message may quote a corpus."""
        self.gist: str | None = None
        """As much of the message as is known to quote nothing from a corpus."""
        self.key = key
        """The key of the block that is at fault."""
        self.line = line
        """The line at fault, counted from 1 at the block's first key."""


class SafeError(AttentionError):
    """Its message has no word, ID, label or column of a corpus, so any page may show it whole."""

    def __init__(self, message: str, *, key: str | None = None) -> None:
        super().__init__(message, key=key)
        self.gist = str(self)


class UnknownName(AttentionError):
    nearest: str | None = None


class SettingsError(AttentionError):
    """A fault in the settings, which is no page's."""


class Halt(BaseException):
    """A fault that is no block's, such as a full disk. Like Ctrl-C, it ends the whole command."""


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Point errors raised inside at a key of the block."""
    try:
        yield
    except AttentionError as error:
        error.key = key
        raise


@contextmanager
def prefixing(place: str) -> Iterator[None]:
    """Start the errors raised inside with the place that they are about."""
    try:
        yield
    except AttentionError as error:
        raise AttentionError(f"{place}: {error}", key=error.key) from None


@contextmanager
def withholding(public: str) -> Iterator[None]:
    """Errors raised inside may quote a corpus, so a built page has their gist, or `public`."""
    try:
        yield
    except AttentionError as error:
        error.public = error.public or gist_of(error) or public
        raise


def gist_of(error: BaseException | None) -> str | None:
    """Its own, or that of the error which it rewords."""
    if not isinstance(error, AttentionError):
        return None
    return error.gist or error.public or gist_of(error.__context__)


def first_line(error: BaseException) -> str:
    """Of a library's exception, which may go on for paragraphs."""
    return str(error).strip().partition("\n")[0][:300]


def listing(names: Iterable[object]) -> str:
    """Quote names for a message, cutting a long list short."""
    first = [f"'{name}'" for name in islice(names, MOST_LISTED + 1)]
    return ", ".join(first[:MOST_LISTED]) + (", …" if len(first) > MOST_LISTED else "")


def unknown(what: str, name: str, known: Iterable[str], *, private: bool = False) -> UnknownName:
    """An error for a name that the author gave and that does not exist, with the nearest that does.

    `private` names come from a corpus, and are never listed.
    """
    from difflib import get_close_matches

    folded = {candidate.casefold(): candidate for candidate in islice(known, MOST_COMPARED)}
    name, hint = name[:80], ""
    gist = f"Unknown {what} '{name}'."
    nearest = next((folded[key] for key in get_close_matches(name.casefold(), folded, n=1)), None)
    parts = re.split(r"\s*[,;]\s*" if re.search("[,;]", name) else r"\s+(?:and\s+)?", name)
    are_known = all(part.casefold() in folded for part in parts)
    if len(parts) > 1 and all(parts) and (are_known or ("," in name and not nearest)):
        gist += f" Where several are allowed, write a list: [{', '.join(parts)}]."
    elif nearest:
        hint = f" Did you mean '{nearest}'?"
    elif folded and not private:
        hint = f" Choose from {listing(folded.values())}."
    error = UnknownName(gist + hint)
    error.gist, error.nearest = gist, nearest
    return error
