"""Draws the PDFs in examples/pdfs. The company and its figures are made up."""

from pathlib import Path

import pymupdf

OUT = Path(__file__).parent / "pdfs"
FONTS = {"text": pymupdf.Font("tiro"), "bold": pymupdf.Font("hebo"), "chinese": pymupdf.Font("cjk")}
PROSE = [
    "The harbour handled more cargo this year than in any year before. Most of the growth came from grain and timber, "
    "while the trade in machinery held steady. A new crane on the north quay cut the time that a ship waits by a day.",
    "Dredging of the outer channel ended in June, two months early. Larger ships can now enter at any state of the "
    "tide, and three shipping lines have added weekly calls. The board expects a fourth to follow in the spring.",
    "Costs rose more slowly than revenue. Fuel was the largest change, and the move to electric tractors in the yard "
    "offset about half of it. Spending on safety and training was protected, and no serious accident was recorded.",
    "Next year the company will rebuild the rail spur and open a cold store for fruit. Both projects are paid for from "
    "earnings, so no new debt is planned. The dividend is unchanged, and will be paid at the end of March.",
]
GOODS = ["Grain", "Timber", "Machinery", "Fruit", "Steel", "Cement", "Paper", "Textiles", "Fertiliser"]
REGIONS = ["North", "South", "East", "West", "Islands"]


def write(page: pymupdf.Page, x: float, y: float, text: str, size: float = 11, font: str = "text") -> None:
    writer = pymupdf.TextWriter(page.rect)
    writer.append((x, y), text, FONTS[font], size)
    writer.write_text(page)


def paragraphs(page: pymupdf.Page, x: float, y: float, width: float, texts: list[str], font: str = "text") -> float:
    for text in texts:
        line = ""
        for word in text if font == "chinese" else (word + " " for word in text.split()):
            if FONTS[font].text_length(line + word, 11) > width:
                write(page, x, y, line.strip(), font=font)
                line, y = "", y + 15
            line += word
        write(page, x, y, line.strip(), font=font)
        y += 27
    return y


def table(page: pymupdf.Page, y: float, rows: list[list[str]], font: str = "text") -> None:
    width = 450 / len(rows[0])
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            x, top = 72 + c * width, y + r * 22
            page.draw_rect((x, top, x + width, top + 22), width=0.5)
            write(page, x + 6, top + 15, text, 10, font)


def titled(document: pymupdf.Document, title: str, font: str = "bold") -> pymupdf.Page:
    page = document.new_page()
    write(page, 72, 110, title, 18, font)
    return page


def columns() -> pymupdf.Document:
    document = pymupdf.open()
    page = titled(document, "A record year at the harbour")
    paragraphs(page, 310, 145, 212, PROSE[2:])  # the right column is drawn first, as real files often do
    paragraphs(page, 72, 145, 212, PROSE[:2])
    return document


def report() -> pymupdf.Document:
    document = pymupdf.open()
    header = ["Region", "Cargo", "Tonnes", "Revenue"]
    pairs = [(region, goods) for region in REGIONS for goods in GOODS]
    rows = [[*pair, f"{1200 + 317 * n:,}", f"{5400.5 + 1211.25 * n:,.2f}"] for n, pair in enumerate(pairs)]
    paragraphs(titled(document, "1. The year in brief"), 72, 145, 450, PROSE)
    page = titled(document, "2. Cargo by region")
    write(page, 72, 140, "Table 1. Cargo handled and revenue earned")
    table(page, 150, [header, *rows[:27]])
    page = document.new_page()
    table(page, 80, [header, *rows[27:]])
    write(page, 72, 550, "3. Outlook", 18, "bold")
    paragraphs(page, 72, 580, 450, PROSE[3:])
    for page in document:
        write(page, 72, 45, "Example Harbour Company annual report", 9)
        write(page, 280, 810, f"Page {page.number + 1}", 9)
    document.set_toc([[1, "1. The year in brief", 1], [1, "2. Cargo by region", 2], [1, "3. Outlook", 3]])
    return document


def letter(title: str) -> pymupdf.Document:
    document = pymupdf.open()
    paragraphs(titled(document, title), 72, 145, 450, PROSE)
    return document


def scan() -> pymupdf.Document:
    document = pymupdf.open()
    page = document.new_page()
    page.insert_image(page.rect, pixmap=letter("A scanned letter")[0].get_pixmap(dpi=200, colorspace=pymupdf.csGRAY))
    return document


def broken_font() -> pymupdf.Document:
    document = letter("A letter whose font has lost its map")
    for xref, *_ in document.get_page_fonts(0):
        document.xref_set_key(xref, "ToUnicode", "null")
    return document


def watermark() -> pymupdf.Document:
    document = letter("A letter with a watermark")
    writer = pymupdf.TextWriter(document[0].rect, opacity=0.25, color=(0.8, 0, 0))
    writer.append((120, 400), "CONFIDENTIAL", FONTS["bold"], 60)
    writer.write_text(document[0], morph=(pymupdf.Point(120, 400), pymupdf.Matrix(35)))
    return document


def form() -> pymupdf.Document:
    document = pymupdf.open()
    page = titled(document, "Berth request")
    paragraphs(page, 72, 145, 450, ["Send this form to the harbour office two days before the ship arrives."])
    for y, name, kind, value in (
        (180, "Vessel", pymupdf.PDF_WIDGET_TYPE_TEXT, "Northern Star"),
        (210, "Pilot", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, True),
    ):
        write(page, 72, y + 13, name)
        widget = pymupdf.Widget()
        widget.field_name, widget.field_type, widget.field_value = name, kind, value
        widget.rect = pymupdf.Rect(150, y, 168 if value is True else 350, y + 18)
        page.add_widget(widget)
    page.add_text_annot((400, 180), "Check the draught before approving.")
    return document


def chinese() -> pymupdf.Document:
    document = pymupdf.open()
    page = titled(document, "港口年度经营情况", "chinese")
    text = "本年度港口货物吞吐量创历史新高，增长主要来自粮食和木材。北码头新起重机投入使用后，船舶等待时间缩短了一天。"
    rows = [["货物", "吨数", "收入（元）"], ["粮食", "12,400", "56,200.50"], ["木材", "8,150", "31,975.00"]]
    table(page, paragraphs(page, 72, 145, 450, [text], "chinese"), rows, "chinese")
    return document


def russian() -> pymupdf.Document:
    document = pymupdf.open()
    page = titled(document, "Итоги работы порта")
    text = "В этом году порт обработал больше грузов, чем когда-либо прежде. Рост обеспечили зерно и древесина."
    rows = [["Груз", "Тонны", "Выручка"], ["Зерно", "12 400", "56 200,50"], ["Древесина", "8 150", "31 975,00"]]
    table(page, paragraphs(page, 72, 145, 450, [text]), rows)
    return document


def save(document: pymupdf.Document, path: Path) -> None:
    document.subset_fonts()
    document.save(path, garbage=4, deflate=True, no_new_id=True)


def main(out: Path = OUT) -> None:
    out.mkdir(exist_ok=True)
    for make in (columns, report, scan, broken_font, watermark, form, chinese, russian):
        save(make(), out / f"{make.__name__.replace('_', '-')}.pdf")


if __name__ == "__main__":
    main()
