"""From glyphs to words. Only their places count, never the order in which they were drawn.

Most pieces are whole words, and go from arrays straight to `Word`. Only those that may join another become objects.
"""

import math
import re
import unicodedata
from collections import defaultdict
from itertools import repeat

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.direction import logical
from pdflake.core.types import Box, Run, Word
from pdflake.engine.page.words.glyph_table import ASCENT, GlyphTable
from pdflake.engine.page.words.glyphs import with_accents_placed, without_overprints
from pdflake.engine.page.words.joining import joined, may_join, may_take_scripts, with_scripts
from pdflake.engine.page.words.overflow import clipped_cells
from pdflake.engine.page.words.pieces import Piece, Pieces
from pdflake.engine.page.words.syllables import with_marks_attached

# Degrees from a quarter turn within which text is only skewed, as the text layer of a scan is.
SKEW = 3

# Ligatures, Arabic letters in their joined shapes, and what fonts confuse with Chinese characters and with Greek mu.
_SHAPED = re.compile("[\xb5\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_UNUSUAL = re.compile("[\xad\xb5\u0300-\u036f\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]")


def build_words(runs: list[Run]) -> list[Word]:
    turned: dict[int, list[Run]] = defaultdict(list)
    for run in with_marks_attached(with_accents_placed(runs)):
        if run.text and not run.text.isspace():
            turned[_direction(run) if run.angle else 0].append(run)
    words: list[Word] = []
    for angle, group in sorted(turned.items()):
        pieces = Pieces(GlyphTable(group, angle))
        if doubled := {id(run): run for run in pieces.runs(_overprinted(pieces))}:
            sound = [run for run in group if id(run) not in doubled]
            pieces = Pieces(GlyphTable(sound + without_overprints(list(doubled.values())), angle))
        words += _words(pieces, angle) if len(pieces) else ()
    return words


def _direction(run: Run) -> int:
    quarter = round(run.angle / 90) * 90
    return quarter % 360 if abs(run.angle - quarter) <= SKEW else run.angle


def _overprinted(pieces: Pieces) -> Array:
    """The pieces of the rows in which one lies on another."""
    width = pieces.end - pieces.start
    over = np.flatnonzero(-2 * pieces.gap > np.minimum(width[1:], width[:-1]))
    return np.flatnonzero(np.isin(pieces.row, pieces.row[over])) if len(over) else over


def _words(pieces: Pieces, angle: int) -> list[Word]:
    links = np.concatenate([[False], may_join(pieces), [False]])
    cells = {} if angle else clipped_cells(pieces)
    unsettled = links[:-1] | links[1:] | may_take_scripts(pieces)
    unsettled[list(cells)] = True
    at, chains = np.flatnonzero(unsettled), list[list[Piece]]()
    for index, piece, is_linked in zip(at.tolist(), pieces.objects(at), links[at].tolist(), strict=True):
        if not is_linked:
            chains.append([])
        chains[-1] += cells.get(index) or (piece,)
    usual_size = float(np.sort(pieces.size)[len(pieces) // 2])
    parts = with_scripts([piece for chain in chains for piece in joined(chain)], usual_size)
    words = _whole_words(pieces, np.flatnonzero(~unsettled), angle) + [_word(piece, angle) for piece in parts]
    words.sort(key=lambda word: word.box[0])
    if not pieces.glyphs.text.isascii() and _UNUSUAL.search(pieces.glyphs.text):
        for word in words:
            word.text = _normalised(word.text) if _UNUSUAL.search(word.text) else word.text
        words = [word for word in words if word.text]
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    for word in words if angle else ():
        box = word.box
        word.box = Box.around([(x * cos + y * sin, y * cos - x * sin) * 2 for x in box[::2] for y in box[1::2]])
    return words


def _whole_words(pieces: Pieces, at: Array, angle: int) -> list[Word]:
    at = at[np.argsort(pieces.start[at], kind="stable")]
    runs, size = pieces.runs(at), pieces.size[at]
    top = pieces.base[at] - ASCENT * size
    sides = pieces.start[at].tolist(), top.tolist(), pieces.end[at].tolist(), (top + size).tolist()
    boxes = map(tuple.__new__, repeat(Box), zip(*sides, strict=True))
    return [
        Word(text, box, run.font, own, angle, run.bold, run.italic, run.color)
        for text, box, run, own in zip(pieces.texts(at), boxes, runs, size.tolist(), strict=True)
    ]


def _word(piece: Piece, angle: int) -> Word:
    run, top = piece.run, piece.base - ASCENT * piece.size
    box = tuple.__new__(Box, (piece.start, top, piece.end, top + piece.size))
    text = logical(piece.glyphs, "") if piece.glyphs else piece.text
    return Word(text, box, run.font, piece.size, angle, run.bold, run.italic, run.color)


def _normalised(text: str) -> str:
    text = _SHAPED.sub(lambda match: unicodedata.normalize("NFKC", match[0]).replace(" ", ""), text) or text
    # A soft hyphen that ends a word is a printed hyphen, whatever its width.
    bare = text.replace("\xad", "")
    return unicodedata.normalize("NFC", bare + "-" if text[-1] == "\xad" and bare[-1:] != "-" else bare)
