"""The steps from a document's blocks to its sections."""

from collections import Counter, defaultdict

from pdflake.core.types import FURNITURE, Bookmark, Document
from pdflake.engine.document.sections.contents import LONGEST_TITLE, Contents, find_contents
from pdflake.engine.document.sections.headings import (
    find_candidates,
    join_parted_headings,
    lift_centred_titles,
    part_stacked_headings,
)
from pdflake.engine.document.sections.nesting import ancestry, nest
from pdflake.engine.document.sections.promotion import promote
from pdflake.engine.document.sections.schemes import keys_of
from pdflake.engine.evidence import SHORT_DOCUMENT

# As in HTML and Markdown. The path of a deeper heading is still whole.
DEEPEST_LEVEL = 6
# Some programs cut a bookmark at 50 characters, so it is compared by this many letters and digits.
KEY_LENGTH = 36


def mark_out_headings(document: Document) -> Contents:
    """What needs the blocks' printed lines, before those are joined."""
    contents = find_contents(document.pages)
    listing = set(map(id, contents.entries))
    for block in contents.entries:
        if block.kind == "heading":
            block.kind, block.level = "paragraph", None
    # What is typed into a form stands apart, and in a font of its own, but heads nothing.
    values = {(field.page, field.value) for field in document.fields}
    for page in document.pages if values else ():
        for block in page.blocks:
            if block.kind == "heading" and (page.number, block.text) in values:
                block.kind, block.level = "paragraph", None
    if contents.title:
        contents.title.kind = "heading"
    headers = Counter(block.text for block in document.blocks if block.kind == "header")
    running = {text for text, count in headers.items() if count > 1}
    for page in document.pages:
        if listing.isdisjoint(map(id, page.blocks)):
            part_stacked_headings(page)
            join_parted_headings(page, running)
            lift_centred_titles(page)
    return contents


def set_sections(document: Document, contents: Contents) -> None:
    _forget_stray_levels(document)
    bookmarked = _follow_outline(document, contents)
    candidates = find_candidates(document, contents)
    for heading in candidates:
        heading.declared = heading.block.level
        heading.listed |= id(heading.block) in bookmarked
    headings = promote(candidates)
    first_entry = contents.entries[0] if contents.entries else None
    contents_page = next((page.number for page in document.pages for b in page.blocks if b is first_entry), None)
    nest(headings, document.page_count, contents_page)

    by_block = {id(heading.block): heading for heading in headings}
    section = ""
    for block in document.blocks:
        if own := by_block.get(id(block)):
            titles = [above.block.text for above in ancestry(own)][::-1]
            depth = (own.parent.block.level or 0) + 1 if own.parent else 1
            block.level = own.declared or min(depth, DEEPEST_LEVEL)
            block.section, section = " > ".join(titles[:-1]), " > ".join(titles)
        elif block.kind not in FURNITURE:
            block.section = section


def _forget_stray_levels(document: Document) -> None:
    """Only a few pages of a long document have their tags read, and those levels would not agree with the rest."""
    headings = [block for block in document.blocks if block.kind == "heading"]
    if document.page_count > SHORT_DOCUMENT and 2 * sum(bool(block.level) for block in headings) < len(headings):
        for block in headings:
            block.level = None


def _follow_outline(document: Document, contents: Contents) -> set[int]:
    """A block that a bookmark names is a heading, and has the bookmark's level unless the outline is flat."""
    marks: dict[int | None, list[Bookmark]] = defaultdict(list)
    for mark in document.outline:
        marks[mark.page].append(mark)
    is_flat = len({mark.level for mark in document.outline}) < 2
    entries, named = set(map(id, contents.entries)), set()
    for page in document.pages:
        levels = defaultdict(list)
        for mark in marks.get(page.number, ()):
            for key in set(_openings(mark.title)):
                levels[key].append(mark.level)
        for block in page.blocks if levels else ():
            if block.kind not in ("heading", "paragraph", "list_item") or len(block.text) >= LONGEST_TITLE:
                continue
            whole, bare = _openings(block.text)
            found = levels.get(whole) or (levels.get(bare) if block.kind == "heading" else None)
            if found and id(block) not in entries:
                level = found.pop(0)
                block.kind, block.level = "heading", block.level if is_flat else level
                named.add(id(block))
    return named


def _openings(title: str) -> list[str]:
    return [key[:KEY_LENGTH] for key in keys_of(title)]
