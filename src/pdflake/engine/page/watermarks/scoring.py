"""The one rule that says what is a watermark: repetition across pages together with appearance.

No single sign is enough, since headers repeat, headings are large, captions are grey and chart labels slant.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable

from pdflake.core.types import Box
from pdflake.engine.page.watermarks.context import WHOLE_PAGE
from pdflake.engine.page.watermarks.elements import SHEER, Element
from pdflake.engine.pdf.operators.paint import Tone

# A strong sign scores 2 and a weak one 1. Text needs this many, and one fewer is worth a closer look.
ENOUGH = 4
DOUBTFUL = ENOUGH - 1
# Tiles are at least this many copies, spread over this share of the page's width and height.
TILES, TILE_SPREAD = 4, 0.4
# A family lies across the body if this share of its members do. The rest fall on gaps and short pages.
FAMILY_ACROSS, FAMILY_ACROSS_IF_DARK = 0.2, 0.5
FAMILY_SAMPLE = 24
# Within this share of the page from its middle, a thing was placed there on purpose.
CENTRED = 0.1
# Images: more opaque or darker than these is a picture; more solid is a shadow or a panel; smaller is an icon.
IMAGE_OPACITY, IMAGE_LIGHTNESS, IMAGE_SOLID, IMAGE_AREA = 0.7, 0.7, 0.85, 0.01


class Families:
    """The elements that share a key."""

    def __init__(self, elements: list[Element], key: Callable[[Element], Hashable], page_count: int) -> None:
        self._key, self._needed = key, max(2, page_count // 2)  # half, since some stamps are on odd pages alone
        self._members: defaultdict[Hashable, list[Element]] = defaultdict(list)
        for element in elements:
            self._members[key(element)].append(element)
        self._pages = {name: len({each.context.number for each in found}) for name, found in self._members.items()}
        self._across: dict[Hashable, float] = {}
        self._tiled: dict[Hashable, bool] = {}

    def repeats(self, element: Element) -> bool:
        return self._pages[self._key(element)] >= self._needed

    def share_across(self, element: Element) -> float:
        key = self._key(element)
        if key not in self._across:
            sample = self._members[key][:: math.ceil(len(self._members[key]) / FAMILY_SAMPLE)]
            self._across[key] = sum(each.across for each in sample) / len(sample)
        return self._across[key]

    def is_tiled(self, element: Element) -> bool:
        key = self._key(element)
        if key not in self._tiled:
            context = self._members[key][0].context
            boxes = [each.whole.box for each in self._members[key] if each.context is context]
            spread = Box.around(boxes)
            wide = spread.width > TILE_SPREAD * context.page.width and spread.height > TILE_SPREAD * context.page.height
            self._tiled[key] = wide and len(boxes) >= TILES
        return self._tiled[key] or element.whole.in_pattern


class Scorer:
    def __init__(self, elements: list[Element], page_count: int, tones: dict[int, Tone]) -> None:
        self._tones = tones
        self._copies = Families(elements, lambda s: (s.style, s.wording), page_count)
        self._spot = Families(elements, lambda s: (s.style, s.place), page_count)
        self._fixed = Families(elements, lambda s: (s.style, s.wording, s.place, s.whole.image), page_count)
        self._letters: defaultdict[Hashable, set[str]] = defaultdict(set)
        for element in elements:
            self._letters[element.style, element.context.number].update(element.wording)
        self._mislabelled = {(s.context.number, None) for s in elements if s.whole.declared and self._is_content(s)}

    def weigh(self, element: Element) -> None:
        if element.whole.declared and (element.context.number, element.whole.annotation) not in self._mislabelled:
            signs = {f"declared as {element.whole.declared}": ENOUGH}
        else:
            signs = self._text(element) if element.is_text else self._picture(element)
        element.score = sum(signs.values())
        element.evidence = [sign for sign, points in signs.items() if points > 0]
        element.is_mark = element.score >= ENOUGH

    def _is_content(self, s: Element) -> bool:
        """A declaration is taken at its word, unless it plainly reaches over the page's own text or scan."""
        if s.whole.kind == "image":
            drawing = s.context.page.drawing
            is_all = not drawing.runs and len(drawing.images) == 1 and s.whole.box.area > WHOLE_PAGE * s.context.area
            return is_all and not self.is_faint(s)
        return s.wordy and not (s.slanted or s.faint or self._fixed.repeats(s))

    def _text(self, s: Element) -> dict[str, int]:
        fixed = self._fixed.repeats(s)
        recurs = [family for family in (self._copies, self._spot) if family.repeats(s)]
        if not _is_unusual(s, fixed, bool(recurs)) or self._says_nothing(s) or (_is_furniture(s) and not s.faint):
            return {}
        tiled = self._copies.is_tiled(s)
        across = _lies_across(s, [*recurs, self._copies] if tiled else recurs, fixed)
        repeated = not _is_furniture(s) and (fixed or (bool(recurs) and (s.stamped or across)))
        tiled = tiled and (s.faint or (s.slanted and (across or s.large)))
        signs = _main_signs(s, across=across, repeated=repeated, tiled=tiled, fixed=fixed) | _weak_signs(s, across)
        return _unless_legible(s, signs, across)

    def _says_nothing(self, s: Element) -> bool:
        """As a drop capital, a chapter's numeral or a row of dots does. Slanted digits may be a customer number."""
        few_letters = len(self._letters[s.style, s.context.number] - {"0"}) < 2
        return few_letters and not (s.stamped and len(s.whole.text.strip()) > 3)

    def _picture(self, s: Element) -> dict[str, int]:
        whole, context = s.whole, s.context
        tiled, centred = self._copies.is_tiled(s), context.off_centre(whole.box) < CENTRED
        if not tiled and (whole.box.area / context.area < IMAGE_AREA or context.in_margin(whole.box)):
            return {}
        repeated = self._spot.repeats(s) or (self._copies.repeats(s) and centred)
        across = s.across or ((repeated or tiled) and self._copies.share_across(s) >= FAMILY_ACROSS)
        placed = s.slanted or centred
        stands_out = repeated or ((across or context.is_scan) and (tiled or placed))
        if not (stands_out and (shade := self._picture_shade(s, across))):
            return {}
        return {
            shade: 2,
            "across the body": int(across),
            "over a scan": int(context.is_scan and not across),
            "repeated across pages": int(repeated),
            "tiled": int(tiled),
            "slanted" if s.slanted else "in the middle of the page": int(placed),
        }

    def _picture_shade(self, s: Element, across: bool) -> str | None:
        if not self.is_faint(s):
            return None
        if self._is_translucent(s):
            return "translucent"
        # Only the same pale picture under text is not an illustration.
        return "pale" if self._fixed.repeats(s) and across else None

    def is_faint(self, s: Element) -> bool:
        """Whether an image or shape looks as watermarks do, wherever it is."""
        if s.whole.opacity <= IMAGE_OPACITY:
            return s.whole.opacity > 0
        if s.whole.box.area > WHOLE_PAGE * s.context.area and not s.whole.masked:
            return False
        tone = s.tone(self._tones)
        return self._is_translucent(s) or (tone.lightness >= IMAGE_LIGHTNESS and 0 < tone.cover < IMAGE_SOLID)

    def _is_translucent(self, s: Element) -> bool:
        if s.whole.opacity <= IMAGE_OPACITY:
            return True
        tone = s.tone(self._tones)
        return tone.opacity * s.whole.opacity <= IMAGE_OPACITY and 0 < tone.cover < IMAGE_SOLID


def _is_unusual(s: Element, fixed: bool, recurs: bool) -> bool:
    if s.wordy:
        return s.stamped and fixed
    return s.stamped or s.pale or recurs or s.huge or (s.dim and s.large)


def _is_sideways(s: Element) -> bool:
    return not s.slanted and (s.whole.angle - s.context.body.angle + 45) % 180 >= 90


def _is_furniture(s: Element) -> bool:
    return s.context.in_margin(s.whole.box) and not (s.slanted or (s.large and (s.translucent or _is_sideways(s))))


def _lies_across(s: Element, families: list[Families], fixed: bool) -> bool:
    """Faint or slanted text may lean on its family. Dark, level text must have its family's support."""
    if s.faint or s.slanted:
        return s.across or any(family.share_across(s) >= FAMILY_ACROSS for family in families)
    if families:
        return (s.across or fixed) and any(family.share_across(s) >= FAMILY_ACROSS_IF_DARK for family in families)
    return s.across


def _main_signs(s: Element, *, across: bool, repeated: bool, tiled: bool, fixed: bool) -> dict[str, int]:
    # Text of the body's size is let off as a label, unless nobody could have meant it to be read where it is.
    unreadable = (across and (s.faint or repeated or tiled)) or (s.ghostly and fixed)
    return {
        f"slanted at {s.whole.angle}°": 2 * s.slanted,
        _shade(s): 2 if s.faint else int(s.dim),
        f"large ({s.whole.size:.0f} pt)": 1 if s.large else 0 if unreadable else -1,
        "across the body": 2 * across,
        "repeated across pages": 2 * repeated,
        "tiled": 2 * tiled,
    }


def _weak_signs(s: Element, across: bool) -> dict[str, int]:
    whole, context = s.whole, s.context
    return {
        "too faint to read": int(whole.opacity <= SHEER and s.large and not (_is_furniture(s) or across or s.on_dark)),
        "sideways": int(s.translucent and s.large and _is_sideways(s)),
        "over a scan": int(s.stamped and context.is_scan and not across),
        "in the middle of the page": int(
            s.huge and (s.stamped or s.ghostly) and context.off_centre(whole.box) < CENTRED
        ),
        f"on the layer {whole.layer}": int(bool(whole.layer) and s.faint and s.large),
    }


def _unless_legible(s: Element, signs: dict[str, int], across: bool) -> dict[str, int]:
    """Light text is no sign where it is another text's shadow, or is printed on a dark ground."""
    if sum(signs.values()) < DOUBTFUL or not s.dim:
        return signs
    if s.context.is_shadow(s.whole):
        return {}
    return signs | {_shade(s): 0} if not (s.translucent or across) and s.on_dark else signs


def _shade(s: Element) -> str:
    if s.whole.opacity < 1:
        return f"{s.whole.opacity:.0%} opaque"
    return "outlined" if s.whole.hollow else f"pale (#{s.whole.color:06x})"
