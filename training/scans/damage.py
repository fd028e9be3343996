"""What printers, copiers and scanners do to a sheet."""

from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pymupdf

from pdflake.core.types import Word
from training.generator.dice import Dice
from training.scans.sheets import HEIGHT, WIDTH, Sheet, form, receipt, report

PRINT_DPI = 400
LAYOUTS = (report, form, report, receipt, form)


def make_scan(seed: int, path: Path) -> list[Word]:
    """Write a scan of one sheet, and give its words."""
    dice, noise = Dice(seed), np.random.default_rng(seed)
    layout = LAYOUTS[seed % len(LAYOUTS)]
    sheet = Sheet(dice, {6: "ru", 7: "zh"}.get(seed % 8, "en") if layout is not receipt else "en")
    layout(sheet)
    pixmap = sheet.page.get_pixmap(dpi=PRINT_DPI, colorspace="gray")
    tones = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width).astype(np.float32) / 255
    if layout is report and dice.chance(0.5):
        tones = halftone(tones, dice.uniform(4.5, 8))
    if layout is receipt:
        tones, dpi = faded(tones, noise, dice.uniform(0, 0.8)), dice.pick(110, 125, 150, 200)
    elif layout is form or dice.chance(0.4):
        tones = copied(tones, noise, dice)
        dpi = dice.pick(90, 90, 100, 150, 200) if layout is form else dice.pick(150, 200, 300)
    else:
        dpi = dice.pick(100, 150, 200, 240, 300)
    dpi = max(dpi, 150) if sheet.language != "en" else dpi
    small = cv2.resize(tones, None, fx=dpi / PRINT_DPI, fy=dpi / PRINT_DPI, interpolation=cv2.INTER_AREA)
    grey = (255 * small + noise.normal(0, dice.pick(0, 0, 2, 5), small.shape)).clip(0, 255).astype(np.uint8)
    page = pymupdf.open().new_page(width=WIDTH, height=HEIGHT)
    jpeg = cv2.imencode(".jpg", grey, (cv2.IMWRITE_JPEG_QUALITY, dice.pick(45, 70, 95, 95)))[1]
    page.insert_image(page.rect, stream=jpeg.tobytes(), keep_proportion=False)
    page.parent.save(path)
    return sheet.words


def halftone(tones: Any, period: float) -> Any:
    """Greys as a slanted screen of dots, `period` pixels apart."""
    y, x = np.indices(tones.shape, np.float32) * (2 * np.pi / period / np.sqrt(2))
    screen = 0.5 + 0.245 * (np.cos(x + y) + np.cos(x - y))
    return cv2.GaussianBlur((tones > screen**0.7).astype(np.float32), (0, 0), 0.6)


def copied(tones: Any, noise: np.random.Generator, dice: Dice) -> Any:
    """In black and white, with strokes that have thickened or broken, and specks."""
    blurred = cv2.GaussianBlur(tones, (0, 0), dice.uniform(0.8, 1.8))
    grain = cv2.GaussianBlur(noise.standard_normal(tones.shape, np.float32), (0, 0), 1.5) * dice.uniform(0.1, 0.55)
    paper = (blurred + grain > dice.uniform(0.5, 0.7)).astype(np.float32)
    for _ in range(dice.few(0, 60)):
        cv2.circle(paper, (dice.randrange(paper.shape[1]), dice.randrange(len(paper))), dice.few(1, 4), 0, -1)
    return paper


def faded(tones: Any, noise: np.random.Generator, depth: float) -> Any:
    """As a till prints: in patches of weak ink, on grey paper."""
    patches = cv2.resize(noise.random((30, 90), np.float32), tones.shape[::-1], interpolation=cv2.INTER_LINEAR)
    return 0.95 - 0.85 * (1 - cv2.GaussianBlur(tones, (0, 0), 1.4)) * (1 - depth * patches)
