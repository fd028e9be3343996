"""Choosing among the tables that a recipe fits in one document."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pdflake.runs.harvest.outcome import Outcome

# A title on a line of its own outweighs the rest: 1 for a table that follows at once, and up to 1 for its columns.
TITLE_POINTS = 3
# In characters: with less text than this between a title and a table, the table follows at once.
NEAR = 400
# Scores closer than this do not tell two tables apart.
MARGIN = 0.5


class Rival(NamedTuple):
    outcome: Outcome
    is_titled: bool  # its anchor is a title, and not a mention
    distance: int  # characters of text between its anchor and it

    @property
    def score(self) -> float:
        return TITLE_POINTS * self.is_titled + (self.distance < NEAR) + self.outcome.likeness


def best_of(rivals: Sequence[Rival]) -> Outcome:
    """`ambiguous` if two with different rows are close.

    If the earliest of the best does not fit, that is the outcome: a later one would be a summary or a restatement with
    the same title, and give wrong rows in place of none.
    """
    best = max(rival.score for rival in rivals)
    close = [rival.outcome for rival in rivals if rival.score > best - MARGIN]
    first, *later = sorted(close, key=lambda outcome: outcome.page_start or 0)
    others = [each for each in later if each.kind == first.kind == "found" and _values(each) != _values(first)]
    if not others:
        return first
    pages = ", ".join(str(each.page_start) for each in (first, *others))
    detail = f"the tables on pages {pages} fit equally; tell them apart with section, start, first_rows or statement"
    return replace(first, kind="ambiguous", detail=detail, rows=[])


def _values(outcome: Outcome) -> list[object]:
    return [values for _, values in outcome.rows]
