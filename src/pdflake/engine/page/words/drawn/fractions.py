"""Stacked fractions: small figures over and under a short bar, which are written on one line, as 1/4."""

from collections import defaultdict
from dataclasses import replace

from pdflake.core.types import Drawing, Rule, TextRun

# A fraction's figures are no larger than this share of the usual text. A column's total under its rule is not smaller.
SMALL = 0.9
MOST_DIGITS = 3
# The rest are in the figures' font size. The bar is this near the numerator's baseline, and the denominator's.
OVER, UNDER = 0.6, 1.4
# The figures are centred on the bar, and the wider reaches its ends, within this distance.
FLUSH = 0.3
# In font sizes of the line: its baseline is this far under the bar.
AXIS = 0.28


def with_fractions(runs: list[TextRun], drawing: Drawing) -> list[TextRun]:
    """The runs with each fraction as one, in the size of the text around it. The bars leave the drawing."""
    figures = [run for run in runs if len(run.text) <= MOST_DIGITS and run.text.isdecimal() and not run.angle]
    if len(figures) < 2 or not drawing.rules:
        return runs
    usual = sorted([run.size for run in runs])[3 * len(runs) // 4]  # in a table of fractions, most runs are small
    places = defaultdict(list)  # by squares of the page, so that a bar is compared with few
    for run in [run for run in figures if 0 < run.size <= SMALL * usual]:
        places[(run.boxes[0][0] + run.boxes[-1][2]) / 2 // usual, _base(run) // usual].append(run)
    if not places:
        return runs
    longest = MOST_DIGITS * usual
    changed: dict[int, list[TextRun]] = {}
    bars = set()
    for bar in [rule for rule in drawing.rules if rule.level and usual / 5 < rule.end - rule.start < longest]:
        x, y = (bar.start + bar.end) / 2 // usual, bar.at // usual
        near = [run for dx in (-1, 0, 1) for dy in (-1, 0, 1, 2) for run in places.get((x + dx, y + dy), ())]
        pair = sorted([run for run in near if _is_centred(run, bar)], key=_base)
        if len(pair) == 2 and _is_fraction(pair[0], pair[1], bar):
            changed |= {id(pair[0]): [_on_one_line(pair[0], pair[1], bar, usual)], id(pair[1]): []}
            bars.add(bar)
    if bars:
        drawing.rules = [rule for rule in drawing.rules if rule not in bars]
    return [part for run in runs for part in changed.get(id(run), [run])] if bars else runs


def _base(run: TextRun) -> float:
    return run.origins[0][1]


def _is_centred(run: TextRun, bar: Rule) -> bool:
    is_level = -OVER < (_base(run) - bar.at) / run.size < UNDER
    return is_level and abs(run.boxes[0][0] + run.boxes[-1][2] - bar.start - bar.end) < 2 * FLUSH * run.size


def _is_fraction(over: TextRun, under: TextRun, bar: Rule) -> bool:
    spare = bar.end - bar.start - max(over.box.width, under.box.width)
    is_proper = int(over.text) < int(under.text)
    return is_proper and _base(over) < bar.at < _base(under) and abs(spare) < 2 * FLUSH * over.size


def _on_one_line(over: TextRun, under: TextRun, bar: Rule, size: float) -> TextRun:
    """It opens with a space of no width, which keeps it apart from its whole number."""
    text, base = f"{over.text}/{under.text}", bar.at + AXIS * size
    xs = [bar.start, *(bar.start + (bar.end - bar.start) * at / len(text) for at in range(len(text) + 1))]
    boxes = [(xs[at], over.box.y0, xs[at + 1], under.box.y1) for at in range(len(xs) - 1)]
    return replace(over, text=f" {text}", boxes=boxes, origins=[(box[0], base) for box in boxes], size=size)
