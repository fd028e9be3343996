"""Evidence on a page's lines: the file's own tags and artifact marks, and the layout model's regions."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from pdflake.core.types import Box
from pdflake.engine.evidence import Region, Tag
from pdflake.engine.layout.lines import Line
from pdflake.engine.layout.stacks import Stack, find_stacks

# Tags and artifact marks are sound if they leave at least this share of the characters as real content.
SOUND = 0.7
# If more than this share of the characters is tagged as headings, the tags were chosen for their looks.
MOST_HEADINGS = 0.5
# Furniture, whoever names it, lies within this share of the page's height from an edge.
MARGIN = 0.16


def places(lines: Sequence[Line], boxes: Sequence[Box]) -> dict[Line, int]:
    """For each line that one of `boxes` covers, the index of the box that covers most of it."""
    by_height = sorted(lines, key=lambda line: line.middle)
    heights = [line.middle for line in by_height]
    best: dict[Line, tuple[float, int]] = {}
    for index, box in enumerate(boxes):
        for line in by_height[bisect_left(heights, box.y0) : bisect_right(heights, box.y1)]:
            shared = min(box.x1, line.box.x1) - max(box.x0, line.box.x0)
            if shared > best.get(line, (0, 0))[0]:
                best[line] = shared, index
    return {line: index for line, (_, index) in best.items()}


def model_roles(lines: Sequence[Line], regions: list[Region] | None) -> dict[Line, str]:
    """What the layout model calls each line, if it was asked."""
    if not regions:
        return {}
    return {line: regions[at].label for line, at in places(lines, [region.box for region in regions]).items()}


def _share(part: Sequence[Line], lines: Sequence[Line]) -> float:
    return sum(len(line.text) for line in part) / max(sum(len(line.text) for line in lines), 1)


def marked_furniture(lines: list[Line], content: list[Box] | None, page: Box) -> list[Line]:
    """The lines in the top and bottom margins that the file marks as artifacts."""
    real = places(lines, content or [])
    if not real or _share(list(real), lines) < SOUND:
        return []
    top, bottom = min(line.middle for line in real), max(line.middle for line in real)
    top, bottom = min(top, MARGIN * page.height), max(bottom, (1 - MARGIN) * page.height)
    return [line for line in lines if line not in real and not top <= line.middle <= bottom]


def sound_tags(lines: list[Line], tags: list[Tag]) -> dict[Line, int]:
    """The index in `tags` of each tagged line, or nothing if the tags cannot be trusted."""
    tagged = places(lines, [tag.box for tag in tags]) if tags else {}
    headings = [line for line, index in tagged.items() if tags[index].role.startswith("H")]
    unsound = _share(list(tagged), lines) < SOUND or (len(headings) > 5 and _share(headings, lines) > MOST_HEADINGS)
    return {} if unsound else tagged


def in_tagged_order(stacks: list[Stack], tagged: dict[Line, int]) -> list[Stack]:
    """`stacks` are in the order that geometry gives. What has no tag stays behind the stack that it follows."""
    ranks, rank = {}, -1
    for stack in stacks:
        ranks[stack] = rank = next((tagged[line] for line in stack.lines if line in tagged), rank)
    return sorted(stacks, key=ranks.__getitem__)


def restacked(stacks: list[Stack], regions: list[Region]) -> list[Stack]:
    """The same lines, stacked within the model's regions and never across them."""
    lines = sorted((line for stack in stacks for line in stack.lines), key=lambda line: line.middle)
    held = places(lines, [region.box for region in regions])
    groups: dict[int, list[Line]] = {}
    for line in lines:
        groups.setdefault(held.get(line, -1), []).append(line)
    return [stack for stack in stacks if stack.block] + [s for group in groups.values() for s in find_stacks(group)]
