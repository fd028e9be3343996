"""What `inspect` found, for a person."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from pdflake.cli.terminal import show
from pdflake.cli.watermark_report import page_ranges, show_candidates
from pdflake.engine.page.watermarks.report import Candidate

Found = Mapping[str, Any]

MOST_SHOWN = 20
WIDEST_CELL = 70  # characters
ROUTES = {"text": "the text layer", "repair": "font repair, then OCR if needed", "ocr": "OCR", "none": "no reader"}
LISTS = {
    "fonts": ("name", "type", "encoding", "embedded", "has_to_unicode", "health"),
    "images": ("page", "width", "height", "color", "bits", "x_dpi", "y_dpi", "bytes"),
    "outline": ("level", "page", "title"),
    "fields": ("page", "kind", "name", "value"),
    "annotations": ("page", "kind", "text"),
    "attachments": ("name", "bytes"),
}


def show_file(found: Found) -> None:
    show(found["file"] + (f" at revision {found['revision']}" if "revision" in found else ""))
    views = {
        "page_count": _overview,
        "structure": _structure,
        "history": _history,
        "object": _object,
        "operators": _operators,
        "picture": lambda found: show(f"Wrote {found['picture']}"),
    }
    for key, view in views.items():
        if key in found:
            view(found)


def show_survey(found: Found) -> None:
    notes = ", ".join(f"{found[key]:,} {key}" for key in ("failed", "encrypted", "watermarked") if found[key])
    _facts(
        {
            "Files": f"{found['file_count']:,}" + (f" ({notes})" if notes else ""),
            "Pages": f"{found['page_count']:,}",
            "Sampled": _counts(found["sampled_kinds"]) + " (the first, middle and last page of each file)",
            "All pages": "about " + _counts(found["estimated_kinds"]),
            "Ingest": f"roughly {_duration(found['estimated_seconds'])} with --workers {found['workers']}",
        }
    )
    read = [file for file in found["files"] if not file["error"]]
    slow = [(file, {page["kind"] for page in file["pages"] if page["route"] in ("ocr", "repair")}) for file in read]
    rows = [(file["page_count"], ", ".join(sorted(kinds)), file["file"]) for file, kinds in slow if kinds]
    _table("Files that need OCR or font repair", ("pages", "kinds", "file"), sorted(rows, reverse=True))
    _table("Files that cannot be read", (), [(f"{f['file']}: {f['error']}",) for f in found["files"] if f["error"]])


def _overview(found: Found) -> None:
    _traits(found)
    _routes(found)
    if found["watermarks"]:
        show("\nWatermarks")
        show_candidates("found", [Candidate(**candidate) for candidate in found["watermarks"]])
    for key, columns in LISTS.items():
        _table(
            key.capitalize(), columns, [[item[name] for name in columns] for item in found[key]], every=key == "fonts"
        )
    _table("Findings", (), [(finding["severity"], finding["message"]) for finding in found["findings"]])


def _traits(found: Found) -> None:
    sizes = Counter(f"{page['width']:g} x {page['height']:g} pt" for page in found["pages"])
    opens = "needs a password" if found["needs_password"] else "opens with no password"
    traits = [found["pdf_version"], *(name for name in ("linearized", "tagged") if found[name])]
    _facts(
        {
            "Version": ", ".join(traits),
            "Size": f"{found['bytes']:,} bytes",
            "Revisions": found["revisions"],
            "Encryption": f"{found['encryption']}; {opens}" if found["encrypted"] else "none",
            "Permissions": ", ".join(found["permissions"]) or "none",
            **{name.capitalize(): value for name, value in found["metadata"].items()},
            "Pages": f"{found['page_count']:,}: {_counts(found['kinds'])}",
            "Page size": ", ".join(size for size, _ in sizes.most_common(3)) + (", ..." if len(sizes) > 3 else ""),
            "Form": found["form"] or "none",
            **({"Layers": ", ".join(found["layers"])} if found["layers"] else {}),
            **{key.capitalize(): "none" for key in (*LISTS, "watermarks") if not found[key]},
        }
    )


def _routes(found: Found) -> None:
    by_route = defaultdict(list)
    for page in found["pages"]:
        by_route[page["kind"], page["route"]].append(page)
    show(f"\nRoute (roughly {_duration(found['estimated_seconds'])} of work)")
    for (kind, route), pages in by_route.items():
        show(f"  {page_ranges([page['page'] for page in pages])}: {kind}, by {ROUTES[route]}")
        show(f"    page {pages[0]['page']}: {pages[0]['evidence']}")


def _structure(found: Found) -> None:
    structure = found["structure"]
    free = structure["free_objects"]
    _facts(
        {
            "Header": f"{structure['header']} at byte {structure['header_offset']:,}",
            "Objects": f"{structure['objects_in_use']:,} in use, {len(free):,} free" + _some(free),
        }
    )
    show("\nCross-reference sections, from startxref back through /Prev")
    for section in structure["sections"]:
        previous = f"; /Prev {section['prev']}" if section["prev"] else ""
        counts = f"{section['in_use']:,} in use, {section['free']:,} free"
        show(f"  {section['kind']} at {section['offset']}: {counts}{previous}")
        show(f"    {section['trailer']}")
    if structure["fault"]:
        show(f"  The chain is broken, so readers rebuild it: {structure['fault']}")
    show(f"\nCatalog: object {structure['catalog']['object']}\n  {structure['catalog']['source']}\n\nPage tree")
    for node in structure["page_tree"]:
        pages = f"; page objects{_some(node['pages'])}" if node["pages"] else ""
        show(f"{'  ' * (node['depth'] + 1)}object {node['object']}: /Count {node['count']}{pages}")


def _history(found: Found) -> None:
    for revision in found["history"]:
        show(f"\nRevision {revision['number']}: up to byte {revision['end']:,}")
        if revision["number"] == 1:
            show(f"  the original, with {len(revision['added']):,} objects")
            continue
        for change in ("added", "changed", "freed"):
            if revision[change]:
                show(f"  {change} {len(revision[change]):,}{_some(revision[change])}")
        show(f"  wrote {_counts(revision['kinds'])}")
        if revision["pages"]:
            show(f"  touched {page_ranges(revision['pages'])}")


def _object(found: Found) -> None:
    shown = found["object"]
    show(f"\nObject {shown['number']} ({shown['kind']})\n{shown['source']}")
    if shown["stream_bytes"] is not None:
        show(f"stream of {shown['stream_bytes']:,} bytes" + (", not text" if shown["stream"] is None else ":"))
    if shown["stream"]:
        show(shown["stream"] + ("\n[the rest is left out]" if shown["stream_cut"] else ""))


def _operators(found: Found) -> None:
    if not found["operators"]:
        show(f"Page {found['page']} has no text operators.")
    rows = []
    for each in found["operators"]:
        place = f"{'form ' * each['in_form']}{each['object']}:{each['position']}"
        look = [each[name] for name in ("operator", "x", "y", "angle", "size", "color", "opacity", "font")]
        rows.append([place, *look, f'"{each["text"]}"  <{each["raw"]}>'])
    columns = ("object", "op", "x", "y", "angle", "size", "color", "opacity", "font", "text and raw bytes")
    _table(f"Text operators on page {found['page']}", columns, rows, every=True)


def _facts(facts: Mapping[str, Any]) -> None:
    for name, value in facts.items():
        show(f"{name:<13}{_cell(value)}")


def _table(title: str, columns: Sequence[str], rows: Sequence[Sequence[Any]], *, every: bool = False) -> None:
    """The last column is neither padded nor cut."""
    if not rows:
        return
    shown = rows if every else rows[:MOST_SHOWN]
    lines = [[*(_cell(value)[:WIDEST_CELL] for value in row[:-1]), _cell(row[-1])] for row in [columns, *shown] if row]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    show(f"\n{title} ({len(rows):,})")
    for line in lines:
        padded = (cell + " " * (width - _width(cell)) for cell, width in zip(line[:-1], widths, strict=False))
        show("  " + "  ".join([*padded, line[-1]]))
    if len(rows) > len(shown):
        show(f"  and {len(rows) - len(shown):,} more; --json lists them all")


def _cell(value: Any) -> str:
    return (
        ("no", "yes")[value] if isinstance(value, bool) else "-" if value is None else " ".join(str(value).splitlines())
    )


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _some(numbers: Iterable[int]) -> str:
    listed = [str(number) for number in numbers]
    return f" ({', '.join(listed[:MOST_SHOWN])}{', ...' * (len(listed) > MOST_SHOWN)})" if listed else ""


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items()) or "none"


def _duration(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
