"""A page as lines of text, in which titles are told from mentions and from entries in a table of contents."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from pdflake.engine.page.fonts.letters import is_suspect
from pdflake.runs.harvest.wording import Wordings, squash

NUMERAL = r"(?:\d+|[ivx]+|[一二三四五六七八九十百]+)"
NUMBERING = re.compile(
    rf"(?:第{NUMERAL}(?:部分|[章节])|(?:chapter|section|part|note|table|item|раздел|глава|таблица)?"
    rf"(?:\(?(?:\d+|{NUMERAL}(?=[.)、:])|[a-z](?=[.)]))[.)、:-]?)+)?"
)
# A title's line has at most this many characters beside the wording and its number.
TITLE_SLACK = 20
SENTENCE_END = tuple(".。,;")
LEADER = re.compile(r"[.·•‧⋯_-]{3}(\d{1,4})-?$")
PAGE_NUMBER = re.compile(r"(?<![\d.,])(\d{1,3})$")
CONTENTS = re.compile(r"目[录錄]|(tableof)?contents|index|содержание|оглавление")
# Without leaders or a title, this many numbers that end lines in rising order make a table of contents.
RISING_ENTRIES = 6
# Each entry takes a line or two, so at least this share of such a page's lines end in a number.
ENTRY_SHARE = 0.4
# Under the title "Contents", this share of the numbers must rise; in a table of figures about half do.
RISING_SHARE = 0.75
# A scan's stamp or running header has fewer characters than this.
LITTLE_TEXT = 50


class PageText:
    """`text` is the lines squashed and joined, and every position is an offset in it."""

    def __init__(self, lines: list[str]) -> None:
        self.raw = lines
        self.text = squash("".join(lines))

    @cached_property
    def _lines(self) -> list[str]:
        return [squash(line) for line in self.raw]

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate(map(len, self._lines), initial=0))

    @property
    def is_bare(self) -> bool:
        return len(self.text) < LITTLE_TEXT

    @cached_property
    def legible(self) -> bool:
        """Whether a title on this page would be in this text."""
        return not (self.is_bare or is_suspect("\n".join(self.raw)))

    def line_at(self, offset: int) -> int:
        return min(bisect_right(self._starts, offset), len(self._lines)) - 1

    def printed(self, span: tuple[int, int]) -> list[str]:
        """A span's part of each line, with its spaces and letter case."""
        parts = []
        for line in range(self.line_at(span[0]), self.line_at(span[1] - 1) + 1):
            owners = (at for at, char in enumerate(self.raw[line]) for _ in squash(char))
            inside = [at for offset, at in enumerate(owners, self._starts[line]) if span[0] <= offset < span[1]]
            parts += [self.raw[line][inside[0] : inside[-1] + 1]] if inside else []
        return parts

    def hits(self, wordings: Wordings, after: int = 0) -> list[tuple[int, int]]:
        """Where the wordings occur, outside any table of contents."""
        return [span for span in wordings.spans(self.text) if span[0] >= after and self._listed_at(span) is None]

    def mentions(self, wordings: Wordings) -> bool:
        """A regular expression may be anchored to the start or end of a line."""
        return wordings.occurs_in(self.text) or (bool(wordings.regexes) and any(map(wordings.regex_in, self._lines)))

    def listed_pages(self, wordings: Wordings) -> list[int]:
        """The page numbers that a table of contents here gives for the wordings."""
        return [number for span in wordings.spans(self.text) if (number := self._listed_at(span))]

    def is_title(self, span: tuple[int, int]) -> bool:
        first, last = self.line_at(span[0]), self.line_at(span[1] - 1)
        before, after = self.text[self._starts[first] : span[0]], self.text[span[1] : self._starts[last + 1]]
        number = numbering(before)
        # Words before the wording are part of a title only where the line is numbered.
        if before and not number:
            return False
        return len(before) - len(number) + len(after) <= TITLE_SLACK and not after[1:].endswith(SENTENCE_END)

    def _listed_at(self, span: tuple[int, int]) -> int | None:
        """The page number, if this is an entry in a table of contents. Leader and number may be lines of their own."""
        last = self.line_at(span[1] - 1)
        rest = self.text[span[1] : self._starts[last + 1]]
        for following in ["", *self._lines[last + 1 : last + 3]]:
            if rest and re.search(r"[^\W\d_]", following) and not LEADER.search(following):
                break
            rest += following
            if number := LEADER.search(rest) or (self._is_contents and PAGE_NUMBER.search(rest)):
                # The next line is another entry if it has words, and this one's line had no leader of its own.
                return int(number[1]) if self._is_contents or not following.strip(".·•‧⋯_-0123456789") else None
        return None

    @cached_property
    def _is_contents(self) -> bool:
        numbers = [int(found[1]) for line in self._lines if (found := LEADER.search(line) or PAGE_NUMBER.search(line))]
        rising = sum(map(int.__le__, numbers, numbers[1:]))
        # The title alone is not enough, since some filings link to their contents from every page.
        if any(CONTENTS.fullmatch(line) for line in self._lines):
            return rising >= max(1, RISING_SHARE * (len(numbers) - 2))
        return rising >= max(RISING_ENTRIES, len(numbers) - 2, ENTRY_SHARE * len(self._lines))


def numbering(text: str) -> str:
    """The number with which a squashed heading starts, such as `(一)` or `2.1`."""
    found = NUMBERING.match(text)
    return found[0] if found else ""
