"""Reading order, kinds of block, furniture and sections."""

import pymupdf
from golden.typesetter import MARGIN, Typesetter
from golden.wording import CHINESE, COMPANY, PROSE, RUSSIAN


def letter():
    t = Typesetter().text(f"{COMPANY}|1 Quay Street|Northgate NG1 4AB", align=1).text("14 March 2025")
    t.text("Ms Irene Falk|Falk Timber Limited|22 Mill Lane", "Dear Ms Falk,", *PROSE[:3], "Yours sincerely,")
    return t.at(t.y + 24).text("Thomas Reed|Harbour Master").finish()


def numbered_sections():
    t = Typesetter(f"{COMPANY} annual report", "Page {} of 3").heading("Annual report", 22)
    t.heading("1 Operations", 15).text(PROSE[0]).heading("1.1 The channel", 12).text(PROSE[1])
    t.heading("1.2 Pilotage", 12).text(PROSE[4]).new_page().heading("2 Finance", 15).text(PROSE[2])
    t.heading("2.1 Investment", 12).text(PROSE[3], PROSE[7]).new_page()
    return t.heading("3 People", 15).text(PROSE[6], PROSE[5]).finish()


def bookmarked_sections():
    t = Typesetter(footer="{}").heading("The year in brief", 13, bookmark=1).text(PROSE[0])
    t.heading("Dredging", 13, bookmark=2).text(PROSE[1]).heading("Costs", 13, bookmark=2).text(PROSE[2]).new_page()
    return t.heading("Outlook", 13, bookmark=1).text(PROSE[3], PROSE[7]).finish()


def two_column_paper():
    t = Typesetter("Journal of Port Studies 12 (2025)", "{}").heading("Waiting times at a tidal harbour", 18, 0.5)
    t.text("Irene Falk and Thomas Reed", align=0.5).text("Abstract. " + PROSE[1], size=9.5, face="italic", after=14)
    t.columns(2).heading("1. Introduction", 11).text(PROSE[0], PROSE[2], justify=True)
    t.heading("2. Method", 11).text(PROSE[5], justify=True).next_column().text(PROSE[4], justify=True)
    return t.heading("3. Results", 11).text(PROSE[6], PROSE[7], justify=True).finish()


def three_column_newsletter():
    t = Typesetter(footer="Harbour News, spring issue").heading("Harbour News", 30).columns(3, 16)
    t.heading("A record year", 12).text(PROSE[0], PROSE[1], size=9.5).next_column()
    t.heading("On the water", 12).text(PROSE[4], PROSE[5], size=9.5).next_column()
    return t.heading("In the workshops", 12).text(PROSE[6], PROSE[7], size=9.5).finish()


def sidebar():
    t = Typesetter(footer="{}").heading("Investing in the north quay", 20)
    top, t.width = t.y, 300
    t.text(*PROSE[:4]).shade((390, top, 531, top + 170))
    t.left, t.width = 398, 125
    return t.at(top).heading("At a glance", 11).text(PROSE[4], size=8.5, face="sans").finish()


def lists():
    t = Typesetter(footer="{}").heading("Notice to masters").text(PROSE[1], "Before arrival, send these papers:")
    t.items("•••", ["the crew list", "the cargo manifest, with dangerous goods shown apart", "the last port clearance"])
    t.text("On arrival, take these steps in order:").items(["1.", "2."], ["Call the pilot station.", PROSE[4]])
    t.items(["a)", "b)"], ["Rig the ladder on the lee side.", "Slow to six knots."], indent=46)
    return t.items(["3."], ["Report to the harbour office."]).text(PROSE[5]).finish()


def footnotes():
    t = Typesetter(f"{COMPANY} review", "- {} -").heading("Water quality").text(PROSE[5], PROSE[7], PROSE[1])
    t.put(MARGIN, t.y + 14, "The standard is set by the county.").put(MARGIN + 143, t.y + 10, "1", 6.5)
    t.line(MARGIN, 728, MARGIN + 140, 728).put(MARGIN, 738, "1", 5.5)
    return t.put(MARGIN + 6, 741, "County order 17 of 2019, as amended in 2023.", 8).finish()


def hyphens_and_page_break():
    t = Typesetter(f"{COMPANY} review", "{}").heading("Long-term plans").text(*PROSE[2:])
    t.text(
        "The board has approved a plan for the eastern basin, under which the company will carry out the recon-|"
        "struction of two berths and sign a lease with a grain merchant. Like every plan that is meant for the long-|"
        "term, it will be reviewed each year."
    )
    return t.at(735).text(f"{PROSE[0]} {PROSE[1]}", PROSE[7]).finish()


def chart_with_caption():
    t = Typesetter(footer="{}").heading("Use of the berths").text(PROSE[0])
    t.bar_chart({"2020": 48, "2021": 55, "2022": 61, "2023": 74, "2024": 88})
    return (
        t.text("Figure 1. Share of days on which every berth was taken", size=9, face="italic").text(PROSE[1]).finish()
    )


def contents_page():
    t = Typesetter(footer="ii").heading("Contents", 18)
    for row, title in enumerate(["Operations", "Finance", "People", "Environment", "Outlook", "Accounts"]):
        y = 140 + 20 * row
        t.put(MARGIN, y, f"{row + 1}  {title} " + "." * (150 - 2 * len(title))).put(531, y, str(3 + 7 * row), align=1)
    return t.finish()


def slide():
    t = Typesetter(size=(720, 405)).at(30).heading("Priorities for next year", 26)
    for line in ("Rebuild the rail spur", "Open a cold store for fruit", "Keep the dividend unchanged"):
        t.text(line, size=18, face="sans", indent=30, marker="•")
    return t.put(680, 385, "7", 9, "sans").finish()


def preprint_with_side_stamp():
    t = Typesetter(footer="{}").heading("Silt in a dredged channel", 17, 0.5).text(PROSE[1], PROSE[5], PROSE[7])
    return t.slanted(32, 560, "Preprint 2503.0412, version 2, 14 March 2025", 16, 90, "serif").finish()


def rotated_page():
    document = Typesetter(footer="{}").heading("Pilotage").text(PROSE[4], PROSE[1]).finish()
    document[0].set_rotation(90)
    return document


def russian_report():
    t = Typesetter("Годовой отчёт порта", "Стр. {}").heading("1. Итоги года").text(*RUSSIAN[:2])
    t.items("––", ["построен склад для зерна;", "обновлён парк тягачей."]).new_page()
    return t.heading("2. Расходы").text(RUSSIAN[2]).finish()


def chinese_report():
    t = Typesetter("北门港务股份有限公司2024年年度报告", "{}").heading("第三节 管理层讨论与分析", 16, 0.5)
    t.heading("一、经营情况", 12).text(*CHINESE[:2]).new_page()
    return t.heading("二、成本分析", 12).heading("（一）燃料", 10.5).text(CHINESE[2]).finish()


def form_with_note():
    t = Typesetter().heading("Berth request", 18).text("Send this form to the harbour office two days before arrival.")
    text, box = pymupdf.PDF_WIDGET_TYPE_TEXT, pymupdf.PDF_WIDGET_TYPE_CHECKBOX
    for y, name, kind, value in ((170, "Vessel", text, "Northern Star"), (200, "Pilot", box, True)):
        widget = pymupdf.Widget()
        widget.field_name, widget.field_type, widget.field_value = name, kind, value
        widget.rect = pymupdf.Rect(150, y, 168 if kind == box else 350, y + 18)
        t.put(MARGIN, y + 13, name).page.add_widget(widget)
    t.page.add_text_annot((400, 170), "Check the draught before approving.")
    return t.at(240).text(PROSE[4]).finish()


def blank_page_between():
    return Typesetter().heading("Part one").text(PROSE[0]).new_page().new_page().text(PROSE[6]).finish()
