"""Running text with a mark on each word: real text, which the browser wraps."""

from collections.abc import Iterator
from functools import lru_cache

from mkdocs_attention.core.text.words import Span, count_words
from mkdocs_attention.figures.header import verdict_without
from mkdocs_attention.figures.measure import shorten
from mkdocs_attention.figures.numbers import counted, share
from mkdocs_attention.figures.prose import (
    LONGEST_UNBROKEN,
    MOST_UNFOLDED,
    Prose,
    direction,
    exact,
    visible,
)
from mkdocs_attention.figures.word_marks import Disc, FontSize, Underbar
from mkdocs_attention.render.html import classes
from mkdocs_attention.render.html.markup import attributes, literal, tag
from mkdocs_attention.render.html.pictures import in_ems, picture_html
from mkdocs_attention.render.inks import shape_paint

PLAIN_SIZE = 0.2
"""The strength at which a word has the size of the text around it."""
_USUAL_GAPS = {" ", ", ", ". "}
"""A page has thousands of these, which stand as they are unless a line starts there."""


def prose_html(prose: Prose) -> str:
    found, is_marked = prose.explanation, not prose.bare
    shown = found.text[slice(*prose.extent)].strip(" ") if prose.extent else found.text
    has_without = is_marked and found.without
    without = [verdict_without(found, at) for _, at, _ in prose.words] if has_without else None
    return tag(
        "div",
        _content(prose),
        class_="attention-text",
        data_mark=is_marked and prose.mark.name,
        data_layout="lanes" if prose.lanes else prose.layout,
        data_unit=None if found.unit == "word" else found.unit,
        data_signed=is_marked and prose.scale.signed,
        data_without=without,
        data_focused=bool(found.focus and prose.unread),
        data_output=bool(prose.chances),
        # Minifiers fold line ends and runs of spaces, except under this attribute.
        pre=" ".join(shown.split()) != shown,
        dir="auto",
    )


def _content(prose: Prose) -> str:
    text, openings, written = prose.explanation.text, _openings(prose), list[str]()
    focused, words, held = set(prose.focused), _words(prose), prose.held
    opening, closing = (held, {}) if isinstance(prose.mark, Disc) else ({}, held)
    taken = 0
    for (gap, index, (start, _)), word in zip(prose.words, words, strict=True):
        first, start = gap + taken, start - len(opening.get(index, ""))
        between, taken = text[first:start], len(closing.get(index, ""))
        if between not in _USUAL_GAPS or first in openings or first + 1 in openings:
            between = _gap(prose, (gap, start), openings, first)
        if index in focused:
            # One box goes on from word to word, unless a line of its own starts between them.
            if index - 1 in focused and not any(gap <= at <= start for at in openings):
                written[-1] = written[-1].removesuffix("</mark>")
            else:
                word = f'<mark class="attention-focus {_strongest(prose)}">{word}'
            word += "</mark>"
        written += (between, openings.get(start, ""), word)
    written.append(_gap(prose, prose.tail, openings, prose.tail[0] + taken))
    if prose.lanes or prose.layout == "columns":
        written.append("</div>")
    return "".join(written)


def _strongest(prose: Prose) -> str:
    """The class by which the box around the focus grows with its largest word."""
    weights = prose.explanation.weights[prose.focused[0] : prose.focused[-1] + 1]
    return classes.strength(max(map(prose.scale, weights), default=PLAIN_SIZE))


def _gap(prose: Prose, gap: Span, openings: dict[int, str], first: int) -> str:
    """What comes before `first` has been written with the word before."""
    written = ""
    for piece in prose.between(*gap):
        content = literal(prose.explanation.text[max(piece.start, first) : piece.end])
        if piece.unread:
            content = _unread("" if prose.hides_unread else content, piece.unread)
        written += openings.get(piece.start, "") + content
    return written


def _unread(content: str, count: int) -> str:
    """A long stretch is folded, under a label that is no part of the text."""
    words = tag("span", content, class_="attention-unread")
    if count <= MOST_UNFOLDED or not content:
        return words
    label = tag("summary", tag("span", data_count=counted(count, "word")))
    return tag("details", label + words, class_="attention-fold")


def _openings(prose: Prose) -> dict[int, str]:
    """The markup that starts a new line, by where it stands in the text."""
    passage, first = prose.explanation.passage, prose.extent[0] if prose.extent else 0
    lines = {lane.start: picture_html(lane.picture) for lane in prose.lanes}
    if prose.layout == "columns":
        lines = dict.fromkeys(prose.cell_starts, "")
    openings = {}
    if lines:
        unread = {piece.start for piece in prose.pieces if piece.unread}
        for at, picture in lines.items():
            opening = '<div class="attention-across">' if at in unread else "<div>"
            openings[at] = ("</div>" if at > first else "") + opening + picture
    elif passage.body_at:
        openings[passage.body_at] = "<br>"
    if passage.pair_at:
        boundary = '<span class="attention-pair"></span>'
        openings[passage.pair_at] = openings.get(passage.pair_at, "") + boundary
    return openings


def _words(prose: Prose) -> Iterator[str]:
    text, weights, mark = prose.explanation.text, prose.explanation.weights, prose.mark
    bar = mark if isinstance(mark, Underbar) else None
    disc = mark if isinstance(mark, Disc) else None
    # Among mixed directions, a shape strays from its word unless the word's own is stated.
    directed = (bar or disc or prose.room or prose.chances) and prose.base_direction
    last, held = "", prose.held
    for _, index, (start, end) in prose.words:
        word, shape, given = text[start:end], "", ""
        is_long = "long" if len(word) > LONGEST_UNBROKEN else ""
        own = direction(word) if directed else ""
        names = (is_long and " long") + (own and f" {own}")
        if prose.explanation.unit == "word or phrase" and count_words(word) > 1:
            names += " phrase"
        if index in prose.changed:
            names += " changed"
        content = word if word.isalnum() else literal(word)
        if prose.bare:
            # The script takes a run of plain letters and digits for a word, with no tag to say so.
            is_run = word.isascii() and word.isalnum() and not text[start - 1 : start].isalnum()
            yield word if is_run else tag("b", content, class_="phrase" in names and "phrase")
            continue
        if index < len(weights):
            weight, strength = weights[index], prose.scale(weights[index])
            hue = f" {classes.hue(prose.hues[index])}" if prose.hues else ""
            names = classes.strength(strength) + hue + names
            if bar:
                shape = _bar(round(bar.longest * strength * 50) / 50, weight < 0)
                names += "" if index in held else _room(prose, word, strength)
            elif disc:
                shape = _disc(round(disc.diameter(strength) * 100) / 100, weight < 0)
            given = f' data-weight="{exact(weight)}"'
            if prose.explanation.is_sampled:
                given += f' data-error="{exact(prose.explanation.errors[index])}"'
        if prose.chances:
            label = shorten(visible(word), 300, 12)
            given += attributes({"data_tip": label, "data_blank": word.isspace() and label})
        markup = f'<span{given} class="{names}">{shape}{content}</span>'
        if signs := held.get(index, ""):
            markup = markup + literal(signs) if bar else literal(signs) + markup
        if signs and not prose.room:
            name = _room(prose, word + signs, strength) if bar else f" {names.split()[0]}"
            markup = f'<span class="attention-held{name}">{markup}</span>'
        if prose.chances:
            # As ruby, which a copy of the text leaves out. A long unit has its number after it.
            is_inline = bool(is_long) or prose.explanation.unit == "sentence"
            number = tag("rt", literal(share(prose.chances[index])))
            markup = tag("ruby", markup + number, class_=is_inline and "long")
        if prose.room or (directed and prose.chances):
            # Ruby has no direction, so this element states it. A number follows the word before.
            last = own or last
            around = ["attention-room", is_long, (own or any(map(str.isdigit, word))) and last]
            if prose.room:
                is_plain = prose.chances and isinstance(mark, FontSize)
                most = max(prose.room[index], PLAIN_SIZE if is_plain else 0)
                around += [classes.strength(most), _room(prose, word + signs, most).strip()]
                around.append(signs and "attention-held")
            markup = tag("span", markup, class_=" ".join(name for name in around if name))
        yield markup + "<br>" * word.count("\n") if prose.chances and word.isspace() else markup


def _room(prose: Prose, word: str, strength: float) -> str:
    """The class that makes room for a bar that is longer than its word."""
    overhang = prose.overhang(word, strength)
    return f" {classes.room(overhang)}" if overhang > 0 else ""


@lru_cache(maxsize=4096)
def _bar(characters: float, is_against: bool) -> str:
    return _svg(in_ems(characters), "5", is_against, "<rect width=100% height=5 />")


@lru_cache(maxsize=1024)
def _disc(diameter: float, is_against: bool) -> str:
    size = f"{max(diameter, 0.01):.2f}em".removeprefix("0")  # WebKit takes 0 for 150
    return _svg(size, size, is_against, "<circle cx=50% cy=50% r=50% />")


def _svg(width: str, height: str, is_against: bool, shape: str) -> str:
    """Tersely, as each word has one: no quotes, and a colour of three digits."""
    fill = shape_paint("mark minus" if is_against else "mark", None, None)["fill"]
    return f"<svg width={width} height={height} fill=#{fill[1::2]}>{shape}</svg>"
