"""What takes the whole document to decide: furniture, broken words, paragraphs across pages, and sections."""

from collections import Counter
from itertools import pairwise

from pdflake.core.settings import Settings
from pdflake.core.text.lines import printed_length
from pdflake.core.types import FURNITURE, Block, Document, Finding, Page
from pdflake.engine.document.furniture import label_furniture
from pdflake.engine.document.hyphens import Joiner
from pdflake.engine.document.letterheads import label_letterheads
from pdflake.engine.document.sections.tree import mark_out_headings, set_sections
from pdflake.engine.document.tables.last_rows import take_last_rows
from pdflake.engine.document.tables.stacked import part_stacked_tables
from pdflake.engine.document.tables.titles import mark_out_statement_titles
from pdflake.engine.layout.patterns import ends_sentence

FLOWING = frozenset({"paragraph", "list_item", "heading"})
# A line that runs on to the next page is at least this many font sizes long.
FULL_LINE = 15


def clean_pages(document: Document, settings: Settings) -> None:
    """Give every block but the tables its final kind and text. In tables, only broken words are mended."""
    neighbours = [(before, page) for before, page in pairwise(document.pages) if page.number == before.number + 1]
    for page in document.pages:
        part_stacked_tables(page)
    for before, page in neighbours:
        take_last_rows(before, page)
    blocks = [block for block in document.blocks if not block.table]
    label_letterheads(document.pages)
    label_furniture(document.pages, _body_size(blocks))
    for page in document.pages:
        page.findings = [finding for finding in page.findings if not _is_explained(finding, page)]
    mark_out_statement_titles(document.pages)
    for before, page in neighbours:
        _link(before, page)
    contents = mark_out_headings(document)
    blocks = [block for block in document.blocks if not block.table and block.kind != "code"]
    joiner = Joiner([block.text for block in blocks])
    for block in blocks:
        block.text = joiner.join(block.text)
    for cell in [cell for block in document.blocks if block.table for cell in block.table.cells if "-\n" in cell.text]:
        cell.text = joiner.mend_cell(cell.text)
    set_sections(document, contents)


def _body_size(blocks: list[Block]) -> float:
    sizes: Counter[float] = Counter({0.0: 0})
    for block in blocks:
        sizes[block.size] += len(block.text)
    return sizes.most_common(1)[0][0]


def _is_explained(finding: Finding, page: Page) -> bool:
    """A title block that has turned out to be a running footer, or the labels of a chart, are no missed table."""
    if finding.check != "likely_table" or not finding.box:
        return False
    blocks = [block for block in page.blocks if finding.box.overlap(block.box)]
    return sum(len(block.text) * (1 if block.kind in (*FURNITURE, "figure") else -1) for block in blocks) > 0


def _link(before: Page, page: Page) -> None:
    """Mark the page's first paragraph if it finishes the last one of the page before."""
    last = next((block for block in reversed(before.blocks) if block.kind in FLOWING and block.text), None)
    first = next((block for block in page.blocks if block.kind in FLOWING and block.text), None)
    if not last or not first or last.kind == "heading" or first.kind != "paragraph" or ends_sentence(last.text):
        return
    if abs(last.size - first.size) > (0.07 if last.font else 0.28) * last.size:
        return
    lines = last.text.split("\n")
    width = [printed_length(line) for line in lines[-2:]]
    full = width[-1] >= max(0.85 * width[0], 2 * FULL_LINE * (2 if len(lines) == 1 else 1))
    first.continues = first.text[0].islower() or (full and last.bold == first.bold)
