"""A file's incremental updates, and what each changed."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.structure import object_kind, page_parts
from pdflake.engine.pdf.file.xref import Chain, Section, read_chain

COPY_BYTES = 1 << 20
# They hold other objects, and are rewritten whenever those are.
CONTAINERS = ("XRef", "ObjStm")


@dataclass(slots=True)
class Revision:
    """The file as it was then is its first `end` bytes. The lists hold object numbers."""

    number: int
    end: int
    added: list[int]
    changed: list[int]
    freed: list[int]
    kinds: dict[str, int] = field(default_factory=dict)  # of the objects added and changed, as they are now
    pages: list[int] = field(default_factory=list)  # whose dictionary, content or annotations are among them


def count_revisions(pdf: Pdf) -> int:
    """MuPDF's count is quick and is never too low, so only a higher one is checked."""
    return len(read_revisions(pdf, read_chain(pdf))) if pdf.raw.version_count > 1 else 1


def read_revisions(pdf: Pdf, chain: Chain) -> list[Revision]:
    """From the first to the latest."""
    groups: list[list[Section]] = []
    for section in reversed(chain.sections):
        # A linearized file starts with a section whose /Prev points forwards. The two were written together.
        if groups and section.offset < max(earlier.offset for earlier in groups[-1]):
            groups[-1].append(section)
        else:
            groups.append([section])
    revisions: list[Revision] = []
    live: set[int] = set()
    parts = page_parts(pdf) if groups[1:] else {}
    for group in groups:
        used = set().union(*(section.used for section in group))
        free = set().union(*(section.free for section in group)) - used
        end = max(section.end for section in group)
        if len(revisions) == 1 and all(section.is_empty_hybrid for section in group):
            # Word ends every file with an empty table that points to a stream for newer readers. It is no update.
            revisions[0].end, revisions[0].added = end, sorted(live | used)
        else:
            added, changed, freed = sorted(used - live), sorted(used & live), sorted(free & live)
            revisions.append(Revision(len(revisions) + 1, end, added, changed, freed))
            if revisions[1:]:
                kinds = Counter(object_kind(pdf, number, parts) for number in used)
                revisions[-1].kinds = {kind: count for kind, count in kinds.most_common() if kind not in CONTAINERS}
                revisions[-1].pages = sorted({parts[number][0] for number in used if number in parts})
        live -= free
        live |= used
    if not revisions:
        return [Revision(1, pdf.path.stat().st_size, [], [], [])]
    return revisions


def copy_revision(source: Path, revision: Revision, target: Path) -> None:
    with source.open("rb") as whole, target.open("wb") as part:
        for start in range(0, revision.end, COPY_BYTES):
            part.write(whole.read(min(COPY_BYTES, revision.end - start)))
        part.write(b"\n")
