"""A row for each layer, rising from the text to the model's own answer."""

from collections.abc import Sequence
from math import log10

from mkdocs_attention.core.results.layers import Course, Position
from mkdocs_attention.figures import numbers
from mkdocs_attention.figures.axes import LABEL_SIZE, name_label
from mkdocs_attention.figures.grid import BandScale, Cells, Grid, row_scale
from mkdocs_attention.figures.measure import most_width, shorten
from mkdocs_attention.figures.parts import Legend, Part, Picture, Stack, Styled
from mkdocs_attention.figures.shapes import Label, Rect, Shape
from mkdocs_attention.idioms.inside.layer_story import Story

PITCH = 22
NARROWEST, WIDEST, RANK_ROOM = 44, 76, 32
FAINTEST_RANK = 10_000
MOST_CLASSES = 10


def token_grid(story: Story) -> list[Part]:
    positions, asked = story.layers.positions, story.asked
    names = [name for own in positions for name in (own.read, own.target.token, *own.tops)]
    room = _room(names)
    width = room + RANK_ROOM + 6

    def draw(cell: tuple[int, int]) -> list[Shape]:
        layer, own = cell[0], positions[cell[1]]
        rank = own.target.ranks[layer]
        return [
            *_box(width, _strength(rank)),
            name_label(5, 15, Styled(own.tops[layer], "strong" if rank == 1 else ""), "", room),
            Label(width - 6, 15, _brief(rank), "tiny end"),
        ]

    def tip(cell: tuple[int, int]) -> str:
        layer, own = cell[0], positions[cell[1]]
        top = f"Likeliest: “{own.tops[layer]}” {numbers.probability(own.top_probabilities[layer])}"
        courses = (_standing(course, layer) for course in (own.target, own.against) if course)
        return "\n".join([f"Layer {layer}, after “{own.read}”", top, *courses])

    def foot(own: Position) -> list[Shape]:
        if story.is_output:
            return [name_label(5, 15, Styled(own.target.token, "strong"), "", width - 8)]
        read = name_label(5, 15, Styled(own.read, "strong"), "", width - 8)
        if asked and own.number >= asked.number:
            return [
                read,
                name_label(5, 30, Styled(f"→ {own.target.token}", "toned"), "", width - 8),
            ]
        return [read]

    columns = BandScale(list(map(foot, positions)), width, 22 if story.is_output else 36)
    grid = _grid(story, columns, Cells(draw, tip), "Output" if story.is_output else "Input")
    whose = "the column’s token" if story.is_output else shorten(story.name, 160, LABEL_SIZE)
    whose = "the target’s token" if story.layers.lengths[0] > 1 and not story.is_output else whose
    ranks = [10**power for power in range(int(log10(FAINTEST_RANK)) + 1)]
    entries = [(_swatch(_strength(r)), f"{'≥ ' * (r == FAINTEST_RANK)}{r:,}") for r in ranks]
    legend = Legend(f"A cell has the likeliest next token, and the rank of {whose}", entries)
    return [legend, Stack([grid], "stack" if story.is_output else "from-end")]


def class_grid(story: Story) -> list[Part]:
    """The target, its rival, and the classes that any layer finds likeliest."""
    verdicts, target = story.verdicts, story.case.target
    asked = story.case.labels[target.index], target.against

    def claim(name: str) -> tuple[bool, float]:
        return name in asked, max(own.probabilities[name] for own in verdicts)

    names = sorted(story.case.labels, key=claim, reverse=True)[:MOST_CLASSES]
    width = _room(names) + 14

    def draw(cell: tuple[int, int]) -> list[Shape]:
        verdict, name = verdicts[cell[0]], names[cell[1]]
        chance, paint = verdict.probabilities[name], "strong " * (name in verdict.predicted)
        return [*_box(width, chance), Label(width / 2, 15, numbers.share(chance), f"{paint}middle")]

    def tip(cell: tuple[int, int]) -> str:
        chance = verdicts[cell[0]].probabilities[names[cell[1]]]
        return f"After layer {cell[0]}\n{names[cell[1]][:80]}: {numbers.probability(chance)}"

    feet = [[name_label(width / 2, 15, Styled(name), "middle", width - 6)] for name in names]
    grid = _grid(story, BandScale(feet, width, 22), Cells(draw, tip), "")
    some = f", for {len(names)} of {len(story.case.labels)}" * (len(names) < len(story.case.labels))
    entries = [(_swatch(chance), numbers.share(chance)) for chance in (0, 0.5, 1)]
    return [Legend(f"Probability{some}; the prediction is bold", entries), grid]


def _grid(story: Story, columns: BandScale, cells: Cells[tuple[int, int]], corner: str) -> Part:
    layers = range(story.depth)[::-1]
    paints = {story.leads: "strong small"}
    rows = row_scale([Styled(f"Layer {at}", paints.get(at, "quiet small")) for at in layers], PITCH)
    values = [[(layer, at) for at in range(len(columns.names))] for layer in layers]
    label = f"What the head reads after each of {numbers.counted(story.depth, 'layer')}"
    name = Label(rows.margin - 8, 15, corner, "quiet small end")
    return Grid(values, rows, columns, cells, label, [name], pinned=True)


def _room(names: Sequence[str]) -> int:
    widest = max(most_width(name[:40], LABEL_SIZE) for name in set(names))
    return round(min(max(widest + 1, NARROWEST), WIDEST))


def _box(width: float, strength: float) -> list[Shape]:
    size = 0, 1, width - 2, PITCH - 2
    return [Rect(*size, "wash", strength, corner=2), Rect(*size, "hit edged", corner=2)]


def _swatch(strength: float) -> Picture:
    return Picture([Rect(0, 0, 22, 14, "wash edged", strength, corner=2)], 14, 22)


def _strength(rank: int) -> float:
    """It falls with the rank's digits, and fastest among the first few."""
    return round(max(0, 1 - log10(rank) / log10(FAINTEST_RANK)) ** 2, 2)


def _brief(rank: int) -> str:
    return str(rank) if rank < 1000 else f"{rank / 1000:.{1 if rank < 9950 else 0}f}k"


def _standing(course: Course, layer: int) -> str:
    chance = numbers.probability(course.probabilities[layer])
    return f"“{course.token}”: rank {course.ranks[layer]:,}, {chance}"
