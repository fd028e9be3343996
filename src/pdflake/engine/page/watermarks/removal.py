"""A copy of one file without its watermarks."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from pdflake.core.settings.watermarks import WatermarkSettings
from pdflake.core.types import Page
from pdflake.engine.page.watermarks.checking import check_copy
from pdflake.engine.page.watermarks.elements import Element
from pdflake.engine.page.watermarks.finding import Search
from pdflake.engine.page.watermarks.report import Findings
from pdflake.engine.page.watermarks.tally import Tally
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.paint import Paint
from pdflake.engine.pdf.operators.rewriting import Edits, is_signed

SIGNED = "the file is signed, and the signature is not valid in the cleaned copy"


def remove_watermarks(
    pdf: Pdf, slices: Iterable[list[Page]], settings: WatermarkSettings, target: Path | None
) -> Findings:
    """Write the copy to `target` and check it. With no target, only say what would go."""
    tally, edits = Tally(), Edits()
    for pages in slices:
        search = Search(pdf, pages, settings, exact=True)
        tally.add(search.elements)
        plan(search, edits)
    findings = tally.findings()
    if edits.pages and is_signed(pdf):
        findings.warnings.append(SIGNED)
    if target and edits.pages:
        edits.write(pdf, target)
        with Pdf(target, [pdf.password]) as copy:
            check_copy(pdf, copy, edits.pages)
    elif target:
        shutil.copyfile(pdf.path, target)
    return findings


def plan(search: Search, edits: Edits) -> None:
    by_page = defaultdict(list)
    for element in search.elements:
        if element.is_mark:
            by_page[element.context.number].append(element)
    for number, marks in by_page.items():
        painting = search.paintings.get(number)
        paints = [paint for mark in marks for paint in mark.paints if paint.annotation is None]
        paints += _frames(marks, painting.paints if painting else [])
        stamps = {mark.whole.annotation for mark in marks}
        paints += [paint for paint in search.stamps.get(number, ()) if paint.annotation in stamps]
        edits.add(number, paints, painting.within if painting else Counter())


def _frames(marks: list[Element], paints: list[Paint]) -> list[Paint]:
    """The border or underline of a stamp: shapes beside its text, in the same translucent ink."""
    inks = defaultdict(list)
    for mark in marks:
        if mark.is_text and mark.translucent and mark.whole.annotation is None:
            inks[mark.whole.color, mark.whole.opacity].append(mark.whole.box)
    shapes = [paint for paint in paints if paint.kind == "path" and not paint.declared]
    return [shape for shape in shapes if any(map(shape.box.overlap, inks.get((shape.color, shape.opacity), ())))]
