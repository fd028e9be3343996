"""The pieces that documents are made of. Each takes a theme and a width, and gives blocks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from training.generator import figures
from training.generator.document import Beside, Figure, Panel, marked
from training.generator.listings import listing
from training.generator.overlay import Pen
from training.generator.tables.making import make_table
from training.generator.theme import Theme

if TYPE_CHECKING:
    from training.generator.document import Node

    Piece = Callable[[Theme, float], list[Node]]


def beside(width: float, count: int, gap: float, make: Callable[[float], list[Node]]) -> Beside:
    each = (width - (count - 1) * gap) / count - 0.5
    return Beside([Panel(make(each), each) for _ in range(count)], gap)


def section(theme: Theme, width: float) -> list[Node]:
    level = theme.dice.pick(1, 1, 2, 2, 2, 3)
    below = [theme.heading(level + 1)] if level < 3 and theme.dice.chance(0.2) else []
    return [theme.heading(level), *below, *(theme.items() if theme.dice.chance(0.15) else [theme.paragraph()])]


def prose(theme: Theme, width: float) -> list[Node]:
    return [theme.paragraph(9) for _ in range(theme.dice.few(1, 3))]


def items(theme: Theme, width: float) -> list[Node]:
    return [replace(theme.body, text=theme.writer.sentence()[:-1] + theme.writer.colon), *theme.items()]


def table(theme: Theme, width: float, family: str, height: float) -> list[Node]:
    """A table with whatever stands above and under it."""
    dice, writer = theme.dice, theme.writer
    size = min(theme.body.size, 13) * dice.pick(0.7, 0.8, 0.85, 0.9, 1, 1)
    boxed = family == "journal" and dice.chance(0.15)
    made = make_table(writer, family, dice.pick(theme.body.face, theme.display), size, width - 14 * boxed, height)
    if made is None:
        return []
    nodes: list[Node] = [made]
    if dice.chance(
        {"journal": 0.95, "paper": 0.45, "government": 0.8, "words": 0.6, "office": 0.4, "passages": 0.9}.get(
            family, 0.1
        )
    ):
        nodes.insert(dice.chance(0.4 if family == "paper" else 0.06), theme.caption(writer.words.tables))
    elif dice.chance(0.1 if family == "paper" else 0.4):
        nodes.insert(0, theme.heading(dice.pick(2, 3)))
    if dice.chance({"statement": 0.35, "chinese": 0.5, "annual": 0.6, "government": 0.4}.get(family, 0)):
        align = dice.pick("right", "center", "left")
        unit = theme.text(dice.choice(writer.words.units), "unit", size=made.size, align=align, after=2, leading=1.2)
        nodes.insert(nodes.index(made), unit)
    if dice.chance({"journal": 0.65, "government": 0.7, "paper": 0.08}.get(family, 0.2)):
        nodes += theme.notes(made.size)
    space = theme.body.size * (dice.pick(0.05, 0.2, 0.6) if family == "annual" else dice.pick(0.3, 0.6, 1, 1, 1.5))
    if boxed:
        return [Panel(nodes, width, 6, *dice.pick((True, None), (False, dice.pale())), space=space)]
    return [Panel(nodes, width, space=space)]


def figure(theme: Theme, width: float) -> list[Node]:
    dice, writer = theme.dice, theme.writer
    paint = figures.picture if theme.genre == "brochure" and dice.chance(0.6) else dice.weighted(figures.PAINTERS)
    pen = Pen("figure", round(dice.uniform(5, 10), 1), font=dice.pick("", "Chart", "Chart"))
    wide, tall = max(width * dice.uniform(0.65, 1), min(width, 170)) - 1, dice.uniform(95, max(110, min(260, width)))
    nodes: list[Node] = [Figure(wide, tall, lambda overlay, box: paint(writer, overlay, box, pen))]
    if dice.chance(0.25 if theme.genre in ("brochure", "slides") else 0.88):
        nodes.insert(dice.chance(0.75), theme.caption(writer.words.figures))
    if dice.chance(0.15):
        nodes += theme.notes(theme.small)
    return [Panel(nodes, width, space=theme.body.size * 0.8)]


def formula(theme: Theme, width: float) -> list[Node]:
    pen = Pen("formula", theme.body.size)
    tall = pen.size * theme.dice.pick(2.6, 2.6, 5, 7.5)
    shown = Figure(width - 1, tall, lambda overlay, box: figures.formulas(theme.writer, overlay, box, pen))
    return [theme.paragraph(3), shown, theme.text(theme.writer.clause() + theme.writer.stop)]


def code(theme: Theme, width: float) -> list[Node]:
    dice, size = theme.dice, theme.small
    text = listing(dice, int((width - 40) / size / 0.61))
    block = theme.text(text, "code", face=theme.mono, size=size, leading=dice.pick(1.15, 1.2, 1.4), after=0)
    block.left = dice.pick(0, 0, 18)
    framed, fill = dice.chance(0.25), dice.pick(None, None, dice.pale())
    return [theme.paragraph(2), Panel([block], width, 4 if framed or fill else 0, framed, fill, space=size * 0.7)]


def contents(theme: Theme, width: float) -> list[Node]:
    dice, size, page = theme.dice, theme.body.size, 1
    leader, numbered, strong = dice.pick(".", ".", "", ""), dice.chance(0.6), dice.chance(0.5)
    title = theme.heading(1)
    nodes: list[Node] = [replace(title, text=theme.writer.words.links_back[0]) if dice.chance(0.5) else title]
    after, chapter, part = size * dice.pick(0, 0.3, 0.6, 1.2, 2), 0, 0
    parts = dice.pick(0, 0, 1, 1.2)  # the size of chapters' entries, where they have no page
    for at in range(dice.randint(6, 30)):
        top, page = not at or dice.chance(0.35), page + dice.few(0, 9)
        chapter, part = (chapter + 1, 0) if top else (chapter, part + 1)
        text = theme.writer.title(1, 6 if width > 30 * size else 2, theme.cases[not top])
        entry = theme.text(text, "contents", tail=str(page), leader=leader, after=after, bold=strong and top)
        entry.left = size * (1.5 * (not top) + 2.6 * numbered)
        if numbered:
            entry.marker, entry.first = f"{chapter}.{part}" if part else str(chapter), -2.6 * size
        if parts and top:
            entry = replace(entry, tail="", leader="", size=round(size * parts, 1), before=size)
            entry.text = (
                entry.text if numbered else f"{theme.numbering[0].format(a=chapter, R='IV', Z='二')} {text}".strip()
            )
        nodes.append(entry)
    return nodes


def index(theme: Theme, width: float) -> list[Node]:
    dice, writer = theme.dice, theme.writer

    def entries(_: float) -> list[Node]:
        texts = sorted(f"{writer.phrase(dice.few(1, 2))}, {dice.randint(1, 300)}" for _ in range(count))
        return [theme.text(text, size=theme.small, after=0, left=dice.pick(0, 0, 10)) for text in texts]

    count = dice.randint(8, 24)
    return [theme.heading(1), beside(width, max(1, min(4, int(width / 140))), 14, entries)]


def references(theme: Theme, width: float) -> list[Node]:
    dice, writer, size = theme.dice, theme.writer, theme.small
    form, after, nodes = dice.pick("[{}]", "{}.", ""), size * dice.pick(0, 0.3, 0.6), []
    hang = size * (dice.uniform(2.2, 3.2) if form else 1.2)
    for at in range(1, dice.randint(5, 16)):
        authors = ", ".join(writer.person() for _ in range(dice.few(1, 5)))
        source = f"{marked('i', writer.title(2, 4, 'title'))} {writer.year()};{at + 9}:{at * 37}–{at * 37 + 9}."
        entry = theme.text(f"{authors}. {writer.label(4, 12)}. {source}", "list_item" if form else "paragraph")
        nodes.append(replace(entry, size=size, marker=form.format(at), left=hang, first=-hang, after=after))
    return [theme.heading(1), *nodes]


def addresses(theme: Theme, width: float) -> list[Node]:
    """Authors, parties or offices, side by side."""
    dice, align, strong = theme.dice, theme.dice.pick("left", "left", "center"), theme.dice.chance(0.5)

    def address(_: float) -> list[Node]:
        first, *rest = theme.writer.address()
        text = "\n".join([marked("b", first) if strong else first, *rest])
        return [theme.text(text, align=align, size=theme.small, after=theme.small, before=theme.small)]

    return [beside(width, dice.randint(1, max(1, min(3, int(width / theme.small / 16)))), 16, address)]


def signatures(theme: Theme, width: float) -> list[Node]:
    writer = theme.writer

    def signature(_: float) -> list[Node]:
        text = f"{'_' * 20}\n{writer.person()}\n{writer.title(1, 3, 'title')}\n{writer.date()}"
        return [theme.text(text, before=2 * theme.body.size, after=theme.body.size)]

    return [beside(width, 2 if width > 30 * theme.body.size else 1, 30, signature)]


def blanks(theme: Theme, width: float) -> list[Node]:
    """Labels with lines to write on."""
    dice, count = theme.dice, theme.dice.randint(2, 7)
    after = theme.body.size * dice.uniform(0.4, 1.4)

    def fields(_: float) -> list[Node]:
        return [theme.text(theme.writer.label(1, 2) + ":", leader="_", after=after) for _ in range(count)]

    return [theme.heading(2), beside(width, dice.pick(1, 2) if width > 350 else 1, 14, fields)]


def callout(theme: Theme, width: float) -> list[Node]:
    dice = theme.dice
    nodes: list[Node] = [replace(theme.heading(3), before=0)] if dice.chance(0.6) else []
    nodes += theme.items(5) if dice.chance(0.3) else [theme.paragraph(4)]
    framed = dice.chance(0.6)
    return [Panel(nodes, width, dice.uniform(4, 12), framed, None if framed else dice.pale(), space=theme.body.size)]


def cards(theme: Theme, width: float) -> list[Node]:
    """Rows of short texts under their own headings or large numbers."""
    dice, size = theme.dice, theme.body.size
    count, pad = dice.randint(1, max(1, min(4, int(width / size / 13)))), dice.pick(0, 0, 6, 10)
    pictured, counted, listed = dice.chance(0.3), dice.chance(0.2), dice.chance(0.2)
    framed, fill = dice.pick((True, None), (False, dice.pale())) if pad else (False, None)
    align = "center" if not listed and dice.chance(0.3) else "left"

    def card(room: float) -> list[Node]:
        head = replace(theme.headings[dice.pick(1, 1)], text=theme.writer.headline(1, 3, theme.cases[1]), align=align)
        if counted:
            head = replace(head, text=f"{dice.randint(2, 99)}%", kind="paragraph", size=2.4 * size, level=None)
        photo = [Figure(room - 2 * pad - 1, 60, lambda overlay, box: overlay.drawing.images.append(box))]
        return [
            *photo * pictured,
            head,
            *(theme.items(4) if listed else [theme.text(theme.writer.prose(1, 2), align=align)]),
        ]

    rows = [beside(width, count, 1.5 * size, card) for _ in range(dice.few(1, 2))]
    for panel in (panel for row in rows for panel in row.panels):
        panel.pad, panel.framed, panel.fill = pad, framed, fill
    return list(rows)


def sidebar(theme: Theme, width: float) -> list[Node]:
    """Text beside a picture or a narrow column."""
    dice = theme.dice
    if width < 330:
        return section(theme, width)
    narrow = width * dice.uniform(0.28, 0.48)
    panels = [Panel(dice.pick(figure, callout, section)(theme, narrow), narrow)]
    panels.insert(dice.randrange(2), Panel(section(theme, width - narrow - 19), width - narrow - 19))
    return [Beside(panels, 18)]


def lead(theme: Theme, width: float) -> list[Node]:
    """A standfirst or a pull quote: large type that is no heading."""
    dice, size = theme.dice, round(theme.body.size * theme.dice.uniform(1.15, 1.7), 1)
    text = dice.pick("{}", "{}", "“{}”").format(theme.writer.prose(1, 2))
    style = {"bold": dice.chance(0.25), "italic": dice.chance(0.25), "color": dice.pick(0, theme.accent)}
    return [theme.text(text, size=size, face=theme.display, before=size / 2, after=size, leading=1.25, **style)]


def opening(theme: Theme, width: float) -> list[Node]:
    """A title, and what follows it on a first page."""
    dice, writer, title = theme.dice, theme.writer, theme.title()
    people = ", ".join(writer.person() for _ in range(dice.few(1, 6)))
    lines = dice.sample([people, writer.date(), writer.company(), f"{writer.label(1, 2)}: {writer.identifier()}"], 2)
    under = [theme.text(line, align=title.align, after=theme.body.size * 0.7) for line in lines[: dice.randint(0, 2)]]
    return [title, *under, *(dice.pick(addresses, lead)(theme, width) if dice.chance(0.5) else [])]
