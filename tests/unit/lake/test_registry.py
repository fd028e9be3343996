import json

from pdflake.core.ids import cell_ids, table_id
from pdflake.core.types import Box, Cell, Document, Finding, Table
from pdflake.lake.rows import content_tables
from pdflake.lake.schemas import REFUSED_NAMES, TABLES, recipe_table


def grid(left, top, page=1):
    boxes = {
        (r, c): Box(left + 80 * c, top + 12 * r, left + 80 * c + 80, top + 12 * r + 12) for r in (0, 1) for c in (0, 1)
    }
    return Table([Cell(page, *place, "x", box, confidence=0.5) for place, box in boxes.items()], "ruled", 0.9)


def test_names_and_keys_are_sound():
    for table in TABLES.values():
        names = table.schema.names
        assert len(set(names)) == len(names)
        assert set(table.key) <= set(names)
        assert "doc_id" in names or not table.content


def test_no_recipe_gets_a_table_of_the_lake():
    assert {recipe_table(name) for name in TABLES.keys() - REFUSED_NAMES}.isdisjoint(TABLES)
    assert recipe_table("cargo") == "cargo"


def test_an_identity_comes_from_page_and_place():
    table, again = grid(72, 144), grid(73.5, 142.5)
    assert table_id("d", table, ()) == table_id("d", again, {table_id("d", grid(72, 20), ())})
    assert cell_ids(table.cells[2:]) == cell_ids(table.cells)[2:]
    ids = [table_id("d", each, ()) for each in (table, grid(300, 144), grid(72, 1000), grid(72, 20, page=10))]
    assert ids == sorted(set(ids))


def test_things_in_one_place_still_differ():
    first = table_id("d", grid(72, 144), ())
    assert table_id("d", grid(72, 144), {first}) != first
    assert len(set(cell_ids(grid(72, 144).cells * 2))) == 8


def test_doubts_reach_the_rows():
    table = grid(72, 144)
    table.alternatives = [grid(70, 144)]
    findings = [Finding("a", "warning", "", box=Box(1, 2, 3, 4)), Finding("b", "info", "")]
    rows = content_tables(Document("d", 1, tables=[table], findings=findings), "run")
    assert rows["cells"]["confidence"].to_pylist() == [0.5] * 4
    assert rows["checks"]["y1"].to_pylist() == [4, None]
    (other,) = json.loads(rows["tables"]["alternatives"][0].as_py())
    assert (other["method"], other["confidence"], other["cells"][0]["box"]) == ("ruled", 0.9, [70, 144, 150, 156])
