"""Real pages, model-labelled by PyMuPDF's layout model."""

import pickle
from pathlib import Path

from pdflake.engine.page.words.building import build_words
from pdflake.engine.page.words.orientation import main_angle_and_size
from pdflake.engine.page.words.visible import visible_runs
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.content import read_page
from pdflake.engine.pdf.evidence.layout_model import find_regions
from training.pages import LabelledBlock, LabelledCell, LabelledPage, LabelledTable

KINDS = {
    "title": "heading",
    "section-header": "heading",
    "list-item": "list_item",
    "picture": "figure",
    "page-header": "header",
    "page-footer": "footer",
    "text": "paragraph",
}


def taught_pages(pdfs: list[Path], cache: Path) -> list[LabelledPage]:
    """The first page of each file, unless it is turned. Labelling takes half a second a page, so it is kept."""
    if not cache.exists():
        cache.write_bytes(pickle.dumps([page for path in pdfs if (page := _taught(path))]))
    return list(pickle.loads(cache.read_bytes()))


def _taught(path: Path) -> LabelledPage | None:
    with Pdf(path) as pdf:
        read = read_page(pdf, 1)
        drawing = read.drawing
        drawing.words, drawing.runs = build_words(visible_runs(drawing)), []
        if not drawing.words or main_angle_and_size(drawing.words)[0]:
            return None
        regions = find_regions(pdf, 1)
    page = LabelledPage(path.stem, path.stem, "real", read.width, read.height, drawing)
    free = dict(enumerate(drawing.words))
    for order, (box, label) in sorted(enumerate(regions), key=lambda region: region[1].box.area):
        words = [at for at, word in free.items() if box.holds(word.box)]
        free = {at: word for at, word in free.items() if not box.holds(word.box)}
        if words and label == "table":
            page.tables.append(LabelledTable([LabelledCell(0, 0, 1, 1, words)], 0))
        elif words:
            page.blocks.append(LabelledBlock(KINDS.get(label, label), order, None, words))
    return page
