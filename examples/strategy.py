"""A layout strategy for minutes, whose topics are printed in the left margin, beside their text.

[layout]
strategy = "examples/strategy.py:minutes"
"""

from itertools import groupby

from pdflake import Block, Box, Page, Word

MARGIN = 0.3  # the share of the page's width that holds the topics


def minutes(words: list[Word], page: Page) -> list[Block] | None:
    topics = [word for word in words if word.box.x1 < MARGIN * page.width]
    text = [word for word in words if word.box.x1 >= MARGIN * page.width]
    if not topics or not text or not all(word.text.isupper() for word in topics):
        return None  # not a page of minutes, so the built-in layout takes it
    blocks = []
    headings = lines(topics)
    # Text above the first topic goes on from the page before.
    tops = [0.0, *(line[0].box.y0 - 2 for line in headings), page.height]
    for heading, top, bottom in zip([None, *headings], tops, tops[1:], strict=False):
        if heading:
            blocks.append(Block("heading", spelled([heading]), Box.around(word.box for word in heading), level=1))
        if under := [word for word in text if top <= word.box.y0 < bottom]:
            blocks.append(Block("paragraph", spelled(lines(under)), Box.around(word.box for word in under)))
    return blocks


def lines(words: list[Word]) -> list[list[Word]]:
    ordered = sorted(words, key=lambda word: (round(word.box.y1), word.box.x0))
    return [list(line) for _, line in groupby(ordered, lambda word: round(word.box.y1))]


def spelled(rows: list[list[Word]]) -> str:
    """Line breaks are kept, so that pdflake can mend the words that are broken at them."""
    return "\n".join(" ".join(word.text for word in row) for row in rows)
