"""What OCR makes of a page."""

import random
from dataclasses import replace

from pdflake.core.types import Box, Drawing, Rule, Word
from training.pages import LabelledPage

MISREAD = dict(zip("0158lIOSeco.,$()—%", "Ol5B1l05coe,.S{}-9", strict=True))


def as_scanned(page: LabelledPage, rng: random.Random) -> LabelledPage:
    """A copy of the page with no fonts or fills, shaky boxes, broken rules, and some words lost or misread."""
    roughness, tilt = rng.uniform(0.2, 1.0), rng.gauss(0, 0.0012)
    words, moved = [], {}
    for at, word in enumerate(page.drawing.words):
        is_mark = len(word.text) == 1 or not any(map(str.isalnum, word.text))
        if not word.angle and rng.random() > roughness * (0.2 if is_mark else 0.012):
            moved[at] = len(words)
            words.append(_shaken(word, rng, roughness, tilt))

    def kept(indices: list[int]) -> list[int]:
        return [moved[at] for at in indices if at in moved]

    tables = [
        replace(table, cells=[replace(cell, words=left) for cell in table.cells if (left := kept(cell.words))])
        for table in page.tables
    ]
    blocks = [replace(block, words=left) for block in page.blocks if (left := kept(block.words))]
    drawing = Drawing(words=words, rules=_worn(page.drawing.rules, rng, roughness))
    tables = [table for table in tables if table.cells]
    return replace(page, name=f"{page.name} scanned", drawing=drawing, tables=tables, blocks=blocks)


def _shaken(word: Word, rng: random.Random, roughness: float, tilt: float) -> Word:
    x0, y0, x1, _ = word.box
    # OCR sizes a whole line at once, so words on one baseline err alike.
    size = word.size * (1 + roughness * (0.2 * (hash((round(y0), 1)) % 97 / 97 - 0.5) + rng.gauss(0, 0.015)))
    top = y0 + 0.8 * (word.size - size) + tilt * x0 + rng.gauss(0, 0.04 * roughness * size)
    x0, x1 = x0 + rng.gauss(0.04, 0.04 * roughness) * size, x1 - rng.gauss(0.04, 0.04 * roughness) * size
    text = "".join(MISREAD.get(char, char) if rng.random() < 0.03 * roughness else char for char in word.text)
    confidence = rng.uniform(0.85, 0.97) if text == word.text else rng.uniform(0.3, 0.9)
    return Word(text, Box(x0, top, max(x1, x0 + 0.5), top + size), size=size, confidence=confidence)


def _worn(rules: list[Rule], rng: random.Random, roughness: float) -> list[Rule]:
    lost, worn = rng.choice([0.0, 0.03, 0.15, 0.4, 1.0]), []
    for rule in rules:
        if rule.end - rule.start < 6 or rng.random() < lost:
            continue
        at, start, end = (value + rng.gauss(0, 0.5 * roughness) for value in rule[1:])
        if end - start > 30 and rng.random() < 0.2 * roughness:
            cut = rng.uniform(start + 5, end - 15)
            worn.append(Rule(rule.level, at, start, cut))
            start = cut + rng.uniform(1, 10)
        worn.append(Rule(rule.level, at, start, end))
    return worn
