"""From words to blocks in reading order, by cutting the page at its gaps."""

from statistics import median

from pdflake.advisor import Advisor
from pdflake.model import Block, Box, Drawing, Table, Word
from pdflake.text import group_lines, line_text

# In font sizes: the narrowest gap between columns, and between paragraphs.
GUTTER = 0.9
PARAGRAPH_GAP = 0.7
# Text this much larger than the body is a heading.
HEADING_SIZE = 1.15

Item = Word | Block


def find_blocks(drawing: Drawing, tables: list[Table], advisor: Advisor) -> list[Block]:
    """The words that are in no table, and one block for each table, in reading order."""
    items: list[Item] = [*drawing.words]
    items += [Block("table", "", Box.around(cell.box for cell in table.cells), table=table) for table in tables]
    size = median(word.size for word in drawing.words) if drawing.words else 10.0
    return _cut(items, size) if items else []


def _cut(items: list[Item], size: float) -> list[Block]:
    parts = _split(items, 0, GUTTER * size)
    if len(parts) == 1 or Box.around(item.box for item in items).height < 3 * size:
        parts = _split(items, 1, PARAGRAPH_GAP * size)
    if len(parts) > 1:
        return [block for part in parts for block in _cut(part, size)]
    blocks = [item for item in items if isinstance(item, Block)]
    if words := [item for item in items if isinstance(item, Word)]:
        lines = group_lines(words)
        text, first = "\n".join(map(line_text, lines)), lines[0][0]
        is_heading = len(lines) < 3 and first.size > HEADING_SIZE * size
        box = Box.around(word.box for word in words)
        blocks.append(Block("heading" if is_heading else "paragraph", text, box, first.font, first.size, first.bold))
    return sorted(blocks, key=lambda block: block.box.y0)


def _split(items: list[Item], axis: int, gap: float) -> list[list[Item]]:
    parts: list[list[Item]] = []
    edge = float("-inf")
    for item in sorted(items, key=lambda item: item.box[axis]):
        if item.box[axis] - edge > gap:
            parts.append([])
        parts[-1].append(item)
        edge = max(edge, item.box[axis + 2])
    return parts
