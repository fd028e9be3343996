"""Recovering the text of broken fonts."""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping

from pdflake.core.settings import Settings
from pdflake.core.types import Finding, Font, Page, TextRun
from pdflake.engine.page.fonts.health import LEGACY, MISSING, WRONG, WRONG_SIGNS
from pdflake.engine.page.fonts.learning import can_learn
from pdflake.engine.page.fonts.legacy import find_recoding, recode
from pdflake.engine.page.fonts.letters import looks_garbled
from pdflake.engine.page.fonts.maps import GlyphMap, find_maps, sign_maps
from pdflake.engine.page.fonts.rewriting import Matcher, apply, edits_for, mark_unread
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.glyphs import Glyph, GlyphKey, GlyphsByPage
from pdflake.engine.pdf.faces import Face

# From the surest to the least sure. A page or a font is labelled with the last that it needed.
METHODS = ("spaces", "cmap", "glyph_names", "encoding", "second_engine", "shapes", "glyph_order", "ocr")
# A page with more than this share of its characters unread goes to OCR. Where OCR has already seen the glyphs, a
# second look seldom helps and costs the exact text of the rest, so more is put up with,
# unless the user has named languages, which may be ones that cannot be read glyph by glyph.
LOST_SHARE, LOST_SHARE_AFTER_OCR = 0.05, 0.8
DOUBT = 0.15  # of a page; with more, text that does not read like a language is not kept
GUESSED_SHARE = 0.3  # of a page; nor is text with more unsure characters than this
UNSURE, UNSURE_DIGIT = 0.6, 0.8  # of the votes for a glyph
UNSURE_SHARE = 0.02  # of a page's characters; one unsure digit is enough

log = logging.getLogger(__name__)


def repair_fonts(pdf: Pdf, pages: list[Page], fonts: list[Font], settings: Settings) -> None:
    """Rewrite the runs of fonts that can be mended, noting how in `Font.repair` and `Page.method`.

    A page that still has much text which does not decode is routed to OCR.
    """
    health = {font.name: font.health for font in fonts if font.health != "ok"}
    recoded = _recode(pages, {name for name, its in health.items() if its == LEGACY})
    names = health.keys() - recoded

    glyphs = GlyphsByPage(pdf, (page.number for page in pages if any(_runs(page, names))))
    signs = {name for name in names if health[name] == WRONG_SIGNS}
    maps = sign_maps(glyphs, signs) if signs else {}
    maps |= find_maps(pdf, glyphs, names - signs, settings) if names - signs else {}

    unmended: set[str] = set()
    for page in pages:
        used = _rewrite(page, glyphs.get(page.number, []), names, maps)
        if _appraise(page, used, maps, settings):
            unmended |= {run.font for run in _runs(page, names) if "\ufffd" in run.text}
            unmended |= {face.listed_name for face, gid in used if maps[face].methods.get(gid, "ocr") == "ocr"}
            log.info("page %d: its fonts could not be repaired, so it goes to OCR", page.number)
            continue
        for run in _runs(page, names):
            mark_unread(run)
        _note_method(page, used, maps, recoded)
    seen = {run.font for page in pages for run in _runs(page, health)} | {face.listed_name for face in maps}
    _note_fonts([font for font in fonts if font.name in seen], recoded, unmended, maps)


def _note_method(page: Page, used: Counter[GlyphKey], maps: Mapping[Face, GlyphMap], recoded: set[str]) -> None:
    methods = {maps[face].methods.get(gid) for face, gid in used} | {"encoding" for _ in _runs(page, recoded)}
    if method := _last(methods):
        page.method = f"repair:{method}"
    elif page.kind == "garbled" and all(gid in maps[face].texts for face, gid in used):
        page.kind = "text"  # it only shares a font, or a font's name, with a page that is garbled


def _runs(page: Page, names: Collection[str]) -> Iterator[TextRun]:
    return (run for run in page.drawing.runs if run.font in names and run.opacity)


def _last(methods: Collection[str | None]) -> str | None:
    return next((method for method in reversed(METHODS) if method in methods), None)


def _recode(pages: list[Page], names: Collection[str]) -> set[str]:
    """Mend the fonts whose bytes are in a legacy encoding, and give their names."""
    runs = defaultdict(list)
    for page in pages:
        for run in _runs(page, names):
            runs[run.font].append(run)
    found = {name: find_recoding(" ".join(run.text for run in its)) for name, its in runs.items()}
    for name, recoding in found.items():
        if recoding:
            for run in runs[name]:
                apply(run, list(recode(run.text, recoding)))
    return {name for name, recoding in found.items() if recoding}


def _rewrite(
    page: Page, glyphs: list[Glyph], names: Collection[str], maps: Mapping[Face, GlyphMap]
) -> Counter[GlyphKey]:
    """Rewrite the page's runs, and count the uses of each glyph of a mapped font."""
    matcher = Matcher(glyphs)
    texts = {face: found.texts for face, found in maps.items()}
    used: Counter[GlyphKey] = Counter()
    for run in _runs(page, names):
        matched = list(matcher.match(run))
        if glyph_keys := [glyph.key for _, _, glyph in matched if glyph and glyph.face in maps]:
            used.update(glyph_keys)
            apply(run, list(edits_for(run, matched, texts)))
    return used


def _appraise(page: Page, used: Counter[GlyphKey], maps: Mapping[Face, GlyphMap], settings: Settings) -> bool:
    """Set the page's confidence and findings, or route it to OCR and say so."""
    text = " ".join(run.text for run in page.drawing.runs if run.opacity)
    total = max(len(text) - text.count(" "), 1)
    lost: Counter[str] = Counter()
    doubt = 0.0
    unsure: Counter[str] = Counter()
    for (face, gid), count in used.items():
        found = maps[face].texts.get(gid)
        confidence = maps[face].confidences.get(gid, 1.0) if found else 0.0
        doubt += (1 - confidence) * count / total
        if not found:
            lost[face.listed_name] += count
        elif confidence < (UNSURE_DIGIT if found.isdecimal() else UNSURE):
            unsure[found] += count

    limit = LOST_SHARE_AFTER_OCR if can_learn(settings) and settings.lang == "auto" else LOST_SHARE
    # Much doubt and no sense is what comes of an alphabet that no engine knows.
    senseless = doubt > DOUBT and looks_garbled(text.replace("\ufffd", " "))
    if lost.total() > limit * total or senseless or unsure.total() > GUESSED_SHARE * total:
        page.route = "ocr"
        if absent := sorted({face.listed_name for face, _ in used if face.guessed}):
            message = f"the file has neither the glyphs nor the map of {', '.join(absent)}, so even OCR may misread it"
            page.findings.append(Finding("font_unreadable", "warning", message, page.number))
        return True

    page.confidence = min(page.confidence, max(0.0, 1 - doubt))
    _note_doubts(page, lost, unsure, total, settings)
    return False


def _note_doubts(page: Page, lost: Counter[str], unsure: Counter[str], total: int, settings: Settings) -> None:
    """`lost` counts the unread glyphs by font, and `unsure` the doubtful ones by character."""
    if lost:
        message = f"{lost.total()} glyphs in {', '.join(sorted(lost))} could not be read; U+FFFD marks their places"
        page.findings.append(Finding("font_unreadable", "warning", message, page.number))
        if settings.ocr == "off":
            page.needs = "ocr"
    if unsure:
        serious = unsure.total() > UNSURE_SHARE * total or any(found.isdecimal() for found in unsure)
        listed = " ".join(found for found, _ in unsure.most_common(12))
        message = f"{unsure.total()} characters of a repaired font were read with little agreement: {listed}"
        page.findings.append(Finding("font_repair_unsure", "warning" if serious else "info", message, page.number))


def _note_fonts(fonts: list[Font], recoded: set[str], unmended: set[str], maps: Mapping[Face, GlyphMap]) -> None:
    """Fonts that share a name were judged together. Now each has been seen alone, and some prove sound."""
    methods: dict[object, set[str]] = defaultdict(set)
    for face, found in maps.items():
        methods[_identity(face.listed) if face.listed else face.name].update(found.methods.values())
    for font in fonts:
        used = methods.get(_identity(font), methods.get(font.name))
        if font.name in recoded:
            font.repair = "encoding"
        elif used is None:
            font.health = "ok"
        else:
            if font.health == "ok":  # its runs carry another font's name
                font.health = WRONG if font.has_to_unicode else MISSING
            font.repair = None if font.name in unmended else _last(used)


def _identity(font: Font) -> tuple[object, ...]:
    return font.name, font.type, font.encoding, font.embedded, font.has_to_unicode
