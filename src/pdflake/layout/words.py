"""From glyphs to words."""

from pdflake.model import Box, Run, Word

# A gap wider than this, in font sizes, parts two words.
WORD_GAP = 0.15
# The share of the font size that a word's box reaches above its baseline.
ASCENT = 0.8


def build_words(runs: list[Run]) -> list[Word]:
    words: list[Word] = []
    open_ended = False
    for run in runs:
        for start, end in _pieces(run):
            word = _word(run, start, end)
            if start == 0 and open_ended and _touches(words[-1], word):
                words[-1].text += word.text
                words[-1].box = Box.around((words[-1].box, word.box))
            else:
                words.append(word)
        open_ended = not run.text[-1].isspace()
    return words


def _pieces(run: Run) -> list[tuple[int, int]]:
    pieces, start, edge = [], None, 0.0
    limit = WORD_GAP * run.size if run.angle == 0 else float("inf")
    for index, (char, box) in enumerate(zip(run.text, run.boxes, strict=True)):
        if start is not None and (char.isspace() or box[0] - edge > limit):
            pieces.append((start, index))
            start = None
        if start is None and not char.isspace():
            start = index
        edge = box[2]
    return pieces if start is None else [*pieces, (start, len(run.text))]


def _word(run: Run, start: int, end: int) -> Word:
    box = Box.around((run.boxes[start], run.boxes[end - 1]))
    if run.angle == 0:
        top = run.origins[start][1] - ASCENT * run.size
        box = Box(box.x0, top, box.x1, top + run.size)
    return Word(run.text[start:end], box, run.font, run.size, run.angle, run.bold, run.italic, run.color)


def _touches(before: Word, word: Word) -> bool:
    limit = WORD_GAP * word.size
    level = before.angle == word.angle == 0 and abs(before.box.y1 - word.box.y1) < limit
    return level and abs(word.box.x0 - before.box.x1) < limit
