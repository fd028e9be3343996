"""What each paragraph is: a heading, a list item, a caption, a footnote or plain text."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.types import Block, BlockKind, Rule
from pdflake.engine.layout.features import TYPE, WORDING, Columns, Setting, describe_type, describe_wording, tab_stops
from pdflake.engine.layout.lines import Line, Style, same_size
from pdflake.engine.layout.paragraphs import Paragraph
from pdflake.engine.layout.prominence import LONG, SHADE, heading_odds
from pdflake.engine.models.trees import predict

MODEL, HEADING_MODEL = "text_kinds", "text_headings"
# The first model tells the other kinds apart, and the second weighs a heading against the likeliest of them.
KINDS: tuple[BlockKind, ...] = ("paragraph", "list_item", "caption", "footnote", "heading")
# What the layout model or a tag calls a line, and the kind that gains this much in log odds by it. Plain text is
# also what the model calls whatever it does not know, so that counts for less.
VOTE, PLAIN_VOTE = 2.5, 1.0
VOTED: dict[str, BlockKind] = {
    "title": "heading",
    "section-header": "heading",
    "text": "paragraph",
    "formula": "paragraph",
    "list-item": "list_item",
    "footnote": "footnote",
    "LI": "list_item",
}
TAGGED_KINDS: dict[str, BlockKind] = {"Caption": "caption", "Note": "footnote", "FENote": "footnote"}
# In characters: a tag that calls more than this a heading was chosen for its looks.
LONGEST_HEADING = 320
# In body font sizes: gaps are not told apart beyond this.
FAR = 8.0
# Times the size of the body.
SMALL_PRINT = 0.95
# In doublings of the type's size: a step that stands out as much as bold does.
SIZE_STEP = 0.2

SHAPE = ("lines", "width", "full", "uniform", "bold_start", "raised", "hang", "tabs", "entry", "top", "off_centre")
PEERS = ("is_body", "alike", "alike_lines", "alike_stops", "alike_short")
OWN = ("block", *TYPE, *WORDING, *SHAPE, *PEERS, "is_lowest", "notes_rule", "underlined")
# What a paragraph is told of the items before and after it. `block` is 1 for a table, 2 for a figure, 3 for none.
NEIGHBOUR = (
    *("block", "size", "weight", "length", "lines", "starts_lower", "ends_stop", "ends_colon", "ends_word", "bullet"),
    *("enumerator", "scheme", "caption", "note_mark", "leader", "entry", "raised", "notes_rule", "is_body"),
)
BETWEEN = ("gap", "shift", "centre_shift", "growth", "same_style")
NAMES = OWN + tuple(
    f"{side}_{name}" for names in (NEIGHBOUR, BETWEEN) for side in ("before", "after") for name in names
)
_SHOWN = [OWN.index(name) for name in NEIGHBOUR]
_BLANK = (0.0,) * (len(OWN) - 1)

Item = Paragraph | Block


def label(items: list[Item], setting: Setting, rules: list[Rule], roles: dict[Line, str]) -> None:
    """Set each paragraph's kind. `roles` are what the file's tags or the layout model call some of the lines."""
    paragraphs, features = describe_paragraphs(items, setting, rules)
    if not paragraphs:
        return
    others = predict(MODEL, features)
    headings = heading_odds(predict(HEADING_MODEL, features), paragraphs, features, setting)
    odds = np.column_stack([others, others.max(axis=1) + headings])
    for paragraph, row in zip(paragraphs, odds, strict=True) if roles else ():
        if voted := VOTED.get(roles.get(paragraph.lines[0], "")):
            row[KINDS.index(voted)] += PLAIN_VOTE if voted == "paragraph" else VOTE
    for paragraph, best in zip(paragraphs, odds.argmax(axis=1).tolist(), strict=True):
        paragraph.kind = KINDS[best]
        if roles and paragraph.kind != "caption":
            _follow_tag(paragraph, roles)
    for note, under in pairwise(paragraphs):
        if note.kind == "footnote" and under.kind in ("paragraph", "list_item") and _is_next_note(note, under, setting):
            under.kind = "footnote"


def _is_next_note(note: Paragraph, under: Paragraph, setting: Setting) -> bool:
    """Notes are moved to the end of their page, so small print that goes on right under one must go with it."""
    size = note.style.size
    is_close = -size / 2 < under.box.y0 - note.box.y1 < size and abs(under.box.x0 - note.box.x0) < 2 * size
    return is_close and same_size(note.style, under.style) and size < SMALL_PRINT * setting.body.size


def _follow_tag(paragraph: Paragraph, roles: dict[Line, str]) -> None:
    role = roles.get(paragraph.lines[0], "")
    is_whole = len(paragraph.text) < LONGEST_HEADING and roles.get(paragraph.lines[-1]) == role
    if role in TAGGED_KINDS:
        paragraph.kind = TAGGED_KINDS[role]
    elif is_whole and (role[:1] == "H" or role == "Title"):
        paragraph.kind, paragraph.level = "heading", int(role[1]) if role[1:].isdigit() else None


def describe_paragraphs(items: list[Item], setting: Setting, rules: list[Rule]) -> tuple[list[Paragraph], Columns]:
    """The paragraphs among `items`, which are in reading order, and their features."""
    places = [at for at, item in enumerate(items) if isinstance(item, Paragraph)]
    paragraphs = [item for item in items if isinstance(item, Paragraph)]
    if not paragraphs:
        return [], {}
    types, peers = _styles(paragraphs, setting)
    tables = [item.box for item in items if item.kind == "table"]
    for box in tables:
        rules = [rule for rule in rules if not box.y0 - 3 < rule.at < box.y1 + 3]
    rows = [(3, *_BLANK)]
    for item, after in zip(items, [*items[1:], None], strict=True):
        if isinstance(item, Block):
            rows.append((2 if item.kind == "figure" else 1, *_BLANK))
            continue
        around = after is None or after.box.y1 < item.box.y0, *_rules_around(item, rules, setting)
        own = *types[item.style], *describe_wording(item.text), *_shape(item, setting)
        rows.append((0, *own, *peers[item.style], *around))
    table: Array = np.array([*rows, (3, *_BLANK)], np.float32)
    pairs = zip([None, *items], [*items, None], strict=True)
    between = np.array([_between(over, under, setting.body.size) for over, under in pairs], np.float32)
    at, shown = np.array(places), table[:, _SHOWN]
    whole = np.hstack([table[at + 1], shown[at], shown[at + 2], between[at], between[at + 1]])
    features = dict(zip(NAMES, whole.T, strict=True))
    return paragraphs, features | _contrasts(features)


def _contrasts(own: Columns) -> Columns:
    """Sums and differences, which trees can only approach in many steps."""
    above = np.where(own["before_gap"] == -1, FAR, own["before_gap"])
    marks = (own["heavier"] > 0) + 0.5 * own["italic"] + (own["tint"] > SHADE) + 0.5 * own["other_family"]
    return {
        "above": above,
        "apart": above - own["after_gap"],
        "wordy": own["letters"] - own["digits"],
        "emphasis": marks * own["uniform"] + own["capitals"] + np.log2(own["size"].clip(0.5, 2)) / SIZE_STEP,
        "outweighs": own["weight"] - own["after_weight"],
    }


Described = dict[Style, tuple[float, ...]]


def _styles(paragraphs: list[Paragraph], setting: Setting) -> tuple[Described, Described]:
    """Each style's type, and what the paragraphs in it are like: headings share a style with other short lines."""
    groups: dict[Style, list[Paragraph]] = defaultdict(list)
    for paragraph in paragraphs:
        groups[paragraph.style].append(paragraph)
    peers: Described = {
        style: (
            style == setting.body,
            min(len(group), 8),
            sum([len(one.lines) for one in group]) / len(group),
            sum([one.text[-1] in ".。" for one in group]) / len(group),
            sum([len(one.text) < LONG for one in group]) / len(group),
        )
        for style, group in groups.items()
    }
    return {style: describe_type(style, setting) for style in groups}, peers


def _shape(item: Paragraph, setting: Setting) -> tuple[float, ...]:
    first, last, size, page = item.lines[0], item.lines[-1], max(item.style.size, 0.1), setting.page
    end = last.words[-2:]
    return (
        len(item.lines),
        item.box.width / size,
        item.full,
        first.uniform and last.uniform,
        first.words[0].bold and not end[-1].bold,
        first.words[0].size < 0.85 * size,
        (last.box.x0 - first.box.x0) / size,
        tab_stops(first),
        end[-1].text[-1].isdigit() and end[-1].box.x0 - end[0].box.x1 > size,
        item.box.y0 / page.height,
        abs(item.box.x0 + item.box.x1 - page.width) / page.width,
    )


def _rules_around(item: Paragraph, rules: list[Rule], setting: Setting) -> tuple[float, bool]:
    """The length of a rule that starts just above the paragraph, as over footnotes, and whether one is under it."""
    if not rules:
        return 0.0, False
    (x0, y0, x1, y1), size = item.box, setting.body.size
    near = [rule for rule in rules if y0 - 2.5 * size < rule.at < y1 + 0.6 * size and x0 < rule.end and rule.start < x1]
    above = [(rule.end - rule.start) / setting.page.width for rule in near if rule.at < y0]
    return max([0.0, *above]), any(rule.at > y1 - 0.3 * size for rule in near)


def _between(over: Item | None, under: Item | None, size: float) -> tuple[float, ...]:
    """A gap of -1 is the edge of the page or of a column."""
    if over is None or under is None:
        return -1, 0, 0, 1, 0
    a, b = over.box, under.box
    gap = -1 if b.y0 < a.y0 else max(-0.5, min((b.y0 - a.y1) / size, FAR))
    place = gap, max(-FAR, min((b.x0 - a.x0) / size, FAR)), min(abs(b.x0 + b.x1 - a.x0 - a.x1) / size, FAR)
    if isinstance(over, Block) or isinstance(under, Block):
        return *place, 1, 0
    return *place, under.style.size / max(over.style.size, 0.1), over.style == under.style
