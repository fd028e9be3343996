"""The one rule that says what is a watermark: repetition across pages together with appearance.

No single sign is enough, since headers repeat, headings are large, captions are grey and chart labels slant.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable

from pdflake.model import Box
from pdflake.pdf.paint import Tone
from pdflake.settings.watermarks import WatermarkSettings
from pdflake.watermarks.scene import WHOLE_PAGE
from pdflake.watermarks.sightings import LARGE, SHEER, Sighting, plain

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
# The lines of one stamp are at most this far apart, in font sizes.
NEXT_LINE = 2.2
# Images: more opaque or darker than these is a picture; more solid is a shadow or a panel; smaller is an icon.
IMAGE_OPACITY, IMAGE_LIGHTNESS, IMAGE_SOLID, IMAGE_AREA = 0.7, 0.7, 0.85, 0.01


class Families:
    """The sightings that share a key."""

    def __init__(self, sightings: list[Sighting], key: Callable[[Sighting], Hashable], page_count: int) -> None:
        self._key, self._needed = key, max(2, page_count // 2)  # half, since some stamps are on odd pages alone
        self._members: defaultdict[Hashable, list[Sighting]] = defaultdict(list)
        for sighting in sightings:
            self._members[key(sighting)].append(sighting)
        self._pages = {name: len({each.scene.number for each in found}) for name, found in self._members.items()}
        self._across: dict[Hashable, float] = {}
        self._tiled: dict[Hashable, bool] = {}

    def repeats(self, sighting: Sighting) -> bool:
        return self._pages[self._key(sighting)] >= self._needed

    def share_across(self, sighting: Sighting) -> float:
        key = self._key(sighting)
        if key not in self._across:
            sample = self._members[key][:: math.ceil(len(self._members[key]) / FAMILY_SAMPLE)]
            self._across[key] = sum(each.across for each in sample) / len(sample)
        return self._across[key]

    def is_tiled(self, sighting: Sighting) -> bool:
        key = self._key(sighting)
        if key not in self._tiled:
            scene = self._members[key][0].scene
            boxes = [each.whole.box for each in self._members[key] if each.scene is scene]
            spread = Box.around(boxes)
            wide = spread.width > TILE_SPREAD * scene.page.width and spread.height > TILE_SPREAD * scene.page.height
            self._tiled[key] = wide and len(boxes) >= TILES
        return self._tiled[key] or sighting.whole.in_pattern


class Judge:
    def __init__(self, sightings: list[Sighting], page_count: int, tones: dict[int, Tone]) -> None:
        self._tones = tones
        self._copies = Families(sightings, lambda s: (s.look, s.wording), page_count)
        self._spot = Families(sightings, lambda s: (s.look, s.place), page_count)
        self._fixed = Families(sightings, lambda s: (s.look, s.wording, s.place, s.whole.image), page_count)
        self._letters: defaultdict[Hashable, set[str]] = defaultdict(set)
        for sighting in sightings:
            self._letters[sighting.look, sighting.scene.number].update(sighting.wording)
        self._mislabelled = {(s.scene.number, None) for s in sightings if s.whole.declared and self._is_content(s)}

    def weigh(self, sighting: Sighting) -> None:
        if sighting.whole.declared and (sighting.scene.number, sighting.whole.annotation) not in self._mislabelled:
            signs = {f"declared as {sighting.whole.declared}": ENOUGH}
        else:
            signs = self._text(sighting) if sighting.is_text else self._picture(sighting)
        sighting.score = sum(signs.values())
        sighting.evidence = [sign for sign, points in signs.items() if points > 0]
        sighting.is_mark = sighting.score >= ENOUGH

    def _is_content(self, s: Sighting) -> bool:
        """A declaration is taken at its word, unless it plainly reaches over the page's own text or scan."""
        if s.whole.kind == "image":
            drawing = s.scene.page.drawing
            is_all = not drawing.runs and len(drawing.images) == 1 and s.whole.box.area > WHOLE_PAGE * s.scene.area
            return is_all and not self.is_faint(s)
        return s.wordy and not (s.slanted or s.translucent or s.pale or self._fixed.repeats(s))

    def _text(self, s: Sighting) -> dict[str, int]:
        whole, scene = s.whole, s.scene
        fixed, odd = self._fixed.repeats(s), s.slanted or s.translucent
        recurs = [family for family in (self._copies, self._spot) if family.repeats(s)]
        if not (odd or s.pale or recurs or s.huge or (s.dim and s.large)) or (s.wordy and not (odd and fixed)):
            return {}
        # A drop capital, a chapter's numeral or a row of dots says nothing. Slanted digits may be a customer number.
        if len(self._letters[s.look, scene.number] - {"0"}) < 2 and not (odd and len(whole.text.strip()) > 3):
            return {}
        sideways = not s.slanted and (whole.angle - scene.body.angle + 45) % 180 >= 90
        furniture = scene.in_margin(whole.box) and not (s.slanted or (s.large and (s.translucent or sideways)))
        if furniture and not (s.translucent or s.pale):
            return {}

        faint, tiled = s.translucent or s.pale, self._copies.is_tiled(s)
        families = [*recurs, self._copies] if tiled else recurs
        if faint or s.slanted:
            across = s.across or any(family.share_across(s) >= FAMILY_ACROSS for family in families)
        elif families:
            across = s.across or fixed
            across = across and any(family.share_across(s) >= FAMILY_ACROSS_IF_DARK for family in families)
        else:
            across = s.across
        repeated = not furniture and (fixed or (bool(recurs) and (odd or across)))
        tiled = tiled and (faint or s.slanted) and (faint or across or s.large)
        # Text of the body's size is let off as a label, unless nobody could have meant it to be read where it is.
        unreadable = (across and (faint or repeated or tiled)) or (s.ghostly and fixed)
        signs = {
            f"slanted at {whole.angle}°": 2 * s.slanted,
            _shade(s): 2 if faint else int(s.dim),
            f"large ({whole.size:.0f} pt)": 1 if s.large else 0 if unreadable else -1,
            "across the body": 2 * across,
            "repeated across pages": 2 * repeated,
            "tiled": 2 * tiled,
            "too faint to read": int(whole.opacity <= SHEER and s.large and not (furniture or across or s.on_dark)),
            "sideways": int(sideways and s.translucent and s.large),
            "over a scan": int(odd and scene.is_scan and not across),
            "in the middle of the page": int(s.huge and (odd or s.ghostly) and scene.off_centre(whole.box) < CENTRED),
            f"on the layer {whole.layer}": int(bool(whole.layer) and faint and s.large),
        }
        if sum(signs.values()) < DOUBTFUL or not s.dim:
            return signs
        if scene.is_shadow(whole):
            return {}
        if not (s.translucent or across) and s.on_dark:
            signs[_shade(s)] = 0
        return signs

    def _picture(self, s: Sighting) -> dict[str, int]:
        whole, scene = s.whole, s.scene
        tiled, share = self._copies.is_tiled(s), whole.box.area / scene.area
        if not tiled and (share < IMAGE_AREA or scene.in_margin(whole.box)):
            return {}
        repeated = self._spot.repeats(s) or (self._copies.repeats(s) and scene.off_centre(whole.box) < CENTRED)
        across = s.across or ((repeated or tiled) and self._copies.share_across(s) >= FAMILY_ACROSS)
        placed = s.slanted or scene.off_centre(whole.box) < CENTRED
        if not (repeated or ((across or scene.is_scan) and (tiled or placed))) or not self.is_faint(s):
            return {}
        if self._is_translucent(s):
            shade = {"translucent": 2}
        elif self._fixed.repeats(s) and across:  # only the same pale picture under text is not an illustration
            shade = {"pale": 2}
        else:
            return {}
        return shade | {
            "across the body": int(across),
            "over a scan": int(scene.is_scan and not across),
            "repeated across pages": int(repeated),
            "tiled": int(tiled),
            "slanted" if s.slanted else "in the middle of the page": int(placed),
        }

    def is_faint(self, s: Sighting) -> bool:
        """Whether an image or shape looks as watermarks do, wherever it is."""
        if s.whole.opacity <= IMAGE_OPACITY:
            return s.whole.opacity > 0
        if s.whole.box.area > WHOLE_PAGE * s.scene.area and not s.whole.masked:
            return False
        tone = s.tone(self._tones)
        return self._is_translucent(s) or (tone.lightness >= IMAGE_LIGHTNESS and 0 < tone.cover < IMAGE_SOLID)

    def _is_translucent(self, s: Sighting) -> bool:
        if s.whole.opacity <= IMAGE_OPACITY:
            return True
        tone = s.tone(self._tones)
        return tone.opacity * s.whole.opacity <= IMAGE_OPACITY and 0 < tone.cover < IMAGE_SOLID


def decide(sightings: list[Sighting], page_count: int, settings: WatermarkSettings, tones: dict[int, Tone]) -> None:
    """Set each sighting's score, evidence and verdict."""
    judge = Judge(sightings, page_count, tones)
    for sighting in sightings:
        judge.weigh(sighting)
    _add_relatives(sightings)
    always, never = ([plain(text) for text in texts] for texts in (settings.text, settings.keep))
    for sighting in sightings if always or never else ():
        if _is_named(sighting, never, in_part=True):
            sighting.evidence += ["named by --keep"] * sighting.is_mark
            sighting.is_mark = False
        elif _is_named(sighting, always, in_part=_stands_out(sighting)):
            sighting.is_mark, sighting.evidence = True, ["named by --text", *sighting.evidence]
    _spare_annotations(sightings)


def _spare_annotations(sightings: list[Sighting]) -> None:
    """An annotation goes whole or not at all, so it stays if any of its text is no watermark."""
    stamps = [
        (each, (each.scene.number, each.whole.annotation)) for each in sightings if each.whole.annotation is not None
    ]
    spared = {key for each, key in stamps if each.is_text and not each.is_mark}
    for each, key in stamps:
        each.is_mark &= key not in spared


def _add_relatives(sightings: list[Sighting]) -> None:
    """A stamp's other lines, and its copies on pages where it happens to cross nothing, go with it."""
    marks = [each for each in sightings if each.is_mark and each.is_text and (each.slanted or each.dim)]
    distinct = [each for each in marks if each.slanted or each.translucent or (each.ghostly and each.large)]
    looks = {(mark.look, mark.whole.opacity): mark for mark in distinct}
    words = {(mark.wording, mark.whole.color, mark.whole.opacity, mark.slanted): mark for mark in marks}
    beside = defaultdict(list)
    for each in marks:
        beside[each.scene.number, each.whole.color, each.whole.opacity, each.whole.angle].append(each)
    for s in sightings if marks else ():
        if s.is_mark or s.wordy or not s.is_text:
            continue
        whole = s.whole
        mark = looks.get((s.look, whole.opacity))
        if not mark and (s.slanted or not s.scene.in_margin(whole.box)):
            near = beside[s.scene.number, whole.color, whole.opacity, whole.angle][:FAMILY_SAMPLE]
            mark = next((each for each in near if (s.slanted or s.pale or s.translucent) and _adjoins(each, s)), None)
            copy = words.get((s.wording, whole.color, whole.opacity, s.slanted))
            mark = mark or (copy if copy and (s.large or copy.look == s.look) else None)
        if mark:
            s.is_mark, s.evidence = True, mark.evidence


def _adjoins(mark: Sighting, other: Sighting) -> bool:
    size = max(mark.whole.size, other.whole.size)
    along, up = mark.whole.offset(other.whole.origin)
    return abs(up) < NEXT_LINE * size and -other.whole.length - size < along < mark.whole.length + size


def _shade(s: Sighting) -> str:
    if s.whole.opacity < 1:
        return f"{s.whole.opacity:.0%} opaque"
    return "outlined" if s.whole.hollow else f"pale (#{s.whole.color:06x})"


def _stands_out(s: Sighting) -> bool:
    body = s.scene.body
    return not s.wordy and (s.slanted or s.dim or s.whole.color != body.color or s.whole.size >= LARGE * body.size)


def _is_named(s: Sighting, names: list[str], *, in_part: bool) -> bool:
    """A line of the body that merely mentions the words is not the watermark, so there the whole line must match."""
    label = plain(s.label)
    return any(name == label or (in_part and s.is_text and name in label) for name in names)
