"""A document goes to review when a person is needed before it is used, and not for every flag."""

import pyarrow as pa
import pytest
from support.batches import paragraph, sound_document, staged, table_block

from pdflake.core.settings.checks import CheckSettings
from pdflake.core.types import Fact
from pdflake.expectations.gate import judge
from pdflake.expectations.weights import weighed
from pdflake.lake.reviews import with_statuses

CARGO = [["Cargo", "Tonnes", "Value"], ["Grain from the north", "10", "4"], ["Coal from the south", "30", "7"]]


def judged(doubtful=1, statement=None, text=None, method="text", witness=None, **chosen):
    document, settings = sound_document("report"), CheckSettings(**chosen)
    for at in range(doubtful):
        block = table_block(CARGO, at % 5 + 1, confidence=0.2, risk=0.8, statement=statement)
        block.table.facts = [
            Fact(c.page, c.row, c.col, *[None] * 3, c.value, *[None] * 5, False, False, None, verified_by=witness)
            for c in block.table.cells
            if c.value
        ]
        document.pages[at % 5].blocks.append(block)
    for page in document.pages:
        page.method = method
    if text:
        document.pages[4].blocks.append(paragraph(text))
    tables = staged({"report": document})
    checks = weighed(pa.concat_tables([tables["checks"], judge(tables, "run", settings).checks]), tables, settings)
    return with_statuses(tables["documents"], checks, [])["status"][0].as_py(), checks.to_pylist()


def test_one_doubtful_table_is_marked_in_a_document_that_is_ok():
    status, [check] = judged()
    assert (status, check["check"], check["severity"]) == ("ok", "table_confidence", "warning")
    assert 0 < check["weight"] < 0.5


def test_the_doubtful_grids_of_scanned_forms_are_marked_and_need_nobody():
    status, checks = judged(doubtful=15, method="ocr:rapidocr")
    assert (status, sum(check["check"] == "table_confidence" for check in checks)) == ("ok", 15)


def test_a_statement_whose_sums_hold_needs_nobody_for_its_grid():
    status, [check] = judged(statement="balance", witness="sum")
    assert (status, check["check"]) == ("ok", "table_confidence")


@pytest.mark.parametrize(
    "case", [{"doubtful": 15}, {"statement": "balance"}, {"text": "\ufffd" * 200}, {"max_flagged_share": 0}]
)
def test_many_flags_a_doubtful_statement_or_an_unread_page_need_a_person(case):
    assert judged(**case)[0] == "review"
