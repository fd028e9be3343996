"""What a page was flagged for is looked at again once its blocks are known."""

import pytest

from pdflake.core.settings import Settings
from pdflake.core.types import Block, Box, Finding, Page
from pdflake.engine.pipeline import cleaned


@pytest.mark.parametrize(("kind", "is_flagged"), [("paragraph", True), ("figure", False)])
def test_the_labels_of_a_chart_are_no_missed_table(kind, is_flagged):
    title = Block("heading", "Cargo", Box(100, 300, 140, 312), size=10)
    labels = Block(kind, "Timber Grain Salt 120 340 75", Box(100, 320, 400, 480), size=10)
    finding = Finding("likely_table", "warning", "it may be a table", 1, box=Box(100, 300, 400, 480))
    document = cleaned("", 1, [Page(1, 595, 842, blocks=[title, labels], findings=[finding])], Settings())
    assert bool(document.pages[0].findings) is is_flagged
