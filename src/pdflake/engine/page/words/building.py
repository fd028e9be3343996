"""From glyphs to words. Only their places count, never the order in which they were drawn."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter
from statistics import median

from pdflake.core.text.direction import logical
from pdflake.core.text.lines import DROP_CAPITAL, is_cjk
from pdflake.core.types import Box, Run, Word
from pdflake.engine.page.words.glyphs import with_accents_placed, without_overprints
from pdflake.engine.page.words.overflow import part_clipped_cells
from pdflake.engine.page.words.pieces import ASCENT, CJK_GAP, WORD_GAP, Piece, direction, pieces_of
from pdflake.engine.page.words.syllables import with_marks_attached

# The rest are in font sizes. Baselines this close are the same one.
SAME_BASE = 0.12
# How near and how far a superscript or subscript may be from the baseline, and how large it may be.
LEAST_SHIFT = 0.07
SCRIPT_SHIFT = 0.6
SCRIPT_SIZE = 0.9
# A space character that leaves a gap smaller than this is hidden under a glyph, as after many ligatures.
HIDDEN_SPACE = 0.02
# Pieces of one word overlap by no more than this.
KERNING = 0.45
# Letters spaced more widely than this are not one word. It takes this many letters to tell spacing from short words.
LETTER_SPACING = 0.75
SPACED_LETTERS = 4

_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ENDS_IN_NUMBER = re.compile(r"[\d⁰¹²³⁴-⁹][.,⁻]?$")
_SCRIPT_NUMBER = re.compile(r"[-−–+(]?\d[\d,)–-]*|[-−–]")
# The last three characters of a word, and a superscript that is the power of a unit or the charge of an ion.
_POWER = re.compile(r".(?:[\W\d][mм]|[ckmкс][mм])[23]|...\d[+−]")
# Ligatures, Arabic letters in their joined shapes, and what fonts confuse with Chinese characters and with Greek mu.
_SHAPED = re.compile("[\xb5\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
_UNUSUAL = re.compile("[\xad\xb5\u0300-\u036f\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]")
_BY_PLACE = attrgetter("start", "base", "end", "text", "size")


def build_words(runs: list[Run]) -> list[Word]:
    turned: dict[int, list[Run]] = defaultdict(list)
    for run in with_marks_attached(with_accents_placed(runs)):
        if run.text and not run.text.isspace():
            turned[direction(run) if run.angle else 0].append(run)
    words = []
    for angle, group in sorted(turned.items()):
        rows = _rows(group, angle)
        if doubled := {id(piece.run): piece.run for row in rows if _overprinted(row) for piece in row}:
            sound = [run for run in group if id(run) not in doubled]
            rows = _rows(sound + without_overprints(list(doubled.values())), angle)
        if not angle:
            part_clipped_cells(rows)
        pieces = [piece for row in rows for piece in _joined(row)]
        words += [_word(piece, angle) for piece in _with_scripts(pieces)]
    return words


def _rows(runs: list[Run], angle: int) -> list[list[Piece]]:
    """Pieces that share a baseline, from left to right."""
    rows: list[list[Piece]] = []
    base = -math.inf
    for piece in sorted([piece for run in runs for piece in pieces_of(run, angle)], key=attrgetter("base", "size")):
        if piece.base - base > SAME_BASE * piece.size:
            rows.append([])
            base = piece.base
        rows[-1].append(piece)
    for row in rows:
        row.sort(key=_BY_PLACE)
    return rows


def _overprinted(row: list[Piece]) -> bool:
    return len(row) > 1 and any(
        b.start < a.end and 2 * (a.end - b.start) > min(a.end - a.start, b.end - b.start) for a, b in pairwise(row)
    )


def _joined(row: list[Piece]) -> list[Piece]:
    if len(row) == 1:
        return row
    spacing = _letter_spacing(row) if len(row) >= SPACED_LETTERS else {}
    joined = [row[0]]
    for index in range(1, len(row)):
        last, piece = joined[-1], row[index]
        gap = (piece.start - last.end) / max(piece.size, last.size)
        if index in spacing:
            touches = gap < spacing[index]
        elif gap > CJK_GAP or (piece.size != last.size and (_is_script(last, piece) or _is_drop_capital(last, piece))):
            touches = False
        elif last.before_space or piece.after_space:
            touches = abs(gap) < HIDDEN_SPACE and piece.text[0].islower()
        else:
            touches = -KERNING < gap <= WORD_GAP or (gap > 0 and is_cjk(piece.text[0]) and is_cjk(last.text[-1]))
        if touches:
            _extend(last, piece, piece.text)
        else:
            joined.append(piece)
    return joined


def _is_drop_capital(last: Piece, piece: Piece) -> bool:
    return last.size > DROP_CAPITAL * piece.size and len(last.text) <= 2 and piece.text[0].isalpha()


def _letter_spacing(row: list[Piece]) -> dict[int, float]:
    """For the pieces of letter-spaced text, by index: the widest gap before each that is not a space."""
    limits: dict[int, float] = {}
    for first, stop in _short_chains(row):
        chain = row[first:stop]
        usual = median((b.start - a.end) / b.size for a, b in pairwise(chain))
        if 0 < usual < LETTER_SPACING and _is_spelled_out(chain):
            limits |= {first + at: usual + WORD_GAP for at in _inside_words(chain)}
    return limits


def _short_chains(row: list[Piece]) -> Iterator[tuple[int, int]]:
    """Where several pieces of a character or two stand near one another."""
    first = 0
    for stop, piece in enumerate(row):
        short = len(piece.text) <= 2 and piece.text < "\u0590"
        if short and (stop == first or piece.start - row[stop - 1].end < 2 * LETTER_SPACING * piece.size):
            continue
        if stop - first >= SPACED_LETTERS:
            yield first, stop
        first = stop if short else stop + 1
    if len(row) - first >= SPACED_LETTERS:
        yield first, len(row)


def _is_spelled_out(chain: list[Piece]) -> bool:
    letters = sum(len(link.text) == 1 and link.text.isalpha() for link in chain)
    return letters >= 0.7 * len(chain) and len({link.run.font for link in chain}) == 1


def _inside_words(chain: list[Piece]) -> list[int]:
    """The pieces that may go on from the one before. Past a typed space, only those of a title in capitals do."""
    typed = [a.before_space or b.after_space for a, b in pairwise(chain)]
    title = all(typed) and len(chain) > SPACED_LETTERS and "".join(link.text for link in chain).isupper()
    return [at for at, space in enumerate(typed, 1) if title or not space]


def _extend(last: Piece, piece: Piece, text: str) -> None:
    if last.glyphs or piece.glyphs:
        last.glyphs = last.glyphs or list(last.text)
        last.glyphs += piece.glyphs or text
    if len(text) > len(last.text) and piece.size >= last.size:
        last.run, last.size, last.base = piece.run, piece.size, piece.base
    last.text += text
    last.end, last.before_space = max(last.end, piece.end), piece.before_space


def _with_scripts(pieces: list[Piece]) -> list[Piece]:
    """Join superscripts and subscripts to their words. Next to a number they become digits of their own kind."""
    if not pieces:
        return pieces
    band = median([piece.size for piece in pieces])
    latest: dict[int, Piece] = {}  # the piece furthest right so far, in each band of baselines
    kept = []
    for piece in sorted(pieces, key=_BY_PLACE):
        at = int(piece.base // band)
        for last in () if piece.after_space else (latest.get(at), latest.get(at + 1), latest.get(at - 1)):
            if last and piece.start - last.end < last.size and (text := _attached(last, piece)):
                _extend(last, piece, text)
                break
        else:
            latest[at] = piece
            kept.append(piece)
    return kept


def _is_script(last: Piece, piece: Piece) -> bool:
    """Whether `piece` is smaller than `last` and off its baseline. Small capitals are on it."""
    return piece.size < SCRIPT_SIZE * last.size and abs(last.base - piece.base) > LEAST_SHIFT * last.size


def _attached(last: Piece, piece: Piece) -> str | None:
    """What `piece` adds to the word `last`, if it is part of it."""
    size = max(last.size, piece.size)
    rise = (last.base - piece.base) / size
    touches = abs(rise) <= SCRIPT_SHIFT and -KERNING < (piece.start - last.end) / size <= WORD_GAP
    if last.before_space or not touches or _is_drop_capital(last, piece):
        return None
    if _is_script(piece, last) and last.base < piece.base:
        return None  # a footnote's mark stands apart from its first word
    if _is_script(piece, last):
        return piece.text if piece.text[0] in ".,;:)]" else None
    if not _is_script(last, piece):
        return piece.text if abs(rise) < SCRIPT_SHIFT / 2 else None
    return _as_script(last, piece, rise)


def _as_script(last: Piece, piece: Piece, rise: float) -> str | None:
    """What a superscript or subscript adds to its word."""
    if piece.text[0].isalpha() and last.text[-1].isalpha() and (rise < 0 or (len(last.text) == 1 and last.run.italic)):
        return None  # a symbol and its index would read as a word that was never printed
    is_power = rise > 0 and _POWER.fullmatch(last.text[-3:].rjust(3) + piece.text)
    if is_power or (_ENDS_IN_NUMBER.search(last.text) and _SCRIPT_NUMBER.fullmatch(piece.text)):
        return piece.text.translate(_RAISED if rise > 0 else _LOWERED)
    return piece.text


def _word(piece: Piece, angle: int) -> Word:
    run, top = piece.run, piece.base - ASCENT * piece.size
    box = tuple.__new__(Box, (piece.start, top, piece.end, top + piece.size))
    if angle:
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        box = Box.around([(x * cos + y * sin, y * cos - x * sin) * 2 for x in box[::2] for y in box[1::2]])
    text = logical(piece.glyphs, "") if piece.glyphs else piece.text
    if not text.isascii() and _UNUSUAL.search(text):
        text = _SHAPED.sub(lambda match: unicodedata.normalize("NFKC", match[0]).replace(" ", ""), text) or text
        # A soft hyphen that is drawn at the end of a word is a printed hyphen.
        bare = text.replace("\xad", "")
        text = unicodedata.normalize("NFC", bare + "-" if text[-1] == "\xad" and bare[-1:] != "-" else bare)
    return Word(text, box, run.font, piece.size, angle, run.bold, run.italic, run.color)
