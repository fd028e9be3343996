from dataclasses import replace

import pymupdf
import pytest

import pdflake
from pdflake.core.types import Box, Drawing, Rule, TextRun, Word
from pdflake.engine.layout.listings.code import take_code
from pdflake.engine.page.words.monospace import monospaced_fonts

PROGRAM = """\
def berth_for(ship, berths):
    free = [b for b in berths if b.free]     # not yet taken
    depth = ship.draught + 0.5               # metres

    for berth in free:
        if berth.depth > depth:
            return berth"""
SCHEMA = """\
CREATE TABLE landing (
    vessel_id    BIGINT        NOT NULL,
    landed_on    DATE          NOT NULL,
    tonnes       NUMERIC(9,2)  DEFAULT 0
);"""
LEDGER = """\
Cargo          Tonnes     Calls
-------------------------------
Grain           1,204        31
Timber            880        12
Salt               96         4"""
LETTER = """\
The harbour board met in March and agreed that the eastern
berth should be dredged before the winter. The work will be
put out to tender, and the result will be made known in June."""
MONO = {"Mono": 0.6}
SENTENCE = "The harbour master gives each ship the first berth that is deep enough for it, as follows."


def typed(text, y=100):
    words = []
    for row, line in enumerate(text.split("\n")):
        at = 0
        for part in line.split():
            at = line.index(part, at)
            box = Box(50 + 6 * at, y + 12 * row, 50 + 6 * (at + len(part)), y + 12 * row + 10)
            words.append(Word(part, box, "Mono", 10))
            at += len(part)
    return words


@pytest.mark.parametrize("text", [PROGRAM, SCHEMA], ids=["program", "schema"])
def test_code_keeps_its_lines_and_indents_and_is_no_table(text, tmp_path):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((60, 150), SENTENCE, fontname="tiro", fontsize=11)
        page.insert_text((80, 180), text, fontname="cour", fontsize=9)
        page.insert_text((60, 300), SENTENCE, fontname="tiro", fontsize=11)
        pdf.save(tmp_path / "manual.pdf")
    document = pdflake.extract(tmp_path / "manual.pdf", effort="fast")
    found = [(block.kind, block.text) for block in document.blocks]
    assert found == [("paragraph", SENTENCE), ("code", text), ("paragraph", SENTENCE)]


@pytest.mark.parametrize("text", [LEDGER, LETTER, "HARBOUR BOARD, SECOND SITTING"], ids=["ledger", "letter", "title"])
def test_typewritten_tables_and_prose_are_not_code(text):
    drawing = Drawing(words=typed(text))
    assert take_code(drawing, MONO) == ([], [], [])
    assert len(drawing.words) == len(text.split())


def test_code_in_the_cells_of_a_ruled_table_stays_there():
    rules = [Rule(True, 111 + 12 * row, 40, 500) for row in range(6)]
    assert take_code(Drawing(words=typed(PROGRAM), rules=rules), MONO) == ([], [], [])


def test_a_name_quoted_in_a_sentence_is_not_a_listing():
    words = typed("Call open_berth(ship) then close_berth(ship) or wait_for(tide) today")
    words[::2] = [
        replace(word, font="Serif", box=word.box._replace(x1=word.box.x1 - at)) for at, word in enumerate(words[::2])
    ]
    assert take_code(Drawing(words=words), MONO) == ([], [], [])


def blocks_of(tmp_path, *pieces):
    """Each piece is (x, y, text, font)."""
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        for x, y, text, font in pieces:
            page.insert_text((x, y), text, fontname=font, fontsize=10)
        pdf.save(tmp_path / "manual.pdf")
    return [(block.kind, block.text) for block in pdflake.extract(tmp_path / "manual.pdf", effort="fast").blocks]


@pytest.mark.parametrize(
    "text",
    ["$ berth --list\n$ berth --free east", "set tide high\nset depth 12\nunset pilot", "[berths]\neast_depth = 12"],
)
def test_commands_and_settings_are_code_though_their_font_also_touches_prose(text, tmp_path):
    start = 60 + pymupdf.get_text_length("Berths are given out by ", "tiro", 10)
    end = start + pymupdf.get_text_length("harbourmaster", "cour", 10)
    quoted = [(60, 150, "Berths are given out by ", "tiro"), (start, 150, "harbourmaster", "cour")]
    quoted += [(end, 150, ", which takes the first one that is deep enough:", "tiro")]
    found = blocks_of(tmp_path, *quoted, (80, 175, text, "cour"), (60, 240, SENTENCE, "tiro"))
    assert [kind for kind, _ in found] == ["paragraph", "code", "paragraph"]
    assert found[1][1] == text


def test_a_line_of_names_that_goes_on_with_a_sentence_stays_in_it(tmp_path):
    opening, names = "The harbour master gives each ship a berth, for which he calls", "open_berth(ship) wait_for(tide)"
    found = blocks_of(tmp_path, (60, 150, opening, "tiro"), (60, 162, names, "cour"), (60, 240, SENTENCE, "tiro"))
    assert "code" not in dict(found)


def test_code_in_one_cell_beside_another_stays_there():
    words = [*typed("free = [b for b in berths]\nreturn free[0]"), Word("Example", Box(0, 100, 35, 110), "Serif")]
    walls = [Rule(False, x, 95, 130) for x in (-5, 45, 300)]
    assert take_code(Drawing(words=list(words)), MONO)[0]
    assert take_code(Drawing(words=words, rules=walls), MONO) == ([], [], [])


def test_the_latin_letters_of_a_chinese_font_are_not_monospaced_type():
    def run(text, font, width):
        return TextRun(text, [(width * at, 0, width * (at + 1), 10) for at in range(len(text))], [], font, 10)

    latin = [run("http://port.example", "Song-Latin", 5), run("list berths", "Mono", 6)]
    assert set(monospaced_fonts(latin)) == {"Song-Latin", "Mono"}
    assert set(monospaced_fonts([*latin, run("港口", "Song", 10)])) == {"Mono"}


def test_a_command_keeps_its_place_in_the_sentence_around_it(tmp_path):
    before = "To give each ship the first berth that is deep enough for it on the next tide, run"
    after = "and then read the list that it prints, which names the pilot for each of them."
    found = blocks_of(tmp_path, (60, 150, before, "tiro"), (80, 172, "berth assign", "cour"), (60, 194, after, "tiro"))
    assert found == [("paragraph", before), ("code", "berth assign"), ("paragraph", after)]


def numbered_page(tmp_path, lines, *, raised=0):
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        page.insert_text((60, 150), SENTENCE, fontname="tiro", fontsize=11)
        for at, line in enumerate(lines):
            number, y = str(98 + at), 180 + 11 * at
            left = 78 - pymupdf.get_text_length(number, "tiro", 7)
            page.insert_text((left, y - raised), number, fontname="tiro", fontsize=7)
            page.insert_text((80, y), line, fontname="cour", fontsize=9)
        page.insert_text((60, 300), SENTENCE, fontname="tiro", fontsize=11)
        pdf.save(tmp_path / "manual.pdf")
    return pdflake.extract(tmp_path / "manual.pdf", effort="fast")


@pytest.mark.parametrize("text", [PROGRAM, "begin\n  wait\nend"], ids=["program", "plain words"])
def test_a_listing_loses_its_line_numbers(text, tmp_path):
    document = numbered_page(tmp_path, lines := text.split("\n"))
    numbers = " ".join(str(98 + at) for at in range(len(lines)))
    found = [(block.kind, block.text) for block in document.blocks]
    assert found == [("paragraph", SENTENCE), ("code", text), ("paragraph", SENTENCE), ("header", numbers)]


@pytest.mark.parametrize(("line", "raised"), [("https://example.org/berths", 0), ("berths.csv", 4)])
def test_footnotes_in_monospaced_type_keep_their_marks(line, raised, tmp_path):
    assert "100" in numbered_page(tmp_path, [line] * 4, raised=raised).pages[0].text


def test_a_column_of_names_with_a_few_remarks_beside_it_is_left_to_the_table():
    names = typed("\n".join(f"berth_{letter}(deep)" for letter in "abcdef"))
    remarks = [Word("dredged", Box(200, 100 + 12 * row, 240, 110 + 12 * row), "Serif", 10) for row in (1, 4)]
    assert take_code(Drawing(words=list(names)), MONO).blocks
    assert not take_code(Drawing(words=names + remarks), MONO).blocks
