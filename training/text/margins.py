"""Pages whose body reaches into a margin, where a caption, a heading or a note must not pass for furniture."""

from dataclasses import replace

from pdflake.core.types import Box, Drawing
from training.generator.dice import Dice
from training.pages import LabelledPage

# How often each kind of block is the one that comes to the edge.
KINDS = {"caption": 6, "heading": 2, "footnote": 4, "note": 2, "paragraph": 1, "list_item": 1}
# In points from the edge: where the body comes to begin or end.
NEAREST, FURTHEST = 25, 75


def with_body_in_margin(page: LabelledPage) -> LabelledPage | None:
    """The page cut off at some block, and moved so that this is at the top or the bottom. It loses its tables."""
    dice, words = Dice(page.name), page.drawing.words
    on_top = dice.chance(0.55)
    kinds = KINDS.keys() - ({"footnote", "note"} if on_top else {"heading"})
    if not (blocks := [block for block in page.blocks if block.kind in kinds and block.words]):
        return None
    (chosen,) = dice.choices(blocks, [KINDS[block.kind] for block in blocks])
    box, edge = Box.around(words[at].box for at in chosen.words), dice.uniform(NEAREST, FURTHEST)
    header = [at for block in page.blocks if block.kind == "header" for at in block.words if not words[at].angle]
    header *= on_top and dice.chance(0.3)
    edge = max([words[at].box.y1 + dice.uniform(2, 14) for at in header[-1:]] or [edge])
    shift = edge - box.y0 if on_top else page.height - edge - box.y1
    top, bottom = (box.y0 - 1, page.height) if on_top else (0, box.y1 + 1)
    moved = [replace(w, box=w.box._replace(y0=w.box.y0 + shift, y1=w.box.y1 + shift)) for w in words]
    drawing, kept = Drawing(), []
    for block in page.blocks:
        if block.kind == "header":
            own = [words[at] for at in block.words if at in header]
        else:
            inside = [at for at in block.words if top <= words[at].box.y0 and words[at].box.y1 <= bottom]
            own = [moved[at] for at in inside if block.kind != "footer" and 0 < moved[at].box.y0 < page.height - edge]
        kept.append(replace(block, words=list(range(len(drawing.words), len(drawing.words) + len(own)))))
        drawing.words += own
    level = [rule for rule in page.drawing.rules if rule.level and top < rule.at < bottom]
    drawing.rules = [rule._replace(at=rule.at + shift) for rule in level]
    return replace(page, drawing=drawing, tables=[], blocks=[block for block in kept if block.words])
