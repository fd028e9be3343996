"""From glyphs to words. Only their places count, never the order in which they were drawn.

Most fragments are whole words, and go from arrays straight to `Word`. Only those that may join another become objects.
"""

import math
import re
import unicodedata
from collections import defaultdict
from itertools import repeat

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.direction import logical
from pdflake.core.types import Box, TextRun, Word
from pdflake.engine.page.words.fragments import Fragment, Fragments
from pdflake.engine.page.words.glyph_table import ASCENT, GlyphTable
from pdflake.engine.page.words.glyphs import with_accents_placed, without_overprints
from pdflake.engine.page.words.joining import joined, may_join, may_take_scripts, with_scripts
from pdflake.engine.page.words.overflow import clipped_cells
from pdflake.engine.page.words.syllables import with_marks_attached

# Degrees from a quarter turn within which text is only skewed, as the text layer of a scan is.
SKEW = 3

# Ligatures, Arabic letters in their joined shapes, and what fonts confuse with Chinese characters and with Greek mu.
_SHAPED = re.compile("[\xb5\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_UNUSUAL = re.compile("[\xad\xb5\u0300-\u036f\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]")


def build_words(runs: list[TextRun]) -> list[Word]:
    turned: dict[int, list[TextRun]] = defaultdict(list)
    for run in with_marks_attached(with_accents_placed(runs)):
        if run.text and not run.text.isspace():
            turned[_direction(run) if run.angle else 0].append(run)
    words: list[Word] = []
    for angle, group in sorted(turned.items()):
        fragments = Fragments(GlyphTable(group, angle))
        if doubled := {id(run): run for run in fragments.runs(_overprinted(fragments))}:
            sound = [run for run in group if id(run) not in doubled]
            fragments = Fragments(GlyphTable(sound + without_overprints(list(doubled.values())), angle))
        words += _words(fragments, angle) if len(fragments) else ()
    return words


def _direction(run: TextRun) -> int:
    quarter = round(run.angle / 90) * 90
    return quarter % 360 if abs(run.angle - quarter) <= SKEW else run.angle


def _overprinted(fragments: Fragments) -> Array:
    """The fragments of the rows in which one lies on another."""
    width = fragments.end - fragments.start
    over = np.flatnonzero(-2 * fragments.gap > np.minimum(width[1:], width[:-1]))
    return np.flatnonzero(np.isin(fragments.row, fragments.row[over])) if len(over) else over


def _words(fragments: Fragments, angle: int) -> list[Word]:
    links = np.concatenate([[False], may_join(fragments), [False]])
    cells = {} if angle else clipped_cells(fragments)
    may_change = links[:-1] | links[1:] | may_take_scripts(fragments)
    may_change[list(cells)] = True
    at, chains = np.flatnonzero(may_change), list[list[Fragment]]()
    for index, fragment, is_linked in zip(at.tolist(), fragments.objects(at), links[at].tolist(), strict=True):
        if not is_linked:
            chains.append([])
        chains[-1] += cells.get(index) or (fragment,)
    usual_size = float(np.sort(fragments.size)[len(fragments) // 2])
    parts = with_scripts([fragment for chain in chains for fragment in joined(chain)], usual_size)
    words = _whole_words(fragments, np.flatnonzero(~may_change), angle) + [_word(fragment, angle) for fragment in parts]
    words.sort(key=lambda word: word.box[0])
    if not fragments.glyphs.text.isascii() and _UNUSUAL.search(fragments.glyphs.text):
        for word in words:
            word.text = _normalised(word.text) if _UNUSUAL.search(word.text) else word.text
        words = [word for word in words if word.text]
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    for word in words if angle else ():
        box = word.box
        word.box = Box.around([(x * cos + y * sin, y * cos - x * sin) * 2 for x in box[::2] for y in box[1::2]])
    return words


def _whole_words(fragments: Fragments, at: Array, angle: int) -> list[Word]:
    at = at[np.argsort(fragments.start[at], kind="stable")]
    runs, size = fragments.runs(at), fragments.size[at]
    top = fragments.base[at] - ASCENT * size
    sides = fragments.start[at].tolist(), top.tolist(), fragments.end[at].tolist(), (top + size).tolist()
    boxes = map(tuple.__new__, repeat(Box), zip(*sides, strict=True))
    return [
        Word(text, box, run.font, own, angle, run.bold, run.italic, run.color)
        for text, box, run, own in zip(fragments.texts(at), boxes, runs, size.tolist(), strict=True)
    ]


def _word(fragment: Fragment, angle: int) -> Word:
    run, top = fragment.run, fragment.base - ASCENT * fragment.size
    box = tuple.__new__(Box, (fragment.start, top, fragment.end, top + fragment.size))
    text = logical(fragment.glyphs, "") if fragment.glyphs else fragment.text
    return Word(text, box, run.font, fragment.size, angle, run.bold, run.italic, run.color)


def _normalised(text: str) -> str:
    text = _SHAPED.sub(lambda match: unicodedata.normalize("NFKC", match[0]).replace(" ", ""), text) or text
    # A soft hyphen that ends a word is a printed hyphen, whatever its width.
    bare = text.replace("\xad", "")
    return unicodedata.normalize("NFC", bare + "-" if text[-1] == "\xad" and bare[-1:] != "-" else bare)
