"""Harvesting one document. Runs call this in workers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from pdflake.core.settings import Settings
from pdflake.core.types import Document, Finding, Page, Table
from pdflake.engine import pipeline
from pdflake.engine.tables.confidence import is_doubtful
from pdflake.runs.harvest.fields.reading import FieldValues, read_fields
from pdflake.runs.harvest.outcome import MisfitError, Outcome
from pdflake.runs.harvest.pages.reading import Pages, SlowPagesError
from pdflake.runs.harvest.pages.search import Locator, Place
from pdflake.runs.harvest.pages.statements import PrimaryStatement, primary_statements, title_of
from pdflake.runs.harvest.ranking import Rival, best_of
from pdflake.runs.harvest.recipe import Recipe
from pdflake.runs.harvest.tables.grid import rows_of
from pdflake.runs.harvest.tables.headers import Header, find_header
from pdflake.runs.harvest.tables.records import Part, read_records
from pdflake.runs.harvest.tables.search import TableMatch, find_table
from pdflake.runs.harvest.tables.unpivot import facts_in_context

# A table with this share of the required columns is taken to be the one meant.
LIKELY_TABLE = 0.5
MOST_HEADER_CHARS = 1000
# Once a table fits, this many more places are read for a better one.
MOST_RIVALS = 8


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
    outcome = _harvest_table(pages, recipe) if recipe.columns else Outcome("found")
    if recipe.fields and outcome.kind == "found":
        _add_fields(outcome, read_fields(pages, recipe), recipe)
    outcome.pages_scanned, outcome.pages_read = pages.scanned, sorted(pages.read)
    if outcome.kind != "found" and pages.needs:
        outcome.needs = ",".join(sorted(pages.needs))
        outcome.detail = f"{outcome.detail}; some pages need OCR, which is off or lacks their language"
    return outcome


def _add_fields(outcome: Outcome, fields: FieldValues, recipe: Recipe) -> None:
    """Each row carries the fields. With no table, they are the document's one row.

    A required field that is missing is null, and names the outcome. With no table and no other required field, the
    document is of another kind, and has no row.
    """
    outcome.mapping |= {name: source.label.strip() for name, source in fields.sources.items()}
    causes = [outcome.detail, *fields.notes]
    if fields.miss:
        outcome.kind, outcome.column, cause = fields.miss
        causes.insert(0, cause)
    if not recipe.columns:
        if not any(recipe.fields[name].required for name in fields.sources):
            outcome.detail = causes[0]
            return
        numbers = [source.page for source in fields.sources.values()]
        outcome.page_start, outcome.page_end, outcome.rows = min(numbers), max(numbers), [(min(numbers), {})]
    outcome.rows = [(page, fields.values | values) for page, values in outcome.rows]
    outcome.detail = "; ".join(filter(None, causes)) or None


def _harvest_table(pages: Pages, recipe: Recipe) -> Outcome:
    if recipe.statement:
        found = primary_statements(pages, recipe.statement)
        if not (found or recipe.section or recipe.start) and (unread := pages.illegible()):
            pages.load(unread)
            found = primary_statements(pages, recipe.statement)
        if found or not (recipe.section or recipe.start):
            return _harvest_statement(pages, found, recipe)
    locator = Locator(pages, recipe)
    outcome = _best_place(pages, locator, locator.by_text(), recipe)
    if outcome.kind == "section_not_found":
        # Each of these pages takes seconds, so the search ends at the first table that fits.
        outcome = _best_place(pages, locator, locator.by_reading(pages.illegible()), recipe, most_rivals=0)
    return outcome


def _harvest_statement(pages: Pages, found: list[PrimaryStatement], recipe: Recipe) -> Outcome:
    own = [each for each in found if (each.kind, each.scope) == (recipe.statement, recipe.scope)]
    if not own:
        return Outcome("section_not_found", f"no table is the {recipe.scope} {recipe.statement} statement")
    tables = [table for each in own for table in each.tables]
    parts = [Part(*find_header(rows_of(table), recipe)) for table in tables]
    place = Place(tables[0].page_start, tables[0].page_start, "statement")
    outcome = Outcome("table_not_found", located_by=place.by)
    misfit = next((part.header for part in parts if part.header.missing(recipe)), None)
    _describe(outcome, misfit or parts[0].header, tables, recipe)
    if misfit:
        _explain_misfit(outcome, misfit, place, recipe)
    else:
        held = list({id(each.document): each.document for each in own}.values())
        document = replace(
            held[0],
            pages=[page for each in held for page in each.pages],
            findings=[finding for each in held for finding in each.findings],
        )
        _read_rows(outcome, TableMatch(parts[0].header, tables, parts), document, recipe, pages)
    return outcome


def _best_place(
    pages: Pages, locator: Locator, places: Iterable[Place], recipe: Recipe, most_rivals: int = MOST_RIVALS
) -> Outcome:
    """The best of the tables that are plainly of the kind meant, even if it does not fit. Or else the nearest miss."""
    misses, rivals, tried = list[Outcome](), list[Rival](), set[int]()
    primary = cache(partial(primary_statements, pages))
    for place in places:
        if place.page in tried or (not place.is_titled and any(rival.is_titled for rival in rivals)):
            continue
        if place.anchored:
            tried.add(place.page)
        if not (rival := _harvest_at(pages, place, recipe)):
            continue
        outcome, title = rival.outcome, title_of(place.anchor)
        is_meant = _is_decisive(outcome, recipe)
        if is_meant and title and title.statement:
            # The anchor is a statement's title, which notes and summaries quote.
            own = [each for each in primary(title.statement) if each.kind == title.statement]
            own = [each for each in own if each.scope == (title.scope or "consolidated")] or own
            if any(each.tables[0].page_start == outcome.page_start for each in own):
                return outcome
            if own:
                is_meant, outcome = False, _not_the_statement(outcome, own[0])
        if is_meant:
            rivals.append(rival)
            tried.update(range(place.page, (outcome.page_end or 0) + 1))  # its own later pages may repeat the anchor
            locator.narrow(place)
        else:
            misses.append(outcome)
        most_rivals -= bool(rivals)
        if most_rivals < 0:
            break
    if rivals:
        return best_of(rivals)
    sought = "section title" if recipe.section else "start anchor" if recipe.start else "first column's header"
    nothing = Outcome("section_not_found", f"no page has the {sought}")
    return max(misses, key=lambda miss: (miss.likeness, bool(miss.nearest_header)), default=nothing)


def _not_the_statement(outcome: Outcome, statement: PrimaryStatement) -> Outcome:
    where = f"page {outcome.page_start} only quotes the title of the statement on page {statement.tables[0].page_start}"
    return replace(outcome, kind="table_not_found", rows=[], detail=f'{where}; try statement = "{statement.kind}"')


def _is_decisive(outcome: Outcome, recipe: Recipe) -> bool:
    is_meant = outcome.kind == "column_missing" and round(outcome.likeness * len(recipe.columns)) > 1
    return outcome.kind in ("found", "bad_value") or (is_meant and bool(recipe.section or recipe.start))


def _harvest_at(pages: Pages, place: Place, recipe: Recipe) -> Rival | None:
    document, match = _read_until_settled(pages, place, recipe)
    if not match:
        return None
    outcome = Outcome("table_not_found", f"no table follows on page {place.page}", page_start=place.page)
    outcome.located_by = place.by
    if match.header:
        _describe(outcome, match.header, match.tables, recipe)
    if not place.anchored:
        reach = recipe.within_pages
        outcome.detail = f"the section is on page {place.page}, but no start anchor is within {reach} pages"
    elif match.parts:
        _read_rows(outcome, match, document, recipe, pages)
    elif match.header:
        _explain_misfit(outcome, match.header, place, recipe)
    return Rival(outcome, place.is_titled, match.distance)


def _read_until_settled(pages: Pages, place: Place, recipe: Recipe) -> tuple[Document, TableMatch | None]:
    """Extract more pages until the table has ended. Each step is half as long again, to keep the work linear."""
    count = 1
    while True:
        last = min(place.page + count - 1, pages.count)
        document = pages.cleaned(range(place.page, last + 1))
        match = find_table(document, recipe, titled=place.page == place.title_page)
        if not match or match.settled or last == pages.count or not place.anchored:
            return document, match
        # A header that starts on the last page allowed may be cut by its end.
        is_cut = bool(document.tables) and document.tables[-1].page_start == last and count == recipe.within_pages
        if not match.parts and count >= recipe.within_pages and not is_cut:
            return document, match
        count += max(1, count // 2)
        count = count if match.parts else min(count, recipe.within_pages + is_cut)


def _describe(outcome: Outcome, header: Header, tables: list[Table], recipe: Recipe) -> None:
    outcome.page_start, outcome.page_end = tables[0].page_start, tables[-1].page_end
    outcome.nearest_header = header.text[:MOST_HEADER_CHARS]
    outcome.mapping = {name: each.text or f"(column {each.span.start + 1})" for name, each in header.matched.items()}
    outcome.likeness = (len(header.matched) + len(header.doubts)) / len(recipe.columns)
    outcome.printed = [
        [cell.text if cell.col == col else "" for col, cell in enumerate(row.cells)]
        for table in tables
        for row in rows_of(table)
    ]


def _explain_misfit(outcome: Outcome, header: Header, place: Place, recipe: Recipe) -> None:
    required = sum(column.required for column in recipe.columns.values())
    missing = header.missing(recipe)
    outcome.detail = f"no table after the anchor on page {place.page} has the columns"
    if len(header.matched) + len(header.doubts) >= LIKELY_TABLE * required:
        causes = [f"{name} {header.doubts.get(name, 'fits no header')}" for name in missing]
        outcome.kind, outcome.column = "column_missing", missing[0]
        outcome.detail = f"page {outcome.page_start}: {'; '.join(causes)}"


def _read_rows(outcome: Outcome, match: TableMatch, document: Document, recipe: Recipe, pages: Pages) -> None:
    first, last = match.tables[0].page_start, match.tables[-1].page_end
    own = [page for page in document.pages if first <= page.number <= last]
    findings = _findings(match.tables, own, document, pages.settings)
    outcome.confidence = min(each.confidence for group in (match.tables, own) for each in group)
    try:
        _check_whole(match, document, findings)
        facts = facts_in_context(match.tables, document, pages) if recipe.unpivot else {}
        rows = read_records(match.parts, recipe, facts)
    except MisfitError as error:
        outcome.kind, outcome.detail, outcome.column = "bad_value", str(error), error.column
        return
    if not rows:
        outcome.detail = f"the table on page {first} has no rows"
        return
    warnings = dict.fromkeys(finding.message for finding in findings if finding.severity == "warning")
    absent = [f"no header fits the optional {name}" for name in recipe.columns if name not in outcome.mapping]
    outcome.kind, outcome.rows, outcome.detail = "found", rows, "; ".join([*warnings, *absent]) or None
    outcome.page_end = rows[-1][0]


def _findings(tables: list[Table], own: list[Page], document: Document, settings: Settings) -> list[Finding]:
    ids = {table.table_id for table in tables}
    findings = [finding for finding in document.findings if finding.table_id in ids]
    findings += [finding for page in own for finding in page.findings if finding.table_id in (None, *ids)]
    return [*findings, *_doubts(tables, own, settings)]


def _check_whole(match: TableMatch, document: Document, findings: list[Finding]) -> None:
    """Raises `MisfitError` if rows may be missing or wrong."""
    first, last = match.tables[0].page_start, match.tables[-1].page_end
    if match.doubt:
        raise MisfitError(match.doubt)
    if unread := [page.number for page in document.pages if page.needs and first <= page.number <= last + 1]:
        raise MisfitError(f"page {unread[0]} may hold rows, but could not be read")
    if critical := [finding.message for finding in findings if finding.severity == "critical"]:
        raise MisfitError(critical[0])


def _doubts(tables: list[Table], pages: list[Page], settings: Settings) -> Iterator[Finding]:
    """Those of ingest's checks that bear on one table, with the same thresholds and severities."""
    limits = settings.checks.thresholds
    of_table, of_page = (min(each.confidence for each in group) for group in (tables, pages))
    by_ocr = min((page.confidence for page in pages if page.route == "ocr"), default=1.0)
    doubtful = any(is_doubtful(table, settings.checks) for table in tables)
    stray = sum(table.stray_chars for table in tables)
    for check, fails, message in (
        ("table_confidence", doubtful, f"the table's structure is doubtful ({of_table:.2f})"),
        ("page_confidence", of_page < limits.page_confidence, f"a page was read with low confidence ({of_page:.2f})"),
        ("ocr_confidence", by_ocr < limits.ocr_confidence, f"OCR was unsure of the text ({by_ocr:.2f})"),
        ("stray_text", stray > limits.stray_text, f"{stray} characters inside the table are in no cell"),
    ):
        if fails and (severity := getattr(settings.checks.severities, check)) != "off":
            yield Finding(check, severity, message)
