"""Finding the tables on a page: each as its part on that page, with its confidence and its doubts."""

from dataclasses import replace
from itertools import accumulate

from pdflake.core.frame import Frame
from pdflake.core.types import Box, Drawing, Finding, Table, Word
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.tables.borderless.text import LEADER
from pdflake.engine.tables.candidates import ScoredGrid
from pdflake.engine.tables.choosing import PLAINLY_RULED, Choice, choose_tables, plainly_ruled, pool_of
from pdflake.engine.tables.confidence import evidence_of_chosen, evidence_of_plain, is_likely_table, rate_part
from pdflake.engine.tables.doubts import Doubt, crowded_cells, doubts_about, undecoded
from pdflake.engine.tables.grid import Grid, Part, to_part
from pdflake.engine.tables.headers import count_header_rows, is_styled
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.proposers import from_rules, plumber_grids
from pdflake.engine.tables.typed_rules import TYPED_LINE, with_typed_rules

# A table printed sideways has at least this many words, and at least this many for each upright word in its box.
SIDEWAYS_WORDS = 6
SIDEWAYS_RATIO = 4
# A table under this confidence keeps this many of its other readings, for a reviewer to pick from.
KEEPS_ALTERNATIVES, ALTERNATIVES = 0.9, 3
# The confidence in a grid that the user's own pdfplumber settings give, if its cells close.
AS_ASKED = 0.9
# A ruled grid of more than this many times the area of the words in a person's box goes on beyond that box.
LARGER = 1.7


def find_tables(
    drawing: Drawing, evidence: PageEvidence, findings: list[Finding] | None = None
) -> tuple[list[Table], list[Word]]:
    """The tables in an upright drawing, and the words that are in none of them."""
    view = evidence.frame.inverse
    page = PageWords(with_typed_rules(drawing), view.width, view.height)
    parts = _as_asked(page, evidence) + _sideways(page, evidence)
    choice = choose_tables(page, evidence)
    parts += _parts(choice, page, evidence.number)
    if findings is not None:
        for grid in (other.grid for other in choice.passed_over() if is_likely_table(other)):
            message = f"the text from “{grid.words[0].text}” on may be a table"
            findings.append(Finding("likely_table", "warning", message, evidence.number, box=view.box(grid.box)))
    return list(parts), page.rest() if page.drawing is drawing else _outside(drawing.words, parts)


def read_table(drawing: Drawing, box: Box, number: int) -> Table | None:
    """The best grid for the words in a box of an upright drawing, where a person has said that there is a table."""
    inside = replace(drawing, words=[word for word in drawing.words if box.holds(word.box)])
    page = PageWords(with_typed_rules(inside), box.x0 + box.x1, box.y0 + box.y1)
    plain, ruled = plainly_ruled(page, PLAINLY_RULED["balanced"])
    choice = Choice(plain)
    if len(plain) != 1 or page.rest() or plain[0][0].box.area > LARGER * box.area:
        page.give_back(page.drawing.words)
        if not (pool := pool_of(page, [], plain + ruled, always=True)):
            return None
        pool.propose_region(box, "fitted")
        from_rules(pool)
        pool.choose()
        whole = [candidate for candidate in pool.candidates if len(candidate.members) == len(pool.text)]
        choice = Choice([], pool, sorted(whole, key=lambda candidate: candidate.merit)[-1:])
    for part in _parts(choice, page, number):
        header_rows = count_header_rows(part.cells, part.header_rows, part.styled)
        for cell in part.cells:
            cell.role = "header" if cell.row < header_rows else "body"
        return part
    return None


def _as_asked(page: PageWords, evidence: PageEvidence) -> list[Part]:
    parts = []
    own = evidence.settings.tables.pdfplumber
    for grid in plumber_grids(evidence, page, own) if own is not None else ():
        if page.has(grid.words):
            page.take(grid.words)
            parts.append(_part(grid, page, evidence.number, AS_ASKED * grid.closed, 1 - AS_ASKED * grid.closed, []))
    return parts


def _sideways(page: PageWords, evidence: PageEvidence) -> list[Part]:
    parts = []
    turned_words = [word for word in page.drawing.words if word.angle]
    for angle in (90, 270):
        words = [word for word in turned_words if word.angle == angle and page.has([word])]
        if len(words) < SIDEWAYS_WORDS:
            continue
        frame = Frame(page.width, page.height, angle)
        back = frame.inverse
        turned = PageWords(frame.drawing(replace(page.drawing, words=words)), back.width, back.height)
        choice = choose_tables(turned, PageEvidence(None, evidence.number, frame, evidence.settings))
        for part in _parts(choice, turned, evidence.number):
            inside = page.within(back.box(Box.around(cell.box for cell in part.cells)))
            own = [word for word in inside if word.angle == angle]
            if part.n_rows > 1 < part.n_cols and SIDEWAYS_RATIO * (len(inside) - len(own)) <= len(own):
                page.take(own)
                parts.append(part)
                for cell in (cell for table in (part, *part.alternatives) for cell in table.cells):
                    cell.box = back.box(cell.box)
    return parts


def _parts(choice: Choice, page: PageWords, number: int) -> list[Part]:
    parts = []
    for grid, exact in choice.plain:
        evidence = evidence_of_plain(grid, exact)
        parts.append(_part(grid, page, number, *rate_part(grid, evidence), crowded_cells(grid)))
        parts[-1].evidence = evidence
    for chosen in choice.chosen:
        rivals = choice.pool.rivals(chosen) if choice.pool else []
        evidence = evidence_of_chosen(chosen, rivals)
        doubts = doubts_about(chosen, rivals, [other for other in choice.chosen if other is not chosen])
        parts.append(part := _part(chosen.grid, page, number, *rate_part(chosen.grid, evidence), doubts))
        part.evidence = evidence
        if part.confidence < KEEPS_ALTERNATIVES:
            part.alternatives = [_alternative(rival, number) for rival in rivals[:ALTERNATIVES]]
    return sorted(parts, key=lambda part: (part.cells[0].box.y0, part.cells[0].box.x0))


def _part(grid: Grid, page: PageWords, number: int, confidence: float, risk: float, doubts: list[Doubt]) -> Part:
    part = to_part(grid, number)
    doubts = undecoded(grid) + doubts
    part.confidence, part.risk, part.styled = confidence, risk, is_styled(grid, page)
    part.doubt = doubts[0].message if doubts else None
    # The flag's box is around the least sure cells, which must be those that its message names.
    floors = accumulate(
        (doubt.certainty for doubt in doubts), lambda before, own: own if own >= before else before + 0.001
    )
    least = {id(slot): floor for doubt, floor in [*zip(doubts, floors, strict=True)][::-1] for slot in doubt.slots}
    even_share = round(confidence ** (1 / len(grid.slots)), 3)
    for slot, cell in zip(grid.slots, part.cells, strict=True):
        cell.confidence = min(even_share, round(least[id(slot)], 3)) if id(slot) in least else even_share
    if grid.method != "rules":
        left = page.within(grid.box)
        page.take(dots := [word for word in left if not word.text.strip(LEADER)])
        for cell in (cell for cell in part.cells if cell.text.endswith(".")):
            if any(cell.box.holds(word.box) for word in dots):  # the row of dots begins in the label's last word
                cell.text = cell.text.rstrip(".")
        part.stray_chars = sum(len(word.text.strip(LEADER)) for word in left)
    return part


def _alternative(rival: ScoredGrid, number: int) -> Table:
    cells = to_part(rival.grid, number).cells
    for cell in cells:
        cell.role = "header" if cell.row < rival.implied.reading.header_rows else "body"
        cell.text = cell.text.replace("\n", " ")
    return Table(cells, rival.grid.method, round(rival.exact, 3))


def _outside(words: list[Word], parts: list[Part]) -> list[Word]:
    """On a page with typed rules: the words that are neither in a table nor a rule around one."""
    boxes = [Box.around(cell.box for cell in part.cells) for part in parts]

    def is_taken(word: Word) -> bool:
        reach = 1.5 * word.size if TYPED_LINE.fullmatch(word.text) else word.size / 4
        return any(Box(x0 - reach, y0 - reach, x1 + reach, y1 + reach).holds(word.box) for x0, y0, x1, y1 in boxes)

    return [word for word in words if not is_taken(word)]
