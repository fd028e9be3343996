"""Whole documents against what was last accepted for them.

The expected files record behaviour, faults included. After changing what is extracted on purpose, run
`pytest tests/golden --update-golden`, read the diff, and commit it with the change.
"""

import difflib
import inspect
from itertools import groupby
from pathlib import Path

import pytest
from golden.documents import damaged, prose, tables

import pdflake

EXPECTED = Path(__file__).parent / "expected"
DOCUMENTS = {
    name: draw
    for module in (prose, tables, damaged)
    for name, draw in inspect.getmembers(module, inspect.isfunction)
    if draw.__module__ == module.__name__ and not name.startswith("_")
}


def transcript(document):
    """The text and cells, with nothing that a refitted model would move: no confidences, methods, boxes or ids."""
    lines = []
    for page in document.pages:
        lines.append(f"=== page {page.number}: {page.kind}")
        lines += map(_block, page.blocks)
    for table in document.tables:
        lines.append(f"=== table: {table.n_rows} x {table.n_cols}, pages {table.page_start} to {table.page_end}")
        lines += [f"{name}: {text}" for name in ("caption", "unit", "notes") if (text := getattr(table, name))]
        for _, row in groupby(table.cells, lambda cell: cell.row):
            cells = list(row)
            lines.append(f"{cells[0].role:<6} | " + " | ".join(map(_cell, cells)) + " |")
    lines += [f"=== field {field.name}: {field.value}" for field in document.fields]
    lines += [f"=== annotation: {annotation.text}" for annotation in document.annotations]
    return "\n".join(lines) + "\n"


def _block(block):
    label = block.kind + (f" {block.level}" if block.level else "") + (", continued" if block.continues else "")
    return "[table]" if block.kind == "table" else f"[{label}] {block.text}".strip()


def _cell(cell):
    span = f" <{cell.row_span}x{cell.col_span}>" if (cell.row_span, cell.col_span) != (1, 1) else ""
    value = f" {{{cell.value}}}" if cell.value is not None and str(cell.value) != cell.text else ""
    return cell.text.replace("\n", "\\n") + value + span


@pytest.mark.parametrize("name", DOCUMENTS)
def test_document_reads_as_expected(name, tmp_path, request):
    DOCUMENTS[name]().save(tmp_path / f"{name}.pdf", no_new_id=True)
    actual, path = transcript(pdflake.extract(tmp_path / f"{name}.pdf")), EXPECTED / f"{name}.txt"
    if request.config.getoption("--update-golden", False):
        path.write_text(actual, encoding="utf-8")
    expected = path.read_text(encoding="utf-8")
    changes = difflib.unified_diff(expected.splitlines(), actual.splitlines(), "expected", "read", n=1, lineterm="")
    assert actual == expected, "\n".join(["if this is meant, run pytest tests/golden --update-golden", *changes])


def test_every_expected_file_has_a_document():
    assert {path.stem for path in EXPECTED.iterdir()} == set(DOCUMENTS)
