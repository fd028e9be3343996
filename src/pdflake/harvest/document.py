"""Harvesting one document. Runs call this in workers."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pdflake.engine import pipeline
from pdflake.harvest.columns import rows_of
from pdflake.harvest.following import Sighting, sight
from pdflake.harvest.locating import Locator, Place
from pdflake.harvest.outcome import MisfitError, Outcome
from pdflake.harvest.pages import Pages, SlowPagesError
from pdflake.harvest.recipe import Recipe
from pdflake.harvest.records import read_records
from pdflake.model import Document, Finding, Page, Table
from pdflake.settings import Settings

# A table with this share of the required columns is taken to be the one meant.
LIKELY_TABLE = 0.5
MOST_HEADER_CHARS = 1000


def harvest_document(path: Path, doc_id: str, recipe: Recipe, settings: Settings) -> Outcome:
    with pipeline.open_pdf(path, settings) as pdf:
        return harvest_pages(Pages(pdf, doc_id, settings), recipe)


def harvest_quickly(path: Path, doc_id: str, recipe: Recipe, settings: Settings) -> Outcome | int:
    """Gives the page count instead if repair or OCR is needed, so that the caller can allow the time for them."""
    with pipeline.open_pdf(path, settings) as pdf:
        try:
            return harvest_pages(Pages(pdf, doc_id, settings, patient=False), recipe)
        except SlowPagesError:
            return pdf.page_count


def harvest_pages(pages: Pages, recipe: Recipe) -> Outcome:
    locator = Locator(pages, recipe)
    outcome = _best(pages, locator.by_text(), recipe)
    if outcome.kind == "section_not_found":
        outcome = _best(pages, locator.by_reading(pages.illegible()), recipe)
    outcome.pages_scanned, outcome.pages_read = pages.scanned, sorted(pages.read)
    if outcome.kind != "found" and pages.needs:
        outcome.needs = ",".join(sorted(pages.needs))
        outcome.detail = f"{outcome.detail}; some pages need OCR, which is off or lacks their language"
    return outcome


def _best(pages: Pages, places: Iterable[Place], recipe: Recipe) -> Outcome:
    """The first table that is plainly the one meant decides, even if it does not fit. Otherwise, the nearest miss.

    To search on would find a summary or a restatement with the same title, and give wrong rows in place of none.
    """
    sought = "section title" if recipe.section else "start anchor" if recipe.start else "first column's header"
    best = None
    tried = set()
    for place in places:
        if place.page in tried:
            continue
        if place.anchored:
            tried.add(place.page)
        if not (outcome := _at(pages, place, recipe)):
            continue
        outcome.located_by = place.by
        is_meant = outcome.kind == "column_missing" and round(outcome.likeness * len(recipe.columns)) > 1
        if outcome.kind in ("found", "bad_value") or (is_meant and (recipe.section or recipe.start)):
            return outcome
        if not best or (outcome.likeness, bool(outcome.nearest_header)) > (best.likeness, bool(best.nearest_header)):
            best = outcome
    return best or Outcome("section_not_found", f"no page has the {sought}")


def _at(pages: Pages, place: Place, recipe: Recipe) -> Outcome | None:
    """Extract more pages until the table has ended. Each step is half as long again, to keep the work linear."""
    count = 1
    while True:
        last = min(place.page + count - 1, pages.count)
        document = pages.cleaned(range(place.page, last + 1))
        if not (seen := sight(document, recipe, titled=place.page == place.title_page)):
            return None
        # A header that starts on the last page allowed may be cut by its end.
        is_cut = bool(document.tables) and document.tables[-1].page_start == last and count == recipe.within_pages
        out_of_reach = not seen.parts and count >= recipe.within_pages and not is_cut
        if seen.settled or out_of_reach or last == pages.count or not place.anchored:
            break
        count += max(1, count // 2)
        count = count if seen.parts else min(count, recipe.within_pages + is_cut)

    outcome = Outcome("table_not_found", f"no table follows on page {place.page}", page_start=place.page)
    if header := seen.header:
        outcome.page_start, outcome.page_end = seen.tables[0].page_start, seen.tables[-1].page_end
        outcome.nearest_header = header.text[:MOST_HEADER_CHARS]
        outcome.mapping = {name: heading.text for name, heading in header.matched.items()}
        outcome.likeness = (len(header.matched) + len(header.doubts)) / len(recipe.columns)
        outcome.printed = [
            [cell.text if cell.col == col else "" for col, cell in enumerate(row.cells)]
            for table in seen.tables
            for row in rows_of(table)
        ]
    if not place.anchored:
        outcome.detail = (
            f"the section is on page {place.page}, but no start anchor is within {recipe.within_pages} pages"
        )
    elif seen.parts:
        _read(outcome, seen, document, recipe, pages.settings)
    elif header:
        required = sum(column.required for column in recipe.columns.values())
        missing = header.missing(recipe)
        outcome.detail = f"no table after the anchor on page {place.page} has the columns"
        if len(header.matched) + len(header.doubts) >= LIKELY_TABLE * required:
            causes = [f"{name} {header.doubts.get(name, 'fits no header')}" for name in missing]
            outcome.kind, outcome.column = "column_missing", missing[0]
            outcome.detail = f"page {outcome.page_start}: {'; '.join(causes)}"
    return outcome


def _read(outcome: Outcome, seen: Sighting, document: Document, recipe: Recipe, settings: Settings) -> None:
    first, last = seen.tables[0].page_start, seen.tables[-1].page_end
    ids = {table.table_id for table in seen.tables}
    own = [page for page in document.pages if first <= page.number <= last]
    findings = [finding for finding in document.findings if finding.table_id in ids]
    findings += [finding for page in own for finding in page.findings if finding.table_id in (None, *ids)]
    findings += _doubts(seen.tables, own, settings)
    outcome.confidence = min([table.confidence for table in seen.tables] + [page.confidence for page in own])
    try:
        if seen.doubt:
            raise MisfitError(seen.doubt)
        if unread := [page.number for page in document.pages if page.needs and first <= page.number <= last + 1]:
            raise MisfitError(f"page {unread[0]} may hold rows, but could not be read")
        if critical := [finding.message for finding in findings if finding.severity == "critical"]:
            raise MisfitError(critical[0])
        rows = read_records(seen.parts, recipe)
    except MisfitError as error:
        outcome.kind, outcome.detail, outcome.column = "bad_value", str(error), error.column
        return
    if rows:
        warnings = dict.fromkeys(finding.message for finding in findings if finding.severity == "warning")
        absent = [f"no header fits the optional {name}" for name in recipe.columns if name not in outcome.mapping]
        outcome.kind, outcome.rows, outcome.detail = "found", rows, "; ".join([*warnings, *absent]) or None
        outcome.page_end = rows[-1][0]
    else:
        outcome.detail = f"the table on page {first} has no rows"


def _doubts(tables: list[Table], pages: list[Page], settings: Settings) -> Iterator[Finding]:
    """Those of ingest's checks that bear on one table, with the same thresholds and severities."""
    limits = settings.checks.thresholds
    of_table, of_page = (min(each.confidence for each in group) for group in (tables, pages))
    by_ocr = min((page.confidence for page in pages if page.route == "ocr"), default=1.0)
    stray = sum(table.stray_chars for table in tables)
    for check, fails, message in (
        ("table_confidence", of_table < limits.table_confidence, f"the table's structure is doubtful ({of_table:.2f})"),
        ("page_confidence", of_page < limits.page_confidence, f"a page was read with low confidence ({of_page:.2f})"),
        ("ocr_confidence", by_ocr < limits.ocr_confidence, f"OCR was unsure of the text ({by_ocr:.2f})"),
        ("stray_text", stray > limits.stray_text, f"{stray} characters inside the table are in no cell"),
    ):
        if fails and (severity := getattr(settings.checks.severities, check)) != "off":
            yield Finding(check, severity, message)
