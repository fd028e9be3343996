"""Parts of reports, forms and receipts, set on small sheets with the place of every word."""

import functools
import re
import subprocess
from collections.abc import Callable
from typing import Any

import pymupdf

from pdflake.core.types import Box, Word
from training.generator.dice import Dice
from training.generator.writer import Writer

WIDTH, HEIGHT, MARGIN = 400, 230, 16  # points; a part of a page shows as much as a whole one, for less OCR
PRINTED = ("Liberation Sans", "Liberation Serif", "Liberation Sans Narrow", "Carlito", "DejaVu Sans", "FreeSerif")
TYPED = ("Liberation Mono", "FreeMono:bold", "FreeMono", "DejaVu Sans Mono")
MARKUP = re.compile("⟦.|⟧")
CHINESE = "WenQuanYi Zen Hei"


class Sheet:
    def __init__(self, dice: Dice, language: str) -> None:
        self.dice, self.writer, self.language = dice, Writer(dice, language), language
        self.page: Any = pymupdf.open().new_page(width=WIDTH, height=HEIGHT)
        self.words: list[Word] = []
        self.face = dice.choice(PRINTED)
        self.spacing = dice.pick(0.75, 0.9, 1, 1, 1.4)  # justified lines squeeze and stretch their spaces

    def put(
        self, x: float, y: float, text: str, size: float, face: str = "", *, grey: float = 0, end: float = 0
    ) -> float:
        """Set as much of `text` as fits before `end`, and give where it stops. A negative `x` is its right edge."""
        font = _font(CHINESE if self.language == "zh" else face or self.face)
        x = x if x >= 0 else -x - font.text_length(text, size)
        pen = pymupdf.TextWriter(self.page.rect)
        for word in MARKUP.sub("", text).split():
            while self.language == "zh" and word and x + font.text_length(word, size) > (end or WIDTH - MARGIN):
                word = word[:-1]
            if not word or (right := x + font.text_length(word, size)) > (end or WIDTH - MARGIN + 1):
                break
            pen.append((x, y), word, font, size)
            self.words.append(Word(word, Box(x, y - 0.8 * size, right, y + 0.2 * size), size=size))
            x = right + font.text_length(" ", size) * (1 if face in TYPED else self.spacing)
        pen.write_text(self.page, color=(grey,) * 3)
        return x

    def shade(self, box: tuple[float, ...], grey: float) -> None:
        self.page.draw_rect(box, color=None, fill=(grey,) * 3)

    def rule(self, x0: float, y0: float, x1: float, y1: float, grey: float = 0) -> None:
        self.page.draw_line((x0, y0), (x1, y1), color=(grey,) * 3, width=self.dice.uniform(0.4, 1.0))

    def amounts(self) -> Callable[[], str]:
        """The numbers of one column."""
        dice = self.dice
        form = dice.pick("{:,.0f}", "{:,.1f}", "{:,.1f}", "{:,.2f}", "{:.2f}", "{:.1f}%", "{:.0f}%", "${:,.2f}")
        minus, top = dice.pick("-{}", "({})"), dice.uniform(1, 4.5)
        return lambda: (minus if dice.chance(0.2) else "{}").format(form.format(10 ** dice.uniform(top - 1.5, top)))


def report(sheet: Sheet) -> None:
    """A banner with a short rule in it, tightly set prose, and a table with shaded rows."""
    dice, size = sheet.dice, sheet.dice.uniform(6.5, 10)
    tone, divider = dice.pick(0.15, 0.45, 0.6, 0.8), dice.uniform(240, 300)
    ink = 1 if tone < 0.5 or (tone < 0.7 and dice.chance(0.6)) else 0
    sheet.shade((MARGIN - 4, 12, WIDTH - MARGIN + 4, 44), tone)
    sheet.put(MARGIN, 33, sheet.writer.title(2, 4), size + 3, sheet.face + ":bold", grey=ink, end=divider - 6)
    sheet.rule(divider, 15, divider, 44, ink)
    sheet.put(divider + 6, 33, sheet.writer.date(), size, grey=ink)
    y, leading = 46.0, size * dice.uniform(1.05, 1.3)
    for _ in range(4):
        sheet.put(MARGIN, y := y + leading, sheet.writer.prose(3, 3), size)
    columns = [sheet.amounts() for _ in range(4)]
    y, leading, style = y + size, size * dice.uniform(1.15, 1.6), dice.pick("bands", "bands", "grid", "plain")
    tone = dice.uniform(0.7, 0.9)
    for row in range(min(int((HEIGHT - MARGIN - y) / leading), 7)):
        if style == "bands" and row % 2 == 0:
            sheet.shade((MARGIN - 2, y, WIDTH - MARGIN + 2, y + leading), tone)
        elif style == "grid":
            for x in (MARGIN - 2, *(WIDTH - MARGIN + 2 - 56 * col for col in range(5))):
                sheet.rule(x, y, x, y + leading)
            for edge in (y, y + leading):
                sheet.rule(MARGIN - 2, edge, WIDTH - MARGIN + 2, edge)
        base, y = y + leading / 2 + 0.33 * size, y + leading
        sheet.put(MARGIN, base, sheet.writer.label(1, 4), size, end=150)
        for col, amount in enumerate(columns):
            sheet.put(-(WIDTH - MARGIN - 1 - 56 * col), base, amount(), size)


def form(sheet: Sheet) -> None:
    """Small printed labels, and typing that sits on its line or is crossed by it."""
    dice, writer = sheet.dice, sheet.writer
    face, size, label = dice.choice(TYPED), dice.uniform(9, 11.5), dice.uniform(6, 10)
    answers = (writer.person, writer.date, writer.phone, writer.identifier, writer.clause, writer.company)
    wall = MARGIN - dice.uniform(0.3, 3)
    sheet.rule(wall, 8, wall, HEIGHT - 8)
    for y in range(26, HEIGHT - 10, 24):
        x = sheet.put(MARGIN, y, writer.label(1, 3).upper() + ":", label, end=170)
        sheet.rule(x, y + 1, WIDTH - MARGIN, y + 1)
        weight = f"{dice.uniform(1, 99):.1f} {dice.pick('lbs', 'kg', 'mg', 'in', 'oz')} {writer.phrase(2)}"
        answer = weight if dice.chance(0.2) else dice.choice(answers)()
        sheet.put(x + dice.uniform(4, 20), y + dice.pick(-2, -1, 0, 0.5, 1.5, 3), answer, size, face)


def receipt(sheet: Sheet) -> None:
    dice, writer = sheet.dice, sheet.writer
    face, size = dice.choice((*TYPED, sheet.face)), dice.uniform(8, 11)
    # Tills print a point in a cell as wide as a digit's, so it leaves as much room as a space.
    lines = [
        f"{writer.label(1, 2)} {sheet.amounts()()} x {dice.uniform(1, 99):.2f}",
        writer.company().upper(),
        *writer.address()[:2],
        f"{writer.date()} {writer.identifier()}",
        writer.phone(),
    ]
    y = 10.0
    for line in lines:
        sheet.put(60, y := y + 1.3 * size, line, size, face)
    sheet.put(MARGIN, y := y + 1.3 * size, "- " * 60 if dice.chance(0.5) else "", size, face)
    del sheet.words[len(sheet.words) - sum(word.box.y1 > y for word in sheet.words) :]
    for _ in range(6):
        sheet.put(MARGIN, y := y + 1.3 * size, writer.label(1, 3).upper(), size, face, end=210)
        sheet.put(-250, y, str(dice.few(1, 24)), size, face)
        sheet.put(-340, y, f"{10 ** dice.uniform(-0.5, 2.7):.2f}", size, face)


@functools.cache
def _font(pattern: str) -> Any:
    found = subprocess.run(["fc-match", "-f", "%{file}", pattern], capture_output=True, text=True, check=True)
    return pymupdf.Font(fontfile=found.stdout)
