"""Greek letters and signs that MuPDF leaves undecoded, in the two families of symbol fonts that are printed most."""

import re
from collections.abc import Callable
from typing import Any

from pdflake.core.types import TextRun
from pdflake.engine.pdf.drawing.dingbats import signs_of
from pdflake.engine.pdf.drawing.ligatures import differences_of, fonts_of, name_of

UNKNOWN = "\ufffd"
SYMBOL_FONT = re.compile(r"(?:[A-Z]{6}\+)?Symbol(?:MT)?(?:$|[-,])")
# Word files Adobe's Symbol font in the private use area, in the font's own order.
_ADOBE_SYMBOL = {
    0xF020: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xF0A1: "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪",
    0xF0F1: "⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
}
PRIVATE = {code: char for first, chars in _ADOBE_SYMBOL.items() for code, char in enumerate(chars, first)}
# Linotype's Mathematical Pi and Universal fonts, which many journals use, name each glyph by a catalogue number.
_LINOTYPE = {
    9001: "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    9251: "αβγδεζηθικλμνξοπρσςτυφχψω",
    11001: "+−×÷=±",
    11021: "<>",
    11032: "′″°",
    11349: "≤≥",
}
CATALOGUE = {f"H{number}": char for first, chars in _LINOTYPE.items() for number, char in enumerate(chars, first)}


def restore_symbols(page: Any, runs: list[TextRun], read_codes: Callable[[], list[TextRun]]) -> None:
    """`read_codes` gives the same runs with the font's own code for each unknown glyph. It is seldom needed."""
    unknown = set()
    for run in runs:
        if "Symbol" in run.font and SYMBOL_FONT.match(run.font):
            run.text = run.text.translate(PRIVATE)
        elif dingbats := signs_of(run.font):
            run.text = run.text.translate(dingbats)
        elif UNKNOWN in run.text:
            unknown.add(run.font)
    if not unknown:
        return
    signs: dict[tuple[str, str], str] = {}
    for font in fonts_of(page):
        for name in filter(name_of(font).startswith, unknown):
            signs |= {(name, chr(code)): CATALOGUE[glyph] for code, glyph in differences_of(font) if glyph in CATALOGUE}
    if signs:
        codes = {at: char for run in read_codes() for at, char in zip(run.origins, run.text, strict=True)}
        for run in runs:
            if UNKNOWN in run.text:
                run.text = "".join(
                    signs.get((run.font, codes.get(at, "")), char) if char == UNKNOWN else char
                    for at, char in zip(run.origins, run.text, strict=True)
                )
