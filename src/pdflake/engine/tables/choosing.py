"""Propose, score, choose: the tables of an upright page. Doubt buys further proposals, in order of their cost."""

import math
from dataclasses import dataclass, field, replace

from pdflake.core.types import Box
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.models.trees import probability
from pdflake.engine.tables import proposers
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.phrase_graph import PHRASE_GAP, phrases_of
from pdflake.engine.tables.borderless.regions import LIKELIEST, LONGEST_TIE, LOOSER, OTHER_CUTS
from pdflake.engine.tables.borderless.text import Text, text_of
from pdflake.engine.tables.candidates import LEAST_SCORE, CandidatePool, ScoredGrid
from pdflake.engine.tables.features import REACH, grid_features, is_ruled_throughout
from pdflake.engine.tables.grid import Grid
from pdflake.engine.tables.headers import MAX_HEADER_ROWS
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.grids import ruled_grids
from pdflake.engine.tables.ruled.headings import with_headings
from pdflake.engine.tables.ruled.rules import DASH_GAP
from pdflake.engine.tables.wording import BULLET, TICK_BOX, is_amount

# By effort: a ruled grid that is this likely to be exact is taken as drawn, with no other proposal.
PLAINLY_RULED = {"fast": 0.4, "balanced": 0.5, "thorough": 0.5}
# A grid that is ruled throughout is at least this likely to be exact.
THROUGHOUT = 0.85
# One ruled row below this share of the page's height may be its footer, and must be as likely.
FOOT = 0.85
# A grid that is less likely than this, and that rules do not close, is no candidate: it is a shaded row or a frame.
HOPELESS = 0.01
# A candidate with this expected F1 is read no other way.
SURE = 0.93
# Rules close a grid if they close this share of its cells.
CLOSED = 0.9
# Between these expected F1s it is open whether, and where, there is a table. Only that is worth the layout model.
UNCLEAR = (0.33, 0.72)
# The layout model then adds to the score of each unclear or faint candidate that it sees too. The others keep a share
# of theirs that is too little for a table, and enough for a flag if they were near to being one.
FAINT, SEEN, MOST_SEEN, UNSEEN = 0.2, 0.2, 0.6, 0.55
# It sees a candidate if their boxes share the first part of the larger one, and plainly does not under the second.
SAME_PLACE, OTHER_PLACE = 0.7, 0.25
# No chart or panel of key figures has as many cells of figures as this.
MANY_FIGURES = 20
# In nats: a reading whose rows and columns are less surprising than this needs no check against plain alignment.
SURPRISING = 1.0
# How many of a doubtful reading's decisions are tried the other way round.
VARIATIONS = 2


@dataclass
class Choice:
    plain: list[tuple[Grid, float]] = field(default_factory=list)  # with the probability that each is exact
    pool: CandidatePool | None = None
    chosen: list[ScoredGrid] = field(default_factory=list)

    def passed_over(self) -> list[ScoredGrid]:
        """The best candidate for each stretch of words that ended in no table."""
        taken = set().union(*(candidate.members for candidate in self.chosen))
        best = []
        for candidate in sorted(self.pool.candidates if self.pool else (), key=lambda other: -other.score):
            if taken.isdisjoint(candidate.members):
                taken |= candidate.members
                best.append(candidate)
        return best


def choose_tables(page: PageWords, evidence: PageEvidence) -> Choice:
    """The words of the tables that are chosen are taken from `page`."""
    effort = evidence.settings.effort
    plain, ruled = plainly_ruled(page, PLAINLY_RULED[effort])
    pool = pool_of(page, [grid.box for grid, _ in plain], ruled)
    if pool and (headers := [own for own in plain if _heads_a_region(own[0], pool)]):
        page.give_back(word for grid, _ in headers for word in grid.words)
        plain = [own for own in plain if own not in headers]
        pool = pool_of(page, [grid.box for grid, _ in plain], ruled + headers)
    choice = Choice(plain, pool)
    if pool:
        proposers.from_network(pool, LIKELIEST)
        proposers.from_rules(pool)
        if pool.candidates:
            proposers.from_tags(pool, evidence)
        _propose_more(choice, pool, evidence)
        choice.chosen = pool.choose()
        for candidate in choice.chosen:
            page.take(candidate.grid.words)
    return choice


def _heads_a_region(grid: Grid, pool: CandidatePool) -> bool:
    """Whether a ruled grid may be only the header of an unruled body, which the network sees close under it."""
    if grid.n_rows > MAX_HEADER_ROWS or any(is_amount(slot.text) for slot in grid.slots if slot.words):
        return False
    (x0, _, x1, y1), reach = grid.box, REACH * grid.words[0].size
    under = Box(x0, y1, x1, y1 + reach)
    return any(4 * box.overlap(under) > under.area for box in pool.map.regions(LIKELIEST, []))


def plainly_ruled(page: PageWords, least: float) -> tuple[list[tuple[Grid, float]], list[tuple[Grid, float]]]:
    """The ruled grids that need no other proposal, whose words are taken, and the others: each with its probability."""
    plain, others = [], []
    for grid in ruled_grids(page):
        seen = grid_features(grid, page)
        exact = max(float(probability("table_ruled", seen)[0]), THROUGHOUT * is_ruled_throughout(seen))
        may_be_footer = grid.n_rows == 1 and seen["top"] > FOOT
        if exact >= (THROUGHOUT if may_be_footer else least) and not _is_open(grid):
            page.take((whole := with_headings(grid, page)).words)
            plain.append((whole, exact))
        elif exact > HOPELESS or (grid.closed == 1 and grid.n_rows > 1 < grid.n_cols):
            others.append((grid, exact))
    return plain, [(grid, exact) for grid, exact in others if page.has(grid.words)]


def pool_of(
    page: PageWords, tables: list[Box], ruled: list[tuple[Grid, float]], *, always: bool = False
) -> CandidatePool | None:
    """The page without the tables already found, unless nothing there could be another."""
    if len(words := page.rest()) < 2:
        return None
    text = text_of(words)
    if not (always or ruled or any(word.angle for word in words) or _has_rows(text)):
        return None
    rules, fills = page.drawn, page.drawing.fills
    for x0, y0, x1, y1 in tables:
        box = Box(x0 - DASH_GAP, y0 - DASH_GAP, x1 + DASH_GAP, y1 + DASH_GAP)
        rules = [
            r for r in rules if not box.holds(Box(r[2], r[1], r[3], r[1]) if r[0] else Box(r[1], r[2], r[1], r[3]))
        ]
        fills = [fill for fill in fills if not box.holds(fill.box)]
    graphics = Graphics.of(replace(page.drawing, fills=fills), rules)
    return CandidatePool(page, text, phrases_of(text, graphics), graphics, tables, ruled)


def _has_rows(text: Text) -> bool:
    """Whether two lines near one another have phrases side by side. A bullet is none, nor are options to tick."""
    a = text.pairs
    parted = a[(text.x0[a + 1] - text.x1[a] > PHRASE_GAP * text.size[a + 1]) | (text.led[a] > 0)]
    last, lines = -math.inf, text.line[parted]
    for at, line, start in zip(parted.tolist(), lines.tolist(), text.line.searchsorted(lines).tolist(), strict=True):
        opening = text.texts[start : start + 2]
        if TICK_BOX.match(" ".join(opening)) or (at == start and BULLET.fullmatch(opening[0])):
            continue
        y = text.line_y[line]
        if 0 < y - last < (LONGEST_TIE + 1) * text.size[at]:
            return True
        last = y
    return False


def _is_sure(candidate: ScoredGrid) -> bool:
    return not _is_open(candidate.grid) and (candidate.score >= SURE or candidate.is_agreed)


def _is_open(grid: Grid) -> bool:
    """Rules that leave cells open may be drawn in scraps, which would mislead every proposer alike."""
    return 0 < grid.closed < CLOSED


def _break_ties(pool: CandidatePool, seen: list[Box]) -> None:
    """Where the scorer cannot tell whether there is a table, the layout model's word decides."""
    pool.choose()
    for candidate in pool.candidates:
        if FAINT < candidate.score < UNCLEAR[1] and not _is_surely_a_table(candidate):
            box = candidate.implied.reading.words.box
            shared = max((box.overlap(other) / max(box.area, other.area) for other in seen), default=0)
            is_part = any(box.overlap(other) > SAME_PLACE * box.area for other in seen)
            if shared > SAME_PLACE:
                candidate.score = max(candidate.score, min(candidate.score + SEEN, MOST_SEEN))
            elif shared < OTHER_PLACE and not is_part:
                candidate.score *= UNSEEN


def _is_surely_a_table(candidate: ScoredGrid) -> bool:
    """Whether it has many figures, or rules close it around text that the network does not take for prose in boxes."""
    seen = candidate.evidence
    is_drawn = candidate.grid.closed == 1 and seen["inside_mean"] > FAINT
    return is_drawn or (candidate.score > LEAST_SCORE and seen["figures"] * seen["n_filled"] >= MANY_FIGURES)


def _is_unclear(candidate: ScoredGrid) -> bool:
    return UNCLEAR[0] < candidate.score < UNCLEAR[1] and not _is_surely_a_table(candidate)


def _propose_more(choice: Choice, pool: CandidatePool, evidence: PageEvidence) -> None:
    effort = evidence.settings.effort

    def doubted() -> list[ScoredGrid]:
        choice.chosen = pool.choose()
        return [candidate for candidate in choice.chosen if not _is_sure(candidate)]

    def sure() -> list[ScoredGrid]:
        unsure = doubted()
        return [candidate for candidate in choice.chosen if candidate not in unsure]

    proposers.from_network(pool, LOOSER, sure())
    if effort == "fast":
        return
    if doubted() or choice.passed_over():
        proposers.from_network(pool, OTHER_CUTS, sure())
        proposers.from_network(pool, LIKELIEST, pool.choose())  # what is left of two tables that were taken for one
    for candidate in doubted():
        proposers.from_variations(pool, candidate, VARIATIONS)
        if candidate.evidence["surprise"] - candidate.evidence["spans_surprise"] > SURPRISING:
            proposers.from_alignment(pool, candidate)
    if any(_is_open(candidate.grid) for candidate in doubted()):
        proposers.from_plumber(pool, evidence)
    asks_model = effort == "thorough" or any(map(_is_unclear, doubted() + choice.passed_over()))
    if asks_model and (seen := proposers.from_layout_model(pool, evidence)) is not None:
        _break_ties(pool, seen)
