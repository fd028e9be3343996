"""What is painted over, through and around text: covers, strokes, ticks and combs."""

import pymupdf
import pytest
from support.pdfs import SENTENCE, draw_grid

import pdflake
from pdflake.engine.pdf.drawing.dingbats import signs_of

WHITE, BLACK = (1, 1, 1), (0, 0, 0)
SECRET = pymupdf.Rect(128, 288, 166, 304)


@pytest.fixture
def page():
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 200), SENTENCE)
    yield page
    document.close()


@pytest.fixture
def read(page, tmp_path):
    def read():
        page.parent.save(tmp_path / "page.pdf")
        return pdflake.extract(tmp_path / "page.pdf", effort="fast", ocr="off").pages[0]

    return read


def body(page):
    return " ".join(page.text.replace(SENTENCE, "").split())


def checks(page):
    return [(finding.check, finding.severity) for finding in page.findings]


def write_rent(page):
    for x, text in (72, "The rent is"), (130, "915.00"), (168, "a month."):
        page.insert_text((x, 300), text)


def paste_patch(page):
    patch = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, 4, 4))
    patch.clear_with(250)
    page.insert_image(SECRET, pixmap=patch, keep_proportion=False)


def annotate_box(page):
    note = page.add_rect_annot(SECRET)
    note.set_colors(fill=BLACK)
    note.update()


@pytest.mark.parametrize(
    "hide",
    [
        lambda page: page.draw_rect(SECRET, color=None, fill=WHITE),
        lambda page: page.draw_rect(SECRET, fill=BLACK, radius=0.2),
        lambda page: page.draw_rect(SECRET, color=None, fill=BLACK, overlay=False),
        paste_patch,
        annotate_box,
    ],
)
def test_hidden_text_is_left_out_and_reported(page, read, hide):
    write_rent(page)
    hide(page)
    result = read()
    assert body(result) == "The rent is a month."
    assert checks(result) == [("covered_text", "warning")]
    assert "915" not in result.findings[0].message
    assert SECRET.contains(pymupdf.Rect(result.findings[0].box))


@pytest.mark.parametrize(("new", "found"), [("960.00", 1), ("915.00", 0)])
def test_the_text_on_top_is_the_body(page, read, new, found):
    write_rent(page)
    page.draw_rect(SECRET, color=None, fill=WHITE)
    page.insert_text((130, 300), new)
    result = read()
    assert (body(result), len(result.findings)) == (f"The rent is {new} a month.", found)


def test_a_highlighter_hides_nothing(page, read):
    write_rent(page)
    page.draw_rect(SECRET, color=None, fill=(1, 1, 0))
    document, stream = page.parent, page.get_contents()[-1]
    resources = int(document.xref_get_key(page.xref, "Resources")[1].split()[0])
    document.xref_set_key(resources, "ExtGState", "<</Marker<</BM/Multiply>>>>")
    document.update_stream(stream, b"/Marker gs " + document.xref_stream(stream))
    result = read()
    assert (body(result), result.findings) == ("The rent is 915.00 a month.", [])


@pytest.mark.parametrize(
    "strike",
    [
        lambda page: page.draw_line((130, 296.5), (164, 296.5), width=0.6),
        lambda page: page.draw_rect((130, 296, 164, 296.7), color=None, fill=BLACK),
        lambda page: page.add_strikeout_annot(page.search_for("915.00")),
    ],
)
def test_struck_text_is_set_aside(page, read, strike):
    write_rent(page)
    strike(page)
    result = read()
    assert body(result) == "The rent is a month."
    assert [block.text for block in result.blocks if block.kind == "struck"] == ["915.00"]
    assert checks(result) == [("struck_text", "info")]


@pytest.mark.parametrize(("start", "end"), [((130, 301.5), (164, 301.5)), ((40, 296.5), (500, 296.5))])
def test_an_underline_or_a_grid_line_strikes_nothing(page, read, start, end):
    write_rent(page)
    page.draw_line(start, end, width=0.6)
    assert body(read()) == "The rent is 915.00 a month."


def tick(page, x, y):
    page.draw_polyline([(x, y - 4), (x + 3, y), (x + 8, y - 8)], closePath=False)


def solid_tick(page, x, y):
    corners = [(0, -4), (1, -5), (3, -2.5), (8, -9), (9, -8), (3, 0)]
    page.draw_polyline([(x + dx, y + dy) for dx, dy in corners], color=None, fill=BLACK, closePath=True)


def cross(page, x, y):
    page.draw_line((x, y - 8), (x + 8, y))
    page.draw_line((x, y), (x + 8, y - 8))


def test_drawn_ticks_fill_their_cells(page, read):
    draw_grid(page, [["Berth", "Crane", "Rail"], ["North", "", ""], ["South", "", ""]], top=300)
    tick(page, 220, 337)
    cross(page, 330, 337)
    solid_tick(page, 220, 359)
    page.insert_text((330, 359), "8", fontname="zadb")
    table = next(block.table for block in read().blocks if block.table)
    assert [cell.text for cell in table.cells[3:]] == ["North", "✓", "✗", "South", "✓", "✘"]


def test_check_boxes_show_their_state(page, read):
    for at, label in enumerate(["By post", "By telephone", "In person", "By e-mail"]):
        page.draw_rect((72, 290 + 20 * at, 83, 301 + 20 * at), width=0.5)
        page.insert_text((90, 300 + 20 * at), label)
    tick(page, 73.5, 299.5)
    cross(page, 73.5, 339.5)
    page.insert_text((74, 359), "X", fontsize=10)
    assert body(read()) == "☑ By post ☐ By telephone ☒ In person ☒ By e-mail"


def test_arrowheads_and_a_plot_are_no_ticks(page, read):
    page.insert_text((72, 300), "Choose a berth")
    page.draw_polyline([(160, 293), (164, 299), (168, 293)], closePath=False)
    for at in range(8):
        cross(page, 200 + 30 * at, 300 + 25 * at)
    assert body(read()) == "Choose a berth"


@pytest.mark.parametrize(
    ("font", "codes", "signs"),
    [
        ("ABCDEF+Wingdings-Regular", "\uf0fc\uf0fbþ¨", "✓✗☑☐"),
        ("Wingdings 2", "\uf052\uf0a3", "☑☐"),
        ("Arial", "þR", "þR"),
    ],
)
def test_picture_fonts_give_their_signs(font, codes, signs):
    assert codes.translate(signs_of(font)) == signs


@pytest.mark.parametrize("style", ["joined", "apart", "teeth", "shaded"])
@pytest.mark.parametrize("pitch", [12, 20])
def test_boxed_letters_make_words(page, read, style, pitch):
    page.insert_text((72, 300), "Name")
    for at, char in enumerate("ANNA LEE 042  "):
        x = 120 + pitch * at
        if style == "teeth":
            page.draw_line((x, 299), (x, 303))
            page.draw_line((x, 303), (x + pitch, 303))
        elif style == "shaded":
            page.draw_rect((x + 1, 288, x + pitch - 1, 303), color=None, fill=(0.9, 0.9, 0.9))
        else:
            slit = 1.5 * (style == "apart")
            page.draw_rect((x + slit, 288, x + pitch - slit, 303), width=0.5)
        page.insert_text((x + pitch / 2 - 3, 300), char.strip(), fontname="cour", fontsize=10)
    result = read()
    assert body(result) == "Name ANNA LEE 042"
    assert not any(block.table for block in result.blocks)


def test_a_grid_of_grades_is_still_a_table(page, read):
    draw_grid(page, [list("MTWRF"), list("ABACB"), list("BBCAA"), list("12321")], top=300, width=20)
    assert "A B A C B" in body(read())


@pytest.mark.parametrize("shape", ["disc", "small disc", "ring", "square"])
def test_bullets_that_are_drawn_open_list_items(page, read, shape):
    items = ["Grain from the north", "Timber from the east", "Coal by rail"]
    for at, item in enumerate(items):
        y = 230 + 14 * at
        page.insert_text((100, y), item)
        if shape == "square":
            page.draw_rect((88, y - 5.5, 92, y - 1.5), color=None, fill=BLACK)
        else:
            paint = {"color": BLACK, "width": 0.5} if shape == "ring" else {"color": None, "fill": BLACK}
            page.draw_circle((90, y - 3.5), 1.3 if shape == "small disc" else 1.8, **paint)
    assert [(block.kind, block.text) for block in read().blocks[1:]] == [("list_item", f"• {item}") for item in items]


def test_the_keys_of_a_chart_are_no_bullets(page, read):
    for at, name in enumerate(["Grain", "Timber", "Coal"]):
        page.insert_text((100, 230 + 14 * at), name)
        page.draw_rect((86, 222 + 14 * at, 94, 230 + 14 * at), color=None, fill=(0.2, 0.4, 0.3 * at))
    assert "•" not in "".join(block.text for block in read().blocks)
