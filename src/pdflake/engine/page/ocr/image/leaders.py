"""Rows of dots that lead from a label to its figure. The engines read a few of them, as anything, and skip the rest."""

import cv2
import numpy as np

from pdflake.core.types import Box, Word
from pdflake.engine.page.ocr.image.ink import blots
from pdflake.engine.pdf.render import Pixels

# In line heights: the most that a dot is across, the widest step to the next, and the clear paper above them all.
DOT, STEP, CLEAR = 0.22, 1.2, 0.3
MIN_LENGTH = 2.0  # line heights; an ellipsis is shorter, even a Chinese one
MIN_DOTS = 3
PRINTED = "......"  # what stands for a leader of any length


def rub_out_leaders(pixels: Pixels, ink: Pixels, height: float) -> list[Box]:
    """Take the leaders off the picture and off the map of its ink, and give their boxes."""
    found = blots(ink)
    dots = found[(found[:, 2:4].max(1) < DOT * height) & (found[:, 4] > height**2 / 700), :4]
    dots[:, 2:] += dots[:, :2]
    rows = np.zeros_like(ink)
    for x0, y0, x1, y1 in dots.tolist():
        rows[y0:y1, x0:x1] = 1
    letters = ink - (ink & rows)
    # Dots are joined along their row, except under a letter or a digit, which parts one decimal point from the next.
    rows = cv2.morphologyEx(rows, cv2.MORPH_CLOSE, np.ones((1, round(STEP * height) | 1), np.uint8))
    clear = round(CLEAR * height)
    rows[cv2.dilate(letters, np.ones((clear + clear // 2, 1), np.uint8), anchor=(0, clear)) > 0] = 0
    leaders, chains = [], blots(rows)
    for left, top, width, tall, _ in chains[chains[:, 2] > MIN_LENGTH * height].tolist():
        part = np.s_[max(top - 2, 0) : top + tall + 2, max(left - 2, 0) : left + width + 2]
        if tall < 2 * DOT * height and len(its := blots(ink[part])) >= MIN_DOTS:
            pixels[part], ink[part] = np.percentile(pixels[part], 75), 0
            start, end = left + its[:, 0].min(), left + (its[:, 0] + its[:, 2]).max()
            leaders.append(Box(float(start), top, float(end), top + tall))
    return leaders


def leader_words(leaders: list[Box], words: list[Word]) -> list[Word]:
    """The leaders as a text layer would give them: each in the line of the word that it follows."""
    found = []
    for box in leaders:
        row = [word for word in words if word.box.y0 < box.y0 < word.box.y1 and word.box.x0 < box.x0]
        if label := max(row, key=lambda word: word.box.x0, default=None):
            found.append(Word(PRINTED, label.box._replace(x0=box.x0, x1=box.x1), "OCR", label.size, label.angle))
    return found
