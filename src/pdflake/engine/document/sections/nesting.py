"""Which heading stands under which.

The strongest evidence is a series: whatever comes between its members is inside one of them. After the last member,
the document's habit decides, and then type, and then how numbering schemes usually nest.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from pdflake.engine.document.sections.contents import TITLE
from pdflake.engine.document.sections.headings import Heading, is_centred, same_size
from pdflake.engine.document.sections.schemes import ARTICLE, NOTE, Number, keys_of
from pdflake.engine.document.sections.series import link_series
from pdflake.engine.document.tables.titles import kind_of_line
from pdflake.engine.document.vocabulary import may_be_title

# A series is the document's spine if it spans this share of the pages, and there are at least this many.
SPINE_SHARE, SPINE_PAGES = 0.5, 5
# No tree is deeper than this, whatever a file holds.
DEEPEST = 12
# In pages: the most from one financial statement's title to the next.
RUN_STEP = 4

# Front and back matter, which stands beside numbered chapters and not over or under them.
_MATTER = re.compile(
    "abstract|summary|preface|foreword|introduction|conclusions?|references|bibliography|acknowledge?ments?|signatures?"
    "|glossary|index|реферат|аннотация|предисловие|введение|заключение|литература"
    "|(?:список|перечень)\\w*(?:литературы|источников)|摘要|前言|引言|参考文献|致谢|索引"
)
_STATEMENTS = re.compile(
    "(?:consolidated|condensed|unaudited|interim|group|company)*financial(?:statements|information)|财务报[表告]"
    "|(?:консолидированная|бухгалтерская|финансовая)+отч[её]тность"
)
_INNERMOST = ("item", "note")
# An amount in display type heads nothing but its own label.
_KEY_FIGURE = re.compile(r"\w{0,2}[$€£¥₽]\s?[\d.,]+\s?\w{0,7}|[-+]?[\d.,]+\s?%")
_ITALIC = re.compile("(?i)ital|oblique")


class _Type(NamedTuple):
    """How much a heading stands out among those of its size."""

    marks: int  # of being in capitals and being centred
    bold: bool
    upright: bool


def nest(headings: list[Heading], page_count: int, contents_page: int | None) -> None:
    """Give each heading its parent."""
    link_series(headings)
    tree = _Tree(headings, page_count, contents_page)
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        tree.add(heading, following)


def ancestry(heading: Heading | None) -> Iterator[Heading]:
    """A heading and those above it, from the inside out."""
    while heading:
        yield heading
        heading = heading.parent


class _Tree:
    def __init__(self, headings: list[Heading], page_count: int, contents_page: int | None) -> None:
        self._page_count = page_count
        self._contents_page = contents_page or 0
        self._last_numbered = max((heading.place for heading in headings if heading.number), default=0)
        self._types = {heading: _type_of(heading) for heading in headings}
        self._statements = _statement_titles(headings)
        self._open: list[Heading] = []  # from the inside out
        self._declared: list[Heading] = []
        self._habits: set[tuple[object, object]] = set()  # the looks that were seen over and under each other

    def add(self, heading: Heading, following: Heading | None) -> None:
        if heading.declared:
            self._declared = [above for above in self._declared if (above.declared or 0) < heading.declared]
            heading.parent = self._declared[-1] if self._declared else None
            self._declared.append(heading)
        elif sibling := next((above for above in self._open[::-1] if _is_sibling(above, heading)), None):
            heading.parent = sibling.parent
        elif self._is_statement(heading) or _is_note(heading):
            heading.parent = next((above for above in self._open if _holds_statements(above, heading)), None)
        else:
            self._open = [above for above in self._open if not any(_closes(heading, up) for up in ancestry(above))]
            heading.parent = self._by_prefix(heading) or self._holder(heading, following)
        self._open = list(ancestry(heading))[-DEEPEST:]

    def _is_statement(self, heading: Heading) -> bool:
        """Whether it is one of a run of financial statements, or heads their notes, and is not quoted in a note."""
        if heading not in self._statements:
            return False
        in_notes = any(_is_note(above) or self._statements.get(above) == "notes" for above in self._open)
        return not (in_notes and any(a.series[-1] is not a and (_is_note(a) or not a.is_named) for a in self._open))

    def _by_prefix(self, heading: Heading) -> Heading | None:
        """The "2" or "Chapter 2" that "2.1" belongs to."""
        prefix = heading.number.values[:-1] if heading.number else ()
        for above in self._open if prefix else ():
            if above.number and above.number.values == prefix and (above.is_named or above.number.scheme[0] == "1"):
                return above
        return None

    def _holder(self, heading: Heading, following: Heading | None) -> Heading | None:
        for above in self._open:
            if above.series[-1] is not above and not _interrupts(heading, following, above):
                self._habits.add((self._look(above), self._look(heading)))
                return above
            if self._holds(above, heading):
                return above
        return None

    def _look(self, heading: Heading) -> object:
        return heading.number.scheme if heading.number else (round(heading.block.size), self._types[heading])

    def _holds(self, above: Heading, heading: Heading) -> bool:
        """Whether `heading` goes under `above`, which no series keeps open."""
        if _is_contents(above) or (not above.number and above.page.number < self._contents_page <= heading.page.number):
            return False
        if _KEY_FIGURE.fullmatch(above.block.text):
            return False
        if self._statements.get(above) == "notes" and heading.number:
            return heading.number.rank > ARTICLE
        if _is_matter(heading):
            return _size_order(above, heading) > 0 or self._type_order(above, heading) > 0
        if above.number and heading.number:
            return self._scheme_holds(above, above.number, heading, heading.number)
        if heading.number:
            return self._holds_series(above, heading)
        if above.number and ((self._look(above), self._look(heading)) in self._habits or _follows(above, heading)):
            return not (heading.listed and above.listed and self._prominence(above, heading) <= 0)
        if above.is_named and not heading.listed and heading.place < self._last_numbered:
            return True
        order = self._prominence(above, heading)
        return order > 0 or (order == 0 and above.listed > heading.listed)

    def _scheme_holds(self, above: Heading, outer: Number, heading: Heading, inner: Number) -> bool:
        if outer.scheme == inner.scheme:
            may_nest = not outer.is_named and len(inner.values) == 1 and not self._is_spine(heading)
            return may_nest and (_size_order(above, heading) > 0 or _follows(above, heading))
        down, up = (outer.scheme, inner.scheme) in self._habits, (inner.scheme, outer.scheme) in self._habits
        if down != up and not inner.is_named:
            return down
        if outer.is_named != inner.is_named and min(outer.rank, inner.rank) <= ARTICLE:
            return outer.is_named
        return (_size_order(above, heading) or _follows(above, heading) or inner.rank - outer.rank) > 0

    def _holds_series(self, above: Heading, heading: Heading) -> bool:
        """Whether a series begins under a heading that has no number."""
        if _is_matter(above):
            return _size_order(above, heading) > 0 and not self._is_spine(heading)
        if self._is_spine(heading):
            return not heading.is_named and _follows(above, heading) and self._prominence(above, heading) > 0
        order = self._prominence(above, heading)
        return order > 0 or (order == 0 and _follows(above, heading))

    def _is_spine(self, heading: Heading) -> bool:
        if self._page_count < SPINE_PAGES or not heading.number:
            return False
        span = heading.series[-1].page.number - heading.series[0].page.number
        return heading.number.rank < ARTICLE or span >= SPINE_SHARE * self._page_count

    def _prominence(self, above: Heading, heading: Heading) -> int:
        """Positive if `above` stands out more, and negative if less."""
        return _size_order(above, heading) or self._type_order(above, heading)

    def _type_order(self, above: Heading, heading: Heading) -> int:
        first, second = self._types[above], self._types[heading]
        return (first > second) - (first < second) if same_size(above.block, heading.block) else 0


def _statement_titles(headings: list[Heading]) -> dict[Heading, str]:
    """The titles, with no number, of the statements that have another near them, and of their notes."""
    kinds = {h: kind_of_line(h.block.text) for h in headings if not h.number and may_be_title(h.block.text)}
    titles = [heading for heading, kind in kinds.items() if kind in ("statement", "notes")]
    runs = {heading for a, b in pairwise(titles) if b.page.number - a.page.number <= RUN_STEP for heading in (a, b)}
    return {heading: kinds[heading] for heading in titles if heading in runs or kinds[heading] == "notes"}


def _is_sibling(above: Heading, heading: Heading) -> bool:
    """Members of one series are siblings, and so are two parts or two items, however they are numbered."""
    if above.series is heading.series:
        return True
    return bool(above.number and heading.number and above.is_named and above.number.scheme == heading.number.scheme)


def _closes(heading: Heading, above: Heading) -> bool:
    """Items and notes are numbered on through a filing's parts, and never hold one."""
    outer, inner = heading.number, above.number
    return bool(outer and inner and inner.scheme in _INNERMOST and outer.is_named and outer.rank < inner.rank)


def _is_note(heading: Heading) -> bool:
    return bool(heading.number and heading.number.rank == NOTE and len(heading.series) > 2)


def _holds_statements(above: Heading, heading: Heading) -> bool:
    """A division of the document does, or a title such as "Financial statements". The notes' title holds the notes."""
    if any(map(_is_note, ancestry(above))):
        return False
    if above.number:
        return above.is_named or above.series[-1] is not above or bool(_STATEMENTS.match(keys_of(above.block.text)[1]))
    is_notes = _is_note(heading) and kind_of_line(above.block.text) == "notes"
    return is_notes or bool(above.declared or _STATEMENTS.match(keys_of(above.block.text)[0]))


def _type_of(heading: Heading) -> _Type:
    block = heading.block
    in_capitals = block.text.isupper() and 2 * sum(map(str.isupper, block.text)) > max(len(block.text), 8)
    return _Type(is_centred(block, heading.page) + in_capitals, block.bold, not _ITALIC.search(block.font))


def _size_order(above: Heading, heading: Heading) -> int:
    return 0 if same_size(above.block, heading.block) else 1 if above.block.size > heading.block.size else -1


def _follows(above: Heading, heading: Heading) -> bool:
    """Whether nothing is printed between them, so that `above` would be an empty section."""
    return heading.place - above.place <= 1


def _interrupts(heading: Heading, following: Heading | None, above: Heading) -> bool:
    """Whether a larger heading stands right over the next member of a series, which runs on through the parts."""
    if not following or following.series is not above.series or above.is_named:
        return False
    return _size_order(above, heading) < 0 and _follows(heading, following)


def _is_contents(heading: Heading) -> bool:
    return bool(TITLE.fullmatch(keys_of(heading.block.text)[0]))


def _is_matter(heading: Heading) -> bool:
    return not heading.number and bool(_MATTER.fullmatch(keys_of(heading.block.text)[0]))
