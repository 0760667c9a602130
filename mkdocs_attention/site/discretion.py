"""What a built page may say of an error. Readers see the page, and a corpus may be private.

Whatever arises with a corpus in hand is withheld, apart from its `gist`. So a new message can
say too little on a page, but never too much.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from mkdocs_attention.core.errors import AttentionError, UnknownName, gist_of, withholding

SEE_LOG = "The build's log has the rest."


@contextmanager
def with_corpus_in_hand(classes: Iterable[str]) -> Iterator[None]:
    """`classes` are the models' own, so a page may suggest them, as it may a query's keys."""
    from mkdocs_attention.corpus.query import QUERY_KEYS, NoMatch

    with withholding("This cannot be drawn."):
        try:
            yield
        except UnknownName as error:
            if error.nearest in (*classes, *(key.name for key in QUERY_KEYS)):
                error.gist = str(error)
            raise
        except AttentionError as error:
            if any(isinstance(link, NoMatch) for link in _chain(error)):
                error.gist = "No document matches the query."
            elif error.key and not gist_of(error):
                error.gist = f"This cannot be drawn: see the block's '{error.key}'."
            raise


def as_fault(error: Exception) -> AttentionError:
    """A fault of ours must not end `serve`, or hide which block met it."""
    if isinstance(error, AttentionError):
        return error
    start = f"Could not draw this block ({type(error).__name__}"
    return AttentionError(f"{start}: {error}).", public=f"{start}).")


def public_part(error: AttentionError) -> str | None:
    """What a built page says in place of the message; None if it may say it all."""
    return next(filter(None, (link.public for link in _chain(error))), None)


def published(error: AttentionError) -> str:
    public = public_part(error)
    return str(error) if public in (None, str(error)) else f"{public} {SEE_LOG}"


def _chain(error: BaseException | None) -> Iterator[AttentionError]:
    """An error, and those of ours that it rewords."""
    while isinstance(error, AttentionError):
        yield error
        error = error.__context__
