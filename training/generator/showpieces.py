"""Pieces on which headings are easily mistaken: short lines of every sort, and text over pictures."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from training.generator import pieces
from training.generator.document import Figure, Panel, marked
from training.generator.measure import SANS
from training.generator.theme import Theme

if TYPE_CHECKING:
    from training.generator.document import Node


def titled_figure(theme: Theme, width: float) -> list[Node]:
    """Charts under small titles of their own."""
    dice, size = theme.dice, theme.body.size
    style = theme.text("", "heading", size=round(size * dice.uniform(0.75, 1.15), 1), bold=True, level=3, after=3)
    style.color, style.before, case = dice.pick(0, theme.accent), size, dice.pick("sentence", "title", "upper")

    def titled(room: float) -> list[Node]:
        drawn = [node for panel in pieces.figure(theme, room) for node in getattr(panel, "children", [])]
        unit = theme.text(dice.choice(theme.writer.words.units), "unit", size=round(0.75 * size, 1), after=2)
        title = replace(style, text=theme.writer.headline(2, 7, case))
        return [title, *[unit] * dice.chance(0.3), *(node for node in drawn if getattr(node, "kind", "") != "caption")]

    return [pieces.beside(width, dice.randint(1, max(1, min(3, int(width / 170)))), 16, titled)]


def topics(theme: Theme, width: float) -> list[Node]:
    """Small headings close over their text, set in a style that the document's other headings lack."""
    dice, writer, size = theme.dice, theme.writer, theme.body.size
    looks = [{"bold": True}] * 4 + [
        {"color": dice.dark()},
        {"bold": True, "color": dice.dark()},
        {"bold": True, "italic": True},
    ]
    looks.append({"face": dice.choice(SANS), "color": dice.pick(0, dice.dark()), "bold": dice.chance(0.5)})
    style = theme.text("", "heading", level=3, before=size * dice.uniform(0.3, 1.2), after=dice.pick(0, 0, size / 3))
    style = replace(style, size=round(size * dice.pick(0.9, 1, 1, 1, 1.1), 1), **dice.choice(looks))
    form = dice.pick(*["{}"] * 7, "{}:", "{}:", "{}?", "• {}", "{n}. {}", "({a}) {}", "{n}) {}")
    case, longest, nodes = dice.pick("sentence", "sentence", "title", "upper"), dice.pick(3, 6, 12), list["Node"]()
    for at in range(dice.randint(1, 4)):
        text = form.format(writer.headline(1, longest, case), n=at + 1, a=chr(97 + at))
        plain = theme.text(dice.pick(writer.prose(1, 4), writer.prose(1, 4), writer.label(3, 14)))
        plain = replace(plain, text=writer.label(1, 6), size=theme.small) if dice.chance(0.15) else plain
        nodes += [replace(style, text=text), *(theme.items(4) if dice.chance(0.2) else [plain])]
    return nodes


def plain_sections(theme: Theme, width: float) -> list[Node]:
    """Headings that only their number, their capitals or their slant sets apart."""
    dice, writer, size = theme.dice, theme.writer, theme.body.size
    forms = ["{a}.{n} {t}", "{a}.{n}.{a} {t}", "{T}", "{n}. {T}", "i{n}. {t}", "i{A}. {t}", "i{t}", "Item {n}. {t}"]
    form = dice.choice(["{Z}、{t}", "（{Z}）{t}", "{n}、{t}", "{a}.{n} {t}"] if writer.language == "zh" else forms)
    style = theme.text("", "heading", level=2, italic=form[0] == "i", before=size * dice.uniform(0.4, 1.3))
    style.after, nodes = size * dice.pick(0.2, 0.5, 0.9), list["Node"]()
    for at in range(dice.randint(1, 3)):
        title = writer.title(1, 6, dice.pick("title", "sentence"))
        fields = {
            "a": dice.randint(1, 9),
            "n": at + 1,
            "A": chr(65 + at),
            "Z": "一二三"[at],
            "t": title,
            "T": title.upper(),
        }
        nodes += [replace(style, text=form.removeprefix("i").format(**fields)), theme.paragraph(4)]
    return nodes


def short_lines(theme: Theme, width: float) -> list[Node]:
    """Short texts that head nothing: facts, names, links and answers."""
    dice, writer, size = theme.dice, theme.writer, theme.body.size

    def fact() -> str:
        label = writer.label(1, 3) + writer.colon
        return f"{marked('b', label) if strong else label} {dice.pick(writer.date, writer.person, writer.identifier)()}"

    def answer() -> str:
        return dice.pick(writer.label(1, 3) + writer.stop, " ".join(f"□{word}" for word in writer.words.answers[:2]))

    strong, after = dice.chance(0.4), size * dice.pick(0, 0.4, 0.9)
    write = dice.pick(fact, fact, answer, writer.person, writer.site, lambda: writer.label(1, 6), writer.date)
    style = theme.text("", after=after, italic=dice.chance(0.1), color=dice.pick(0, 0, 0, theme.accent))
    return [theme.heading(), *(replace(style, text=write()) for _ in range(dice.few(1, 6)))]


def stacked_titles(theme: Theme, width: float) -> list[Node]:
    """The centred lines above a statement, or a title under a kicker."""
    dice, writer, size = theme.dice, theme.writer, theme.body.size
    if dice.chance(0.4):
        kicker = theme.text(writer.title(1, 3), "heading", level=2, bold=dice.chance(0.6), color=theme.accent, after=4)
        return [replace(kicker, before=size), theme.title(), *dice.pick(pieces.lead, pieces.prose)(theme, width)]
    style = theme.text("", "heading", level=1, bold=True, align=dice.pick("center", "center", "left"), after=size / 3)
    style.size, case = round(size * dice.pick(1, 1, 1.1, 1.3), 1), dice.pick("upper", "upper", "title")
    titles = [
        replace(style, text=writer.headline(2, 8, case), before=size * (not at)) for at in range(dice.randint(1, 2))
    ]
    unit = replace(
        style, text=dice.choice(writer.words.units), kind="unit", level=None, bold=dice.chance(0.4), size=size
    )
    return [*titles, *[unit] * dice.chance(0.5), *pieces.table(theme, width, "statement", 220)]


def subtitles(theme: Theme, width: float) -> list[Node]:
    """Headings with no prose under them: over other headings, a table or a picture."""
    dice, size = theme.dice, theme.body.size
    under = replace(theme.headings[1], text=theme.writer.headline(2, 10), size=round(size * dice.uniform(1, 1.7), 1))
    under.align, under.bold = dice.pick("left", "left", "center"), under.size < 1.2 * size or dice.chance(0.4)
    after = dice.pick(
        topics, titled_figure, pieces.cards, pieces.figure, lambda *_: pieces.table(theme, width, "office", 160)
    )
    return [*[theme.title()] * dice.chance(0.5), under, *after(theme, width)]


def credited_picture(theme: Theme, width: float) -> list[Node]:
    dice, writer = theme.dice, theme.writer
    text = dice.pick(
        f"Photo by {writer.person()}", f"{writer.label(1, 2)} {writer.person()}", writer.label(2, 9), writer.sentence()
    )
    credit = theme.text(text, "note", size=theme.small, italic=dice.chance(0.6), align=dice.pick("left", "center"))
    photo = Figure(
        width * dice.uniform(0.5, 0.99), dice.uniform(70, 170), lambda overlay, box: overlay.drawing.images.append(box)
    )
    return [Panel([photo, credit], width, space=theme.body.size)]


def stressed_lines(theme: Theme, width: float) -> list[Node]:
    """Lines in a heading's type that head nothing: a letter's greeting, an amount, a source or a whole sentence."""
    dice, writer = theme.dice, theme.writer
    greetings = {"en": "Dear {}:", "ru": "Уважаемые {}!", "zh": "尊敬的{}："}
    amount = dice.pick("{}%", "${}", "{}", "+{}%").format(round(dice.uniform(1, 99), 1))
    source = f"{dice.choice([*writer.words.notes[:3], 'Photo by'])} {writer.label(1, 6)}"
    text = dice.pick(greetings[writer.language].format(writer.title(1, 2)), amount, source, writer.prose(1, 2))
    style = replace(dice.choice(theme.headings), kind="paragraph", level=None, underlined=False)
    return [theme.paragraph(4), replace(style, text=text), theme.paragraph(4)]


def tiles(theme: Theme, width: float) -> list[Node]:
    """Many small headings, each over a few words, a large figure or a picture, as in a diagram or a page of results."""
    dice, writer, size = theme.dice, theme.writer, theme.body.size
    looks = dice.pick({"bold": True}, {"color": dice.dark()}, *[{"bold": True, "color": dice.dark()}] * 2)
    style = theme.text("", "heading", level=3, size=round(size * dice.uniform(0.8, 1.35), 1), **looks)
    if dice.chance(0.2):
        style = replace(style, size=round(size * dice.uniform(1.15, 1.5), 1), bold=False, color=0)
    style.before, style.after = size * dice.uniform(0.4, 2.5), size * dice.pick(0, 0.3, 0.6, 1.5, 3.5)
    case, under = dice.pick("sentence", "sentence", "title", "upper"), dice.pick("words", "words", "figure", "picture")
    colon = writer.colon * dice.chance(0.12)

    def tile(room: float) -> list[Node]:
        title = replace(style, text=writer.headline(1, 4, case) + colon)
        words = theme.text(dice.pick(writer.label(1, 5), writer.label(3, 10), writer.prose(1, 2)), size=theme.small)
        if under == "picture":
            return [title, Figure(room - 1, 40, lambda overlay, box: overlay.drawing.images.append(box)), words]
        figure = theme.text(f"{dice.randint(2, 99)}%", size=round(size * 2, 1), bold=True, after=0)
        return [title, *[figure] * (under == "figure"), words]

    count = dice.randint(1, max(1, min(4, int(width / size / 12))))
    return [pieces.beside(width, count, 1.5 * size, tile) for _ in range(dice.randint(2, 4))]


def byline(theme: Theme, width: float) -> list[Node]:
    """A title over its authors, their employer and a date, which are often in larger type than the body."""
    dice, writer, title = theme.dice, theme.writer, theme.title()
    people = ", ".join(writer.person() for _ in range(dice.few(1, 6)))
    style = theme.text("", align=title.align, size=round(theme.body.size * dice.uniform(1, 1.4), 1), after=4)
    style.size = min(style.size, 0.85 * title.size)
    lines = [replace(style, text=people, bold=dice.chance(0.4) and "," in people)]
    lines += [replace(style, text=f"{writer.company()}, {writer.name()}"), replace(style, text=writer.date())]
    return [title, *dice.sample(lines, dice.randint(1, 3))]


def banner(theme: Theme, width: float) -> list[Node]:
    """Text over a photograph."""
    dice = theme.dice
    nodes: list[Node] = [replace(theme.heading(dice.pick(1, 2)), color=0xFFFFFF)]
    nodes += [theme.text(theme.writer.label(1, 9), color=0xFFFFFF) for _ in range(dice.randint(0, 3))]
    return [Panel(nodes, width, dice.uniform(12, min(50, width / 5)), space=theme.body.size, pictured=True)]


TEXTUAL = {titled_figure: 0.8, topics: 2.5, plain_sections: 1.0, short_lines: 1.5, stacked_titles: 0.7, banner: 0.5}
TEXTUAL |= {subtitles: 1.2, credited_picture: 0.6, stressed_lines: 0.5, tiles: 1.2, byline: 0.3, pieces.contents: 0.7}
