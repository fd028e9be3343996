"""From a page's words to its blocks, in reading order."""

from typing import NamedTuple

from pdflake.layout import hints
from pdflake.layout.figures import with_figures
from pdflake.layout.flow import rejoin
from pdflake.layout.kinds import label
from pdflake.layout.lines import Line, Style, find_lines, main_style
from pdflake.layout.margins import find_furniture
from pdflake.layout.order import Reader, unstacked
from pdflake.layout.paragraphs import Paragraph, find_paragraphs
from pdflake.layout.patterns import ends_sentence
from pdflake.layout.stacks import Stack, find_stacks
from pdflake.layout.turned import turned_blocks
from pdflake.model import Block, BlockKind, Box, Drawing
from pdflake.pdf.opinions import SecondOpinions
from pdflake.pdf.tags import Tag
from pdflake.text.direction import is_right_to_left

# Lines at least this many font sizes long show the style of the body better than labels do.
LONG_LINE = 12
# With fewer such lines than this, text that is smaller than the page's own, or this many times larger, is not its body.
FEW_LINES = 5
DISPLAY = 1.3
# If this share of the long lines is prose in a larger size, the commonest size is small print.
SMALL_PRINT = 0.25
# Geometry is unsure of a page when this share of its characters is in prose that no clean cut could place.
UNSURE = 0.2
# The confidence that a page would lose if all of it were such prose.
TANGLE_COST = 0.6


class Layout(NamedTuple):
    blocks: list[Block]
    confidence: float


def find_blocks(drawing: Drawing, tables: list[Block], advisor: SecondOpinions, size: float) -> Layout:
    """The blocks of the words that are in no table, with `tables` among them. `size` is the page's commonest."""
    view = advisor.frame.inverse
    page = Box(0, 0, view.width, view.height)
    words = [word for word in drawing.words if not word.angle]
    lines = find_lines(words)
    body = _body_style(lines, size)
    rules = [rule for rule in drawing.rules if rule.level and rule.end - rule.start > 3 * body.size]

    marked = hints.marked_furniture(lines, advisor.real_content(), page)
    header, footer = find_furniture(lines, marked, [table.box for table in tables], page, body, rules)
    furniture = {*header, *footer}
    lines = [line for line in lines if line not in furniture]
    turned = turned_blocks([word for word in drawing.words if word.angle], page)

    stacks = find_stacks(lines) + [Stack(table.box, block=table) for table in tables]
    stacks = with_figures(stacks, drawing, page, body.size, [block for block in turned if block.kind != "header"])
    reader = Reader(body.size, rules, is_right_to_left("".join([line.text for line in lines])))
    stacks, tangled, roles = _in_order(stacks, lines, reader, advisor)

    items = find_paragraphs(unstacked(stacks), body.size)
    label(items, body, page, rules, roles)
    blocks = [item if isinstance(item, Block) else item.block() for item in rejoin(items)]
    stamps = [block for block in turned if block.kind == "header"]
    blocks = _furniture(header, "header") + blocks + _furniture(footer, "footer") + stamps
    return Layout(blocks, round(1 - TANGLE_COST * tangled, 3))


def _in_order(
    stacks: list[Stack], lines: list[Line], reader: Reader, advisor: SecondOpinions
) -> tuple[list[Stack], float, dict[Line, str]]:
    """The stacks in order, the share of the text whose place is a guess, and what second opinions call each line."""
    total = max(sum(len(line.text) for line in lines), 1)
    ordered, tangled = reader.order(stacks)
    unsure = tangled / total > UNSURE
    tags: list[Tag] = advisor.tags(unsure=unsure)
    tagged = hints.sound_tags(lines, tags)
    if unsure and tagged:
        ordered, tangled, unsure = hints.in_tagged_order(ordered, tagged), 0, False
    roles = {}
    if regions := advisor.regions(unsure=unsure):
        roles = {line: regions[at].label for line, at in hints.places(lines, [r.box for r in regions]).items()}
        if unsure:
            ordered, tangled = min(
                (ordered, tangled), reader.order(hints.restacked(stacks, regions)), key=lambda r: r[1]
            )
    roles |= {line: tags[at].role for line, at in tagged.items() if tags[at].role}
    return ordered, min(tangled / total, 1), roles


def _body_style(lines: list[Line], size: float) -> Style:
    if not lines:
        return Style("", size, False, False, 0)
    long = [line for line in lines if line.box.width > LONG_LINE * line.size]
    style = main_style(long if len(long) > 2 else lines)
    # Notes, references and small print can outweigh the body, but the body still fills several lines.
    larger = [line for line in long if 1.05 * style.size < line.size < 1.45 * style.size and not line.style.bold]
    if len(larger) >= max(2, SMALL_PRINT * len(long)) and any(ends_sentence(line.text) for line in larger):
        style = main_style(larger)
    if len(long) < FEW_LINES and not size * 0.95 <= style.size <= DISPLAY * size:
        return style._replace(size=size, bold=False)
    return style._replace(size=max(style.size, 0.1))


def _furniture(lines: list[Line], kind: BlockKind) -> list[Block]:
    lines = sorted(lines, key=lambda line: line.middle)
    ordered = Reader(lines[0].size).read(find_stacks(lines)) if lines else ()
    return [Paragraph([line], kind=kind).block() for line in ordered if isinstance(line, Line)]
