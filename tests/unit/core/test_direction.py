import pytest

from pdflake.core.text.direction import logical


@pytest.mark.parametrize(
    ("printed", "joiner", "read"),
    [
        (["%8.6", "بنسبة"], " ", "بنسبة 8.6%"),
        ([".8.6%", "של", "עלייה"], " ", "עלייה של 8.6%."),
        ([*"8.6%-", "ב"], "", "ב-8.6%"),
        ([*"٪٨٫٦"], "", "٨٫٦٪"),
        ([*"۱٬۲۸۴"], "", "۱٬۲۸۴"),
    ],
)
def test_a_number_keeps_its_order_and_its_percent_sign_follows_it(printed, joiner, read):
    assert logical(printed, joiner) == read
