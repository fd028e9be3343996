"""From votes to a character for each glyph, telling apart those that OCR confuses.

Three things decide between them: the glyph's measures, the company that it keeps in all the words of the document, and
the rule that a font has one glyph for each character.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from statistics import median
from string import ascii_letters, digits
from typing import NamedTuple

from pdflake.engine.page.fonts.shapes import likeness, most_alike
from pdflake.engine.page.fonts.specimens import Spelling, is_square
from pdflake.engine.page.fonts.votes import Ballot
from pdflake.engine.pdf.drawing.glyphs import GlyphKey
from pdflake.engine.pdf.faces import Face, Picture

# Drawn alike in both alphabets, so that only their neighbours tell which is meant.
TWINS = dict(zip("аеорсхуАВЕКМНОРСТХё", "aeopcxyABEKMHOPCTXë", strict=True))
TWIN_OF = TWINS | {latin: cyrillic for cyrillic, latin in TWINS.items()}
CONFUSED = ("lI1|", "O0", "3З", "6б", "YУ", "kк")
# Lower case of these stays at the x-height, so the glyph's height gives the case.
SHORT = frozenset("cosuvwxzpyавгежзиклмнопрстухцчшщъыьэюя")
X_HIGH, TALL = frozenset("aenrmаеи"), frozenset("bdhkABDEFGLNR24578АБЕ")
QUOTES = ("'‘’", '"“”')
MARKS = ".,:;-()[]/%*+=<>'‘’\"“”«»•·§№&@#$€£°_□■√"
ALPHABET = MARKS + ascii_letters + digits + "".join(map(chr, range(ord("А"), ord("я") + 1))) + "Ёё"
FULL_WIDTH = dict(zip(",;:!?()", "，；：！？（）", strict=True))

CONFUSED_CREDIT = 0.6  # the share of a vote that counts for the characters that it may be mistaken for
SHAPE_WEIGHT, COMPANY_WEIGHT = 1.0, 0.7  # against votes, which add up to 1
TAKEN = 0.45  # the price of a character that a surer glyph of the font already has
CYRILLIC_SHARE = 0.05  # of the Latin glyphs; fewer Cyrillic ones are more likely misread
RARE_SHAPE_WEIGHT = 6.0  # added for a glyph that is in only one word
WEAK = 0.6  # of the votes
# The characters most like a glyph stand for it with no votes: if plausible against weak votes, else if unmistakable.
ALIKE, PLAUSIBLE, UNMISTAKABLE = 3, 0.72, 0.88
DOT, BAR = 0.2, 0.12  # ems; the most that a dot is across, and that a dash is thick
PLAIN_MARK_CONFIDENCE = 0.9
STRIKING, SHAPE_SUPPORT = 0.8, 0.5  # a glyph this like its best match has this share of the doubt taken off
TAIL = -0.06  # ems; a comma reaches lower than this, and a full stop does not


class Choice(NamedTuple):
    text: str
    confidence: float


def decide(
    ballots: Mapping[GlyphKey, Ballot], words: Counter[Spelling], known: Mapping[GlyphKey, str]
) -> dict[GlyphKey, Choice]:
    """The best reading of each glyph that has one. `known` has the glyphs that needed no vote."""
    limits = _case_limits(ballots)
    homes = Counter(glyph_key for word in words for glyph_key in set(word))
    options = {
        glyph_key: _options(glyph_key, ballot, limits[glyph_key[0]], homes[glyph_key])
        for glyph_key, ballot in ballots.items()
    }
    options = {glyph_key: found for glyph_key, found in options.items() if found}
    texts = {glyph_key: max(found, key=found.__getitem__) for glyph_key, found in options.items()} | dict(known)
    for glyph_key, share in _after_small_letter(words, texts).items():
        for text, (score, support) in options.get(glyph_key, {}).items():
            options[glyph_key][text] = score - COMPANY_WEIGHT * share * text.isupper(), support
    kinds = {glyph_key: _kind(text) for glyph_key, text in texts.items() if glyph_key in known or text not in TWIN_OF}
    chosen: dict[GlyphKey, Choice] = {}
    for _ in range(2):  # twins that the first pass settles are company in the second
        company = _company(words, kinds)
        chosen = _assign(options, company, known, _leanings(Counter(kinds.values())))
        kinds |= {glyph_key: _kind(choice.text) for glyph_key, choice in chosen.items() if company[glyph_key]}
    return chosen


def _options(glyph_key: GlyphKey, ballot: Ballot, case_limit: float, homes: int) -> dict[str, tuple[float, float]]:
    """For each character that the glyph may be: its score from votes and shape, and its share of the votes."""
    picture, square = glyph_key[0].picture(glyph_key[1]), is_square(glyph_key)
    assert picture
    shares: dict[str, float] = defaultdict(float)
    for text, weight in ballot.votes.items():
        text = _measured(text, picture, case_limit, square)
        shares[TWINS.get(text, text)] += weight / ballot.views
    weak = max(shares.values(), default=0) < WEAK
    if weak and (mark := _plain_mark(picture)) and not ("一" in shares and square):
        return {_measured(mark, picture, case_limit, square): (1, PLAIN_MARK_CONFIDENCE)}
    striking = _add_alike(shares, picture, case_limit, square=square, weak=weak) if weak or not square else None
    credits, support = _pool_confused(shares)
    if striking:
        support[striking] += SHAPE_SUPPORT * (1 - support[striking])
    return _scored(credits, support, picture, homes)


def _add_alike(
    shares: dict[str, float], picture: Picture, case_limit: float, *, square: bool, weak: bool
) -> str | None:
    """Let the characters that look like the glyph stand, with no votes. Gives the likest, if it is striking."""
    striking = None
    for rank, (char, like) in enumerate(most_alike(picture, MARKS if square else ALPHABET, ALIKE).items()):
        char = _measured(char, picture, case_limit, square)
        char = TWINS.get(char, char)
        if like >= (PLAUSIBLE if weak else UNMISTAKABLE):
            shares.setdefault(char, 0)
        if like >= STRIKING and not rank and char in shares:
            striking = char
    return striking


def _pool_confused(shares: dict[str, float]) -> tuple[dict[str, float], dict[str, float]]:
    """Each character's credit and support, with the votes for those that it may be mistaken for."""
    credits, support = dict(shares), dict(shares)
    for group in CONFUSED:
        if total := sum(shares.get(char, 0) for char in group):
            for char in group:
                credits[char] = shares.get(char, 0) + CONFUSED_CREDIT * (total - shares.get(char, 0))
                support[char] = total
    return credits, support


def _scored(
    credits: dict[str, float], support: dict[str, float], picture: Picture, homes: int
) -> dict[str, tuple[float, float]]:
    # Votes from one word say little, since an engine makes the same mistake each time that it sees that word.
    weight = SHAPE_WEIGHT + RARE_SHAPE_WEIGHT / max(homes, 1) ** 2
    likes = {text: likeness(picture, text) for text in credits if len(text) == 1 < len(credits)}
    best = max((like for like in likes.values() if like is not None), default=0)
    options = {}
    for text, credit in credits.items():
        options[text] = credit + weight * ((likes.get(text) or best) - best), min(support[text], 1)
        if text in TWIN_OF:
            options[TWIN_OF[text]] = options[text]
    return options


def _plain_mark(picture: Picture) -> str | None:
    """Engines skip most of the dots and dashes in a row of them, but nothing else looks like these."""
    height = picture.top - picture.bottom
    if max(height, picture.width) < DOT and picture.bottom < 0.45:
        return "." if picture.bottom < 0.1 else "·"
    return "-" if height < BAR and picture.width > DOT and picture.top < 0.5 else None


def _measured(text: str, picture: Picture, case_limit: float, square: bool) -> str:
    """What was read, put right wherever the glyph's size or place knows better."""
    if not square and "！" <= text <= "～":
        text = unicodedata.normalize("NFKC", text)
    if text == "0" and picture.top < case_limit and picture.advance < 0.9:
        return text  # an old-style nought, or an o: company decides
    if text.isalpha() and picture.top <= case_limit:
        text = text.lower()  # small capitals too
    elif text in SHORT:
        text = text.upper()
    elif text in "-–—−―_":
        return _dash(picture)
    elif text in ".," and not square and picture.top < 0.3:
        return "," if picture.bottom < TAIL else "."
    return _quote_or_width(text, picture, square)


def _dash(picture: Picture) -> str:
    if picture.top < 0.05:
        return "_"
    if picture.advance < 0.42 or (picture.advance < 0.7 and picture.width < 0.95 * picture.advance):
        return "-"
    return "–" if picture.advance < 0.75 else "—"


def _quote_or_width(text: str, picture: Picture, square: bool) -> str:
    for quotes in QUOTES:
        if text in quotes and not (square and text != quotes[0]):
            return max(quotes[square:], key=lambda quote: likeness(picture, quote) or 0)
    return FULL_WIDTH.get(text, text) if square else text


def _case_limits(ballots: Mapping[GlyphKey, Ballot]) -> dict[Face, float]:
    """For each font, the height in ems above which a letter is a capital."""
    estimates: dict[Face, list[float]] = defaultdict(list)
    for (face, gid), ballot in ballots.items():
        text = max(ballot.votes, key=ballot.votes.__getitem__, default="")
        if (picture := face.picture(gid)) and (text in X_HIGH or text in TALL):
            estimates[face].append(picture.top * (1.17 if text in X_HIGH else 0.85))
    return defaultdict(lambda: 0.58, {face: median(found) for face, found in estimates.items()})


def _kind(text: str) -> str:
    char = text[:1]
    if char.isalpha():
        return "latin" if char < "\u0250" else "cyrillic" if "\u0400" <= char <= "\u04ff" else ""
    return "digit" if char.isdecimal() else ""


def _after_small_letter(words: Iterable[Spelling], texts: Mapping[GlyphKey, str]) -> dict[GlyphKey, float]:
    """How often each glyph follows a small letter in its word, as capitals hardly do. It tells l from I."""
    after: Counter[GlyphKey] = Counter()
    seen: Counter[GlyphKey] = Counter()
    for word in words:
        seen.update(word)
        after.update(glyph_key for before, glyph_key in pairwise(word) if texts.get(before, "").islower())
    return {glyph_key: count / (seen[glyph_key] + 1) for glyph_key, count in after.items()}


def _leanings(glyphs: Counter[str]) -> dict[str, float]:
    """A tie goes to the document's main alphabet, and one with hardly any Cyrillic gets no more by default."""
    if glyphs["cyrillic"] < CYRILLIC_SHARE * glyphs["latin"] or not glyphs["cyrillic"]:
        return {"cyrillic": -TAKEN - 0.01}
    return {"cyrillic" if glyphs["cyrillic"] > glyphs["latin"] else "latin": 0.01}


def _company(words: Counter[Spelling], kinds: Mapping[GlyphKey, str]) -> dict[GlyphKey, Counter[str]]:
    """For each glyph, how many letters of each alphabet, and digits, stand within three glyphs of it."""
    company: dict[GlyphKey, Counter[str]] = defaultdict(Counter)
    for word in words:
        around = [kinds.get(glyph_key, "") for glyph_key in word]
        if any(around):
            for index, glyph_key in enumerate(word):
                near = range(max(index - 3, 0), min(index + 4, len(word)))
                company[glyph_key].update(around[other] for other in near if around[other] and word[other] != glyph_key)
    return company


def _assign(
    options: Mapping[GlyphKey, dict[str, tuple[float, float]]],
    company: Mapping[GlyphKey, Counter[str]],
    known: Mapping[GlyphKey, str],
    leanings: Mapping[str, float],
) -> dict[GlyphKey, Choice]:
    scores = {}
    for glyph_key, found in options.items():
        total = company[glyph_key].total() + 0.5
        scores[glyph_key] = {
            text: score + COMPANY_WEIGHT * company[glyph_key][_kind(text)] / total + leanings.get(_kind(text), 0)
            for text, (score, _) in found.items()
        }
    taken = {(face, text) for (face, _), text in known.items()}
    chosen = {}
    for glyph_key in sorted(scores, key=lambda glyph_key: -_lead(scores[glyph_key].values())):
        text = max(
            (score - TAKEN * ((glyph_key[0], text) in taken), text) for text, score in scores[glyph_key].items()
        )[1]
        taken.add((glyph_key[0], text))
        chosen[glyph_key] = Choice(text, options[glyph_key][text][1])
    return chosen


def _lead(scores: Iterable[float]) -> float:
    best, second, *_ = sorted([*scores, -1.0], reverse=True)
    return best - second
