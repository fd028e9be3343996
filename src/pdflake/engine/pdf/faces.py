"""Font programs: the pictures of their glyphs, and what their own tables say that the glyphs mean."""

import functools
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain
from statistics import median
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from pdflake.core.types import Font

EM = 48  # pixels; a glyph's picture is drawn at this size
BASELINE, HEIGHT, WIDTH, LEFT = 50, 68, 112, 20  # pixels of the canvas, with room for a dash two ems long
INK = 64  # of 255; a fainter pixel is the blur of an edge
LETTER_WIDTH = 0.52  # ems; a Type 3 font need not be drawn to an em, and then its usual glyph is taken to be this wide
# Where several characters share a glyph the first is meant: a hyphen before a soft one, a character before a radical.
CODE_POINTS = (range(0x20, 0x7F), range(0x4E00, 0xA000), range(0xA1, 0x4E00), range(0xAC00, 0xD7A4),
               range(0xF900, 0xFFEF))  # fmt: skip


@dataclass(frozen=True, slots=True)
class Picture:
    """A glyph's ink, as tall as the canvas and no wider than itself. The measures are in ems from its origin."""

    ink: NDArray[np.uint8]
    left: float
    top: float
    bottom: float  # negative below the baseline
    advance: float

    @property
    def width(self) -> float:
        return self.ink.shape[1] / EM


class Face:
    """One loaded font. Two fonts of a file may share a name, but never a Face."""

    def __init__(self, font: Any, *, mirrored: bool = False) -> None:
        self._font = font
        self._mirrored = mirrored
        self._pictures: dict[int, Picture | None] = {}
        # Runs carry each byte of a font's name as one character.
        self.name: str = mupdf.fz_font_name(font).encode("utf-8", "surrogateescape").decode("latin-1")
        self.listed: Font | None = None  # as `read_fonts` describes it; see `GlyphReader.identify`

    @property
    def listed_name(self) -> str:
        return self.listed.name if self.listed else self.name

    @property
    def substitute(self) -> bool:
        """Whether the file lacks this font's program, so that the glyphs are borrowed from another."""
        return not self.listed.embedded if self.listed else bool(self._font.m_internal.flags.ft_substitute)

    @property
    def guessed(self) -> bool:
        """Whether the file has only the glyphs' numbers, so that both their text and their pictures are guesses."""
        font = self.listed
        return bool(font and not font.embedded and not font.has_to_unicode and font.encoding.startswith("Identity"))

    @functools.cached_property
    def em(self) -> float:
        """The size of an em in the font's own units."""
        if not self._font.m_internal.t3procs:
            return 1.0
        widths = [width for gid in range(256) if (width := abs(mupdf.fz_advance_glyph(self._font, gid, 0)))]
        usual = float(median(widths)) if widths else LETTER_WIDTH
        return 1.0 if LETTER_WIDTH / 1.5 < usual < 1.05 else usual / LETTER_WIDTH

    def advance(self, gid: int) -> float:
        return float(mupdf.fz_advance_glyph(self._font, gid, 0)) / self.em

    def picture(self, gid: int) -> Picture | None:
        """None for a glyph with no ink, such as a space."""
        if gid not in self._pictures:
            self._pictures[gid] = self._draw(gid) if gid >= 0 else None
        return self._pictures[gid]

    def glyph_for(self, char: str) -> int:
        """0 if the font has none."""
        return int(mupdf.fz_encode_character(self._font, ord(char)))

    def read_cmap(self, gids: Collection[int]) -> dict[int, str]:
        """What the program's own character map says of these glyphs."""
        if self.substitute or not (program := self._font.m_internal.buffer):
            return {}
        try:
            # Loaded afresh, since the file's copy may have been switched to a map that is not Unicode.
            font = mupdf.ll_fz_new_font_from_buffer(None, program, 0, 0)
        except mupdf.FzErrorBase:
            return {}
        owner = mupdf.FzFont(font)
        found: dict[int, str] = {}
        for code in chain(*CODE_POINTS):
            if (gid := mupdf.ll_fz_encode_character(owner.m_internal, code)) and gid in gids:
                found.setdefault(gid, chr(code))
                if len(found) == len(gids):
                    break
        return found

    def read_names(self, gids: Collection[int]) -> dict[int, str]:
        """What the names of these glyphs spell, such as `zero.oldstyle`, `f_f_i` or `uni0416`."""
        if self.substitute:
            return {}
        spelt = {gid: _spell(mupdf.fz_get_glyph_name2(self._font, gid)) for gid in gids if gid > 0}
        return {gid: text for gid, text in spelt.items() if text}

    def _draw(self, gid: int) -> Picture | None:
        scale = EM / self.em
        place = mupdf.FzMatrix(scale, 0, 0, scale if self._mirrored else -scale, LEFT, BASELINE)
        text = mupdf.FzText()
        mupdf.fz_show_glyph(text, self._font, place, gid, 0, 0, 0, mupdf.FZ_BIDI_LTR, mupdf.FZ_LANG_UNSET)
        canvas = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, WIDTH, HEIGHT), False)
        canvas.clear_with(255)
        device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), canvas.this)
        try:
            mupdf.fz_fill_text(device, text, mupdf.FzMatrix(), pymupdf.csGRAY.this, (0.0,), 1.0, mupdf.FzColorParams())
        except mupdf.FzErrorBase:
            return None
        finally:
            mupdf.fz_close_device(device)
        ink = 255 - np.frombuffer(canvas.samples, np.uint8).reshape(HEIGHT, WIDTH)
        columns, rows = np.flatnonzero(ink.max(0) > INK), np.flatnonzero(ink.max(1) > INK)
        if not len(columns):
            return None
        left, top, bottom = (columns[0] - LEFT) / EM, (BASELINE - rows[0]) / EM, (BASELINE - rows[-1] - 1) / EM
        cropped = ink[:, columns[0] : columns[-1] + 1].copy()
        return Picture(cropped, float(left), float(top), float(bottom), self.advance(gid))


def known_pictures(char: str) -> list[Picture]:
    """`char` in each of the typefaces that MuPDF carries, as far as they have it."""
    names = ("tiro", "helv", "tiit", "heit", "cour") if _built_in("tiro").glyph_for(char) else ("cjk",)
    faces = [(face, gid) for face in map(_built_in, names) if (gid := face.glyph_for(char))]
    if not faces:
        gid, font = mupdf.fz_encode_character_with_fallback(_built_in("tiro")._font, ord(char), 0, 0)
        faces = [(Face(font), gid)] if gid else []
    return [picture for face, gid in faces if (picture := face._draw(gid))]


@functools.cache
def _built_in(name: str) -> Face:
    return Face(pymupdf.Font(name).this)


def _spell(name: str) -> str:
    parts = name.partition(".")[0].split("_")
    codes = [mupdf.fz_unicode_from_glyph_name_strict(part) or _numbered(part) for part in parts if part.isascii()]
    return "".join(map(chr, codes)) if len(codes) == len(parts) and all(codes) else ""


def _numbered(name: str) -> int:
    match = re.fullmatch(r"(?:uni|u)([0-9A-CF][0-9A-F]{3})", name)
    return int(match[1], 16) if match else 0
