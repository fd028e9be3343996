"""From a page's words to its blocks, in reading order."""

from typing import NamedTuple

from pdflake.core.text.direction import is_right_to_left
from pdflake.core.types import Block, BlockKind, Box, Drawing, Rule
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.layout import hints
from pdflake.engine.layout.confidence import page_confidence
from pdflake.engine.layout.features import Setting, setting_of
from pdflake.engine.layout.figures import find_figures, find_labels, with_figures
from pdflake.engine.layout.flow import rejoin
from pdflake.engine.layout.kinds import label
from pdflake.engine.layout.lines import Line, find_lines
from pdflake.engine.layout.margins import find_furniture, margins_of
from pdflake.engine.layout.order import ReadingOrder, unstacked
from pdflake.engine.layout.paragraphs import Paragraph, find_paragraphs
from pdflake.engine.layout.stacks import Stack, find_stacks
from pdflake.engine.layout.turned import turned_blocks

# Geometry is unsure of a page when this share of its characters is in prose that no clean cut could place.
UNSURE = 0.2
# In body font sizes: a shorter rule parts nothing.
SHORTEST_RULE = 3


class Layout(NamedTuple):
    blocks: list[Block]
    confidence: float


def find_blocks(drawing: Drawing, placed: list[Block], evidence: PageEvidence, size: float) -> Layout:
    """The blocks of the drawing's words, with the `placed` tables and code among them. `size` is the commonest."""
    view = evidence.frame.inverse
    page = Box(0, 0, view.width, view.height)
    lines, setting, rules = read_lines(drawing, page, size)

    marked = hints.marked_furniture(lines, evidence.real_content(), page)
    margins = margins_of(lines, [block.box for block in placed], rules, setting)
    header, footer = find_furniture(margins, marked, hints.model_roles(lines, evidence.regions(unsure=False)))
    furniture = {*header, *footer}
    lines = [line for line in lines if line not in furniture]
    turned = turned_blocks([word for word in drawing.words if word.angle], page)
    stamps = [block for block in turned if block.kind == "header"]

    stacks = find_stacks(lines) + [Stack(block.box, block=block) for block in placed]
    figures = find_figures(stacks, drawing, setting)
    sideways = [block for block in turned if block.kind != "header"]
    stacks = with_figures(stacks, figures, find_labels(figures, setting), sideways, setting)
    order = ReadingOrder(setting.body.size, rules, is_right_to_left("".join([line.text for line in lines])))
    stacks, roles = _in_order(stacks, lines, order, evidence)

    items = find_paragraphs(unstacked(stacks), setting.body.size)
    label(items, setting, rules, roles)
    blocks = [item if isinstance(item, Block) else item.block() for item in rejoin(items)]
    blocks = _furniture(header, "header") + blocks + _furniture(footer, "footer") + stamps
    return Layout(blocks, page_confidence(blocks))


def read_lines(drawing: Drawing, page: Box, size: float) -> tuple[list[Line], Setting, list[Rule]]:
    """The upright lines from the top down, what they are judged against, and the level rules that may part them."""
    lines = find_lines([word for word in drawing.words if not word.angle])
    setting = setting_of(lines, page, size)
    shortest = SHORTEST_RULE * setting.body.size
    return lines, setting, [rule for rule in drawing.rules if rule.level and rule.end - rule.start > shortest]


def _in_order(
    stacks: list[Stack], lines: list[Line], order: ReadingOrder, evidence: PageEvidence
) -> tuple[list[Stack], dict[Line, str]]:
    """The stacks in order, and what tags and the layout model call each line."""
    total = max(sum(len(line.text) for line in lines), 1)
    ordered, tangled = order.arrange(stacks)
    unsure = tangled / total > UNSURE
    tags = evidence.tags(unsure=unsure)
    tagged = hints.sound_tags(lines, tags)
    if unsure and tagged:
        ordered, unsure = hints.in_tagged_order(ordered, tagged), False
    roles = hints.model_roles(lines, regions := evidence.regions(unsure=unsure))
    if regions and unsure:
        ordered, _ = min((ordered, tangled), order.arrange(hints.restacked(stacks, regions)), key=lambda r: r[1])
    roles |= {line: tags[at].role for line, at in tagged.items() if tags[at].role}
    return ordered, roles


def _furniture(lines: list[Line], kind: BlockKind) -> list[Block]:
    lines = sorted(lines, key=lambda line: line.middle)
    ordered = ReadingOrder(lines[0].size).read(find_stacks(lines)) if lines else ()
    return [Paragraph([line], kind=kind).block() for line in ordered if isinstance(line, Line)]
