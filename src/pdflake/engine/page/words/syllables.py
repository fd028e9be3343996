"""Words of Hindi, Thai and their kin. Here the order of drawing counts, since marks have no place of their own."""

from collections.abc import Iterator
from dataclasses import replace

from pdflake.core.text.syllables import SYLLABIC, is_in_drawn_order, is_mark, is_misspelled, spelled
from pdflake.core.types import Finding, Page, TextRun, Word

# All in font sizes. How far from the baseline a mark is drawn, and how far back from the end of its syllable.
MARK_SHIFT, BACKWARDS = 0.6, 2.0
# The gap that parts two words, and the one that does after a character of no width, which may stand for a wide glyph.
WORD_GAP, UNMEASURED = 0.2, 0.9
# A page is flagged when this share of its words in these scripts, and at least this many, cannot be right.
MISSPELLED_SHARE, FEWEST_MISSPELLED = 0.04, 2
MESSAGE = "{wrong} of {count} words in an Indic or South-East Asian script have marks that are lost or out of order"


def with_marks_attached(runs: list[TextRun]) -> list[TextRun]:
    """The runs, with each word of these scripts as one run whose characters share its width evenly."""
    if not SYLLABIC.search("".join([run.text for run in runs])):
        return runs
    fonts = {run.font for run in runs if SYLLABIC.search(run.text)}
    whole: list[TextRun] = []
    for line in _lines(runs, fonts):
        whole += _words(line) if line.font in fonts and SYLLABIC.search(line.text) and not line.angle else [line]
    return whole


def respell(page: Page, words: list[Word]) -> None:
    """Put each word's marks in Unicode's order, and flag the page if that does not make sense of them."""
    if not SYLLABIC.search("".join([word.text for word in words])):
        return
    words = [word for word in words if SYLLABIC.search(word.text)]
    drawn_order = is_in_drawn_order([word.text for word in words])
    for word in words:
        word.text = spelled(word.text, drawn_order=drawn_order)
    wrong = [word for word in words if is_misspelled(word.text, drawn_order=drawn_order)]
    if len(wrong) >= max(MISSPELLED_SHARE * len(words), FEWEST_MISSPELLED):
        message = MESSAGE.format(wrong=len(wrong), count=len(words))
        page.findings.append(Finding("script_unreadable", "warning", message, page.number, box=wrong[0].box))
        page.confidence = min(page.confidence, round(1 - len(wrong) / len(words), 3))


def _lines(runs: list[TextRun], fonts: set[str]) -> list[TextRun]:
    """A run ends wherever the pen goes back or up to draw a mark. This joins such runs again."""
    lines: list[TextRun] = []
    for run in runs:
        last = lines[-1] if lines else None
        if last and run.font in fonts and last.font in fonts and _goes_on(last, run):
            joined = last.text + run.text, [*last.boxes, *run.boxes], [*last.origins, *run.origins]
            lines[-1] = replace(last, text=joined[0], boxes=joined[1], origins=joined[2])
        else:
            lines.append(run)
    return lines


def _goes_on(last: TextRun, run: TextRun) -> bool:
    shift, gap = run.origins[0][1] - last.origins[0][1], run.boxes[0][0] - last.boxes[-1][2]
    in_one_word = not last.text[-1].isspace() and not run.angle
    return in_one_word and abs(shift) < MARK_SHIFT * last.size and -BACKWARDS * last.size < gap < last.size


def _words(line: TextRun) -> Iterator[TextRun]:
    start, edge, limit = 0, line.boxes[0][2], WORD_GAP
    for at, (char, (x0, _, x1, _)) in enumerate(zip(line.text, line.boxes, strict=True)):
        is_apart = x0 - edge > limit * line.size and not is_mark(char)
        if char.isspace() or is_apart:
            if at > start:
                yield _evened(line, start, at, edge)
            start, edge = at + char.isspace(), x1
        edge = max(edge, x1)
        limit = UNMEASURED if x1 - x0 < 0.01 * line.size else WORD_GAP
    if start < len(line.text):
        yield _evened(line, start, len(line.text), edge)


def _evened(line: TextRun, start: int, stop: int, right: float) -> TextRun:
    """One word, between spaces of no width that keep it apart from the next."""
    _, top, _, bottom = line.boxes[start]
    left, base = min(box[0] for box in line.boxes[start:stop]), line.origins[start][1]
    xs = [left, *(left + (right - left) * at / (stop - start) for at in range(stop - start + 1)), right]
    boxes = [(xs[at], top, xs[at + 1], bottom) for at in range(len(xs) - 1)]
    return replace(line, text=f" {line.text[start:stop]} ", boxes=boxes, origins=[(box[0], base) for box in boxes])
