import pytest
from support.statements import document_of

from pdflake.core.settings.facts import FactSettings
from pdflake.engine.facts.reading import describe_tables

COVER = ["For the fiscal year ended December 31, 2024"]
HEADER = "|Year Ended December 31, 2024\n---\n"
INCOME = HEADER + "Product sales|$ 12,413\nService revenue|3,287\nTotal revenue|15,700\nInterest income|412"
NOTE = HEADER + "Product sales|$ 12,413\nRoyalty income|77"


def report():
    return document_of(COVER, ["(in millions)", INCOME], ["(in millions)", NOTE])


def test_a_plain_statement_is_sure_and_names_its_witnesses():
    facts = report().tables[0].facts
    assert [fact.verified_by for fact in facts] == ["sum,repeat", "sum", "sum", None]
    assert all(fact.confidence > 0.95 and not fact.flagged and fact.doubt is None for fact in facts)


@pytest.mark.parametrize(("row", "sure", "flagged"), [(4, 0.6, True), (2, 0.6, False), (2, 0, True)])
def test_doubtful_digits_are_flagged_unless_a_sum_confirms_them(row, sure, flagged):
    document = report()
    table = document.tables[0]
    next(cell for cell in table.cells if (cell.row, cell.col) == (row, 1)).text_confidence = sure
    describe_tables(document, [table])
    assert [(fact.row, fact.doubt) for fact in table.facts if fact.flagged] == [
        (row, "its digits or its sign may be misread")
    ] * flagged


def test_flags_follow_the_accuracy_wanted():
    document = report()
    for accuracy, flagged in ((1, True), (0.5, False)):
        describe_tables(document, document.tables, FactSettings(accuracy=accuracy))
        assert {fact.flagged for fact in document.tables[0].facts} == {flagged}


def test_a_note_takes_its_scale_from_the_statement_that_it_repeats():
    note = HEADER + "Product sales|$ 12,413\nService revenue|3,287\nRoyalty income|77"
    document = document_of(COVER, ["(in millions)", INCOME], ["Revenue was as follows:", note])
    assert [fact.amount for fact in document.tables[1].facts] == [12_413_000_000, 3_287_000_000, 77_000_000]


def test_a_reviewers_unit_and_period_are_obeyed():
    document = document_of(["(in millions)", "|North|South\n---\nGrain|1,200.5|900.5\nCoal|40.5|31.5"])
    (table,) = document.tables
    table.unit, table.period, table.is_context_set = "EUR thousand", "Six months ended 30 June 2024", True
    describe_tables(document, [table])
    assert {(f.scale, f.unit, str(f.period_end), f.period_months) for f in table.facts} == {
        (1000, "EUR", "2024-06-30", 6)
    }
    assert table.unit == "EUR thousand"
