"""The five idioms that mark words in place."""

from collections.abc import Callable
from functools import partial

from mkdocs_attention.core.results.explanation import Explanation
from mkdocs_attention.figures import word_marks
from mkdocs_attention.figures.legends import quantity, weight_legend
from mkdocs_attention.figures.measure import length_in_characters
from mkdocs_attention.figures.parts import Line, Part, Stack
from mkdocs_attention.figures.prose import Prose
from mkdocs_attention.figures.scale import ScaleOptions, sink_note
from mkdocs_attention.figures.text_views import TextOptions, TextView
from mkdocs_attention.idioms.base import Encoding, Idiom


def with_legend(prose: Prose) -> Part:
    explanation = prose.explanation
    title = quantity(explanation, explanation.target)
    outcome = "prediction" if explanation.opposite else "probability"
    hint = f"Click a {explanation.unit} to see the {outcome} without it."
    readout = Line(hint, "readout") if explanation.without else None
    swatch = partial(prose.mark.swatch, signed=prose.scale.signed)
    legend = weight_legend(title, prose.scale, swatch)
    notes = [sink_note(explanation, prose.scale), prose.focus_note(), prose.unread_note()]
    # The script draws neither the lanes of sentences nor a part of a text.
    kind = Stack if prose.lanes or prose.extent else TextView
    return kind([legend, *notes, readout, prose])


def _idiom(
    title: str, help: str, mark: Callable[[Encoding[ScaleOptions]], word_marks.WordMark]
) -> Idiom[ScaleOptions]:
    def draw(explanation: Explanation, encoding: Encoding[ScaleOptions]) -> Part:
        if explanation.output_words:
            from mkdocs_attention.idioms.output_text import OutputText

            return OutputText(explanation, mark(encoding), encoding).part()
        return with_legend(Prose(explanation, mark(encoding), encoding.scale, encoding.layout))

    return Idiom(title, help, TextOptions, draw_weights=draw, shows_output=True)


def _bar(encoding: Encoding[ScaleOptions]) -> word_marks.Underbar:
    # Documents that share a scale share the length of a full bar too.
    return word_marks.Underbar(int(encoding.largest(_full_bar)))


def _full_bar(peer: Explanation) -> int:
    """As long as the longest word, up to a limit."""
    longest, most = 0, word_marks.Underbar.MOST_CHARACTERS
    for start, end in peer.spans:
        longest = max(longest, length_in_characters(peer.text[start:end]))
        if longest >= most:
            return most
    return longest


FONT_SIZE = _idiom("Font size", "Heavier words are larger.", lambda _: word_marks.FontSize())
FONT_LUMINANCE = _idiom(
    "Font luminance", "Heavier words have more contrast.", lambda _: word_marks.FontLuminance()
)
BAR = _idiom("Bar length", "A bar runs under each word.", _bar)
CIRCLE = _idiom(
    "Circle area",
    "A circle before each word has its weight as area.",
    lambda _: word_marks.Disc(),
)
BACKGROUND = _idiom(
    "Background colour", "Heavier words are highlighted more.", lambda _: word_marks.Background()
)
