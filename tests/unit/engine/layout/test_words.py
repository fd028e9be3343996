import pytest
from support.sheets import laid_out, run

from pdflake.core.text.lines import group_lines, line_text
from pdflake.core.types import Box, Fill, Rule
from pdflake.engine.page.words.building import build_words


def read(*runs):
    return "\n".join(map(line_text, group_lines(build_words(list(runs)))))


def test_gaps_are_spaces_and_touching_runs_are_one_word():
    assert read(run("port", 100, 50), run("har", 123, 50), run("bour", 138, 50, bold=True)) == "port harbour"


def test_justified_chinese_has_no_spaces():
    assert read(run("董事会出席情况", 100, 50, spacing=4)) == "董事会出席情况"


@pytest.mark.parametrize("title", [run("ANNUAL REPORT", 50, 50, spacing=4), run("A N N U A L   R E P O R T", 50, 50)])
def test_letter_spaced_titles_are_words(title):
    assert read(title) == "ANNUAL REPORT"


def test_single_figures_and_short_words_are_not_letter_spacing():
    assert read(run("1234", 50, 50, spacing=5), run("is it a or b", 50, 70)) == "1 2 3 4\nis it a or b"


def test_ligatures_and_soft_hyphens():
    assert read(run("scientiﬁc oﬄine ar\xad", 50, 50)) == "scientific offline ar-"


def test_a_soft_hyphen_that_takes_room_is_printed():
    assert read(run("KR\xad24 \xad950.00 Cross-\xad", 50, 50)) == "KR-24 -950.00 Cross-"
    assert read(run("in\xad", 50, 50), run("side", 60, 50)) == "inside"


def test_a_stacked_fraction_is_written_on_one_line():
    def text(size, bar):
        figures = [run("3", 107, 95.4, size), run("8", 107, 103.6, size)]
        return laid_out([run("Pipe of 2", 60, 100), *figures, run("inch", 115, 100)], rules=[bar]).text

    assert text(7, Rule(True, 96.8, 107, 110.5)) == "Pipe of 2 3/8 inch"
    assert "/" not in text(7, Rule(True, 96.8, 90, 128))
    assert "/" not in text(10, Rule(True, 96.8, 107, 112))


def test_fake_bold_is_kept_once_however_it_is_cut_up():
    copies = [run("Illinois 2011", 50 + dx, 50 + dy) for dx in (0, 0.3) for dy in (0, 0.3)]
    assert read(*copies, run("Illi", 50.15, 50), run("nois", 70.15, 50)) == "Illinois 2011"


@pytest.mark.parametrize(
    ("base", "script", "rise", "expected"),
    [
        ("1,250", "3", 4, "1,250³"),
        ("2019.", "12", 4, "2019.¹²"),
        ("10", "-6", 4, "10⁻⁶"),
        ("km", "2", 4, "km²"),
        ("21", "st", 4, "21st"),
        ("CO", "2", -2, "CO2"),
        ("V", "max", -2, "V max"),
    ],
)
def test_a_script_never_makes_a_number_or_word_that_was_not_printed(base, script, rise, expected):
    assert read(run(base, 50, 50), run(script, 50 + 5 * len(base), 50 - rise, size=6)) == expected


def test_a_variable_stands_apart_from_raised_letters():
    assert read(run("i", 50, 50, italic=True), run("th", 55, 46, size=6)) == "i th"
    assert read(run("n", 50, 50), run("o", 55, 46, size=6)) == "no"


def test_the_micro_sign_is_greek_mu():
    assert read(run("5 \xb5g", 50, 50)) == "5 \u03bcg"


def test_an_accent_printed_apart_joins_its_letter():
    word = run("caf´e", 50, 50)
    word.boxes[4], word.origins[4] = word.boxes[3], word.origins[3]
    assert read(word) == "café"


@pytest.mark.parametrize("drawn_backwards", [False, True])
def test_right_to_left_text_is_in_reading_order(drawn_backwards):
    line = run("םלוע 2024 םולש", 50, 50)
    if drawn_backwards:
        line.text, line.boxes, line.origins = line.text[::-1], line.boxes[::-1], line.origins[::-1]
    assert read(line) == "שלום 2024 עולם"


def test_arabic_comes_out_as_base_letters():
    assert read(run("\ufee1\ufefc\ufeb3", 50, 50)) == "سلام"


def test_white_text_counts_only_where_something_is_behind_it():
    runs = [run("seen", 50, 300), run("badge", 50, 400, color=0xFFFFFF), run("hidden", 50, 500, color=0xFFFFFF)]
    page = laid_out([*runs, run("unpainted", 50, 600, opacity=0)], fills=[Fill(Box(40, 380, 120, 410), 0x000080)])
    assert page.text.split() == ["seen", "badge"]


@pytest.mark.parametrize(
    ("accent", "word", "expected"), [("´", "Etat", "État"), ("`", "A la", "À la"), ("˘", "Иод", "Йод")]
)
def test_an_accent_raised_over_a_capital_joins_it(accent, word, expected):
    assert read(run(accent, 50.5, 47.5), run(word, 50, 50)) == expected


@pytest.mark.parametrize(("letter", "sign"), [("c", "©"), ("R", "®")])
def test_a_letter_in_a_ring_is_its_sign(letter, sign):
    assert read(run(letter, 50, 50), run("\u20dd", 49.5, 50.3), run("2024", 62, 50)) == f"{sign} 2024"


def test_a_tilde_or_backtick_beside_a_letter_stays():
    assert read(run("`a` ~n a^e", 50, 50)) == "`a` ~n a^e"


@pytest.mark.parametrize(
    ("capital", "rest", "expected"),
    [
        ("A", "stranger came", "A stranger came"),
        ("A", "fter the storm", "After the storm"),
        ("A", "round the bay", "Around the bay"),
        ("A", "London pilot", "A London pilot"),
        ("I", "t was raining", "It was raining"),
        ("I", "never sailed", "I never sailed"),
        ("В", "городе шёл снег", "В городе шёл снег"),
        ("В", "есной шёл снег", "Весной шёл снег"),
    ],
)
def test_a_drop_capital_may_be_a_word(capital, rest, expected):
    lines = [
        run(rest, 66, 200),
        run("and the harbour was closed", 66, 212),
        run("for the whole of that week.", 50, 224),
    ]
    assert laid_out([run(capital, 50, 212, 28), *lines]).text.startswith(expected)


def test_thai_marks_that_are_drawn_apart_stay_on_their_letters():
    runs = [run("ที", 50, 300), run("\uf70a", 57, 297), run("นํ้า", 60, 300)]
    page = laid_out(runs)
    assert (page.text, page.findings) == ("ที่น้ำ", [])


def test_hindi_in_drawn_order_is_respelled():
    page = laid_out([run("िकताब की िस्थित", 50, 300)])
    assert (page.text, page.findings) == ("किताब की स्थिति", [])


def test_hindi_with_lost_marks_is_flagged():
    page = laid_out([run("ककताब म\ufffd ललखा है", 50, 300)])
    assert [(finding.check, finding.severity) for finding in page.findings] == [("script_unreadable", "warning")]
    assert page.confidence == 0.25
