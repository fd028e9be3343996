"""From lines in reading order to paragraphs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from pdflake.core.text.lines import is_cjk, line_text, printed_length
from pdflake.core.text.marks import CAPTION
from pdflake.core.types import Block, BlockKind, Box
from pdflake.engine.layout.features import weight
from pdflake.engine.layout.lines import SPACE, Line, Style, main_style, same_size
from pdflake.engine.layout.patterns import BULLET, ENUMERATOR, LEADER, SECTION_NUMBER, SOURCE, ends_sentence

# In font sizes. From baseline to baseline: the widest line spacing, and what is assumed when nothing shows it.
WIDEST_PITCH = 2.9
USUAL_PITCH = 1.45
# Spacing this much wider than usual parts paragraphs.
EXTRA_PITCH = 0.28
INDENT = 0.7
# A line ends a paragraph if it leaves this much room beyond what the next word needs.
SPARE_ROOM = 1.5
# The right margin is judged from this many lines on each side.
NEIGHBOURS = 4
# In font sizes: a line shorter than this, in a style of its own, does not run on into the next.
FEW_WORDS = 8
DASHES = "-–—"


@dataclass(slots=True, eq=False)
class Paragraph:
    lines: list[Line]
    full: bool = False  # its last line reaches the right margin
    kind: BlockKind = "paragraph"
    level: int | None = None
    box: Box = field(init=False)
    style: Style = field(init=False)
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.box = Box.around([line.box for line in self.lines])
        self.style = main_style(self.lines) if len(self.lines) > 1 else self.lines[0].style
        self.text = "\n".join([line.text for line in self.lines])

    def block(self) -> Block:
        block = Block(self.kind, self.text, self.box, self.style.font, self.style.size, self.style.bold, self.level)
        if self.lines[0].tabbed:
            words = self.lines[0].words
            stops = [at for at in range(1, len(words)) if words[at].box.x0 - words[at - 1].box.x1 > SPACE * block.size]
            entries = [words[start:stop] for start, stop in pairwise([0, *stops, len(words)])]
            block.entries = tuple((line_text(own), Box.around(word.box for word in own)) for own in entries)
        return block


def find_paragraphs(items: Iterable[Line | Block], body_size: float) -> list[Paragraph | Block]:
    flows = list(_flows(items))
    boxes = [item.box for flow in flows for item in (flow if isinstance(flow, list) else [flow])]
    one_column = all(under.y1 > over.y0 for over, under in pairwise(boxes))
    edge = max(box.x1 for box in boxes) if boxes and one_column else 0.0
    pitches = _pitches([flow for flow in flows if isinstance(flow, list)])
    return [
        part
        for flow in flows
        for part in (_parted(flow, pitches, body_size, edge) if isinstance(flow, list) else [flow])
    ]


def _flows(items: Iterable[Line | Block]) -> Iterator[list[Line] | Block]:
    """Runs of lines in which each is under the one before."""
    flow: list[Line] = []
    for item in items:
        if flow and not (isinstance(item, Line) and _is_under(flow[-1], item)):
            yield flow
            flow = []
        if isinstance(item, Line):
            flow.append(item)
        else:
            yield item
    if flow:
        yield flow


def _is_under(over: Line, line: Line) -> bool:
    return (
        line.middle > over.middle
        and line.box.x0 < over.box.x1 + 2 * line.size
        and line.box.x1 > over.box.x0 - 3 * line.size
    )


def _pitches(flows: list[list[Line]]) -> dict[int, float]:
    """The usual line spacing, in font sizes, of each size of text, judged where a long line runs on."""
    seen = defaultdict(list)
    for flow in flows:
        for over, line in pairwise(flow):
            pitch = (line.middle - over.middle) / line.size
            runs_on = over.box.width > max(0.9 * line.box.width, 12 * line.size) and not ends_sentence(over.text)
            if runs_on and pitch < WIDEST_PITCH and same_size(over.style, line.style):
                seen[round(line.size)].append(pitch)
    return {size: sorted(values)[(len(values) - 1) // 2] for size, values in seen.items() if len(values) > 1}


def _parted(flow: list[Line], pitches: dict[int, float], body_size: float, edge: float) -> Iterator[Paragraph]:
    """`edge` is the right edge of a page that has one column."""
    ends = [line.box.x1 for line in flow]
    first = 0
    for index, line in enumerate(flow):
        margin = max(ends[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1])
        if len(flow) <= NEIGHBOURS and is_cjk(line.text[-1]) and margin - line.box.x0 < (edge - line.box.x0) / 2:
            margin = edge  # with no capitals to go by, a few short lines would pass for a narrow paragraph
        room = (margin - line.box.x1) / line.size
        usual = pitches.get(round(line.size), USUAL_PITCH)
        if index + 1 == len(flow) or _breaks(flow[first], line, flow[index + 1], room, usual, body_size):
            yield Paragraph(flow[first : index + 1], room < SPARE_ROOM and line.box.width > 8 * line.size)
            first = index + 1


def _breaks(first: Line, over: Line, line: Line, room: float, usual: float, body_size: float) -> bool:
    """Whether `line` starts a new paragraph. `first` and `over` are the first and last lines of the one so far.

    `room` is what `over` leaves to the right margin, and `usual` the usual line spacing, both in font sizes.
    """
    size, text, word = line.size, line.text, line.words[0].text
    if not same_size(over.style, line.style) or over.tabbed or LEADER.search(over.text):
        return True
    ended = ends_sentence(over.text)
    if BULLET.match(text):
        is_dash = text[0] in DASHES and first.text[0] not in DASHES and room < SPARE_ROOM and not ended
        return not is_dash
    cjk, counted = is_cjk(text[0]), bool(ENUMERATOR.match(text))
    goes_on = text[0].islower() and not counted
    shift = (line.box.x0 - over.box.x0) / size
    pitch = (line.middle - over.middle) / size
    if pitch > usual + EXTRA_PITCH * (1 if line.style.font else 2):
        wraps = cjk and room < 1 and over.box.width > 20 * size and shift < INDENT and not counted
        return pitch > WIDEST_PITCH or ended or not (wraps or (goes_on and room < 4))
    short = room > SPARE_ROOM + (line.words[0].box.width / size if printed_length(word) == len(word) else 2)
    if _restyled(over, line) and (
        short or ended or not goes_on or (over is first and over.box.width < FEW_WORDS * size)
    ):
        return True
    if goes_on:
        return short and ended
    if counted or CAPTION.match(text) or SOURCE.match(text) or SECTION_NUMBER.match(text):
        next_item = counted and over is first and ENUMERATOR.match(first.text)
        if ended or short or shift < -INDENT or next_item:
            return True
    if abs(shift) > INDENT and abs(shift + (line.box.x1 - over.box.x1) / size) < 1:
        return ended  # centred lines
    if short:
        # A heading is often broken by hand, well short of the margin.
        displayed = over.style == line.style and over.uniform and (line.style.bold or size > 1.15 * body_size)
        return not (displayed and not cjk and over.text[-1] not in ".!?" and room < 1.2 * over.box.width / size)
    if over is first:
        return ended and shift > INDENT and room > 0.5 and not (ENUMERATOR.match(over.text) or BULLET.match(over.text))
    return abs(shift) > INDENT and (ended or shift < 0)


def _restyled(over: Line, line: Line) -> bool:
    """Whether the two lines differ in weight or colour as a whole, as a heading and its text do."""
    if over.style == line.style or not over.uniform:
        return False
    if over.style[2:] == line.style[2:]:
        return line.uniform and weight(over.style) != weight(line.style)
    if over.style.bold and not line.style.bold:
        runs_in = line.words[0].bold and over.box.width > 0.9 * line.box.width
        return over.words[-1].bold and not runs_in
    is_link = "/" in over.text + line.text
    return line.uniform and (
        over.style.bold != line.style.bold or (over.style.color != line.style.color and not is_link)
    )
