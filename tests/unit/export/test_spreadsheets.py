from decimal import Decimal

import openpyxl
from support.documents import table_of

from pdflake.export.spreadsheets import write_csv, write_xlsx


def test_a_telephone_number_and_a_code_stay_text(tmp_path):
    table = table_of([["Entry"], ["+7 495 123"], ["00123"], ["+1 250"], ["a\uffffb\x01"]])
    for cell in table.cells[1:4]:
        cell.value = Decimal(cell.text.replace(" ", ""))
    assert write_xlsx(tmp_path / "a.xlsx", {1: table}) == []
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [cell.value for cell in column[1:]] == ["+7 495 123", "00123", 1250, "a\ufffdb\ufffd"]
    write_csv(tmp_path / "a.csv", [["+7 495 123", "+1 250"]])
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == "'+7 495 123,+1 250\n"


def test_text_too_long_for_a_cell_goes_on_in_another_sheet(tmp_path):
    text = "".join(f"{n:07}," for n in range(5000))
    (remark,) = write_xlsx(tmp_path / "a.xlsx", {3: table_of([["Note"], [text]])})
    assert "Table 3!A2 is longer than the 32,767 characters" in remark
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    rest = "".join(cell.value for cell in book["Long text"]["B"])
    assert book["Table 3"]["A2"].value.partition(" [goes on")[0] + rest == text
