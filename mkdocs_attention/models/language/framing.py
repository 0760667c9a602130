"""Puts a document in its prompt, as tokens, and tells the document's from the prompt's."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any

from mkdocs_attention.core.errors import SafeError
from mkdocs_attention.core.targets import Written
from mkdocs_attention.core.text.passage import Passage, clean
from mkdocs_attention.core.text.spacing import following
from mkdocs_attention.core.text.words import Span
from mkdocs_attention.models.base import Window
from mkdocs_attention.models.language.prompts import has_chat, whole_prompt
from mkdocs_attention.models.options import SLOT, ModelOptions
from mkdocs_attention.models.pairs import segment_spans, share_room
from mkdocs_attention.models.transformer.tokens import Token, Tokens, split

BROKEN = "\ufffd"
TAIL = 80
"""Enough characters before a continuation to decide its tokens."""


class Framing:
    def __init__(
        self, tokenizer: Any, tokens: Tokens, options: ModelOptions, *, continues: bool
    ) -> None:
        """An output `continues` the input, unless the model has a decoder apart for it."""
        self.tokens, self.backend, self.continues = tokens, tokens.backend, continues
        self.prompt = whole_prompt(tokenizer, options)
        self._marked = not has_chat(tokenizer, options)  # A template brings its own markers.
        self._reads_end = continues and options.prompt is None
        added = self.backend.get_added_tokens_decoder()
        self._special = {own.content: id_ for id_, own in added.items() if own.special}

    def windows(self, passage: Passage, reserved: int) -> Iterator[Window]:
        """Each leaves `reserved` positions free. Without a prompt, the text's end comes first."""
        gaps, segments = self._tokenize(passage)
        if not all(segments):
            return
        room = self.tokens.limit - sum(map(len, gaps)) - (reserved if self.continues else 0)
        if room < len(segments):
            raise SafeError(
                f"The model reads {self.tokens.limit:,} tokens, and the prompt and the output "
                "leave none for the text."
            )
        pieces = share_room(
            [len(segment) for segment in segments],
            room,
            lambda at, most: split(passage, segments[at], most, from_end=self._reads_end),
        )
        for parts, own in pieces:
            placed: list[tuple[Span | None, int]] = []
            for gap, part in zip(gaps, [*parts, []], strict=True):
                placed += [(None, id_) for id_ in gap] + [(each.span, each.id) for each in part]
            spans, ids = zip(*placed, strict=True)
            unknown = sum(each.id == self.tokens.unknown for part in parts for each in part)
            yield Window(passage, spans, ids, unknown, None, (own[0].span[0], own[-1].span[1]))

    def continuation(self, passage: Passage, text: str) -> tuple[int, ...]:
        if text in self._special:
            return (self._special[text],)
        _, found = self._after(passage, text)
        return tuple(id_ for id_, _ in found)

    def given(self, passage: Passage, text: str) -> Written:
        spaced, found = self._after(passage, clean(text).rstrip())
        return self._written(spaced, found, len(found))

    def generated(self, last: int, ids: Sequence[int], room: int) -> Written:
        """The tokens stay as the model chose them. `last` is the one before them."""
        decode = self.backend.decode
        start = len(clean(decode([last], False)))
        texts = [clean(decode([last, *ids[:end]], False))[start:] for end in range(len(ids) + 1)]
        # SentencePiece spoils a whole run of bytes that stops within a character.
        for end in range(len(ids) - 1, max(len(ids) - 4, 0), -1):
            if texts[-1].endswith(BROKEN) and not texts[-1].startswith(texts[end].rstrip(BROKEN)):
                ids, texts = ids[:end], texts[: end + 1]
        # A token that ends within a character has no text until the next one completes it.
        ends = accumulate((_shared(own, texts[-1]) for own in texts), max)
        found = list(zip(ids, pairwise(ends), strict=True))
        while found and not texts[-1][slice(*found[-1][1])].strip():
            found.pop()
        if not found:
            raise SafeError(
                "The model wrote nothing but white space after this text. Raise 'generate', "
                "change the text, or give an 'output'."
            )
        return self._written(texts[-1], found, room)

    def _written(self, text: str, found: Sequence[tuple[int, Span]], room: int) -> Written:
        placed = self.tokens.place(text, (0, len(text)), found, spelled=False)
        if not placed:
            raise SafeError("The output has no tokens.", key="output")
        start, end = placed[0].span[0], placed[-1].span[1]
        spans = tuple((each.span[0] - start, each.span[1] - start) for each in placed)
        return Written(text[start:end], tuple(each.id for each in placed), spans, room)

    def _after(self, passage: Passage, text: str) -> tuple[str, list[tuple[int, Span]]]:
        """The text with any space before it, and its tokens as they are after the input."""
        tail = self._filled(passage)[0][-TAIL:] if self.continues else ""
        if tail.endswith(" "):
            tail, text = tail.rstrip(" "), text if text[:1].isspace() else f" {text}"
        elif tail and not tail.endswith(tuple(self._special)):
            text = following(tail, text)
        known = self.backend.encode(tail, add_special_tokens=False).ids
        whole = self.backend.encode(tail + text, add_special_tokens=False)
        if whole.ids[: len(known)] != known:  # A token would straddle the two.
            whole, known, tail = self.backend.encode(text, add_special_tokens=False), [], ""
        found = _within(whole, range(len(known), len(whole.ids)), (len(tail), len(tail + text)))
        if not found or any(id_ == self.tokens.unknown for id_, _ in found):
            raise SafeError(
                "A target, an answer or an output is empty, or has signs that are outside the "
                "model's vocabulary."
            )
        return text, found

    def _filled(self, passage: Passage) -> tuple[str, list[tuple[Span, Span]]]:
        """The prompt with the text in it; and each segment's place there, and in the passage."""
        own = dict(zip(("{text}", "{text_pair}"), segment_spans(passage), strict=False))
        if "{text_pair}" not in self.prompt:
            own["{text}"] = (0, len(passage.text))
        elif passage.pair_at is None:
            raise SafeError("The prompt has {text_pair}, and the text is no pair.", key="prompt")
        filled, places = "", []
        for piece in SLOT.split(self.prompt):
            if piece in own:
                start, end = own[piece]
                places.append(((len(filled), len(filled) + end - start), (start, end)))
                piece = passage.text[start:end]
            filled += piece
        return filled, places

    def _tokenize(self, passage: Passage) -> tuple[list[list[int]], list[list[Token]]]:
        """The prompt's ids before, between and after the segments; and each segment's tokens."""
        filled, places = self._filled(passage)
        # A last space belongs to the next word's token.
        filled = filled.rstrip(" ") if self.continues else filled
        self.backend.encode_special_tokens = False
        try:
            marked = self.backend.encode(filled, add_special_tokens=self._marked)
        finally:
            self.backend.encode_special_tokens = True
        ids, edges, segments = marked.ids, [0], []
        for place, span in places:
            own = _covering(marked, place)
            edges += [own.start, own.stop]
            found = self._as_text(filled, marked, place)
            segments.append(self.tokens.place(passage.text, span, found))
        # A decoder would find nothing to say after a tokenizer's closing marker.
        last = _covering(marked, (-1, len(filled) + 1)).stop if self.continues else len(ids)
        edges.append(last)
        return [ids[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)], segments

    def _as_text(self, filled: str, marked: Any, place: Span) -> list[tuple[int, Span]]:
        """A segment's tokens. A marker in the prompt is a marker, and one in the document text."""
        typed = {id_ for text, id_ in self._special.items() if text in filled}
        own, ids, offsets = _covering(marked, place), marked.ids, marked.offsets
        marks = [at for at in _covering(marked, (-1, len(filled) + 1)) if ids[at] in typed]
        if not any(at in own for at in marks):
            return _within(marked, own, place)
        # Up to the prompt's markers, whose signs could else join the document's.
        start = max((offsets[at][1] for at in marks if at < own.start), default=0)
        end = min((offsets[at][0] for at in marks if at >= own.stop), default=len(filled))
        literal = self.backend.encode(filled[start:end], add_special_tokens=False)
        place = place[0] - start, place[1] - start
        return _within(literal, _covering(literal, place), place)


def _shared(first: str, second: str) -> int:
    """The length of their common start."""
    differ = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differ, min(len(first), len(second)))


def _covering(encoding: Any, place: Span) -> range:
    """The tokens that reach into a stretch of the encoded text."""
    tokens = enumerate(zip(encoding.offsets, encoding.sequence_ids, strict=True))
    found = [at for at, ((a, b), text) in tokens if text == 0 and b > place[0] and a < place[1]]
    return range(found[0], found[-1] + 1) if found else range(0)


def _within(encoding: Any, tokens: range, place: Span) -> list[tuple[int, Span]]:
    """Ids, with offsets that count from the stretch's start and stay inside it."""
    (start, end), ids, offsets = place, encoding.ids, encoding.offsets
    clipped = ((max(offsets[at][0], start), min(offsets[at][1], end)) for at in tokens)
    return [(ids[at], (a - start, b - start)) for at, (a, b) in zip(tokens, clipped, strict=True)]
