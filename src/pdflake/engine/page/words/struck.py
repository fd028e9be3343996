"""Text with a line through it. It is no longer part of what the page says, so it is set aside."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator

from pdflake.core.text.lines import group_lines, line_text
from pdflake.core.types import Block, Box, Drawing, Finding, Page, Rule, TextRun
from pdflake.engine.page.words.building import build_words
from pdflake.engine.page.words.glyphs import parts_of

# All in font sizes. A stroke lies between these heights above the baseline; an underline or a border does not.
LOWEST, HIGHEST = 0.14, 0.5
# Dashes and the strokes of single words that are this close are one line.
JOINT = 0.6
# A stroke ends this near to its text. A grid line that happens to cross a label goes on.
OVERHANG = 1.0
# The least share of a stroke that lies over glyphs. One stroke may cancel a whole row of a table.
LEAST_COVER = 0.3
# In points: a border meets another within this distance.
MEETS = 1.5

Glyph = tuple[TextRun, int]


def without_struck(page: Page, runs: list[TextRun], drawing: Drawing) -> list[TextRun]:
    """The runs less their struck-out glyphs, which become `struck` blocks. The strokes leave the drawing."""
    struck: dict[int, set[int]] = defaultdict(set)
    spent: set[Rule] = set()
    for rules, crossed in _crossings(runs, drawing.rules):
        for pieces in _strokes(rules, JOINT * crossed[0].size):
            if glyphs := _cancelled(pieces, crossed, drawing):
                spent.update(pieces)
                for run, index in glyphs:
                    struck[id(run)].add(index)
    if not struck:
        return runs
    drawing.rules = [rule for rule in drawing.rules if rule not in spent]
    gone = [(run, set(range(len(run.text))) - struck[id(run)]) for run in runs if id(run) in struck]
    _keep_as_blocks(page, [part for run, live in gone for part in parts_of(run, without=live)])
    return [part for run in runs for part in parts_of(run, without=struck.get(id(run), ()))]


def _crossings(runs: list[TextRun], rules: list[Rule]) -> Iterator[tuple[list[Rule], list[TextRun]]]:
    """For each height at which a rule runs through text: all the rules at that height, and the runs."""
    at_height: dict[float, list[Rule]] = defaultdict(list)
    for rule in rules:
        if rule.level:
            at_height[rule.at].append(rule)
    heights = sorted(at_height)
    crossed = defaultdict(list)
    for run in runs if heights else ():
        base = run.origins[0][1]
        if (first := bisect(heights, base - HIGHEST * run.size)) == len(heights) or heights[first] > base:
            continue
        for height in heights[first : bisect(heights, base - LOWEST * run.size)]:
            left, right = run.boxes[0][0], run.boxes[-1][2]
            if not run.angle and any(rule.start < right and rule.end > left for rule in at_height[height]):
                crossed[height].append(run)
    return ((at_height[height], its) for height, its in crossed.items())


def _strokes(rules: list[Rule], joint: float) -> Iterator[list[Rule]]:
    pieces: list[Rule] = []
    end = 0.0
    for rule in sorted(rules):
        if pieces and rule.start > end + joint:
            yield pieces
            pieces = []
        end = max(end, rule.end) if pieces else rule.end
        pieces.append(rule)
    yield pieces


def _cancelled(pieces: list[Rule], runs: list[TextRun], drawing: Drawing) -> list[Glyph]:
    """The glyphs under a line, if it was drawn to strike them out."""
    height, start, end = pieces[0].at, pieces[0].start, max(piece.end for piece in pieces)
    glyphs = [
        (run, index)
        for run in runs
        for index, (x0, _, x1, _) in enumerate(run.boxes)
        if start < (x0 + x1) / 2 < end
        and LOWEST < (run.origins[index][1] - height) / run.size < HIGHEST
        and any(piece.start < (x0 + x1) / 2 < piece.end for piece in pieces)
    ]
    if not any(run.text[index].isalnum() for run, index in glyphs):
        return []
    boxes = [run.boxes[index] for run, index in glyphs]
    text, reach = Box.around(boxes), OVERHANG * glyphs[0][0].size
    if text.x0 - start > reach or end - text.x1 > reach:
        return []
    if sum(x1 - x0 for x0, _, x1, _ in boxes) < LEAST_COVER * (end - start):
        return []
    return [] if _is_outline(Rule(True, height, start, end), drawing) else glyphs


def _is_outline(line: Rule, drawing: Drawing) -> bool:
    """Whether a line is the side of a cell or a shape: something else begins where it ends."""
    uprights = [rule.box for rule in drawing.rules if not rule.level and rule.end - rule.start > 2 * MEETS]
    return any(
        box.y0 - MEETS < line.at < box.y1 + MEETS and min(abs(box.x1 - line.start), abs(box.x0 - line.end)) < MEETS
        for box in (*uprights, *drawing.curves)
    )


def _keep_as_blocks(page: Page, runs: list[TextRun]) -> None:
    blocks = [
        Block("struck", line_text(line), Box.around(word.box for word in line), line[0].font, line[0].size)
        for line in group_lines(build_words(runs))
    ]
    if blocks:
        page.blocks += blocks
        message = "text that is struck out was left out of the body, and kept in blocks of kind struck"
        page.findings.append(Finding("struck_text", "info", message, page.number, box=blocks[0].box))
