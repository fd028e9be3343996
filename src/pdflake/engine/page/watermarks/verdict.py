"""The verdict on each element: its own score, then its relatives', then what the settings name."""

from collections import defaultdict

from pdflake.core.settings.watermarks import WatermarkSettings
from pdflake.engine.page.watermarks.elements import LARGE, Element, plain
from pdflake.engine.page.watermarks.scoring import FAMILY_SAMPLE, Scorer
from pdflake.engine.pdf.operators.paint import Tone

# The lines of one stamp are at most this far apart, in font sizes.
NEXT_LINE = 2.2


def decide(elements: list[Element], page_count: int, settings: WatermarkSettings, tones: dict[int, Tone]) -> None:
    """Set each element's score, evidence and verdict."""
    scorer = Scorer(elements, page_count, tones)
    for element in elements:
        scorer.weigh(element)
    _add_relatives(elements)
    always, never = ([plain(text) for text in texts] for texts in (settings.text, settings.keep))
    for element in elements if always or never else ():
        if _is_named(element, never, in_part=True):
            element.evidence += ["named by --keep"] * element.is_mark
            element.is_mark = False
        elif _is_named(element, always, in_part=_stands_out(element)):
            element.is_mark, element.evidence = True, ["named by --text", *element.evidence]
    _spare_annotations(elements)


def _spare_annotations(elements: list[Element]) -> None:
    """An annotation goes whole or not at all, so it stays if any of its text is no watermark."""
    stamps = [
        (each, (each.context.number, each.whole.annotation)) for each in elements if each.whole.annotation is not None
    ]
    spared = {key for each, key in stamps if each.is_text and not each.is_mark}
    for each, key in stamps:
        each.is_mark &= key not in spared


def _add_relatives(elements: list[Element]) -> None:
    """A stamp's other lines, and its copies on pages where it happens to cross nothing, go with it."""
    if marks := [each for each in elements if each.is_mark and each.is_text and (each.slanted or each.dim)]:
        known = _KnownMarks(marks)
        for s in elements:
            if s.is_text and not (s.is_mark or s.wordy) and (mark := known.relative_of(s)):
                s.is_mark, s.evidence = True, mark.evidence


class _KnownMarks:
    def __init__(self, marks: list[Element]) -> None:
        distinct = [mark for mark in marks if mark.stamped or (mark.ghostly and mark.large)]
        self._by_style = {(mark.style, mark.whole.opacity): mark for mark in distinct}
        self._by_wording = {(mark.wording, mark.whole.color, mark.whole.opacity, mark.slanted): mark for mark in marks}
        self._by_ink = defaultdict(list)
        for mark in marks:
            self._by_ink[mark.context.number, mark.whole.color, mark.whole.opacity, mark.whole.angle].append(mark)

    def relative_of(self, s: Element) -> Element | None:
        whole = s.whole
        if alike := self._by_style.get((s.style, whole.opacity)):
            return alike
        if not s.slanted and s.context.in_margin(whole.box):
            return None
        near = self._by_ink[s.context.number, whole.color, whole.opacity, whole.angle][:FAMILY_SAMPLE]
        if (s.slanted or s.faint) and (beside := next((mark for mark in near if _adjoins(mark, s)), None)):
            return beside
        copy = self._by_wording.get((s.wording, whole.color, whole.opacity, s.slanted))
        return copy if copy and (s.large or copy.style == s.style) else None


def _adjoins(mark: Element, other: Element) -> bool:
    size = max(mark.whole.size, other.whole.size)
    along, up = mark.whole.offset(other.whole.origin)
    return abs(up) < NEXT_LINE * size and -other.whole.length - size < along < mark.whole.length + size


def _stands_out(s: Element) -> bool:
    body = s.context.body
    return not s.wordy and (s.slanted or s.dim or s.whole.color != body.color or s.whole.size >= LARGE * body.size)


def _is_named(s: Element, names: list[str], *, in_part: bool) -> bool:
    """A line of the body that merely mentions the words is not the watermark, so there the whole line must match."""
    label = plain(s.label)
    return any(name == label or (in_part and s.is_text and name in label) for name in names)
