"""Propose, score, choose: the tables of an upright page. Doubt buys further proposals, in order of their cost."""

import math
from dataclasses import dataclass, field, replace

from pdflake.core.types import Box
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.models.trees import probability
from pdflake.engine.tables import proposers
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.phrase_graph import PHRASE_GAP, phrases_of
from pdflake.engine.tables.borderless.regions import LIKELIEST, LONGEST_TIE, OTHER_CUTS
from pdflake.engine.tables.borderless.text import Text, text_of
from pdflake.engine.tables.candidates import DRAWN_SCORE, LEAST_SCORE, Candidate, Contest
from pdflake.engine.tables.features import is_drawn_table, is_ruled_throughout, looks_of
from pdflake.engine.tables.grid import Grid
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.grids import ruled_grids
from pdflake.engine.tables.ruled.headings import with_headings
from pdflake.engine.tables.ruled.rules import DASH_GAP
from pdflake.engine.tables.wording import BULLET, TICK_BOX

# By effort: a ruled grid that is this likely to be exact is taken as drawn, with no other proposal.
PLAINLY_RULED = {"fast": 0.4, "balanced": 0.5, "thorough": 0.95}
# A grid that is ruled throughout is at least this likely to be exact.
THROUGHOUT = 0.85
# One that is less likely than this is not even a candidate: it is a shaded row, a chart or a frame.
HOPELESS = 0.01
# A candidate that is this likely to be exact is settled.
SETTLED = 0.75
# Rules close a grid if they close this share of its cells.
CLOSED = 0.9
# Between these expected F1s it is open whether, and where, there is a table. Only that is worth the layout model.
UNCLEAR = (0.33, 0.72)
# The layout model then adds to the score of each unclear or faint candidate that it sees too. The others keep a share
# of theirs that is too little for a table, and enough for a flag if they were near to being one.
FAINT, SEEN, UNSEEN = 0.2, 0.2, 0.55
# It sees a candidate if their boxes share the first part of the larger one, and plainly does not under the second.
SAME_PLACE, OTHER_PLACE = 0.7, 0.25
# No chart or panel of key figures has as many cells of figures as this.
MANY_FIGURES = 20
# In nats: a reading whose rows and columns are less surprising than this needs no check against plain alignment.
SURPRISING = 1.0
# How many of a doubtful reading's decisions are tried the other way round.
VARIATIONS = {"balanced": 2, "thorough": 10}


@dataclass
class Choice:
    plain: list[tuple[Grid, float]] = field(default_factory=list)  # with the probability that each is exact
    contest: Contest | None = None
    chosen: list[Candidate] = field(default_factory=list)

    def passed_over(self) -> list[Candidate]:
        """The best candidate for each stretch of words that ended in no table."""
        taken = set().union(*(candidate.members for candidate in self.chosen))
        best = []
        for candidate in sorted(self.contest.candidates if self.contest else (), key=lambda other: -other.score):
            if taken.isdisjoint(candidate.members):
                taken |= candidate.members
                best.append(candidate)
        return best


def choose_tables(page: PageWords, evidence: PageEvidence) -> Choice:
    """The words of the tables that are chosen are taken from `page`."""
    effort = evidence.settings.effort
    plain, ruled = plainly_ruled(page, PLAINLY_RULED[effort])
    choice = Choice(plain, open_contest(page, [grid.box for grid, _ in plain], always=bool(ruled)))
    if contest := choice.contest:
        for grid in ruled:
            contest.propose(grid, "rules", grid.box)
        proposers.from_network(contest, LIKELIEST)
        if contest.candidates:
            proposers.from_tags(contest, evidence)
        choice.chosen = contest.choose()
        if effort != "fast":
            _settle(choice, contest, evidence)
        for candidate in choice.chosen:
            page.take(candidate.grid.words)
    return choice


def plainly_ruled(page: PageWords, least: float) -> tuple[list[tuple[Grid, float]], list[Grid]]:
    """The ruled grids that need no other proposal, whose words are taken, and the other ruled grids."""
    plain, others = [], []
    for grid in ruled_grids(page):
        looks = looks_of(grid, page)
        exact = max(float(probability("table_ruled", looks)[0]), THROUGHOUT * is_ruled_throughout(grid, looks))
        # Curves in a grid may be a chart's, so it must then be surer.
        if exact >= (max(least, THROUGHOUT) if looks["curves"] else least) and not _is_open(grid):
            page.take((whole := with_headings(grid, page)).words)
            plain.append((whole, exact))
        elif exact > HOPELESS or is_drawn_table(looks):
            others.append(grid)
    return plain, [grid for grid in others if page.has(grid.words)]


def open_contest(page: PageWords, tables: list[Box], *, always: bool) -> Contest | None:
    """The page without the tables already found, unless nothing there could be another."""
    if len(words := page.rest()) < 2:
        return None
    text = text_of(words)
    if not (always or any(word.angle for word in words) or _has_rows(text)):
        return None
    rules, fills = page.drawn, page.drawing.fills
    for x0, y0, x1, y1 in tables:
        box = Box(x0 - DASH_GAP, y0 - DASH_GAP, x1 + DASH_GAP, y1 + DASH_GAP)
        rules = [
            r for r in rules if not box.holds(Box(r[2], r[1], r[3], r[1]) if r[0] else Box(r[1], r[2], r[1], r[3]))
        ]
        fills = [fill for fill in fills if not box.holds(fill.box)]
    graphics = Graphics.of(replace(page.drawing, fills=fills), rules)
    return Contest(page, text, phrases_of(text, graphics), graphics, tables)


def _has_rows(text: Text) -> bool:
    """Whether two lines near one another have phrases side by side. A bullet is none, nor are options to tick."""
    a = text.pairs
    parted = a[(text.x0[a + 1] - text.x1[a] > PHRASE_GAP * text.size[a + 1]) | (text.led[a] > 0)]
    last, lines = -math.inf, text.line[parted]
    for at, line, start in zip(parted.tolist(), lines.tolist(), text.line.searchsorted(lines).tolist(), strict=True):
        if TICK_BOX.match(" ".join(text.texts[start : start + 2])) or (
            at == start and BULLET.fullmatch(text.texts[at])
        ):
            continue
        y = text.line_y[line]
        if 0 < y - last < (LONGEST_TIE + 1) * text.size[at]:
            return True
        last = y
    return False


def _is_settled(candidate: Candidate) -> bool:
    return not _is_open(candidate.grid) and (candidate.exact >= SETTLED or candidate.is_agreed)


def _is_open(grid: Grid) -> bool:
    """Rules that leave cells open may be drawn in scraps, which would mislead every proposer alike."""
    return 0 < grid.closed < CLOSED


def _break_ties(contest: Contest, seen: list[Box]) -> None:
    """Where the scorer cannot tell whether there is a table, the layout model's word decides."""
    contest.choose()
    for candidate in contest.candidates:
        if FAINT < candidate.score < UNCLEAR[1] and not _is_surely_a_table(candidate):
            box = candidate.implied.reading.words.box
            shared = max((box.overlap(other) / max(box.area, other.area) for other in seen), default=0)
            is_part = any(box.overlap(other) > SAME_PLACE * box.area for other in seen)
            if shared > SAME_PLACE:
                candidate.score = max(candidate.score, min(candidate.score + SEEN, DRAWN_SCORE))
            elif shared < OTHER_PLACE and not is_part:
                candidate.score *= UNSEEN


def _is_surely_a_table(candidate: Candidate) -> bool:
    """Whether it has many figures, or rules close it around text that the network does not take for prose in boxes."""
    seen = candidate.evidence
    is_drawn = candidate.grid.closed == 1 and seen["inside_mean"] > FAINT
    return is_drawn or (candidate.score > LEAST_SCORE and seen["figures"] * seen["n_filled"] >= MANY_FIGURES)


def _is_unclear(candidate: Candidate) -> bool:
    return UNCLEAR[0] < candidate.score < UNCLEAR[1] and not _is_surely_a_table(candidate)


def _settle(choice: Choice, contest: Contest, evidence: PageEvidence) -> None:
    effort = evidence.settings.effort
    thorough = effort == "thorough"

    def doubted() -> list[Candidate]:
        choice.chosen = contest.choose()
        return [candidate for candidate in choice.chosen if thorough or not _is_settled(candidate)]

    if thorough or doubted() or choice.passed_over():
        proposers.from_network(contest, OTHER_CUTS)
    for candidate in doubted():
        proposers.from_variations(contest, candidate, VARIATIONS[effort])
        if thorough or candidate.evidence["surprise"] - candidate.evidence["spans_surprise"] > SURPRISING:
            proposers.from_alignment(contest, candidate)
    if any(_is_open(candidate.grid) for candidate in doubted()):
        proposers.from_plumber(contest, evidence)
    if thorough or any(map(_is_unclear, doubted() + choice.passed_over())):
        if (seen := proposers.from_layout_model(contest, evidence)) is not None:
            _break_ties(contest, seen)
        for candidate in doubted() if thorough else ():
            proposers.from_grid_network(contest, evidence, candidate)
    choice.chosen = contest.choose()
