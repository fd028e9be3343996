"""A list of contents alone on its page, which looks much like a list of amounts and is no table."""

from pdflake.core.types import Drawing
from training.generator.dice import Dice
from training.generator.genres import SHEETS
from training.generator.overlay import Overlay, Pen
from training.generator.writer import Writer
from training.pages import LabelledPage


def contents_page(seed: str) -> LabelledPage:
    """It has no title, as when it goes on from the page before, and may be a late volume's."""
    dice = Dice(seed)
    writer, (width, height) = Writer(dice, dice.weighted({"en": 8, "zh": 1, "ru": 1})), dice.choice(SHEETS)
    overlay = Overlay(page := LabelledPage(seed, seed, "sketch", width, height, Drawing()))
    pen, left, y = Pen("contents", dice.pick(9, 10, 11, 12)), dice.uniform(40, 100), dice.uniform(50, 260)
    right = dice.pick(width - left, dice.uniform(left + 200, width - left))
    dot, pitch, most_words = dice.pick("", "", ".", " ."), pen.size * dice.uniform(1.2, 2), dice.pick(1, 3, 3, 5)
    number, stride = dice.pick(1, 1, dice.randint(1, 300), dice.randint(900, 1500)), dice.pick(2, 9, 20)
    reach = dice.pick(1, 1, dice.uniform(0.5, 1))  # typed dots may stop short of the number
    for _ in range(min(dice.randint(6, 28), int((height - 50 - y) / pitch))):
        number += dice.randint(0, stride)
        title = writer.title(1, most_words, "sentence")
        if (room := right - left - overlay.width(f"{title}  {number}", pen)) > pen.size:
            dots = dot * int(reach * room / overlay.width(dot, pen)) if dot else ""
            overlay.write(title + dots, left, y, pen)
            overlay.write(str(number), right, y, pen, 1)
            y += pitch
    return page
