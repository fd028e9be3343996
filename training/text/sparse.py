"""Pages with next to nothing on them, where a line near the edge is the content: covers, last lines and slides."""

from pdflake.core.types import Drawing
from training.generator.dice import Dice
from training.generator.genres import SHEETS
from training.generator.measure import wrapped
from training.generator.overlay import Overlay, Pen
from training.generator.writer import Writer
from training.pages import LabelledPage


def sparse_page(seed: str) -> LabelledPage:
    dice = Dice(seed)
    writer, (width, height) = Writer(dice, dice.weighted({"en": 8, "zh": 1, "ru": 1})), dice.choice(SHEETS)
    overlay = Overlay(page := LabelledPage(seed, seed, "sketch", width, height, Drawing()))
    size, align, y = dice.pick(9, 10, 11, 12), dice.pick(0, 0, 0.5), dice.uniform(30, 150)
    x = width / 2 if align else dice.uniform(40, 90)
    if dice.chance(0.5):
        report = f"{dice.choice(writer.words.reports)} {writer.year()}"
        for text in dice.sample([writer.company(), report, writer.title(1, 4)], dice.randint(1, 3)):
            pen = Pen("heading", round(dice.uniform(15, 32)), dice.chance(0.6))
            overlay.write(text, x, y, pen, align)
            y += pen.size * dice.uniform(1.5, 6)
        reference = f"{writer.label(1, 2)} {writer.identifier()}"
        for text in (writer.date(), writer.person(), reference, "\n".join(writer.address())):
            own = dice.pick(size, round(size * dice.uniform(1, 1.5)))
            if y < height - 200 and dice.chance(0.5):
                overlay.write(text, x, y := y + dice.uniform(10, 90), Pen("paragraph", own), align)
                y += own * (1.5 + 1.2 * text.count("\n"))
    else:
        for _ in range(dice.few(1, 4)):
            text = dice.pick(writer.label(1, 8), writer.label(3, 10) + writer.stop, writer.identifier())
            overlay.write(text, x, y, Pen("paragraph", size), align)
            y += size * dice.uniform(1.2, 3)
    if dice.chance(0.35):
        overlay.write(str(dice.few(1, 200)), width / 2, height - dice.uniform(25, 70), Pen("footer", size), 0.5)
    return page


def short_page(seed: str) -> LabelledPage:
    """A paragraph or two, under a company's name or a heading, and perhaps a footer or the rest of a footnote."""
    dice = Dice(seed)
    writer, (width, height) = Writer(dice, dice.weighted({"en": 8, "zh": 1, "ru": 1})), dice.choice(SHEETS)
    overlay = Overlay(page := LabelledPage(seed, seed, "sketch", width, height, Drawing()))
    size, x, y = dice.pick(9, 10, 11, 12), dice.uniform(40, 90), dice.uniform(40, 115)
    if kind := dice.pick("header", "header", "heading", ""):
        pen = Pen(kind, round(size * dice.uniform(1.1, 1.9)), dice.chance(0.7))
        y = y if kind == "header" else dice.uniform(70, 130)  # a heading keeps below the margin
        overlay.write(writer.company() if kind == "header" else writer.title(1, 5), x, y, pen)
    y += size * dice.uniform(3, 7)
    for _ in range(dice.randint(1, 3)):
        lines = wrapped(writer.prose(2, 5), dice.uniform(0.8, 0.95) * (width - 2 * x) / size)
        overlay.write("\n".join(lines), x, y, Pen("paragraph", size))
        y += size * (1.2 * len(lines) + 1)
    if dice.chance(0.5):
        text = dice.pick(writer.phrase(dice.randint(1, 3)), writer.title(1, 4), writer.identifier())
        overlay.write(text, x, height - dice.uniform(35, 100), Pen("footer", size * dice.uniform(0.7, 0.9)))
    elif dice.chance(0.5):
        pen, top = Pen("footnote", size * dice.uniform(0.7, 0.9)), height - dice.uniform(100, 180)
        overlay.line(x, top - 4, x + dice.pick(72, 100, 144), top - 4)
        overlay.write("\n".join(wrapped(writer.prose(1, 2), 0.9 * (width - 2 * x) / pen.size)), x, top, pen)
    return page


def slide_page(seed: str) -> LabelledPage:
    """Its title states its point in a whole sentence."""
    dice = Dice(seed)
    writer, width = Writer(dice, dice.weighted({"en": 9, "ru": 1})), dice.pick(720, 960)
    overlay = Overlay(page := LabelledPage(seed, seed, "sketch", width, 540, Drawing()))
    size, x, y = dice.pick(11, 12, 14, 16), dice.uniform(30, 80), dice.uniform(25, 60)
    pen = Pen("heading", round(size * dice.uniform(1.5, 2.3)), dice.chance(0.5))
    title = writer.label(5, 10) + dice.pick(" ", ", ") + writer.phrase(dice.randint(2, 8))
    lines = wrapped(title, 0.9 * (width - 2 * x) / pen.size)
    overlay.write("\n".join(lines), x, y, pen)
    y += pen.size * (1.2 * len(lines) + dice.uniform(0.8, 3))
    while y < 400:
        lines = wrapped(writer.prose(1, 2), 0.9 * (width - 2 * x) / size)
        overlay.write("\n".join(lines), x, y, Pen("paragraph", size))
        y += size * (1.2 * len(lines) + dice.uniform(1, 6))
    return page
