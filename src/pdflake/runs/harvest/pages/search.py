"""The pages on which a recipe's table may start, the cheapest to find first.

Bookmarks and the printed table of contents only set the order of the search. A place counts when its page's own text
has the title, and every page is scanned in the end, so a wrong or missing outline costs time and nothing else.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from pdflake.runs.harvest.pages.reading import Pages
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.harvest.wording import Wordings, squash

# How far a chapter is searched before the pages ahead of it are.
CHAPTER_PAGES = 40
# Covers and prefaces put a printed page number at most this far behind the file's.
FRONT_PAGES = 6
# A title that is only mentioned is tried at this many places, since each costs a full reading.
MOST_MENTIONS = 8
# Bookmarks whose pages are read by repair or OCR before the rest of the file is.
MOST_LEADS = 4
# A font is repaired once for this many pages. Scanned pages share no work, so they are read one at a time.
REPAIR_PAGES = 24


@dataclass(frozen=True, slots=True)
class Place:
    page: int  # of the start anchor, or else of the section's title
    title_page: int
    by: str
    anchored: bool = True  # false where the title is there but the start anchor is not
    is_titled: bool = True  # false where the wording is only mentioned
    anchor: Sequence[str] = ()  # the lines of the wording, as printed


class Locator:
    def __init__(self, pages: Pages, recipe: Recipe) -> None:
        self._pages, self._recipe = pages, recipe
        self._opening = recipe.opening
        self._leads: list[int] = []
        self._mentions: list[tuple[int, tuple[int, int], str]] = []
        self._only: set[int] | None = None
        self._outline = pages.outline()

    def by_text(self) -> Iterator[Place]:
        seen = set()
        for number, by in self._order():
            seen.add(number)
            yield from self._titled(number, by)
            if self._only is not None:
                yield from (place for page in sorted(self._only - seen) for place in self._titled(page, "outline"))
                return
        yield from self._mentioned()

    def narrow(self, place: Place) -> None:
        """A table fits here. If the document itself pointed there, only its other bookmarks are still tried."""
        if place.by != "scan" and place.is_titled:
            self._only = {page for page, _ in self._bookmarked(self._opening) if page <= self._pages.count}

    def by_reading(self, numbers: list[int]) -> Iterator[Place]:
        """Search pages that need repair or OCR, starting from where the table most likely is."""
        chapter = [page for page, _ in self._bookmarked(self._recipe.chapter)]
        start = [*(page for page, _ in self._bookmarked(self._opening)), *chapter, 1][0]
        waiting = deque(sorted(numbers, key=lambda number: (number < start, number)))
        while waiting:
            number = waiting.popleft()
            if number not in self._pages.read:
                garbled = (page for page in islice(waiting, REPAIR_PAGES) if not self._pages.lines(page).is_bare)
                self._pages.load([number] if self._pages.lines(number).is_bare else sorted([number, *garbled]))
            if listed := [page for page in self._listed(number) if page in waiting]:
                waiting.rotate(-waiting.index(listed[0]))
            yield from self._titled(number, "scan")
        yield from self._mentioned()

    def _order(self) -> Iterator[tuple[int, str]]:
        """Every page once, with what led to it. A table of contents that is met on the way takes over."""
        pages, planned = self._pages, self._planned()
        ahead: deque[tuple[int, str]] = deque()
        seen = set()
        while step := ahead.popleft() if ahead else next(planned, None):
            number = step[0]
            if number not in seen and 1 <= number <= pages.count:
                seen.add(number)
                yield step
                lines = pages.lines(number)
                for wordings, reach in ((self._opening, FRONT_PAGES), (self._recipe.chapter, CHAPTER_PAGES)):
                    ahead += [(page + on, "contents") for page in lines.listed_pages(wordings) for on in range(reach)]

    def _planned(self) -> Iterator[tuple[int, str]]:
        recipe = self._recipe
        for page, _ in self._bookmarked(self._opening):
            if len(self._leads) < MOST_LEADS:
                self._leads.append(page)
            yield from ((page, "outline"), (page + 1, "outline"))
        for page, _ in self._bookmarked(recipe.start) if recipe.section else ():
            yield from ((page - back, "outline") for back in range(recipe.within_pages))
        for page, last in self._bookmarked(recipe.chapter):
            yield from ((number, "outline") for number in range(page, min(last, page + CHAPTER_PAGES) + 1))
        yield from ((number, "scan") for number in range(1, self._pages.count + 1))

    def _listed(self, number: int) -> list[int]:
        lines = self._pages.lines(number)
        return lines.listed_pages(self._opening) + lines.listed_pages(self._recipe.chapter)

    def _bookmarked(self, wordings: Wordings) -> Iterator[tuple[int, int]]:
        """The first and last page of each bookmark that has a wording."""
        for index, mark in enumerate(self._outline if wordings else ()):
            if mark.page and wordings.occurs_in(squash(mark.title)):
                later = (self._outline[at] for at in range(index + 1, len(self._outline)))
                last = next((other.page for other in later if other.level <= mark.level), None)
                yield mark.page, last or self._pages.count

    def _titled(self, number: int, by: str) -> Iterator[Place]:
        lines = self._pages.lines(number)
        if number in self._leads and not lines.hits(self._opening) and not lines.legible:
            self._pages.load([number])
            lines = self._pages.lines(number)
        hits = lines.hits(self._opening)
        if titles := [span for span in hits if lines.is_title(span)] or ([] if self._recipe.section else hits):
            yield self._place(number, titles[0], by)
        elif hits:
            self._mentions.append((number, hits[0], by))

    def _mentioned(self) -> Iterator[Place]:
        mentions, self._mentions = sorted(self._mentions)[:MOST_MENTIONS], []
        return (self._place(*mention) for mention in mentions)

    def _place(self, title_page: int, span: tuple[int, int], by: str) -> Place:
        pages, recipe, lines = self._pages, self._recipe, self._pages.lines(title_page)
        is_titled = lines.is_title(span) or not (recipe.section or recipe.start)
        place = Place(title_page, title_page, by, is_titled=is_titled, anchor=lines.printed(span))
        if not (recipe.section and recipe.start):
            return place
        for number in range(title_page, min(title_page + recipe.within_pages, pages.count + 1)):
            after = span[0] if number == title_page else 0
            if not pages.lines(number).hits(recipe.start, after) and not pages.lines(number).legible:
                pages.load([number])
            if pages.lines(number).hits(recipe.start, after):
                return replace(place, page=number, anchor=())
        return replace(place, anchored=False)
