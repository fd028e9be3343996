import pymupdf
from support.tables import new_page, only_table, put, rows_of

PORTS = ["Oslo", "Riga", "Kiel", "Gdansk", "Turku", "Malmo", "Bergen", "Aarhus"]
LONG = "NORTHERN TIMBER AND GRA"


def test_a_cell_that_is_clipped_against_the_next_is_parted_from_it():
    document, page = new_page()
    rows = [["Shipper", "Port", "Berth", "Tonnes"]]
    rows += [[LONG if at % 3 == 0 else "Acme", port, "East", f"{at + 1}40"] for at, port in enumerate(PORTS)]
    second = 59 + pymupdf.get_text_length(LONG, fontsize=9)
    for at, row in enumerate(rows):
        for x, text in zip((60, second, 300, 380), row, strict=True):
            put(page, x, 200 + 13 * at, text, bold=not at, size=9)
    assert rows_of(only_table(document)) == rows
