"""The ways of finding what a font's glyphs mean, cheapest first. None is believed until the shapes bear it out."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from pdflake.core.settings import Settings
from pdflake.engine.page.fonts.health import claims_of
from pdflake.engine.page.fonts.learning import LEGIBLE, can_learn, learn
from pdflake.engine.page.fonts.nonwords import UNDECODED
from pdflake.engine.page.fonts.shapes import false_digits, fits, is_inkless, verified
from pdflake.engine.page.fonts.signs import SIGN_FONT_CHARS, true_signs
from pdflake.engine.page.fonts.specimens import spell
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.glyphs import Glyph
from pdflake.engine.pdf.evidence.pdfminer_text import read_second_opinion
from pdflake.engine.pdf.faces import Face

# Most TrueType fonts keep the printable ASCII characters in order from the fourth glyph.
STANDARD_ORDER = {code - 29: chr(code) for code in range(32, 127)}
ORDER_FIT = 0.85  # of the glyphs; a guess has to fit better than a table
ORDER_CONFIDENCE = 0.9
MISREAD_SHARE = 0.1  # of the glyphs of an odd typeface, which OCR may get wrong


@dataclass(slots=True)
class GlyphMap:
    """What is known of one font. `texts` starts as the part of the file's own map that holds."""

    claims: dict[int, str]
    texts: dict[int, str]
    methods: dict[int, str] = field(default_factory=dict)  # for each glyph that had to be recovered
    confidences: dict[int, float] = field(default_factory=dict)  # for each that was not looked up

    @property
    def unknown(self) -> list[int]:
        return [gid for gid in self.claims if gid not in self.texts]

    @property
    def confirms_claims(self) -> bool:
        """Whether reading the glyphs gave what the file said all along: the typeface is odd, but the map is sound."""
        doubted = [gid for gid in self.claims if gid in self.methods or gid not in self.texts]
        differing = [self.claims[gid] for gid in doubted if self.texts.get(gid, "").lower() != self.claims[gid].lower()]
        serious = any(text.isdecimal() or UNDECODED.search(text) for text in differing)
        return not serious and len(differing) <= MISREAD_SHARE * len(doubted)

    def add(self, method: str, found: Mapping[int, str], confidence: float | None = None) -> None:
        for gid, text in found.items():
            if gid in self.claims and gid not in self.texts:
                self.texts[gid], self.methods[gid] = text, method
                if confidence is not None:
                    self.confidences[gid] = confidence


def find_maps(
    pdf: Pdf, glyphs: Mapping[int, list[Glyph]], names: Collection[str], settings: Settings
) -> dict[Face, GlyphMap]:
    """A map for each font of these names whose own map does not hold. `glyphs` has those of every font, by page."""
    every = claims_of(glyph for on_page in glyphs.values() for glyph in on_page)
    suspects = {face.name for face in every if face.name in names or face.listed_name in names}
    maps = {}
    for face, claims in every.items():
        if face.name in suspects and (found := GlyphMap(claims, _sound_claims(face, claims))).unknown:
            maps[face] = found
            _look_up(face, found)
    _ask_second_engine(pdf, glyphs, maps)
    if can_learn(settings):
        _learn(glyphs, every, maps, settings)
    else:
        for face, found in maps.items():
            if found.unknown and not face.substitute:
                _guess_order(face, found)
    return {face: found for face, found in maps.items() if not found.confirms_claims}


def _sound_claims(face: Face, claims: dict[int, str]) -> dict[int, str]:
    if face.guessed:
        return {}
    if false := false_digits(face, claims):  # then what it calls digits, and its signs, are no better
        false |= {gid for gid, text in claims.items() if text.isdecimal()} | true_signs(face, claims).keys()
    false |= _signs_alone(face, claims).keys()
    return verified(face, {gid: text for gid, text in claims.items() if gid not in false})


def _signs_alone(face: Face, claims: dict[int, str]) -> dict[int, str]:
    """The signs of a font that is there mostly for them. It has no words for OCR to learn from."""
    signs = true_signs(face, claims) if len(claims) <= SIGN_FONT_CHARS else {}
    return signs if 2 * len(signs) >= len(claims) else {}


def sign_maps(glyphs: Mapping[int, list[Glyph]], names: Collection[str]) -> dict[Face, GlyphMap]:
    """A map for each font of these names that has signs under other names. The rest of its own map is kept."""
    used = (g for on_page in glyphs.values() for g in on_page if g.face.name in names or g.face.listed_name in names)
    maps = {}
    for face, claims in claims_of(used).items():
        if signs := true_signs(face, claims):
            kept = {gid: text for gid, text in claims.items() if gid not in signs and not UNDECODED.search(text)}
            maps[face] = GlyphMap(claims, kept)
            maps[face].add("shapes", signs)
    return maps


def _look_up(face: Face, found: GlyphMap) -> None:
    for method, read in (("cmap", face.read_cmap), ("glyph_names", face.read_names)):
        if found.unknown and (offered := read(found.claims)):
            found.add(method, verified(face, {gid: offered[gid] for gid in found.claims if gid in offered}))
    found.add("shapes", _signs_alone(face, found.claims))
    if not face.substitute and not is_inkless(face, found.claims):
        found.add("spaces", {gid: " " for gid in found.unknown if gid >= 0 and face.picture(gid) is None})


def _ask_second_engine(pdf: Pdf, glyphs: Mapping[int, list[Glyph]], maps: Mapping[Face, GlyphMap]) -> None:
    """pdfminer is slow, so it is asked only about fonts that declare a map, and only for as long as it helps."""
    hopeful = {face for face, found in maps.items() if _has_unused_map(face, found)}
    for number in glyphs:
        if not (hopeful := {face for face in hopeful if maps[face].unknown}):
            break
        on_page = glyphs[number]
        asked = {glyph.face for glyph in on_page if glyph.face in hopeful and glyph.gid not in maps[glyph.face].texts}
        offers = _second_engine_claims(pdf, number, on_page) if asked else {}
        hopeful -= {face for face in asked if not _accept(face, maps[face], offers.get(face, {}))}


def _has_unused_map(face: Face, found: GlyphMap) -> bool:
    declares = face.listed and (face.listed.has_to_unicode or not face.listed.encoding.startswith("Identity"))
    return bool(declares) and any(UNDECODED.search(found.claims[gid]) for gid in found.unknown)


def _second_engine_claims(pdf: Pdf, number: int, glyphs: list[Glyph]) -> dict[Face, dict[int, str]]:
    theirs = {(round(x), round(y)): text for x, y, text in read_second_opinion(pdf, number)}
    return claims_of(g._replace(text=text) for g in glyphs if (text := theirs.get((round(g.x), round(g.y)))))


def _accept(face: Face, found: GlyphMap, offered: Mapping[int, str]) -> bool:
    """Whether any of it held. pdfminer falls back on the standard encoding, which is right only for the odd glyph."""
    before = len(found.texts)
    found.add("second_engine", verified(face, {gid: text for gid, text in offered.items() if gid not in found.texts}))
    return len(found.texts) > before


def _guess_order(face: Face, found: GlyphMap) -> None:
    guess = {gid: STANDARD_ORDER[gid] for gid in found.claims if gid in STANDARD_ORDER}
    verdicts = fits(face, guess, len(guess))
    if verdicts and sum(verdicts.values()) >= ORDER_FIT * len(verdicts):
        found.add("glyph_order", guess, ORDER_CONFIDENCE)


def _learn(
    glyphs: Mapping[int, list[Glyph]],
    every: Mapping[Face, dict[int, str]],
    maps: Mapping[Face, GlyphMap],
    settings: Settings,
) -> None:
    # With no program and no map, what is drawn for a glyph is a stranger's letter, and reading it would give junk.
    wanted = {
        (face, gid): None
        for face, found in maps.items()
        for gid in found.unknown
        if face.picture(gid) and not face.guessed and not (face.substitute and UNDECODED.search(found.claims[gid]))
    }
    if not wanted:
        return
    words = Counter(word for on_page in glyphs.values() for word in spell(on_page))
    known = {
        (face, gid): text
        for face, claims in every.items()
        for gid, text in (maps[face].texts if face in maps else claims).items()
    }
    for (face, gid), (text, confidence) in learn(words, wanted, known, settings).items():
        backed = confidence >= LEGIBLE / 2 and fits(face, {gid: text}, 1).get(gid)
        if confidence >= LEGIBLE or backed or text == maps[face].claims[gid]:
            maps[face].add("ocr", {gid: text}, confidence)
