"""Headings that are numbered in turn. Several series of one scheme may be open at once, one inside another."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from pdflake.engine.document.sections.headings import Heading, same_size
from pdflake.engine.document.sections.schemes import Number

# A series survives the loss of this many of its members in a row.
MOST_MISSING = 2
# The most series of one scheme that wait to go on, and the most numbers that are looked at to choose among them.
MOST_OPEN, LOOK_AHEAD = 6, 40
# In font sizes: two headings are indented alike.
SAME_INDENT = 0.7


class _Member(NamedTuple):
    heading: Heading
    number: Number
    under: int  # the place of the latest heading of an outer scheme


def link_series(headings: list[Heading]) -> None:
    by_scheme: dict[str, list[_Member]] = defaultdict(list)
    latest: dict[int, int] = {}  # by rank
    for heading in headings:
        heading.series = [heading]
        if number := heading.number:
            under = max((place for rank, place in latest.items() if rank < number.rank), default=-1)
            by_scheme[number.scheme].append(_Member(heading, number, under))
            if heading.block.kind == "heading" or number.is_named:
                latest[number.rank] = heading.place
    for members in by_scheme.values():
        _link(members)


def _link(members: list[_Member]) -> None:
    waiting: list[_Member] = []  # the last member of each open series, from the outside in
    for at, member in enumerate(members):
        fits = sorted((cost, -depth) for depth, last in enumerate(waiting) if (cost := _cost(last, member)))
        if fits:
            # Where an inner and an outer series fit alike, it is the outer, unless that gets the number later.
            is_tie = len(fits) > 1 and fits[0][0] == fits[1][0] and member.number.values[-1] > 2
            depth = -fits[is_tie and not _comes_again(members[at : at + LOOK_AHEAD])][1]
            member.heading.series = waiting[depth].heading.series
            member.heading.series.append(member.heading)
            del waiting[depth:]
        waiting = [*waiting[-MOST_OPEN:], member]


def _cost(last: _Member, member: _Member) -> tuple[float, ...] | None:
    """How badly `member` would go on from `last`, or None if it cannot."""
    before, block = last.heading.block, member.heading.block
    step, is_parted = member.number.after(last.number), last.under != member.under
    if step == 0 and member.number.is_named and not is_parted and block.text.startswith(before.text):
        return (False, 1, 0)  # a chapter's title, repeated on its later pages
    if not 0 < step <= 1 + MOST_MISSING:
        return None
    # Margins move from page to page, so any of the latest members will do.
    indents = (heading.block.box.x0 for heading in last.heading.series[-MOST_OPEN:])
    is_indented = all(abs(x0 - block.box.x0) > SAME_INDENT * before.size for x0 in indents)
    unlike = 2 * (not same_size(before, block)) + (before.bold != block.bold) + is_indented
    if (step > 1 and (unlike > 1 or is_parted)) or (is_parted and unlike > 1):
        return None
    return (is_parted, max(step, 1), unlike)


def _comes_again(members: list[_Member]) -> bool:
    """Whether, when the counting from the first of these breaks off, it takes up that one's number again."""
    for before, member in pairwise(members):
        if member.number.after(before.number) != 1:
            return member.number.after(members[0].number) == 0
    return False
