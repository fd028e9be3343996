"""Pages with next to nothing on them, where a line near the edge is the content: covers and last lines."""

from pdflake.core.types import Drawing
from training.generator.dice import Dice
from training.generator.genres import SHEETS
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
        overlay.write(writer.date() * dice.chance(0.6), x, y + 20, Pen("paragraph", size), align)
    else:
        for _ in range(dice.few(1, 4)):
            text = dice.pick(writer.label(1, 8), writer.label(3, 10) + writer.stop, writer.identifier())
            overlay.write(text, x, y, Pen("paragraph", size), align)
            y += size * dice.uniform(1.2, 3)
    if dice.chance(0.35):
        overlay.write(str(dice.few(1, 200)), width / 2, height - dice.uniform(25, 70), Pen("footer", size), 0.5)
    return page
