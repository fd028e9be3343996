"""Parts of a filing that are laid out in columns and are no tables: covers, signature blocks, lists of items."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from training.generator.document import Beside, Panel
from training.generator.pieces import beside
from training.generator.theme import Theme

if TYPE_CHECKING:
    from training.generator.document import Node


def cover(theme: Theme, width: float) -> list[Node]:
    """Answers over what they answer in brackets, and options with boxes to tick."""
    dice, writer, size = theme.dice, theme.writer, theme.body.size
    ruled, bold, count = dice.chance(0.4), dice.chance(0.7), dice.pick(2, 2, 3)

    def answer(_: float) -> list[Node]:
        text = dice.pick(writer.name, writer.identifier, writer.phone, lambda: "\n".join(writer.address()[1:3]))()
        return [
            theme.text(text, align="center", bold=bold, underlined=ruled, after=1),
            theme.text(f"({writer.label(2, 7)})", align="center", size=theme.small, after=size / 3),
        ]

    def option(_: float) -> list[Node]:
        return [theme.text(writer.label(2, 3), tail=dice.pick("☐", "☐", "☒"), after=0)]

    name = theme.text(writer.company(), align="center", bold=True, size=round(1.6 * size, 1))
    answers = [beside(width, count, size, answer) for _ in range(dice.randint(1, 3))]
    options = [beside(width, count, 5 * size, option) for _ in range(dice.pick(0, 2, 3))]
    return [name, *answers, theme.paragraph(2), *options]


def signed(theme: Theme, width: float) -> list[Node]:
    """A date on the left, and on the right a signature over a rule, with a name and a title."""
    dice, writer, size = theme.dice, theme.writer, theme.body.size
    share, by, align = (
        dice.uniform(0.35, 0.55),
        dice.pick("", writer.label(1, 1)[:2] + ":"),
        dice.pick("left", "center"),
    )
    nodes: list[Node] = [theme.paragraph(2)]
    for _ in range(dice.few(1, 3)):
        person, line = writer.person(), theme.text("", align=align, after=1, left=2.5 * size * bool(by))
        signature = replace(line, text=f"/s/ {person}", underlined=True, marker=by, first=-line.left)
        titles = "\n".join([person, writer.title(2, 7, "title"), f"({writer.title(2, 4, 'title')})"])
        date = theme.text(f"{writer.label(1, 1)}: {writer.date(0)}")
        panels = [
            Panel([date], share * width),
            Panel([signature, replace(line, text=titles)], (1 - share) * width - 12),
        ]
        nodes.append(Beside(panels, 10))
    return nodes


def numbered_items(theme: Theme, width: float) -> list[Node]:
    """A contents page whose entries' numbers stand in a column of their own."""
    dice, writer, size, page = theme.dice, theme.writer, theme.body.size, 1
    name, hang, after = writer.label(1, 1)[:4], size * dice.uniform(4.5, 8), size * dice.pick(0, 0.2, 0.6)
    nodes: list[Node] = [theme.text(writer.label(1, 1), "contents", align="right", bold=True)] * dice.chance(0.6)
    for part in ("I", "II", "III")[: dice.randint(1, 3)]:
        nodes.append(theme.text(f"{name.upper()} {part}", "contents", bold=True, before=size / 2, after=after))
        for at in range(1, dice.randint(3, 9)):
            page += dice.few(0, 12)
            entry = theme.text(writer.title(1, 8, "title"), "contents", tail=str(page), after=after, left=hang)
            nodes.append(replace(entry, marker=f"{name} {at}.", first=-hang) if dice.chance(0.75) else entry)
    return nodes
