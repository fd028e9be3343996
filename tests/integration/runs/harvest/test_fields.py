import re
from pathlib import Path

import pymupdf
import pytest
from support.reports import RECIPE, cargo, harvested, recipe, values

from pdflake.core.errors import UsageError
from pdflake.core.settings import parse_settings
from pdflake.runs.harvest.document import harvest_pages
from pdflake.runs.harvest.pages.stored import StoredPages
from pdflake.runs.harvest.recipe import load_recipe

FONTS = {"plain": pymupdf.Font("helv"), "bold": pymupdf.Font("hebo"), "chinese": pymupdf.Font("china-s")}
COMPANY = '[fields.company]\nlabels = ["Company", "Company name"]\n'


def page_of(text, widgets=()):
    """`|` moves on to the next of some evenly spaced columns, and `*` before a phrase makes it bold."""
    document = pymupdf.open()
    page = document.new_page()
    writer = pymupdf.TextWriter(page.rect)
    for row, line in enumerate(text.strip().split("\n")):
        for col, phrase in enumerate(line.split("|")):
            font = "chinese" if re.search("[\u4e00-\u9fff]", phrase) else "bold" if phrase.startswith("*") else "plain"
            writer.append((40 + 135 * col, 100 + 14 * row), phrase.lstrip("*"), font=FONTS[font], fontsize=9)
    writer.write_text(page)
    for row, (name, value) in enumerate(widgets):
        widget = pymupdf.Widget()
        widget.field_type, widget.field_name, widget.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, name, value
        widget.rect, widget.text_fontsize = pymupdf.Rect(175, 90 + 14 * row, 300, 103 + 14 * row), 9
        page.add_widget(widget)
    document.save("page.pdf")
    return Path("page.pdf")


def invoice(text):
    return harvested(page_of(text), load_recipe("invoice"))


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Invoice No: A-17 Date: 03/20/2024\nDue Date: 04/04/2024\nSubtotal|$100.00\n"
         "Net total: $100.00\nTotal|$1,210.00",
         "A-17 2024-03-20 USD 1210.00"),
        ("Invoice number|Invoice date|Due date\n881|01/02/2024|15/02/2024\n\nItem|Qty|Total\nRope|2|80.00\n\n"
         "Total (excl. VAT)|80.00\nTotal (incl. VAT)|£|96.00", "881 2024-02-01 GBP 96.00"),
        ("Rechnung Nr. 471102 vom 05.03.2018\nMenge|Artikel|Gesamt\n2|Seil|80,00\n\nGesamtbetrag EUR|1.529,87",
         "471102 2018-03-05 EUR 1529.87"),
        ("Facture n°562044387 du 02 juillet 2015\nTotal HT|1 000,00 EUR\nTotal TTC : 1 200,00 EUR",
         "562044387 2015-07-02 EUR 1200.00"),
        ("Factuurnummer|: VF1005\nFactuurdatum|: 29 maart 2014\nTotaal|100,00|21,00|121,00",
         "VF1005 2014-03-29 None 121.00"),
        ("发票号码：08731209\n开票日期：2020年01月02日\n合计|¥100.00|¥13.00\n价税合计（大写）|壹佰壹拾叁圆整|（小写）¥113.00",
         "08731209 2020-01-02 CNY 113.00"),
        ("Счет на оплату № 123 от 15 января 2024 г.\nИтого:|1 000,00\nНДС:|200,00\nВсего к оплате:|1 200,00 руб.",
         "123 2024-01-15 RUB 1200.00"),
        ("Handelsrechnung (380) Nr. 471102 vom 05.03.2018\nRechnungswährung: GBP\n"
         "Steuer in EUR|19,00\nBruttosumme|529,87",
         "471102 2018-03-05 GBP 529.87"),
        ("Handelsrechnung|(380)|Nr. 471102\nWährung:|EUR\nBruttosumme|529,87", "471102 None EUR 529.87"),
        ("Avoir AV-2017-0005\nDate : 16/11/2017\nTotal TTC : 233,47 €", "AV-2017-0005 2017-11-16 EUR 233.47"),
    ],
    ids=["inline", "under-headers", "German", "French", "Dutch", "Chinese", "Russian", "currency", "type-code",
         "credit-note"],
)  # fmt: skip
def test_the_bundled_invoice_recipe(text, row):
    assert values(invoice(text)) == [[None if value == "None" else value for value in row.split()]]


def test_two_different_candidates_are_a_miss_that_names_both():
    outcome = invoice("Invoice No: A-17\nTotal|$120.00\nAmount due|$20.00")
    assert (outcome.kind, outcome.column, outcome.rows[0][1]["total"]) == ("bad_value", "total", None)
    assert outcome.detail.startswith('total could be "$120.00" (page 1, "Total") or "$20.00" (page 1, "Amount due")')


def test_a_column_of_items_is_not_the_total():
    outcome = invoice("Invoice No: A-17\nItem|Qty|Total\nRope|2|80.00")
    assert (outcome.kind, outcome.column) == ("column_missing", "total")
    assert invoice("A letter about the weather, which has been wet.").kind == "section_not_found"


def test_an_optional_date_that_could_be_two_days_is_null_with_its_cause():
    outcome = invoice("Invoice No: A-17\nDate: 01/02/2024\nTotal: $5.00")
    assert values(outcome) == [["A-17", None, "USD", "5.00"]]
    assert '"01/02/2024" (page 1, "Date") is not a date that can be read in one way' in outcome.detail


@pytest.mark.parametrize(
    "text",
    [
        "Company policy is to pay on time.\nCompany name: Acme Ltd Country: UK",
        "Company|Acme Ltd\nCountry|UK",
        "*Company|*Country\nAcme Ltd|UK",
        "Company:|Country:\nAcme Ltd|UK",
    ],
)
def test_text_is_taken_from_the_right_or_from_below(text):
    assert values(harvested(page_of(text), recipe(COMPANY))) == [["Acme Ltd"]]


def test_a_form_field_is_found_by_its_name_or_by_the_label_beside_it():
    assert values(harvested(page_of("A form", [("company_name", "Acme Ltd")]), recipe(COMPANY))) == [["Acme Ltd"]]
    assert values(harvested(page_of("Company:", [("f1", "Acme Ltd")]), recipe(COMPANY))) == [["Acme Ltd"]]


def test_each_row_carries_the_fields_and_a_missing_one_is_null():
    both = recipe(RECIPE + COMPANY)
    outcome = harvested(cargo().text("Company: Acme Ltd"), both)
    assert [row[:2] for row in values(outcome)] == [["Acme Ltd", "North"], ["Acme Ltd", "South"], ["Acme Ltd", "East"]]
    outcome = harvested(cargo(), both)
    assert (outcome.kind, outcome.column) == ("column_missing", "company")
    assert outcome.rows[0][1].items() >= {"company": None, "region": "North"}.items()


def test_a_document_that_lacks_one_field_keeps_the_others_and_one_of_another_kind_has_no_row():
    outcome = invoice("Invoice date: 03/20/2024\nTotal|$1,210.00")
    assert (outcome.kind, outcome.column) == ("column_missing", "number")
    assert [list(map(str, row.values())) for _, row in outcome.rows] == [["None", "2024-03-20", "USD", "1210.00"]]
    assert invoice("Minutes of the board\nDate: 03/20/2024").rows == []


def test_fields_are_read_from_a_stored_document_too():
    import pdflake

    document = pdflake.extract(page_of("Invoice No: A-17\n\n\n\nTotal: $5.00"), effort="fast")
    outcome = harvest_pages(StoredPages(document, parse_settings({})), load_recipe("invoice"))
    assert values(outcome) == [["A-17", None, "USD", "5.00"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[fields.total]\ntype = 'decimal'", "fields.total.labels: is missing"),
        ("[fields.total]\nlabel = 'Total'", "unknown key fields.total.label (did you mean labels?)"),
        (COMPANY + "pattern = '(a'", "fields.company.pattern"),
        (COMPANY + "required = false", "fields: at least one field must be required"),
        (COMPANY + "[fields.c]\nof = 'sum'\ntype = 'currency'", "fields.c.of: the recipe has no field 'sum'"),
        (RECIPE + "[fields.Region]\nlabels = 'Region'", "fields: the name 'Region' is taken"),
        ("[columns.a]\nposition = 1", "section: is needed"),
        ("section = 'A'\n[columns.a]\nposition = 0", "columns.a.position: counts from 1"),
        ("section = 'A'\nunpivot = true\n[columns.value]\nkind = 'label'", "the name 'value' is taken"),
        ("description = 'Nothing'", "columns: is missing"),
    ],
)
def test_a_wrong_recipe_names_its_key(text, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        recipe(text)
