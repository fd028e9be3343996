"""Which of a page's fonts are monospaced, told by the widths of their glyphs."""

from collections import defaultdict
from statistics import median

from pdflake.core.types import TextRun

# Widths agree if they are within this share of each other.
EVEN = 0.02
# A font shows that it is monospaced by this many different letters, of which some are narrow in any other font.
FEWEST_LETTERS = 4
NARROW = frozenset("fijlrtI.,:;/-()[]")
# So many different characters settle it.
ENOUGH = 16


def monospaced_fonts(runs: list[TextRun]) -> dict[str, float]:
    """The width of a character, in font sizes, in each font that has only one."""
    seen: defaultdict[str, dict[str, float]] = defaultdict(dict)
    uneven: set[str] = set()
    chinese = False
    for run in runs:
        if run.font in uneven or run.size <= 0 or run.angle % 90 or not run.text.strip():
            continue
        if max(run.text) >= "\u2e80":
            uneven.add(run.font)
            chinese = True
        elif len(widths := seen[run.font]) < ENOUGH and not _add_widths(run, widths):
            uneven.add(run.font)
    even = {font: median(widths.values()) for font, widths in seen.items() if widths and font not in uneven}
    # Chinese fonts give all their Latin letters half a size, and a file may keep those letters as a font of their own.
    sure = [w for font, w in even.items() if _is_telling(seen[font]) and not (chinese and abs(w - 0.5) < EVEN / 2)]
    # The bold and italic of a listing may have only a word or two each.
    return {
        font: width
        for font, width in even.items()
        if not NARROW.isdisjoint(seen[font]) and any(abs(width - other) < EVEN * width for other in sure)
    }


def _add_widths(run: TextRun, widths: dict[str, float]) -> bool:
    """False as soon as one differs from the others."""
    if widths.keys() >= set(run.text.replace(" ", "")):
        return True
    for char, (x0, y0, x1, y1) in zip(run.text, run.boxes, strict=True):
        if char not in widths and not char.isspace() and (width := (y1 - y0 if run.angle % 180 else x1 - x0)) > 0:
            widths[char] = width = width / run.size
            if abs(width - next(iter(widths.values()))) > EVEN * width:
                return False
    return True


def _is_telling(widths: dict[str, float]) -> bool:
    letters = {char for char in widths if char.isalpha()}
    return len(letters) >= FEWEST_LETTERS and not NARROW.isdisjoint(widths) and not letters <= NARROW
