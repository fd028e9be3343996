from decimal import Decimal

import openpyxl
from support.documents import table_of

from pdflake.export.spreadsheets import sheet_rows, write_csv, write_xlsx


def test_a_telephone_number_and_a_code_stay_text(tmp_path):
    table = table_of([["Entry"], ["+7 495 123"], ["00123"], ["+1 250"], ["a\uffffb\x01"]])
    for cell in table.cells[1:4]:
        cell.value = Decimal(cell.text.replace(" ", ""))
    assert write_xlsx(tmp_path / "a.xlsx", {1: table}) == []
    column = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert [cell.value for cell in column[1:]] == ["+7 495 123", "00123", 1250, "a\ufffdb\ufffd"]
    write_csv(tmp_path / "a.csv", [["+7 495 123", "+1 250"]])
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == "'+7 495 123,+1 250\n"


def test_a_sheet_keeps_its_unit_and_marks_and_shows_numbers_as_they_are_printed(tmp_path):
    values = {"5.3**": "5.3", "$ 1,200": "1200", "(1,200.50)": "-1200.5", "2.00": "2", "1 250,5": "1250.5", "0.0": "0"}
    table = table_of([["Entry"], *([text] for text in values)])
    table.unit = "(In millions)"
    for cell in table.cells[1:]:
        cell.value = Decimal(values[cell.text]).quantize(Decimal("1e-12"))
    write_xlsx(tmp_path / "a.xlsx", {1: table})
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [cell.value for cell in sheet["A"]] == ["Entry (In millions)", "5.3**", 1200, -1200.5, 2, 1250.5, 0]
    formats = ['"$"#,##0', "#,##0.00_);(#,##0.00)", "0.00", "#,##0.0", "0.0"]
    assert [cell.number_format for cell in sheet["A"][2:]] == formats
    assert sheet.column_dimensions["A"].width == len("Entry (In millions)") + 2
    assert sheet_rows(table)[:2] == [["Entry (In millions)"], ["5.3**"]]


def test_text_too_long_for_a_cell_goes_on_in_another_sheet(tmp_path):
    text = "".join(f"{n:07}," for n in range(5000))
    (remark,) = write_xlsx(tmp_path / "a.xlsx", {3: table_of([["Note"], [text]])})
    assert "Table 3!A2 is longer than the 32,767 characters" in remark
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    rest = "".join(cell.value for cell in book["Long text"]["B"])
    assert book["Table 3"]["A2"].value.partition(" [goes on")[0] + rest == text
