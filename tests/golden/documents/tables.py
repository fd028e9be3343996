"""Tables in the usual styles, among prose."""

import pymupdf
from golden.typesetter import Typesetter
from golden.wording import CARGO, CARGO_SHARES, CHINESE, COMPANY, PROSE, RUSSIAN, voyages


def _report(title, caption, paragraphs=1):
    t = Typesetter(f"{COMPANY} annual report", "{}").heading(title).text(*PROSE[:paragraphs])
    return t.text(caption, size=9.5, face="bold", after=6)


def _cargo(style):
    t = _report("Cargo", "Table 1. Cargo handled and revenue earned").table(CARGO, CARGO_SHARES, style)
    return t.text("Source: the harbour office's ledger.", size=8).text(PROSE[2]).finish()


def ruled_table():
    return _cargo("grid")


def table_with_row_rules():
    return _cargo("rows")


def shaded_table():
    return _cargo("zebra")


def borderless_table():
    return _cargo("plain")


def merged_cells():
    rows = [
        ["Quay", "Cargo", "2024", "<", "2023", "<"],
        ["^", "^", "Ships", "Tonnes", "Ships", "Tonnes"],
        ["North", "Grain", "412", "1,204", "380", "1,071"],
        ["^", "Timber", "268", "815", "251", "754"],
        ["South", "Fruit", "143", "96", "150", "99"],
        ["^", "Steel", "75", "402", "77", "406"],
        ["All quays", "<", "898", "2,517", "858", "2,330"],
    ]
    return _report("Quays", "Table 2. Traffic by quay").table(rows, [1] * 6, head=2, labels=2).text(PROSE[1]).finish()


def booktabs_with_grouped_header():
    rows = [
        ["", "Spring tides", "<", "Neap tides", "<"],
        ["Method", "Mean", "Worst", "Mean", "Worst"],
        ["First come", "6.2", "19.5", "4.8", "14.0"],
        ["By draught", "5.1", "16.3", "4.4", "12.9"],
        ["Booked slots", "3.7", "11.8", "3.2", "9.6"],
        ["Booked, with tugs", "2.9", "8.4", "2.7", "7.1"],
    ]
    t = _report("Results", "Table 3: Hours of waiting under each method").table(rows, [3, 2, 2, 2, 2], "booktabs", 2)
    return t.text(PROSE[4]).finish()


def table_in_one_of_two_columns():
    t = Typesetter("Journal of Port Studies 12 (2025)", "{}").columns(2).text(*PROSE[:4], justify=True).next_column()
    t.text(PROSE[4], justify=True).text("Table 1: Ships and tonnes by cargo", size=9)
    return t.table([row[:3] for row in CARGO], [1, 1, 1], "booktabs").text(PROSE[5], justify=True).finish()


def wrapped_cells():
    rows = [
        ["Risk", "What could happen", "What we do about it"],
        ["Flood", "A storm surge tops the quay and reaches the warehouses", "A wall is being built in three stages"],
        ["Silt", "The channel grows too shallow for the largest ships", "It is surveyed twice a year"],
        ["Loss of a customer", "One line brings a fifth of all revenue", "Contracts run for five years or more"],
    ]
    return _report("Risks", "Table 4. Principal risks").table(rows, [2, 3, 3], labels=3).text(PROSE[7]).finish()


def income_statement():
    rows = [
        ["", "Year ended 31 December", "<"],
        ["", "2024", "2023"],
        ["Revenue:", "", ""],
        ["Harbour dues", "$ 14,056", "$ 13,311"],
        ["Rents", "2,410", "2,385"],
        ["Total revenue", "16,466", "15,696"],
        ["Expenses:", "", ""],
        ["Wages and salaries", "(7,120)", "(6,904)"],
        ["Fuel and power", "(1,876)", "(1,542)"],
        ["Impairment", "—", "(310)"],
        ["Net income", "$ 7,470", "$ 6,940"],
    ]
    t = Typesetter(footer="F-{}").heading("Consolidated Statements of Income", 12, 0.5)
    t.text("(in thousands of dollars)", size=9, align=0.5).table(rows, [5, 1.5, 1.5], "zebra", 2)
    return t.text("The accompanying notes are an integral part of these statements.", size=9, align=0.5).finish()


def table_across_pages():
    t = _report("Voyages", "Table 5. Voyages in March", len(PROSE))
    return t.table(voyages(20), [2, 3, 2, 2], labels=2).text(PROSE[3]).finish()


def borderless_table_across_pages():
    t = _report("Voyages", "Table 5. Voyages in March")
    return t.table(voyages(46), [2, 3, 2, 2], "plain", repeat=False, labels=2).text(PROSE[3]).finish()


def two_tables_on_a_page():
    t = _report("Traffic", "Table 6. Cargo").table(CARGO[:4], CARGO_SHARES).text(PROSE[4])
    t.text("Table 7. Voyages", size=9.5, face="bold").table(voyages(4), [2, 3, 2, 2], "booktabs", labels=2)
    return t.text(PROSE[5]).finish()


def sideways_table():
    wide = Typesetter(size=(842, 595)).text("Table 8. Cargo handled", face="bold").table(CARGO, CARGO_SHARES).finish()
    document = pymupdf.open()
    page = document.new_page()
    page.show_pdf_page(page.rect, wide, rotate=90)
    return document


def invoice():
    t = Typesetter(footer="Registered in Northgate, company number 0412877").heading("Invoice", 22).columns(2)
    t.text("Falk Timber Limited|22 Mill Lane|Brinsea BR2 7QT").next_column()
    t.text("Invoice number: NH-2025-0142|Date: 14 March 2025|Due: 13 April 2025", align=1).at(200).columns(1)
    rows = [
        ["Description", "Quantity", "Unit price", "Amount"],
        ["Berth, north quay, per day", "3", "420.00", "1,260.00"],
        ["Pilotage, inward and outward", "2", "185.50", "371.00"],
        ["Crane hire, per hour", "14", "62.00", "868.00"],
        ["", "", "Subtotal", "2,499.00"],
        ["", "", "VAT 20%", "499.80"],
        ["", "", "Total due", "2,998.80"],
    ]
    return t.table(rows, [4, 1.5, 1.5, 1.5], "rows").text("Please quote the invoice number when you pay.").finish()


def chinese_table():
    rows = [
        ["项目", "本期金额", "上期金额", "变动比例"],
        ["营业收入", "164,660.25", "156,960.10", "4.91%"],
        ["营业成本", "89,960.00", "84,460.75", "6.51%"],
        ["财务费用", "-1,204.30", "310.00", "不适用"],
    ]
    t = Typesetter("北门港务股份有限公司2024年年度报告", "{}").heading("一、主要会计数据", 12).text(CHINESE[0])
    return t.text("单位：万元", size=9, align=1, after=4).table(rows, [1] * 4).text(CHINESE[2]).finish()


def russian_table():
    rows = [
        ["Груз", "Суда", "Тонны", "Выручка, тыс. руб."],
        ["Зерно", "412", "1 204 300", "56 200,50"],
        ["Древесина", "268", "815 020", "31 975,00"],
        ["Итого", "680", "2 019 320", "88 175,50"],
    ]
    t = Typesetter(footer="{}").heading("Грузооборот").text(RUSSIAN[0], "Таблица 1 – Грузы и выручка")
    return t.table(rows, [1] * 4).text(RUSSIAN[2]).finish()
