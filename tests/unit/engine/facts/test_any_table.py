"""Whatever a table holds, its facts are made without an error and agree with its cells."""

import random

import pytest
from support.statements import document_of

from pdflake.lake.rows import content_tables

PIECES = [
    "", "", "", "Total", "合计", "of which", "其中：", "Less:", "*Assets", "  Cash", "    Basic", "per share", "shares",
    "Note", "2024", "1999", "2020年", "年末", "13月", "0月末",
    "2020年13月末", "2020年6月末比2019年6月末", "1-99月", "June 31,", "May 2", "31/12/24", "Q4",
    "1 May 2024 to 3 May 2023", "0 months ended", "99 weeks ended", "期初", "上年同期",
    "十十月", "(in millions)", "单位：",
    "单位：万", "тыс.", "$", "¥", "kr 5", "%", "5%", "—", "0", "7", "12", "(19)", "1,234", "1.5", "1e-07", "9" * 26,
    "0." + "0" * 11 + "1", "$5.2 million", "9" * 20 + "万亿元", "3 (1)",
    "▲2", "(", "ǆ", "Balance at", "beginning of period",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
def test_random_tables(seed):
    rng = random.Random(seed)

    def text():
        return " ".join(rng.choices(PIECES, k=rng.choice([1, 1, 1, 2, 3]))).rstrip()

    for _ in range(50):
        width = rng.randint(2, 5)
        rows = ["|".join(text() for _ in range(width)) for _ in range(rng.randint(1, 9))]
        rows.insert(rng.randrange(min(3, len(rows))), "---")
        document = document_of([rng.choice(["2020年年度报告", text()]), text(), "\n".join(rows)])
        (table,) = document.tables
        values = {(c.row, c.col): c.value for c in table.cells if c.role == "body" and c.value is not None}
        assert {(f.row, f.col): f.value for f in table.facts}.items() >= values.items()
        assert [(f.row, f.col) for f in table.facts] == sorted({(f.row, f.col) for f in table.facts})
        assert all(f.amount is None or f.amount / f.scale == pytest.approx(f.value) for f in table.facts)
        assert len(content_tables(document, "run").get("facts", ())) == len(table.facts)
