"""Headings that the layout of a single page missed, and that the whole document shows."""

from collections import defaultdict
from itertools import pairwise

from pdflake.engine.document.sections.headings import Heading
from pdflake.engine.document.sections.schemes import keys_of
from pdflake.engine.document.sections.series import link_series

# With few headings among them, this share of a series must read as titles.
MOSTLY = 0.8
# A scheme is the document's own for sections if this share of the lines that have it are headings, and this many.
ESTABLISHED_SHARE, ESTABLISHED_COUNT = 0.7, 12


def promote(candidates: list[Heading]) -> list[Heading]:
    """Make headings of the candidates that their series, their names or the contents vouch for. Gives all headings."""
    link_series(candidates)
    all_series = {id(heading.series): heading.series for heading in candidates}.values()
    for series in all_series:
        if _is_of_headings(series):
            _make_headings([heading for heading in series if heading.is_title_like])
    _make_headings(_vouched_for(candidates))
    established = _established_schemes(candidates)
    for series in all_series:
        is_begun = sum(heading.block.kind == "heading" for heading in series) > 1
        if is_begun and series[0].number and series[0].number.scheme in established:
            _make_headings(series)
    return [heading for heading in candidates if heading.block.kind == "heading"]


def _make_headings(headings: list[Heading]) -> None:
    for heading in headings:
        heading.block.kind = "heading"


def _is_of_headings(series: list[Heading]) -> bool:
    """Titles have text between them, where the items of a list follow one another, or have other items under them."""
    if len(series) < 2 or (series[0].prose == series[-1].prose and series[-1].block.kind == "list_item"):
        return False
    found = sum(heading.block.kind == "heading" for heading in series)
    titles = sum(heading.is_title_like for heading in series)
    apart = sum(b.place - a.place > 1 for a, b in pairwise(series))
    return 2 * apart >= len(series) - 1 and (2 * found >= len(series) or titles >= MOSTLY * len(series))


def _vouched_for(candidates: list[Heading]) -> list[Heading]:
    """Those that are named and bold, and the first of each wording that the contents list."""
    seen = {
        keys_of(heading.block.text)[0] for heading in candidates if heading.listed and heading.block.kind == "heading"
    }
    vouched = []
    for heading in candidates:
        if heading.block.kind in ("header", "caption"):
            continue
        key = keys_of(heading.block.text)[0] if heading.listed else ""
        if (key and key not in seen) or (heading.is_named and heading.block.bold and heading.is_title_like):
            seen.add(key)
            vouched.append(heading)
    return vouched


def _established_schemes(candidates: list[Heading]) -> set[str]:
    """The outermost scheme that is not named, if it is nearly always a heading's. Then even a sentence is one."""
    kinds = defaultdict(list)
    for heading in candidates:
        if heading.number and not heading.is_named:
            kinds[heading.number.rank, heading.number.scheme].append(heading.block.kind == "heading")
    common = sorted(key for key, found in kinds.items() if sum(found) >= ESTABLISHED_COUNT)
    return {key[1] for key in common[:1] if sum(kinds[key]) >= ESTABLISHED_SHARE * len(kinds[key])}
