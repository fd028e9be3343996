"""From a page's words to its blocks, in reading order."""

from collections import defaultdict
from typing import NamedTuple

from pdflake.advisor import Advisor
from pdflake.bidi import is_right_to_left
from pdflake.geometry import Frame
from pdflake.layout.figures import with_figures
from pdflake.layout.flow import rejoin
from pdflake.layout.kinds import label
from pdflake.layout.lines import Line, Style, find_lines, main_style
from pdflake.layout.margins import Margin
from pdflake.layout.order import Reader
from pdflake.layout.paragraphs import Paragraph, find_paragraphs
from pdflake.layout.stacks import Stack, find_stacks
from pdflake.model import Block, BlockKind, Box, Drawing, Table, Word

# Sideways text within this share of the page's width from its side is a running title or a stamp.
SIDE_MARGIN = 0.09
# Lines at least this many font sizes long show the style of the body better than labels do.
LONG_LINE = 12


class Layout(NamedTuple):
    blocks: list[Block]
    confidence: float


def find_blocks(drawing: Drawing, tables: list[Table], advisor: Advisor) -> Layout:
    """The words that are in no table, and one block for each table, in reading order."""
    view = advisor.frame.inverse
    page = Box(0, 0, view.width, view.height)
    lines = find_lines([word for word in drawing.words if not word.angle])
    body = _body_style(lines)
    rules = [rule for rule in drawing.rules if rule.level and rule.end - rule.start > 3 * body.size]
    solids = [Block("table", "", Box.around(cell.box for cell in table.cells), table=table) for table in tables]
    walls = [block.box for block in solids]

    header = Margin(page, True, body, rules).furniture(lines, walls)
    footer = [line for line in Margin(page, False, body, rules).furniture(lines, walls) if line not in header]
    lines = [line for line in lines if line not in header and line not in footer]
    turned = _turned_blocks([word for word in drawing.words if word.angle], page)

    stacks = find_stacks(lines) + [Stack(block.box, block=block) for block in solids]
    stacks = with_figures(stacks, drawing, page, body.size)
    stacks += [Stack(block.box, block=block) for block in turned if block.kind != "header"]
    reader = Reader(body.size, rules, is_right_to_left("".join([line.text for line in lines])))
    items = find_paragraphs(reader.read(stacks))
    label(items, body, page, rules)
    blocks = [item if isinstance(item, Block) else item.block() for item in rejoin(items)]
    stamps = [block for block in turned if block.kind == "header"]
    return Layout(_furniture(header, "header") + blocks + _furniture(footer, "footer") + stamps, 1.0)


def _body_style(lines: list[Line]) -> Style:
    long = [line for line in lines if line.box.width > LONG_LINE * line.size]
    return main_style(long if len(long) > 2 else lines) if lines else Style("", 10.0, False, False, 0)


def _furniture(lines: list[Line], kind: BlockKind) -> list[Block]:
    if not lines:
        return []
    lines = sorted(lines, key=lambda line: line.middle)
    return [
        Paragraph([line], kind=kind).block()
        for line in Reader(lines[0].size).read(find_stacks(lines))
        if isinstance(line, Line)
    ]


def _turned_blocks(words: list[Word], page: Box) -> list[Block]:
    """Text that runs another way than most of the page, laid out in its own direction."""
    groups = defaultdict(list)
    for word in words:
        groups[word.angle].append(word)
    blocks = []
    for angle, group in sorted(groups.items()):
        frame = Frame(page.width, page.height, angle)
        lines = find_lines([frame.word(word) for word in group])
        for paragraph in find_paragraphs(Reader(lines[0].size).read(find_stacks(lines))):
            block = paragraph.block() if isinstance(paragraph, Paragraph) else paragraph
            block.box = frame.inverse.box(block.box)
            if angle % 180 == 90 and min(block.box.x1, page.width - block.box.x0) < SIDE_MARGIN * page.width:
                block.kind = "header"
            blocks.append(block)
    return blocks
