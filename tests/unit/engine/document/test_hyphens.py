import pymupdf
import pytest
from support.pdfs import draw_grid

import pdflake
from pdflake.engine.document.hyphens import Joiner


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("inter-\nnational", "international"),
        ("well-\nknown", "well-known"),
        ("INTER-\nNATIONAL", "INTERNATIONAL"),
        ("oligonucleo-\ntide", "oligonucleotide"),
        ("non-\nEuropean", "non-European"),
        ("COVID-\n19", "COVID-19"),
        ("x-\nray", "x-ray"),
        ("short-\nand long-term", "short- and long-term"),
        ("thous-\nand", "thousand"),
        ("www.harbour-\nmaster.org", "www.harbour-master.org"),
        ("1990–\n1995", "1990–1995"),
        ("a dash -\nthen more", "a dash - then more"),
        ("между-\nнародный", "международный"),
        ("иссле-\nдовательский", "исследовательский"),
        ("научно-\nисследовательской", "научно-исследовательской"),
        ("какой-\nлибо", "какой-либо"),
        ("из-\nза", "из-за"),
        ("董事会\n出席情况", "董事会出席情况"),
    ],
)
def test_with_only_the_word_lists(printed, expected):
    assert Joiner([printed]).join(printed) == expected


@pytest.mark.parametrize("spelling", ["co-operate", "cooperate", "data-set", "dataset"])
def test_the_documents_own_spelling_comes_first(spelling):
    broken = "co-\noperate" if spelling[0] == "c" else "data-\nset"
    assert Joiner([broken, f"We {spelling.title()} here."]).join(broken) == spelling


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Non-\ncurrent\nassets", "Non-current\nassets"),
        ("Deprecia-\ntion", "Depreciation"),
        ("Кол-\nво", "Кол-во"),
        ("COVID-\n19", "COVID-19"),
        ("Short-\nand long-term", "Short- and long-term"),
        ("2024-\n03-01", "2024-\n03-01"),
    ],
)
def test_a_cell_keeps_its_hyphen_unless_the_whole_word_is_known(printed, expected):
    assert Joiner([]).mend_cell(printed) == expected


def test_a_word_that_a_cell_cuts_is_whole_in_the_table(tmp_path):
    with pymupdf.open() as pdf:
        rows = [["Asset", "Deprecia-\ntion", "Non-\ncurrent"], ["Cranes", "120", "880"], ["Tugs", "45", "310"]]
        draw_grid(pdf.new_page(), rows, height=44)
        pdf.save(tmp_path / "assets.pdf")
    [table] = pdflake.extract(tmp_path / "assets.pdf").tables
    assert [cell.text for cell in table.cells[:3]] == ["Asset", "Depreciation", "Non-current"]
