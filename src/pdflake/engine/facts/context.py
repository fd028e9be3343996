"""What stands around a table and bears on its figures: its title, its leading sentence and the unit lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pdflake.core.text.dates import fold
from pdflake.core.types import FURNITURE, Block, Document, Page, Table
from pdflake.engine.facts.profile import Profile
from pdflake.engine.facts.scales import find_scales
from pdflake.engine.facts.units import read_units, unit_line
from pdflake.engine.facts.vocabulary import words

# A statement's title, date, company, unit line and "unaudited" take at most this many blocks.
BLOCKS_ABOVE = 7
# In characters: a longer block is a paragraph, of which only the last sentence leads to the table.
LONGEST_TITLE = 200
# In characters: a note this short that has a scale, such as "(a) In billions.", says nothing else.
LONGEST_BARE_NOTE = 32

SENTENCE_END = re.compile(r"(?<=[a-zа-я\d)]{2}\.) (?=[A-ZА-Я])|(?<=[。；])")
FULL_STOP = re.compile(r"(?:[a-zа-я\d)]{4}\.|。)$")


class Surroundings(NamedTuple):
    lead: list[str]  # the lines that lead to the table, the nearest first
    earlier: list[str]  # those that lead to the table before, if this one is its sequel
    is_sequel: bool
    prose: list[str]  # the paragraphs above it, since the last heading that has any
    unit_line: str | None  # its own
    page_line: str | None  # a unit statement for its whole page
    standing: str | None  # one for all the tables that follow it, in this part of the document
    declared: str | None  # the last such one in any part


def surroundings(document: Document, profile: Profile) -> Iterator[tuple[Table, Surroundings]]:
    """Each table once, in reading order."""
    seen: set[int] = set()
    standing = declared = None
    above: list[Block] = []
    earlier: list[str] = []
    prose: list[str] = []
    for page in document.pages:
        for block in page.blocks:
            if table := block.table:
                if id(table) not in seen:
                    seen.add(id(table))
                    lead = _lead(above, table)
                    # Under "The following tables", only notes and short lines part a table from the one before.
                    is_sequel = not any(map(_begins_subject, above))
                    earlier = earlier if is_sequel else []
                    own, prose = _own_unit_line(lead, table), _prose(above) or prose
                    yield (
                        table,
                        Surroundings(lead, earlier, is_sequel, prose, own, _page_unit_line(page), standing, declared),
                    )
                    # A header that was read as a table of its own speaks for the table under it.
                    is_header = not any(cell.value for cell in table.cells if cell.role == "body")
                    earlier = [block.text[:LONGEST_TITLE], *lead] if is_header else earlier or lead
                above = []
                continue
            if block.text and block.kind not in FURNITURE:
                above.append(block)
                standing = None if standing and words("scope_end").match(block.text[:20].lower()) else standing
            if id(block) in profile.hinted and (statement := _standing_statement(block.text)):
                standing = declared = statement


def _prose(above: list[Block]) -> list[str]:
    found: list[str] = []
    for block in reversed(above):
        if block.kind == "heading" and found:
            break
        found += [block.text] * (len(block.text) > LONGEST_TITLE)
    return found[::-1]


def _begins_subject(block: Block) -> bool:
    """A title or an introduction does, and a note or a page number does not."""
    is_open = block.kind == "paragraph" and not block.text.endswith((".", "。", ")")) and block.text[:2].isalpha()
    return is_open or block.kind in ("heading", "caption")


def _lead(above: list[Block], table: Table) -> list[str]:
    lead = []
    for block in reversed(above[-BLOCKS_ABOVE:]):
        text = " ".join(block.text.split())
        if len(text) <= LONGEST_TITLE and not FULL_STOP.search(text):
            lead.append(text)
            continue
        last = next((sentence for sentence in reversed(SENTENCE_END.split(text)) if sentence), "")
        if not FULL_STOP.search(last) or words("points_to_table").search(fold(last)):
            lead.append(last)
        break
    if table.caption and not any(text in table.caption for text in lead):
        lead.append(table.caption)
    return lead


def _own_unit_line(lead: list[str], table: Table) -> str | None:
    """A line with a scale wins over a nearer one that only names the currency."""
    lines = [line for text in lead if (line := unit_line(text))]
    for note in (table.notes or "").split("\n") if not lines and table.notes else ():
        if (len(note) <= LONGEST_BARE_NOTE or words("standing").search(fold(note))) and (line := unit_line(note)):
            lines.append(line)
    return next((line for line in lines if (units := read_units(line)) and units.is_final), lines[0] if lines else None)


def _page_unit_line(page: Page) -> str | None:
    """A scale in brackets in the page's running header or its title holds for all its tables."""
    for block in page.blocks[:BLOCKS_ABOVE]:
        if block.table or len(block.text) > LONGEST_TITLE or block.text.endswith((":", "：", ".")):
            break
        line = unit_line(block.text) if "(" in block.text or block.kind == "header" else None
        if line and find_scales(fold(line)):
            return line
    return None


def _standing_statement(text: str) -> str | None:
    """A unit statement that holds for all the tables after it, such as "(Tabular dollars in millions)"."""
    for sentence in SENTENCE_END.split(" ".join(text.split())):
        folded = fold(sentence)
        if words("standing").search(folded):
            line = unit_line(sentence) or (sentence if find_scales(folded) else "")
            if (units := read_units(line)) and units.scale:
                return line
    return None
