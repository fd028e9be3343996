"""Telling, font by font, whether text decodes. Statistics raise a doubt, and the glyphs' shapes settle it."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from pdflake.core.settings import Settings
from pdflake.core.types import Page
from pdflake.engine.page.fonts.legacy import find_recoding
from pdflake.engine.page.fonts.letters import FALSE_LIGATURES, is_suspect, lacks_han_words, looks_garbled
from pdflake.engine.page.fonts.nonwords import UNDECODED, nonsense
from pdflake.engine.page.fonts.shapes import false_digits, is_lost, verified
from pdflake.engine.page.fonts.signs import possible_signs, true_signs
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.glyphs import Glyph, GlyphReader
from pdflake.engine.pdf.faces import Face

MISSING, PARTIAL, WRONG, LEGACY = "missing_map", "partial_map", "wrong_map", "legacy_encoding"
WRONG_SIGNS = "wrong_signs"
# Fonts of pictures and formulas: their glyphs are not letters, whatever they decode to.
SYMBOL_FONT = re.compile(
    r"symbol|dings|dingbat|math|awesome|icons|emoji|barcode|ornament|marlett|sorts|mt.?extra"
    r"|(^|\+)(cmb?(sy|ex|mi)|ms[ab]m|eu[fsre][mbx]|r?[tp]x(sy|ex|mi)|r?mt(sy|ex|mi)|rsfs|wasy|stmary|l?circle|line\d|xy)",
    re.IGNORECASE,
)
NO_SYMBOL = re.compile("[а-яА-Я\u4e00-\u9fff]")  # unless its map is wrong, no symbol font gives these
READABLE = re.compile(r"\w")
# A hole in a word or a number, which is a lost ligature or digit and no bullet.
HOLE = re.compile(f"[{UNDECODED.pattern[1:-1]}{FALSE_LIGATURES}](?:(?=[a-zа-я]{{2}})|(?<=[a-zа-я0-9].)(?=[a-zа-я0-9]))")
# What is left of numbers whose digits have no map: codes with no meaning, or the characters that share their codes.
LOST_NUMBER = re.compile(
    rf"(?<!\S)(?:{UNDECODED.pattern}|[!-@]){{2,}}(?!\S)|(?<!\S)[^\s\d.]{{1,7}}[.,](?:[^\s\d.,a-z]{{1,3}})(?!\S)"
)
SOUND_NUMBER = re.compile(r"[($#<>+-]*\.?\d+(?:[.,:/-]\d+)*[%).,;:*+-]*|(.)\1+(?<![\ue000-\ufffd])")
LOST_NUMBERS = 3  # different ones; sound text has the odd "U.S" or "**"
# A font has lost its map if this share of its glyphs do not decode. Fewer are a ligature or a symbol or two.
MISSING_SHARE = 0.3
MIN_GLYPHS = 3  # different ones; fewer prove nothing, unless another font of the file is broken
PAGES_LOOKED_AT = 2
GLYPHS_LOOKED_AT = 36

log = logging.getLogger(__name__)


def judge_fonts(pdf: Pdf, pages: list[Page], settings: Settings) -> dict[str, str]:
    """The health of each font on these pages that does not decode, by its name in `Font.name`.

    The runs of such a font are given that name too, where MuPDF knows the font by another.
    """
    every = _texts(pages)
    texts = {name: its for name, its in every.items() if is_text_font(name) or NO_SYMBOL.search("".join(its.values()))}
    whole = {name: " ".join(by_page.values()) for name, by_page in texts.items()}
    # A glyph or two with no meaning are bullets among other text, but alone they are all that there is to read.
    unreadable = not any(map(READABLE.search, whole.values())) and any(map(UNDECODED.search, whole.values()))
    broken, doubted, holed = _by_statistics(whole, doubt_all=unreadable or settings.effort == "thorough")
    signs = possible_signs(pages, every)
    digitless = {name: at for name, text in whole.items() if (at := _page_of_lost_numbers(text, texts[name]))}
    if not (broken or doubted or holed or signs or digitless):
        return {}
    reader = GlyphReader(pdf)
    if unmapped := _by_shapes(reader, texts, doubted, 1 if unreadable else MIN_GLYPHS):
        # What broke one font has often broken those with too little text to show it, such as the page numbers'.
        others = texts.keys() - unmapped.keys() - broken.keys()
        numbers = sorted({number for name in others for number in texts[name]})
        broken |= unmapped | _judge((glyph for number in numbers for glyph in reader.read(number, others)), 1)
    broken |= {name: PARTIAL for name in holed - broken.keys() if _has_holes(reader, name, texts[name])}
    broken |= {
        name: PARTIAL for name, at in digitless.items() if name not in broken and _lacks_digits(reader, name, at)
    }
    signs = {name: its for name, its in signs.items() if name not in broken}
    broken |= dict.fromkeys(_with_wrong_signs(reader, signs), WRONG_SIGNS)
    for name, health in broken.items():
        log.info("font %s does not decode: %s", name, health)
    return _rename(reader, pages, broken, every) if broken else {}


def _by_statistics(whole: dict[str, str], *, doubt_all: bool) -> tuple[dict[str, str], set[str], set[str]]:
    """The fonts that are plainly broken, those in doubt, and those whose words have holes."""
    broken, doubted, holed = {}, set(), set()
    for name, text in whole.items():
        if find_recoding(text):
            broken[name] = LEGACY
        elif doubt_all or is_suspect(text) or lacks_han_words(text):
            doubted.add(name)
        if HOLE.search(text):
            holed.add(name)
    return broken, doubted, holed


def _by_shapes(reader: GlyphReader, texts: dict[str, dict[int, str]], doubted: set[str], least: int) -> dict[str, str]:
    """Those of the doubted fonts whose glyphs do not look like what they are said to mean."""
    looked = defaultdict(set)
    for name in doubted:
        for number in _most_telling(texts[name]):
            looked[number].add(name)
    glyphs = [glyph for number in sorted(looked) for glyph in reader.read(number, looked[number])]
    unmapped = _judge(glyphs, least)
    # A borrowed glyph looks like whatever it was guessed to be, so there the statistics have the last word.
    borrowed = {face for face in {glyph.face for glyph in glyphs} if face.substitute}
    if borrowed := {face for face in borrowed if looks_garbled(" ".join(texts[face.name].values()))}:
        reader.identify(looked)
        unmapped |= {face.name: MISSING for face in borrowed if face.guessed}
    return unmapped


def is_text_font(name: str) -> bool:
    return not SYMBOL_FONT.search(name)


def claims_of(glyphs: Iterable[Glyph]) -> dict[Face, dict[int, str]]:
    """What the file says that each glyph means, the most used first."""
    claims: dict[Face, dict[int, str]] = defaultdict(dict)
    for (face, gid, text), _ in Counter(glyph[:3] for glyph in glyphs).most_common():
        claims[face].setdefault(gid, text)
    return claims


def _texts(pages: list[Page]) -> dict[str, dict[int, str]]:
    """The painted text of each font, by page."""
    texts: dict[str, dict[int, str]] = defaultdict(dict)
    for page in pages:
        parts = defaultdict(list)
        for run in page.drawing.runs:
            if run.opacity:
                parts[run.font].append(run.text)
        for name, runs in parts.items():
            texts[name][page.number] = " ".join(runs)
    return texts


def _page_of_lost_numbers(text: str, by_page: dict[int, str]) -> int | None:
    """Where a font that lacks some digits seems to print numbers with other characters."""
    if all(digit in text for digit in "0123456789"):
        return None
    found = [word for word in set(LOST_NUMBER.findall(text)) if not SOUND_NUMBER.fullmatch(word)]
    if len(found) < LOST_NUMBERS and not any(map(UNDECODED.search, found)):
        return None
    return max(by_page, key=lambda number: len(LOST_NUMBER.findall(by_page[number])))


def _lacks_digits(reader: GlyphReader, name: str, number: int) -> bool:
    return any(false_digits(face, claims) for face, claims in claims_of(reader.read(number, {name})).items())


def _with_wrong_signs(reader: GlyphReader, signs: dict[str, dict[str, int]]) -> set[str]:
    """`signs` is from `possible_signs`."""
    looked = defaultdict(set)
    for name, pages in signs.items():
        for number in sorted(set(pages.values()))[:PAGES_LOOKED_AT]:
            looked[number].add(name)
    glyphs = (glyph for number in sorted(looked) for glyph in reader.read(number, looked[number]))
    placed = (glyph for glyph in glyphs if glyph.text in signs[glyph.face.name] or UNDECODED.match(glyph.text))
    return {face.name for face, claims in claims_of(placed).items() if true_signs(face, claims)}


def _most_telling(by_page: dict[int, str]) -> list[int]:
    ranked = sorted(by_page, key=lambda number: (-int(nonsense(by_page[number])), -len(set(by_page[number]))))
    return ranked[: 1 if len(set(by_page[ranked[0]])) >= GLYPHS_LOOKED_AT / 2 else PAGES_LOOKED_AT]


def _judge(glyphs: Iterable[Glyph], least: int) -> dict[str, str]:
    broken = {}
    for face, claims in claims_of(glyphs).items():
        kept = {gid: text for gid, text in claims.items() if not is_lost(face, gid, text)}
        if len(claims) - len(kept) >= max(least, MISSING_SHARE * len(claims)):
            broken[face.name] = MISSING
        elif len(kept) >= least and len(verified(face, kept, GLYPHS_LOOKED_AT)) < len(kept):
            broken.setdefault(face.name, WRONG)
    return broken


def _has_holes(reader: GlyphReader, name: str, by_page: dict[int, str]) -> bool:
    """Whether something is printed where the font's words have holes. Often it is only an invisible mark."""
    number = max(by_page, key=lambda number: len(HOLE.findall(by_page[number])))
    holes = set(HOLE.findall(by_page[number]))
    return any(
        text in holes and face.picture(gid) and is_lost(face, gid, text)
        for face, claims in claims_of(reader.read(number, {name})).items()
        for gid, text in claims.items()
        if gid
    )


def _rename(
    reader: GlyphReader, pages: list[Page], broken: dict[str, str], texts: dict[str, dict[int, str]]
) -> dict[str, str]:
    """MuPDF cuts long names short, and may use the name of a font's descendant or of its substitute."""
    numbers: Collection[int] = {next(iter(texts[name])) for name in broken}
    faces = {glyph.face for number in numbers for glyph in reader.read(number, broken)}
    reader.identify(numbers)
    names = dict(sorted((face.name, face.listed.name) for face in faces if face.listed))
    for page in pages:
        for run in page.drawing.runs:
            run.font = names.get(run.font, run.font)
    return {names.get(name, name): health for name, health in broken.items()}
